"""Scores for `rewrite` with its defaults: single insertions, and a chat's whole last turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from unstated.analysis import Zero
from unstated.corpora.edits import edit
from unstated.corpora.examples import Example, GoldZero
from unstated.document import Document
from unstated.evaluation.metrics import Score, Tally, accuracy
from unstated.evaluation.zeros import Guess, is_same_referent
from unstated.rewriting.naming import Namer
from unstated.rewriting.rewriter import by_sentence


class Insertion(NamedTuple):
    confidence: float
    is_right: bool  # filling a true gap that is not needed does no harm
    is_wanted: bool  # right, and at a needed gap


def insertions(example: Example, document: Document) -> Iterator[Insertion]:
    """Each insertion that some threshold would make."""
    namer = Namer(document, threshold=0, references=False)
    for proposal in (one for choice in by_sentence(namer) for one in choice.made):
        if isinstance(zero := proposal.anaphor, Zero) and zero.offset >= example.gaps_from:
            here = (gold for gold in example.zeros if gold.offset == zero.offset)
            filled = [gold for gold in here if is_same_referent(example, gold, Guess.of(zero))]
            yield Insertion(proposal.confidence, bool(filled), any(map(_is_wanted, filled)))


def _is_wanted(zero: GoldZero) -> bool:
    return bool(zero.needed and zero.antecedents)


def insertion_tallies(
    examples: Sequence[Example], documents: Sequence[Document], threshold: float
) -> tuple[Tally, Tally]:
    """For precision, and for the recall of the needed gaps that have an antecedent."""
    right, found = Tally(), Tally()
    for example, document in zip(examples, documents, strict=True):
        made = [one for one in insertions(example, document) if one.confidence >= threshold]
        wanted = [("", True) for zero in example.zeros if _is_wanted(zero)]
        verdicts = [("", one.is_right) for one in made]
        right.add(example.id, example.genre, verdicts, [("", True)] * len(made))
        found.add(example.id, example.genre, [("", one.is_wanted) for one in made], wanted)
    return right, found


def insertion_scores(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    if not all(zero.refers_to for example in examples for zero in example.zeros):
        return []
    ours = insertion_tallies(examples, documents, documents[0].rewrite_threshold)
    every = insertion_tallies(examples, documents, 0)
    return [
        tally.score(f"Rewriting: {name}", accuracy, {"no threshold": baseline})
        for name, tally, baseline in zip(("precision", "recall"), ours, every, strict=True)
    ]


def completed(chat: Example) -> Example:
    """A chat of the rewrite corpus with its gap filled, so that it needs nothing more."""
    fillings = [(z.offset, z.offset, chat.text[slice(*z.antecedents[0])]) for z in chat.zeros]
    return replace(edit(chat, fillings), zeros=())


def last_turn_score(name: str, chats: Sequence[Example], documents: Sequence[Document]) -> Score:
    ours, untouched = Tally(), Tally()
    for chat, document in zip(chats, documents, strict=True):
        wanted = completed(chat).text[chat.gaps_from :]
        turns = document.rewrite().turns or [""]
        ours.add_item(chat.id, chat.genre, "", turns[-1] == wanted)
        untouched.add_item(chat.id, chat.genre, "", chat.text[chat.gaps_from :] == wanted)
    return ours.score(f"Rewriting: {name}", accuracy, {"no change": untouched})
