"""The training loop of every model here: seeded, checkpointed and resumable."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from unstated.errors import InputError
from unstated.support.files import replacing
from unstated.support.progress import progress

_CHECKPOINT_SECONDS = 180
_LARGEST_GRADIENT = 5.0


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    """What happens at each step. Each of the optimiser's groups has its `peak` learning rate."""

    network: nn.Module
    optimiser: torch.optim.Optimizer
    steps: int
    seed: int
    rate_schedule: Callable[[int], float]  # the learning rate as a share of its peak
    losses: Callable[[int], tuple[Tensor, Mapping[str, Tensor]]]  # the total, and terms to log
    after_update: Callable[[int, Mapping[str, Tensor]], None]
    is_done: Callable[[int], bool] = lambda steps_taken: False  # to stop early


def run_plan(plan: TrainingPlan, folder: Path, fingerprint: str) -> None:
    """Take each step once, going on from the checkpoint in `folder` if there is one."""
    network, optimiser = plan.network, plan.optimiser
    checkpoint = _Checkpoint(folder, fingerprint, network, optimiser)
    first_step, saved_at = checkpoint.restore(), time.monotonic()
    totals: dict[str, float] = defaultdict(float)
    with progress("Training", total=plan.steps, completed=first_step) as advance:
        for step in range(first_step, plan.steps):
            if plan.is_done(step):
                break
            torch.manual_seed(plan.seed * 1_000_003 + step)  # a resumed run drops the same units
            for group in optimiser.param_groups:
                group["lr"] = plan.rate_schedule(step) * group["peak"]
            network.train()
            loss, terms = plan.losses(step)
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), _LARGEST_GRADIENT)
            optimiser.step()
            optimiser.zero_grad()
            plan.after_update(step, terms)

            totals["steps"] += 1
            for name, term in terms.items():
                totals[name] += term.item()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == plan.steps:
                checkpoint.save(step + 1)
                _log(folder, step + 1, plan.steps, totals)
                saved_at = time.monotonic()
                totals.clear()
            advance(1)
    network.eval()


def _log(folder: Path, step: int, steps: int, totals: dict[str, float]) -> None:
    means = {name: round(total / totals["steps"], 2) for name, total in totals.items()}
    with (folder / "log.jsonl").open("a", encoding="utf-8") as log:
        print(json.dumps({"step": step, **means, "steps": steps}), file=log)


class _Checkpoint:
    def __init__(
        self, folder: Path, fingerprint: str, network: nn.Module, optimiser: torch.optim.Optimizer
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "checkpoint.pt"
        self.fingerprint = fingerprint
        self.network = network
        self.optimiser = optimiser

    def save(self, step: int) -> None:
        state = {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}
        with replacing(self.path) as file:
            torch.save({**state, "step": step, "fingerprint": self.fingerprint}, file)

    def restore(self) -> int:
        """The number of steps done."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["fingerprint"] != self.fingerprint:
            raise InputError(
                "this checkpoint is from another recipe or other data; "
                "delete it, or choose another output folder",
                source=str(self.path),
            )
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])
        return int(state["step"])
