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
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from unstated.runtime.config import damaged
from unstated.training.export import quietly
from unstated.training.networks.network import Network

_SMALLEST_MATRIX = 2048  # values
_REMAINDER = "remainder.safetensors"


def compress(network: Network, folder: Path) -> None:
    _index_weights(network, folder)
    for path in sorted(folder.glob("*.onnx")):
        if path.stem == "encoder":
            with quietly():
                # Seven-bit weights, because AVX2 saturates on eight.
                quantize_dynamic(
                    onnx.load(path),
                    path,
                    op_types_to_quantize=["MatMul", "Gather"],
                    weight_type=QuantType.QInt8,
                    per_channel=True,
                    reduce_range=True,
                )
        else:
            _store_as_fp16(path)


def load_weights(folder: Path) -> dict[str, torch.Tensor]:
    try:
        with safe_open(folder / _REMAINDER, "pt") as remainder:
            weights = {name: remainder.get_tensor(name) for name in remainder.keys()}  # noqa: SIM118
            places = json.loads(remainder.metadata()["places"])
        graphs = {graph: _initializers(folder / graph) for graph, _, _ in places.values()}
        for name, (graph, initializer, is_transposed) in places.items():
            matrix = _decompressed(graphs[graph], initializer)
            weights[name] = torch.tensor(
                np.ascontiguousarray(matrix.T if is_transposed else matrix)
            )
    except (OSError, KeyError, ValueError, SafetensorError) as error:
        raise damaged(folder, error) from None
    return weights


def _initializers(path: Path) -> dict[str, np.ndarray]:
    graph = onnx.load(path, load_external_data=False).graph
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def _index_weights(network: Network, folder: Path) -> None:
    """The exporter renames and transposes weights, so they are recognised by their values."""
    exported = {
        (matrix.shape, matrix.tobytes()): (path.name, name)
        for path in sorted(folder.glob("*.onnx"))
        for name, matrix in _initializers(path).items()
        if matrix.ndim == 2 and matrix.size >= _SMALLEST_MATRIX
    }
    places, remainder = {}, {}
    for name, weight in network.state_dict().items():
        for is_transposed, matrix in enumerate((weight.numpy(), weight.numpy().T)):
            if place := exported.get((matrix.shape, matrix.tobytes())):
                places[name] = (*place, bool(is_transposed))
                break
        else:
            remainder[name] = weight.contiguous()
    # `save_file` would make the file unreadable to other users.
    (folder / _REMAINDER).write_bytes(save(remainder, metadata={"places": json.dumps(places)}))


def _store_as_fp16(path: Path) -> None:
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= _SMALLEST_MATRIX:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}_fp16"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)


def _decompressed(initializers: dict[str, np.ndarray], name: str) -> np.ndarray:
    if f"{name}_quantized" in initializers:
        steps = initializers[f"{name}_quantized"].astype(np.float32)
        return np.asarray(
            (steps - initializers[f"{name}_zero_point"]) * initializers[f"{name}_scale"]
        )
    return initializers[name if name in initializers else f"{name}_fp16"].astype(np.float32)
