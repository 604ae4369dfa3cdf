"""An encoder's graph in int8, for the CPU, and back in floats, for a GPU. Both need `onnx`."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx import helper, numpy_helper

SMOOTHING = "_smoothing"  # ends the name of the factors for a matrix's inputs


def as_int8(model: onnx.ModelProto) -> bytes:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    _smooth(model.graph)
    with TemporaryDirectory() as folder, quietly():
        # Seven-bit weights, because AVX2 saturates on eight.
        quantize_dynamic(
            model,
            path := Path(folder, "encoder.onnx"),
            op_types_to_quantize=["MatMul", "Gather"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
        return path.read_bytes()


def as_float(content: bytes) -> bytes:
    """CUDA lacks the dynamic int8 operators, and would hand each product back to the CPU.

    Each product is a chain: DynamicQuantizeLinear, MatMulInteger, Cast, and Mul by the scales.
    """
    model = onnx.load_from_string(content)
    graph, weights = model.graph, initializers(model)
    makers = {output: node for node in graph.node for output in node.output}
    takers = {name: node for node in graph.node for name in node.input}
    for product in [node for node in graph.node if node.op_type == "MatMulInteger"]:
        floats, name = (
            makers[product.input[0]].input[0],
            product.input[1].removesuffix("_quantized"),
        )
        scaling = takers[takers[product.output[0]].output[0]]
        graph.initializer.append(numpy_helper.from_array(dequantised(weights, name), name))
        scaling.CopyFrom(helper.make_node("MatMul", [floats, name], list(scaling.output)))
    _drop_unused(graph)
    return bytes(model.SerializeToString())


def initializers(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}


def dequantised(weights: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    steps = weights[f"{name}_quantized"].astype(np.float32)
    return np.asarray((steps - weights[f"{name}_zero_point"]) * weights[f"{name}_scale"])


def _smooth(graph: onnx.GraphProto) -> None:
    """x @ W becomes (x * factors) @ (W / factors), where the graph holds factors for W."""
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for index, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "MatMul" and (factors := tensors.get(node.input[1] + SMOOTHING)):
            weights = tensors[node.input[1]]
            scaled = numpy_helper.to_array(weights) / numpy_helper.to_array(factors)[:, None]
            weights.CopyFrom(numpy_helper.from_array(scaled, weights.name))
            scaling = helper.make_node(
                "Mul", [node.input[0], factors.name], [f"{factors.name}_out"]
            )
            node.input[0] = scaling.output[0]
            graph.node.insert(index, scaling)


def _drop_unused(graph: onnx.GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for index in reversed(range(len(graph.node))):
        if needed.intersection(graph.node[index].output):
            needed.update(graph.node[index].input)
        else:
            del graph.node[index]
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in needed:
            del graph.initializer[index]


@contextmanager
def quietly() -> Iterator[None]:
    """The exporter and the quantiser talk about their own internals."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(logging.NOTSET)
