"""Making exported graphs small, and getting the network's weights back out of them.

The encoder becomes int8. The heads are stored as fp16 and run as fp32. A model folder holds no
second copy of its weights: each matrix is found in its graph by name, and only the small
remainder is in `remainder.safetensors`.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from unstated.runtime.config import Config, damaged
from unstated.runtime.encoders import ENCODER, encoder_graph
from unstated.runtime.precision import SMOOTHING, as_int8, dequantised, initializers
from unstated.training.networks.network import Network

Places = dict[str, tuple[str, str, bool]]  # a weight's graph, its name there, and if transposed

_SMALLEST_MATRIX = 2048  # values
_REMAINDER = "remainder.safetensors"


def compress_heads(network: Network, folder: Path) -> Places:
    places = _index_weights(network, folder)
    for path in sorted(folder.glob("*.onnx")):
        if path.name != ENCODER:
            _store_as_fp16(path)
    return places


def compress_encoder(folder: Path) -> None:
    (folder / ENCODER).write_bytes(as_int8(onnx.load(folder / ENCODER)))


def load_weights(folder: Path, config: Config) -> dict[str, torch.Tensor]:
    def matrices(graph: str) -> dict[str, np.ndarray]:
        content = encoder_graph(folder, config) if graph == ENCODER else config.read(folder / graph)
        return initializers(onnx.load_from_string(content))

    try:
        with safe_open(folder / _REMAINDER, "pt") as remainder:
            weights = {name: remainder.get_tensor(name) for name in remainder.keys()}  # noqa: SIM118
            places = json.loads(remainder.metadata()["places"])
        graphs = {graph: matrices(graph) for graph in {place[0] for place in places.values()}}
        for name, (graph, initializer, is_transposed) in places.items():
            matrix = _decompressed(graphs[graph], initializer)
            weights[name] = torch.tensor(
                np.ascontiguousarray(matrix.T if is_transposed else matrix)
            )
    except (OSError, KeyError, ValueError, SafetensorError) as error:
        raise damaged(folder, error) from None
    return weights


def _index_weights(network: Network, folder: Path) -> Places:
    """The exporter renames and transposes weights, so they are recognised by their values."""
    exported = {
        (matrix.shape, matrix.tobytes()): (path.name, name)
        for path in sorted(folder.glob("*.onnx"))
        for name, matrix in initializers(onnx.load(path)).items()
        if matrix.ndim == 2 and matrix.size >= _SMALLEST_MATRIX
    }
    places: Places = {}
    remainder = {}
    for name, weight in network.state_dict().items():
        for is_transposed, matrix in enumerate((weight.numpy(), weight.numpy().T)):
            if place := exported.get((matrix.shape, matrix.tobytes())):
                places[name] = (*place, bool(is_transposed))
                break
        else:
            remainder[name] = weight.contiguous()
    # `save_file` would make the file unreadable to other users.
    (folder / _REMAINDER).write_bytes(save(remainder, metadata={"places": json.dumps(places)}))
    return places


def _store_as_fp16(path: Path) -> None:
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= _SMALLEST_MATRIX:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}_fp16"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)


def _decompressed(matrices: dict[str, np.ndarray], name: str) -> np.ndarray:
    if f"{name}_quantized" in matrices:
        factors = matrices.get(name + SMOOTHING, np.ones(1, np.float32))
        return np.asarray(dequantised(matrices, name) * factors[:, None])
    return matrices[name if name in matrices else f"{name}_fp16"].astype(np.float32)
