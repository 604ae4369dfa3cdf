"""Every run of HAN-PL's Tables 2, 3 and 4."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random

import torch

from unstated.corpora.examples import SPLITS, Split
from unstated.errors import CorpusError
from unstated.papers.han.batches import Batcher
from unstated.papers.han.items import Corpus, Item
from unstated.papers.han.model import BASELINE, FULL, VARIANTS
from unstated.papers.han.ontonotes import read_corpus
from unstated.papers.han.open_data import open_corpus
from unstated.papers.han.resolver import Resolver, f_score
from unstated.papers.han.settings import QUICK, Settings, for_open_data
from unstated.papers.runs import Request, Result, fingerprint, once, train_to_best
from unstated.papers.words import Vectors, load_vectors
from unstated.training.loop import run_plan

Results = dict[str, list[Result]]  # by row and seed


@dataclass(frozen=True)
class Experiment:
    request: Request
    settings: Settings
    corpus: Corpus
    items: dict[Split, list[Item]]
    vectors: Vectors

    @classmethod
    def prepare(cls, request: Request) -> "Experiment":
        presets = {} if request.corpus else for_open_data(request.data)
        settings = Settings.chosen(presets | (QUICK if request.quick else {}), request.settings)
        corpus = load_corpus(request.corpus, request.data, settings)
        items = {}
        for split in SPLITS:
            whole = corpus.needed(split)
            most = settings.most_zeros if split == "train" else settings.most_scored
            items[split] = Random(0).sample(whole, most) if most and most < len(whole) else whole
        # A word that training never sees keeps the vector that it starts with.
        every = [item for its_items in items.values() for item in its_items]
        sentences = {i.sentence for i in every} | {c.sentence for i in every for c in i.candidates}
        words = (word for sentence in sentences for word in sentence)
        vectors = load_vectors(words, settings.vector_size, request.vectors, request.encoder)
        return cls(request, settings, corpus, items, vectors)

    def run(self) -> Results:
        """Seed by seed, so that a run that is cut short has every row."""
        results: Results = {row: [] for row in self.request.rows(list(VARIANTS), FULL)}
        for seed in range(1, self.request.seeds + 1):
            for row in results:
                folder = self.request.output / "runs" / row / f"seed-{seed}"
                # The first release's baseline was another network, and must not pass for this one.
                identity = self._identity + " no context" * (row == BASELINE)
                results[row].append(once(folder, identity, partial(self._train, row, seed)))
        return results

    def model_folder(self, row: str, seed: int) -> Path:
        return self.request.output / "models" / f"{row}-{seed}"

    @cached_property
    def _identity(self) -> str:
        data = [fingerprint(item) for items in self.items.values() for item in items]
        return fingerprint(self.settings, data, self.vectors.origin, self.request.dev_only)

    @cached_property
    def _batcher(self) -> Batcher:
        return Batcher.fit(self.items["train"], self.vectors.vocabulary, self.settings)

    def _fresh(self, row: str, seed: int) -> Resolver:
        torch.manual_seed(seed)
        return Resolver(row, self._batcher, self.vectors.table)

    def _train(self, row: str, seed: int, work: Path) -> Result:
        train, dev, test = (self.items[split] for split in SPLITS)
        boundaries, epochs = self._boundaries(row, seed, work), self.settings.epochs
        model = self._fresh(row, seed)
        plan = model.plan(train, seed, epochs, boundaries)
        result = train_to_best(
            plan,
            lambda: f_score(dev, model.predict(dev)),
            work,
            self._identity,
            epochs=epochs,
            patience=self.settings.patience,
        )
        result["boundaries"] = boundaries
        if self.request.dev_only:
            return result
        if row in (FULL, BASELINE):
            model.save(self.model_folder(row, seed), has_trees=self.corpus.has_trees)
        choices = model.predict(test)
        predictions = [prediction(item, choice) for item, choice in zip(test, choices, strict=True)]
        return result | {"f": f_score(test, choices), "predictions": predictions}

    def _boundaries(self, row: str, seed: int, work: Path) -> list[float]:
        fixed = [self.settings.right_boundary, self.settings.wrong_boundary]
        if not self.settings.estimate_boundaries or not VARIANTS[row].pairwise:
            return fixed
        mixed = [
            item for item in self.items["train"] if len({c.is_right for c in item.candidates}) == 2
        ]
        if not mixed:
            raise CorpusError("no zero has both right and wrong candidates; use fixed boundaries")
        model = self._fresh(row, seed)
        run_plan(model.plan(mixed, seed, 1, fixed), work / "preliminary", self._identity)
        return model.boundaries(mixed)


def load_corpus(
    path: Path | None, data: Path, settings: Settings, splits: Sequence[Split] = SPLITS
) -> Corpus:
    return read_corpus(path, settings) if path else open_corpus(data, settings, splits)


def prediction(item: Item, choice: int | None) -> Result:
    """A candidate is named by its sentence, counted back from the zero's, and its words' span."""
    if choice is None:
        return {"id": item.id, "choice": None, "antecedent": None}
    chosen = item.candidates[choice]
    antecedent = {
        "sentences_back": chosen.back,
        "start": chosen.start,
        "end": chosen.end,
        "words": chosen.words,
    }
    return {"id": item.id, "choice": choice, "antecedent": antecedent}
