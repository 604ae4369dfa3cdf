"""How the product's networks are trained: AdamW, with a proximal step for the tensor."""

from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from unstated.training.data.batch import Batch, Terms
from unstated.training.distillation import teacher_terms
from unstated.training.initialisation import Start
from unstated.training.loop import TrainingPlan
from unstated.training.losses import loss_terms
from unstated.training.networks.adapters import layer_of
from unstated.training.networks.network import Network
from unstated.training.recipe import Recipe

_WARM_UP = 0.05
_TOKENS_PER_ITEM = 32  # scales the summed losses to about one, for gradient clipping


def training_plan(start: Start, recipe: Recipe, device: torch.device) -> TrainingPlan:
    network, batches, teacher = start.network, start.batches, start.teacher

    def losses(step: int) -> tuple[Tensor, Terms]:
        batch = Batch(batches[step], device)
        encoding = batch.encode(network, bfloat16=recipe.bfloat16)
        terms = loss_terms(network, encoding, batch, start.config.labels)
        # A teacher would have to read a shared history once for each of its last turns.
        if teacher and not any(leader.followers for leader in batches[step]):
            theirs = teacher.encode(batch, start.tokenizer.special)
            terms |= teacher_terms(network, encoding, teacher.heads, theirs, batch)
        weighted = [getattr(recipe.losses, name) * term for name, term in terms.items()]
        return torch.stack(weighted).sum() * _TOKENS_PER_ITEM / recipe.batch_tokens, terms

    def shrink(step: int, terms: Mapping[str, Tensor]) -> None:
        if network.relations.tensor_layer is not None and "sense" in terms:
            rate = climb_and_fall(step, len(batches)) * recipe.head_rate
            network.relations.tensor_layer.shrink(rate * recipe.tensor_l1)

    _prepare(network, recipe)
    if teacher:
        teacher.heads.to(device)
    return TrainingPlan(
        network=network.to(device),
        optimiser=_optimiser(network, recipe),
        steps=len(batches),
        seed=recipe.seed,
        rate_schedule=lambda step: climb_and_fall(step, len(batches)),
        losses=losses,
        after_update=shrink,
    )


def climb_and_fall(step: int, steps: int) -> float:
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
        layer = layer_of(name)
        is_low = name.startswith("embeddings") or (
            layer is not None and layer < recipe.frozen_layers
        )
        is_pretrained = parameter.ndim > 1 and not name.endswith((".up.weight", ".down.weight"))
        parameter.requires_grad_(not is_low and not (recipe.adapter_rank and is_pretrained))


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
