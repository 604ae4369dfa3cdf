"""Argument pairs with their senses, in splits."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from unstated.corpora import catalogue
from unstated.corpora.examples import SPLITS, Example, Split
from unstated.corpora.pairs import arguments, implicit_pairs
from unstated.errors import CorpusError
from unstated.papers.tiasl.settings import Settings
from unstated.training.data.inventory import full_subsense

# The Wall Street Journal's sections for train, dev and test.
SECTIONS = {
    "ji": (range(2, 21), (0, 1), (21, 22)),
    "ji-wide-dev": (range(2, 21), (0, 1, 23, 24), (21, 22)),
    "lin": (range(2, 22), (22,), (23,)),
    "patterson-kehler": (range(2, 23), (0, 1), (23, 24)),
}


@dataclass(frozen=True)
class Pair:
    id: str
    arg1: str
    arg2: str
    senses: tuple[str, ...] = ()  # dotted; a prediction is right when it matches any
    place: int | str | None = None  # a section, or the name of a split
    document: str = field(default="", repr=False)
    source: str = field(default="", repr=False)  # among the open corpora


@dataclass
class Corpus:
    name: str
    splits: dict[Split, list[Pair]] = field(default_factory=lambda: {split: [] for split in SPLITS})
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, pairs: Iterable[Pair], settings: Settings) -> "Corpus":
        for pair in pairs:
            paths = [sense.split(".") for sense in pair.senses]
            deep = (path[: settings.level] for path in paths if len(path) >= settings.level)
            senses = tuple(dict.fromkeys(map(".".join, deep)))
            places = zip(SPLITS, SECTIONS[settings.split], strict=True)
            split = next(
                (s for s, sections in places if pair.place == s or pair.place in sections), None
            )
            if split is None:
                self.left_out[f"relations outside the {settings.split} split"] += 1
            elif not senses:
                self.left_out[f"relations with no sense at level {settings.level}"] += 1
            elif settings.drop_two_classes and len({path[0] for path in paths}) > 1:
                self.left_out["relations with two top-level classes"] += 1
            elif not pair.arg1.strip() or not pair.arg2.strip():
                self.left_out["relations with an empty argument"] += 1
            else:
                self.splits[split].append(replace(pair, senses=senses))
        return self

    def needed(self, split: Split) -> list[Pair]:
        if not self.splits[split]:
            problem = (
                f"it has no implicit {split} relations; try --set split=lin, or see docs/tiasl.md"
            )
            raise CorpusError(problem, source=self.name)
        return self.splits[split]


def open_corpus(data: Path, settings: Settings) -> Corpus:
    """The project's own corpora are model-labelled, so they are trained on and never scored."""
    corpus = Corpus(", ".join(settings.corpora))
    for name in settings.corpora:
        for split in SPLITS[:1] if catalogue.lookup(name).is_bundled else SPLITS:
            reading = catalogue.read(name, split, data)
            corpus.left_out += reading.left_out
            found = (pair for document in reading.examples for pair in implicit_pairs(document))
            corpus.add((_open_pair(pair, name, split) for pair in found), settings)
    return corpus


def _open_pair(pair: Example, source: str, split: Split) -> Pair:
    relation = pair.relations[0]
    sense = full_subsense(relation) or relation.sense or ""
    document = pair.id.partition("#")[0]
    return Pair(pair.id, *arguments(pair, relation), (sense,), split, document, source)
