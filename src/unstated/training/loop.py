"""The training loop: AdamW with a proximal step for the tensor, checkpointed and resumable."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import nn

from unstated.errors import InputError
from unstated.progress import progress
from unstated.runtime.config import Labels
from unstated.training.losses import Batch, loss_terms
from unstated.training.networks.network import Network
from unstated.training.recipe import Recipe
from unstated.training.samples import Sample

_CHECKPOINT_SECONDS = 180
_WARM_UP = 0.05
_TOKENS_PER_ITEM = 32  # scales the summed losses to about one, for gradient clipping


def fit(
    network: Network,
    batches: Sequence[Sequence[Sample]],
    *,
    labels: Labels,
    recipe: Recipe,
    folder: Path,
    fingerprint: str,
    device: torch.device,
    after_step: Callable[[int], None] = lambda step: None,
) -> None:
    """Train on each batch once, going on from the checkpoint in `folder` if there is one."""
    _prepare(network, recipe)
    network.to(device).train()
    optimiser = _optimiser(network, recipe)
    checkpoint = _Checkpoint(folder, fingerprint, network, optimiser)
    first_step, saved_at = checkpoint.restore(), time.monotonic()
    totals: dict[str, float] = defaultdict(float)
    with progress("Training", total=len(batches), completed=first_step) as advance:
        for step in range(first_step, len(batches)):
            torch.manual_seed(recipe.seed * 1_000_003 + step)  # a resumed run drops the same units
            pace = _pace(step, len(batches))
            for group in optimiser.param_groups:
                group["lr"] = pace * group["peak"]
            terms = loss_terms(network, Batch(batches[step], device), labels)
            weighted = [getattr(recipe.losses, name) * term for name, term in terms.items()]
            loss = torch.stack(weighted).sum() * _TOKENS_PER_ITEM / recipe.batch_tokens
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()
            if network.relations.tensor_layer is not None and "sense" in terms:
                network.relations.tensor_layer.shrink(pace * recipe.head_rate * recipe.tensor_l1)

            totals["steps"] += 1
            for name, term in terms.items():
                totals[name] += term.item()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == len(batches):
                checkpoint.save(step + 1)
                _log(folder, step + 1, len(batches), totals)
                saved_at = time.monotonic()
                totals.clear()
            advance(1)
            after_step(step)
    network.cpu().eval()


def _pace(step: int, steps: int) -> float:
    """The learning rate as a share of its peak: a short climb, then a straight fall."""
    return min((step + 1) / max(_WARM_UP * steps, 1), (steps - step) / ((1 - _WARM_UP) * steps), 1)


def _prepare(network: Network, recipe: Recipe) -> None:
    transformer = network.encoder.transformer
    for name, module in transformer.named_modules():
        if isinstance(module, nn.Dropout):
            # Dropping attention weights would rule out the fused attention kernel.
            module.p = 0 if name.endswith(("self.dropout", "attention.dropout")) else recipe.dropout
    for name, parameter in transformer.named_parameters():
        # Frozen embeddings keep the words that training never sees in step with the rest.
        layer = next((int(part) for part in name.split(".") if part.isdigit()), None)
        is_low = layer is not None and layer < recipe.frozen_layers
        parameter.requires_grad_(not (is_low or name.startswith("embeddings")))


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = defaultdict(list)
    for name, parameter in network.named_parameters():
        rate = recipe.encoder_rate if name.startswith("encoder.transformer") else recipe.head_rate
        decays = parameter.ndim > 1 and not name.endswith("tensor_layer.tensor")  # TIASL's eq. 15
        if parameter.requires_grad:
            groups[rate, recipe.weight_decay * decays].append(parameter)
    return torch.optim.AdamW(
        [{"params": p, "peak": rate, "weight_decay": decay} for (rate, decay), p in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )


def _log(folder: Path, step: int, steps: int, totals: dict[str, float]) -> None:
    means = {name: round(total / totals["steps"], 2) for name, total in totals.items()}
    with (folder / "log.jsonl").open("a", encoding="utf-8") as log:
        print(json.dumps({"step": step, **means, "steps": steps}), file=log)


class _Checkpoint:
    def __init__(
        self, folder: Path, fingerprint: str, network: Network, optimiser: torch.optim.Optimizer
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "checkpoint.pt"
        self.fingerprint = fingerprint
        self.network = network
        self.optimiser = optimiser

    def save(self, step: int) -> None:
        state = {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}
        partial = self.path.with_suffix(".partial")
        torch.save({**state, "step": step, "fingerprint": self.fingerprint}, partial)
        partial.replace(self.path)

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
