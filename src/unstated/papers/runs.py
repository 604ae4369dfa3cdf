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
    tuned_row: str | None = None
    settings: tuple[str, ...] = ()

    def rows(self, every: list[str], full: str) -> list[str]:
        """Tuning trains one row: the full model, unless another is named."""
        if self.tuned_row not in (None, *every):
            raise InputError(f"there is no row {self.tuned_row!r}; give one of {', '.join(every)}")
        return [self.tuned_row or full] if self.dev_only else every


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
    plan: TrainingPlan,
    dev_score: Callable[[], float],
    folder: Path,
    identity: str,
    *,
    epochs: int,
    patience: int | None,
) -> Result:
    """Stops once `patience` epochs bring no gain, and leaves the network as it was at its best."""
    best, history, network = folder / "best.pt", folder / "dev.json", plan.network
    scores: list[float] = json.loads(history.read_bytes()) if history.exists() else []
    steps = plan.steps // epochs

    def after_update(step: int, terms: Mapping[str, Tensor]) -> None:
        plan.after_update(step, terms)
        if step + 1 != (len(scores) + 1) * steps:  # a resumed run may repeat a scored epoch
            return
        network.eval()
        score = dev_score()
        if score > max(scores, default=-1):
            with replacing(best) as file:
                torch.save(network.state_dict(), file)
        scores.append(score)
        write_json(history, scores)

    def best_epoch() -> int:
        return scores.index(max(scores)) + 1 if scores else 0

    def is_done(steps_taken: int) -> bool:
        return patience is not None and len(scores) - best_epoch() >= patience

    # A checkpoint with no scores beside it is of another release, and is refused.
    run_plan(
        replace(plan, after_update=after_update, is_done=is_done), folder, f"{identity} scored"
    )
    network.load_state_dict(torch.load(best, weights_only=True))
    return {"dev": max(scores), "epoch": best_epoch(), "dev_by_epoch": scores}


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        file.write(f"{json.dumps(value, ensure_ascii=False, indent=indent)}\n".encode())
