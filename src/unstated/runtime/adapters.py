"""A whole int8 encoder from a skeleton, adapters and pretrained weights, with NumPy alone.

In a skeleton, a pretrained matrix is an initializer with no data. Its doc string is its name in
the pretrained file, with ".T" if the graph wants it transposed.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from safetensors import safe_open
from safetensors.numpy import load

from unstated.runtime.precision import as_int8


def merged(skeleton: bytes, adapters: bytes, pretrained: Path) -> bytes:
    model, learned = onnx.load_from_string(skeleton), load(adapters)
    with safe_open(pretrained, "np") as stored:
        for tensor in model.graph.initializer:
            if name := tensor.doc_string.removesuffix(".T"):
                matrix = stored.get_tensor(name).astype(np.float32)
                if f"{name}.up" in learned:
                    up, down = (learned[f"{name}.{side}"] for side in ("up", "down"))
                    matrix += np.matmul(up, down, dtype=np.float32)
                matrix = matrix if name == tensor.doc_string else matrix.T
            elif tensor.data_type == onnx.TensorProto.FLOAT16:
                matrix = numpy_helper.to_array(tensor).astype(np.float32)
            else:
                continue
            tensor.CopyFrom(numpy_helper.from_array(np.ascontiguousarray(matrix), tensor.name))
    return as_int8(model)
