"""Saving only what was learned: an encoder's graph without its pretrained matrices, and adapters.

`unstated.runtime.adapters` puts them together again.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from unstated.runtime.encoders import ADAPTERS, ENCODER, SKELETON
from unstated.training.export.compression import Places
from unstated.training.pretrained import stored_name

_PREFIX = "encoder.transformer."


def thin(
    folder: Path, places: Places, adapters: Mapping[str, tuple[Tensor, Tensor]], pretrained: Path
) -> None:
    with safe_open(pretrained, "np") as file:
        stored = list(file.keys())

    model = onnx.load(folder / ENCODER)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for name, (graph, initializer, is_transposed) in places.items():
        if graph != ENCODER:
            continue
        tensor = tensors[initializer]
        source = stored_name(name.removeprefix(_PREFIX), stored)
        if name.startswith(_PREFIX) and source:
            tensor.ClearField("raw_data")
            tensor.doc_string = source + ".T" * is_transposed
        else:
            halved = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(halved, initializer))
    onnx.save(model, folder / SKELETON)
    (folder / ENCODER).unlink()
    learned = {
        f"{stored_name(name, stored)}.{side}": matrix.contiguous()
        for name, matrices in adapters.items()
        for side, matrix in zip(("up", "down"), matrices, strict=True)
    }
    (folder / ADAPTERS).write_bytes(save(learned))
