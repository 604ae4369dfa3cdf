"""Every run of TIASL's Tables 3 and 4."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import torch

from unstated.corpora.examples import SPLITS
from unstated.corpora.readers.pdtb3 import SENSES
from unstated.papers.runs import Request, Result, fingerprint, once, train_to_best
from unstated.papers.tiasl.classifier import OTHER, Classifier, scores
from unstated.papers.tiasl.model import VARIANTS
from unstated.papers.tiasl.pairs import Corpus, Pair, open_corpus
from unstated.papers.tiasl.readers import read_corpus
from unstated.papers.tiasl.settings import QUICK, Settings, for_open_data
from unstated.papers.words import Vectors, load_vectors, split_words

ALL_CLASSES = "all-classes"

Results = dict[str, dict[str, list[Result]]]  # by row, task and seed


@dataclass(frozen=True)
class Experiment:
    request: Request
    settings: Settings
    corpus: Corpus
    train: list[Pair]
    vectors: Vectors

    @classmethod
    def prepare(cls, request: Request) -> "Experiment":
        presets = {} if request.corpus else for_open_data(request.data)
        settings = Settings.chosen(presets | (QUICK if request.quick else {}), request.settings)
        corpus = load_corpus(request.corpus, request.data, settings)
        pairs = [pair for split in SPLITS for pair in corpus.needed(split)]
        # The vectors are frozen, so those of dev and test words teach nothing.
        words = (
            word for pair in pairs for text in (pair.arg1, pair.arg2) for word in split_words(text)
        )
        vectors = load_vectors(words, settings.vector_size, request.vectors, request.encoder)
        train = corpus.splits["train"]
        train = Random(0).sample(train, min(len(train), settings.most_pairs or len(train)))
        return cls(request, settings, corpus, train, vectors)

    @property
    def tasks(self) -> dict[str, list[str]]:
        classes = sorted({sense for pair in self.train for sense in pair.senses})
        is_wanted = len(classes) > 2 and self.settings.binary_seeds != 0
        binary = [name for name in SENSES if name in classes and is_wanted]
        return {ALL_CLASSES: classes} | {name: [name, OTHER] for name in binary}

    def run(self) -> Results:
        results: Results = {row: {} for row in self.request.rows(list(VARIANTS), "tiasl")}
        for task in [ALL_CLASSES] if self.request.dev_only else self.tasks:
            for row in results:
                results[row][task] = self._seeds(row, task)
        return results

    def model_folder(self, row: str, seed: int) -> Path:
        return self.request.output / "models" / f"{row}-{seed}"

    def _seeds(self, row: str, task: str) -> list[Result]:
        settings = dict(self.settings.__repr_args__())
        del settings["binary_seeds"]  # seeds can be added later
        identity = fingerprint(
            settings, self.corpus.splits, self.vectors.origin, self.request.dev_only
        )
        fewer = self.settings.binary_seeds if task != ALL_CLASSES else None
        return [
            once(
                self.request.output / "runs" / row / task / f"seed-{seed}",
                identity,
                partial(self._train, row, task, seed, identity),
            )
            for seed in range(1, self.request.seeds + 1)[:fewer]
        ]

    def _train(self, row: str, task: str, seed: int, identity: str, work: Path) -> Result:
        torch.manual_seed(seed)
        classes, dev, test = self.tasks[task], self.corpus.splits["dev"], self.corpus.splits["test"]
        model = Classifier(row, classes, self.vectors.vocabulary, self.settings, self.vectors.table)

        def dev_score() -> float:
            return scores(dev, model.predict(dev), classes)["f1"]

        plan, epochs = model.plan(self.train, seed), self.settings.epochs
        result = train_to_best(
            plan, dev_score, work, identity, epochs=epochs, patience=self.settings.patience
        )
        if tensor := model.network.tensor_layer:
            result["sparsity"] = round(100 * tensor.sparsity, 2)
        if self.request.dev_only:
            return result
        if task == ALL_CLASSES:
            model.save(self.model_folder(row, seed))
        predicted = model.predict(test)
        predictions = {pair.id: sense for pair, sense in zip(test, predicted, strict=True)}
        return result | scores(test, predicted, classes) | {"predictions": predictions}


def load_corpus(path: Path | None, data: Path, settings: Settings) -> Corpus:
    return read_corpus(path, settings) if path else open_corpus(data, settings)
