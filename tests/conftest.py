import io
import logging
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from stand_in_hub import running_hub

import unstated
from unstated.cli import main

# Tiny networks gain nothing from threads, and on a busy machine their waiting costs minutes.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # some tests import ONNX Runtime themselves

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def analyzer():
    return unstated.load(threads=1)


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("UNSTATED_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set UNSTATED_DATA to the folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def hub(tmp_path):
    with running_hub(tmp_path / "hub") as server:
        yield server


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsysbinary):
    """Runs `unstated` in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["unstated", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        logger = logging.getLogger("unstated")
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
            patch.setattr(logger, "handlers", [])
            patch.setattr(logger, "propagate", True)
            main()
        logger.setLevel(logging.NOTSET)
        out, err = (stream.decode("utf-8", "replace") for stream in capsysbinary.readouterr())
        code = end.value.code
        return Run(1, out, f"{err}{code}\n") if isinstance(code, str) else Run(code or 0, out, err)

    return run
