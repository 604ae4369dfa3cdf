from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

import unstated
from unstated.runtime import hardware
from unstated.runtime.graphs import Graph
from unstated.runtime.hardware import Hardware
from unstated.runtime.locations import BUNDLED_MODELS
from unstated.runtime.precision import as_float, as_int8

needs_no_gpu = pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA is installed"
)


def test_the_graph_for_a_gpu_has_no_integer_product_and_the_same_states(analyzer):
    path = BUNDLED_MODELS / "fast" / "en" / "encoder.onnx"
    floats = as_float(path.read_bytes())
    operators = {node.op_type for node in onnx.load_from_string(floats).graph.node}
    assert not operators & {"MatMulInteger", "DynamicQuantizeLinear"}
    model = analyzer._model["en"]
    ids = np.array(model.tokenizer.tokenizer.encode("[CLS] It rained. We left early. [SEP]").ids)
    (states,) = Graph(path, floats, Hardware(1))(["relation_states"], {"ids": ids})
    assert np.corrcoef(states.ravel(), model.encode(ids).relation_states.ravel())[0, 1] > 0.98


@needs_no_gpu
def test_cuda_fails_clearly_where_it_is_not_installed(command):
    run = command("analyze", "--text", "好", "--device", "cuda")
    assert (run.status, run.out, "pip install onnxruntime-gpu" in run.err) == (1, "", True)
    assert "use cpu, cuda or cuda:N" in command("analyze", "--text", "好", "--device", "tpu").err


@needs_no_gpu
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_that_does_not_start_is_not_replaced_by_the_cpu(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(unstated.UnstatedError, match="cuda:1 did not start"):
        unstated.load(device="cuda:1")("It rained.")


@pytest.mark.parametrize(
    ("quota", "threads", "wanted", "expected"),
    [
        ("max 100000", None, 3, (3, 2)),
        ("max 100000", None, 20, (8, 1)),
        ("max 100000", 4, 2, (2, 2)),
        ("250000 100000", None, 4, (2, 1)),
        ("50000 100000", None, 4, (1, 1)),
    ],
)
def test_jobs_share_the_cores_that_may_be_used(
    monkeypatch, tmp_path, quota, threads, wanted, expected
):
    monkeypatch.setattr(hardware.os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(hardware, "_CPU_QUOTA", tmp_path / "cpu.max")
    hardware._CPU_QUOTA.write_text(quota)
    jobs = Hardware(threads).jobs(wanted)
    assert (jobs, Hardware(threads).shared_by(jobs).threads) == expected


def test_smoothing_saves_int8_from_one_loud_channel():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(50, 64)).astype(np.float32)
    weights = random.normal(size=(64, 8)).astype(np.float32)
    factors = np.ones(64, np.float32)
    inputs[:, 0], weights[0], factors[0] = 400 * inputs[:, 0], weights[0] / 400, 1 / 20

    def error(**more):
        x, y = (helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, [50, None]) for n in "xy")
        tensors = [numpy_helper.from_array(v, name) for name, v in {"w": weights, **more}.items()]
        graph = helper.make_graph([helper.make_node("MatMul", "xw", "y")], "", [x], [y], tensors)
        model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])
        (found,) = Graph(Path(), as_int8(model), Hardware(1))(["y"], {"x": inputs})
        return np.std(found - inputs @ weights) / np.std(inputs @ weights)

    assert error(w_smoothing=factors) < 0.15 < 0.5 < error()
