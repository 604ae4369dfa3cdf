"""How far second, blind labellings of real text agree with the corpus and with people's labels.

    python benchmarks/real_text_agreement.py

The files in `second-labels/chains` are model-labelled, from the guidelines and the bare text alone.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, GoldReference, GoldZero
from unstated.corpora.pairs import by_junction
from unstated.evaluation.metrics import accuracy
from unstated.evaluation.questions import question_tallies

DATA = catalogue.default_data_folder()

# What is marked, where, and the labels of which any one is enough to agree.
Mark = tuple[str, Hashable, set[Hashable]]


@dataclass
class Counts:
    first: int = 0
    second: int = 0
    shared: int = 0
    agreeing: int = 0

    def __str__(self) -> str:
        place, label = (200 * n / (self.first + self.second) for n in (self.shared, self.agreeing))
        return f"{self.first} and {self.second}; F1 {place:.1f}, with the same label {label:.1f}"


def marks(example: Example) -> Iterator[Mark]:
    """A phrase is placed by its end, since corpora differ on whether modifiers belong to it."""
    for zero in example.zeros:
        yield "gaps", zero.offset, referent(zero)
    for reference in example.references:
        if reference.refers_to == "text":
            yield f"{reference.kind}s", reference.span.end, referent(reference)
    for place, relation in by_junction(example).items():
        if relation.type != "none":
            yield "relations", place, {relation.sense, *relation.other_senses}
            yield f"{relation.type} relations", place, {relation.sense, *relation.other_senses}


def referent(anaphor: GoldZero | GoldReference) -> set[Hashable]:
    mentions: tuple[Span, ...] = anaphor.antecedents + anaphor.parts
    return {mention.end for mention in mentions} or {anaphor.refers_to}


def report_documents(path: Path) -> None:
    corpus, split, _ = path.name.split(".")
    first = {(e.source or corpus, e.id): e for e in catalogue.read(corpus, split, DATA).examples}
    again = catalogue.read(str(path), "train", DATA).examples
    counts: dict[str, Counts] = defaultdict(Counts)
    for second in again:
        ours, theirs = (
            {(kind, place): labels for kind, place, labels in marks(example)}
            for example in (first[second.source, second.id], second)
        )
        for key in ours.keys() | theirs.keys():
            count = counts[key[0]]
            count.first += key in ours
            count.second += key in theirs
            count.shared += key in ours and key in theirs
            count.agreeing += bool(ours.get(key, set()) & theirs.get(key, set()))
    print(f"{path.stem}, {len(again)} documents")
    for kind, count in sorted(counts.items()):
        print(f"  {kind}: {count}")


def report_questions(path: Path) -> None:
    """The file holds the incomplete turns alone, by their number. They are scored as a model's."""
    corpus, split, _ = path.name.split(".")
    chats, again = catalogue.read(corpus, split, DATA).examples, json.loads(path.read_bytes())
    questions = [again.get(str(n), chat.text[chat.gaps_from :]) for n, chat in enumerate(chats)]
    completed, left_alone = (t.value(accuracy) for t in question_tallies(chats, questions))
    print(f"{path.stem}, {len(chats)} turns")
    print(f"  incomplete, with the same names {completed:.1f}; complete in both {left_alone:.1f}")


if __name__ == "__main__":
    for labels in sorted((Path(__file__).parent / "second-labels" / "chains").iterdir()):
        (report_documents if labels.suffix == ".jsonl" else report_questions)(labels)
