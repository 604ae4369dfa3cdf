"""One ONNX graph, run on the CPU."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from unstated.runtime.config import damaged

_ERRORS_ONLY = 3


class Graph:
    def __init__(self, path: Path, content: bytes, threads: int | None) -> None:
        """Loaded from its bytes, a graph can refer to no other file."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.log_severity_level = _ERRORS_ONLY
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
        # The graphs take turns, and an idle one's spinning threads would slow the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise damaged(path, error) from None

    def __call__(
        self, outputs: Sequence[str], inputs: Mapping[str, NDArray[Any]]
    ) -> list[NDArray[Any]]:
        return list(self._session.run(outputs, dict(inputs)))
