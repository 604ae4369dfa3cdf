"""One training run of an experiment: the best epoch on dev is kept, and so is its result."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from unstated.errors import InputError
from unstated.support.files import replacing
from unstated.training.loop import TrainingPlan, run_plan

logger = logging.getLogger(__name__)

RESULT_FORMAT = 1

Result = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Request:
    """What `unstated reproduce` was asked for."""

    output: Path
    data: Path
    corpus: Path | None = None
    vectors: Path | None = None
    encoder: str | None = None
    seeds: int = 3
    quick: bool = False
    dev_only: bool = False
    settings: tuple[str, ...] = ()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def once(folder: Path, identity: str, run: Callable[[Path], Result]) -> Result:
    """The result of `run`, which gets a folder for its checkpoints and is never done twice."""
    path = folder / "result.json"
    if not path.exists():
        started = time.process_time()
        result = run(folder / "work")
        seconds = round(time.process_time() - started, 1)
        write_json(
            path, {"format": RESULT_FORMAT, "identity": identity, "seconds": seconds, **result}
        )
        shutil.rmtree(folder / "work", ignore_errors=True)
        logger.info("%s: %.1f on dev, %.0f s", "/".join(folder.parts[-3:]), result["dev"], seconds)
    stored: Result = json.loads(path.read_bytes())
    if stored["identity"] != identity:
        problem = "this run had other settings or data; delete it, or choose another output folder"
        raise InputError(problem, source=str(path))
    return stored


def train_to_best(
    plan: TrainingPlan, epochs: int, dev_score: Callable[[], float], folder: Path, identity: str
) -> Result:
    """Leaves the network as it was after its best epoch."""
    path, network = folder / "best.pt", plan.network

    def after_update(step: int, terms: Mapping[str, Tensor]) -> None:
        plan.after_update(step, terms)
        if (step + 1) % (plan.steps // epochs):
            return
        network.eval()
        score = dev_score()
        if not path.exists() or score > torch.load(path, weights_only=True, mmap=True)["dev"]:
            epoch = (step + 1) * epochs // plan.steps
            best = {"dev": score, "epoch": epoch, "weights": network.state_dict()}
            with replacing(path) as file:
                torch.save(best, file)

    run_plan(replace(plan, after_update=after_update), folder, identity)
    best: Result = torch.load(path, weights_only=True)
    network.load_state_dict(best.pop("weights"))
    return best


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        file.write(f"{json.dumps(value, ensure_ascii=False, indent=indent)}\n".encode())
