"""ONNX graphs in sessions of ONNX Runtime."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import onnxruntime
from numpy.typing import NDArray

from unstated.errors import UnstatedError, one_line
from unstated.runtime.config import damaged
from unstated.runtime.hardware import Hardware, usable_cores

_ERRORS_ONLY = 3
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # on a CPU, than the two operators apart
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"

if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
    onnxruntime.disable_telemetry_events()  # some Windows builds ignore the variable

_graphs: WeakSet["Graph"] = WeakSet()


def _leak_inherited_graphs() -> None:
    """A forked child lacks a session's threads, so freeing the session at exit would hang it."""
    for graph in _graphs:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(graph))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leak_inherited_graphs)


class DeviceError(UnstatedError):
    code = "no_device"


class Graph:
    def __init__(self, path: Path, content: bytes, hardware: Hardware) -> None:
        """Loaded from its bytes, a graph can refer to no other file."""
        _graphs.add(self)
        options = _options(hardware)
        if hardware.gpu is not None:
            self._session = _on_gpu(content, options, hardware)
            return
        try:
            self._session = onnxruntime.InferenceSession(
                content, options, [_CPU], disabled_optimizers=_SLOWER_FUSIONS
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise damaged(path, error) from None

    def __call__(
        self, outputs: Sequence[str], inputs: Mapping[str, NDArray[Any]]
    ) -> list[NDArray[Any]]:
        return list(self._session.run(outputs, dict(inputs)))


class SharedGraph:
    """A lone user gets every thread. Several do better with a thread each than by sharing all."""

    def __init__(self, load: Callable[[Hardware], Graph], hardware: Hardware) -> None:
        self._load, self._hardware = load, hardware
        self._alone = load(hardware)
        is_divisible = hardware.gpu is None and hardware.callers > 1
        self._in_company = None if is_divisible else self._alone
        self._users = 0
        self._lock = threading.Lock()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            if self._users and self._in_company is None:
                self._in_company = self._load(self._hardware.among_callers())
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1

    def __call__(
        self, outputs: Sequence[str], inputs: Mapping[str, NDArray[Any]]
    ) -> list[NDArray[Any]]:
        graph = self._in_company if self._in_company and self._users > 1 else self._alone
        return graph(outputs, inputs)


def check_device(hardware: Hardware) -> None:
    if hardware.gpu is not None and _CUDA not in onnxruntime.get_available_providers():
        raise DeviceError(
            "this ONNX Runtime has no CUDA provider; use --device cpu, or run: "
            "pip uninstall onnxruntime && pip install onnxruntime-gpu onnx"
        )


def _options(hardware: Hardware) -> Any:
    options = onnxruntime.SessionOptions()
    # Left to itself, ONNX Runtime takes every physical core, even those that it may not use.
    is_limited = usable_cores() != os.cpu_count()
    options.intra_op_num_threads = hardware.threads or (usable_cores() if is_limited else 0)
    options.log_severity_level = _ERRORS_ONLY
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
    # The graphs take turns, and an idle one's spinning threads would slow the next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options


def _on_gpu(content: bytes, options: Any, hardware: Hardware) -> Any:
    """Where CUDA will not start, ONNX Runtime would fall back on the CPU in silence."""
    providers = [(_CUDA, {"device_id": hardware.gpu}), _CPU]
    try:
        session = onnxruntime.InferenceSession(content, options, providers, enable_fallback=False)
        if _CUDA in session.get_providers():
            return session
        cause = "its libraries did not load"
    except Exception as error:
        cause = one_line(error)
    raise DeviceError(
        f"{hardware.device} did not start ({cause}); check the driver, CUDA and cuDNN, "
        "or use --device cpu"
    )
