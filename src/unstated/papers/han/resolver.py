"""A HAN-PL network with its words and features: training, predicting, saving."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from unstated.papers.folders import save_model
from unstated.papers.han.batches import Batcher
from unstated.papers.han.items import Item
from unstated.papers.han.model import FEATURES, VARIANTS, FeatureScorer, HanPl
from unstated.papers.han.settings import Settings
from unstated.papers.words import Vocabulary
from unstated.training.loop import TrainingPlan
from unstated.training.networks.pairwise_loss import PairwiseLoss, similarity_constraint

_ZEROS_AT_ONCE = 16
_FEATURES_RATE = 0.02  # a linear model would hardly move at the networks' rate


class Resolver:
    def __init__(self, row: str, batcher: Batcher, vectors: Tensor) -> None:
        self.row, self.batcher, self.settings = row, batcher, batcher.settings
        self.network = (
            FeatureScorer(batcher.width)
            if row == FEATURES
            else HanPl(vectors, batcher.width, row, self.settings)
        )

    @torch.no_grad()
    def scores(self, items: Sequence[Item]) -> list[list[float]]:
        """For each candidate of each item."""
        found: list[list[float]] = [[] for _ in items]
        waiting = [index for index, item in enumerate(items) if item.candidates]
        for at in range(0, len(waiting), _ZEROS_AT_ONCE):
            group = waiting[at : at + _ZEROS_AT_ONCE]
            rows = self.network(self.batcher([items[index] for index in group])).scores.tolist()
            for index, row in zip(group, rows, strict=True):
                found[index] = row[: len(items[index].candidates)]
        return found

    def predict(self, items: Sequence[Item]) -> list[int | None]:
        return [row.index(max(row)) if row else None for row in self.scores(items)]

    def plan(
        self, items: Sequence[Item], seed: int, epochs: int, boundaries: Sequence[float]
    ) -> TrainingPlan:
        settings, variant, random = self.settings, VARIANTS[self.row], Random(seed)
        items = [item for item in items if item.candidates]  # case 3 of eq. 12
        batches = [
            order[at : at + settings.batch_size]
            for order in (random.sample(items, len(items)) for _ in range(epochs))
            for at in range(0, len(items), settings.batch_size)
        ]
        pairwise = PairwiseLoss(
            margin=settings.margin, right_boundary=boundaries[0], wrong_boundary=boundaries[1]
        )

        def losses(step: int) -> tuple[Tensor, dict[str, Tensor]]:
            drawn = [
                _thinned(i, settings.most_candidates, Random(f"{seed} {step} {i.id}"))
                for i in batches[step]
            ]
            batch = self.batcher(drawn, training=True)
            right = torch.zeros_like(batch.is_real)
            right[batch.is_real] = torch.tensor(
                [c.is_right for item in drawn for c in item.candidates]
            )
            scores, vectors, *_ = self.network(batch)
            if variant.pairwise:
                loss = pairwise.margin_loss(scores, right, batch.is_real & ~right)
            else:
                target = right[batch.is_real].float()
                loss = binary_cross_entropy_with_logits(
                    scores[batch.is_real], target, reduction="sum"
                )  # eq. 1
            if variant.similarity:
                loss = loss + settings.similarity_weight * similarity_constraint(
                    vectors, right
                )  # eq. 14
            return loss, {"loss": loss}

        peak = _FEATURES_RATE if self.row == FEATURES else settings.learning_rate
        # Under Adam, decay alone would soon wipe the vectors of words that training never sees.
        groups = [
            {
                "params": [weights],
                "peak": peak,
                "weight_decay": settings.weight_decay * (name != "vectors.weight"),
            }
            for name, weights in self.network.named_parameters()
        ]
        return TrainingPlan(
            network=self.network,
            optimiser=torch.optim.Adam(groups, fused=True),
            steps=len(batches),
            seed=seed,
            rate_schedule=lambda step: 1,
            losses=losses,
            after_update=lambda step, terms: None,
        )

    def boundaries(self, items: Sequence[Item]) -> list[float]:
        """The mean of each zero's lowest right score, and the mean of its highest wrong one."""
        extremes = [
            (min(s for s, c in scored if c.is_right), max(s for s, c in scored if not c.is_right))
            for item, row in zip(items, self.scores(items), strict=True)
            for scored in [list(zip(row, item.candidates, strict=True))]
        ]
        return [sum(side) / len(side) for side in zip(*extremes, strict=True)]

    def save(self, folder: Path, *, has_trees: bool) -> None:
        config = {
            "row": self.row,
            "has_trees": has_trees,
            "settings": self.settings.model_dump(),
            "features": self.batcher.features,
            "lexical_pairs": self.batcher.lexical_pairs,
            "words": self.batcher.vocabulary.words,
        }
        save_model(folder, "han-pl", config, self.network)

    @classmethod
    def restore(cls, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> "Resolver":
        settings, vocabulary = Settings(**config["settings"]), Vocabulary(config["words"])
        batcher = Batcher(settings, vocabulary, config["features"], config["lexical_pairs"])
        resolver = cls(config["row"], batcher, weights.get("vectors.weight", torch.empty(0)))
        if config["format"] == 1 and isinstance(resolver.network, HanPl):
            resolver.network.reads_context = True
        resolver.network.eval().load_state_dict(weights)
        return resolver


def _thinned(item: Item, most: int | None, random: Random) -> Item:
    """At most `most` candidates, of which right ones take up to half."""
    if most is None or len(item.candidates) <= most:
        return item
    order = random.sample(item.candidates, len(item.candidates))
    right, wrong = [c for c in order if c.is_right], [c for c in order if not c.is_right]
    return replace(item, candidates=tuple([*right[: most // 2], *wrong][:most]))


def is_hit(item: Item, choice: int | None) -> bool:
    return choice is not None and item.candidates[choice].is_right


def f_score(items: Sequence[Item], choices: Sequence[int | None]) -> float:
    """Eq. 15: precision counts the zeros that have a candidate, and recall counts them all."""
    hits = sum(map(is_hit, items, choices))
    return round(200 * hits / max(sum(bool(item.candidates) for item in items) + len(items), 1), 2)
