"""A TIASL network with its words and classes: training, predicting, saving."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from sklearn.metrics import accuracy_score, f1_score
from torch import Tensor

from unstated.papers.folders import save_model
from unstated.papers.tiasl.model import VARIANTS, Output, Tiasl
from unstated.papers.tiasl.pairs import Pair
from unstated.papers.tiasl.settings import Settings
from unstated.papers.words import Vocabulary, padded, split_words
from unstated.training.loop import TrainingPlan

OTHER = "Other"  # the rest, in a task of one class against it

_PAIRS_AT_ONCE = 100


@dataclass
class Classifier:
    row: str
    classes: list[str]
    vocabulary: Vocabulary
    settings: Settings
    vectors: Tensor

    def __post_init__(self) -> None:
        self.network = Tiasl(self.vectors, len(self.classes), VARIANTS[self.row], self.settings)
        self._encoded: dict[str, Tensor] = {}

    def read(self, pairs: Sequence[Pair]) -> Output:
        sides = ([pair.arg1 for pair in pairs], [pair.arg2 for pair in pairs])
        output: Output = self.network(*(padded([*map(self._encode, side)]) for side in sides))
        return output

    def _encode(self, text: str) -> Tensor:
        if text not in self._encoded:
            self._encoded[text] = self.vocabulary.encode(split_words(text)[: self.settings.length])
        return self._encoded[text]

    @torch.no_grad()
    def probabilities(self, pairs: Sequence[Pair]) -> Tensor:
        batches = (pairs[at : at + _PAIRS_AT_ONCE] for at in range(0, len(pairs), _PAIRS_AT_ONCE))
        return torch.cat([self.read(batch).logits.softmax(-1) for batch in batches])

    def predict(self, pairs: Sequence[Pair]) -> list[str]:
        return [self.classes[index] for index in self.probabilities(pairs).argmax(1).tolist()]

    def plan(self, pairs: Sequence[Pair], seed: int) -> TrainingPlan:
        settings, random, tensor = self.settings, Random(seed), self.network.tensor_layer
        rows = training_rows(pairs, self.classes, random)
        batches = [
            order[at : at + settings.batch_size]
            for order in (random.sample(rows, len(rows)) for _ in range(settings.epochs))
            for at in range(0, len(rows), settings.batch_size)
        ]
        is_sparse = VARIANTS[self.row].sparse
        counts = Counter(sense for _, sense in rows)
        rarity = torch.tensor([1 / max(counts[name], 1) for name in self.classes])
        weights = rarity if settings.balance_classes else None

        def rate_schedule(step: int) -> float:
            return 1 / (1 + settings.decay * (step * settings.epochs // len(batches)))

        def losses(step: int) -> tuple[Tensor, dict[str, Tensor]]:
            logits = self.read([pair for pair, _ in batches[step]]).logits
            gold = torch.tensor([self.classes.index(sense) for _, sense in batches[step]])
            loss = torch.nn.functional.cross_entropy(logits, gold, weights)  # eq. 13, 14
            return loss, {"sense": loss}

        def shrink(step: int, terms: Mapping[str, Tensor]) -> None:
            if tensor and is_sparse:
                tensor.shrink(rate_schedule(step) * settings.learning_rate * settings.lambda_m)

        # Eq. 15: the sparse tensor has the L1 term in place of the L2 term.
        sparse = [tensor.tensor] if tensor and is_sparse else []
        rest = [p for p in self.network.parameters() if all(p is not other for other in sparse)]
        groups = [
            {"params": parameters, "peak": settings.learning_rate, "weight_decay": decay}
            for parameters, decay in ((rest, settings.lambda_o), (sparse, 0))
        ]
        optimiser = torch.optim.SGD if settings.optimiser == "sgd" else torch.optim.Adam
        return TrainingPlan(
            network=self.network,
            optimiser=optimiser(groups, fused=True),
            steps=len(batches),
            seed=seed,
            rate_schedule=rate_schedule,
            losses=losses,
            after_update=shrink,
        )

    def save(self, folder: Path) -> None:
        config = {"row": self.row, "classes": self.classes, "settings": self.settings.model_dump()}
        save_model(folder, "tiasl", config | {"words": self.vocabulary.words}, self.network)

    @classmethod
    def restore(cls, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> "Classifier":
        settings, vocabulary = Settings(**config["settings"]), Vocabulary(config["words"])
        classifier = cls(
            config["row"], config["classes"], vocabulary, settings, weights["vectors.weight"]
        )
        classifier.network.eval().load_state_dict(weights)
        return classifier


def training_rows(
    pairs: Sequence[Pair], classes: list[str], random: Random
) -> list[tuple[Pair, str]]:
    """One row a sense. Against the rest, the larger side is sampled down to the smaller."""
    if OTHER not in classes:
        return [(pair, sense) for pair in pairs for sense in pair.senses]
    sides = [
        [(pair, name) for pair in pairs if (classes[0] in pair.senses) == (name != OTHER)]
        for name in classes
    ]
    return [row for side in sides for row in random.sample(side, min(map(len, sides)))]


def gold_senses(
    pairs: Sequence[Pair], predicted: Sequence[str], classes: Sequence[str]
) -> list[str]:
    """What each prediction is scored against: itself, if it is one of the pair's senses."""
    if OTHER in classes:
        return [classes[0] if classes[0] in pair.senses else OTHER for pair in pairs]
    return [
        p if p in pair.senses else pair.senses[0] for pair, p in zip(pairs, predicted, strict=True)
    ]


def scores(
    pairs: Sequence[Pair], predicted: Sequence[str], classes: Sequence[str]
) -> dict[str, float]:
    """Macro-F1 and accuracy, or against the rest the F1 of the one class."""
    gold = gold_senses(pairs, predicted, classes)
    labels = classes[:1] if OTHER in classes else None
    f1 = f1_score(gold, predicted, labels=labels, average="macro", zero_division=0)
    return {
        "f1": round(100 * float(f1), 2),
        "accuracy": round(100 * float(accuracy_score(gold, predicted)), 2),
    }
