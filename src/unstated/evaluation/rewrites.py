"""Scores for `rewrite` with its defaults: single insertions, and a chat's whole last turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from unstated.corpora.editing import edit
from unstated.corpora.examples import Example
from unstated.document import Document
from unstated.evaluation.metrics import Score, Tally, accuracy, precision
from unstated.evaluation.zeros import Guess, is_same_referent


def insertions(example: Example, document: Document) -> Iterator[tuple[float, bool]]:
    """How sure each insertion is that some threshold would make, and whether it is right."""
    for zero in document.zeros:
        if zero.needed and zero.antecedent and zero.offset >= example.gaps_from:
            here = (gold for gold in example.zeros if gold.offset == zero.offset)
            is_right = any(is_same_referent(example, gold, Guess.of(zero)) for gold in here)
            yield zero.score * zero.antecedent.score, is_right


def insertion_tally(
    examples: Sequence[Example], documents: Sequence[Document], threshold: float
) -> Tally:
    """Against the needed gaps that have an antecedent.

    Filling a true gap that is not needed does no harm, so it is right. It lifts recall too.
    """
    tally = Tally()
    for example, document in zip(examples, documents, strict=True):
        made = [is_right for sure, is_right in insertions(example, document) if sure >= threshold]
        wanted = sum(bool(zero.needed and zero.antecedents) for zero in example.zeros)
        gold = [("", True)] * max(wanted, sum(made))
        tally.add(example.id, example.genre, [("", is_right) for is_right in made], gold)
    return tally


def insertion_scores(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    if not all(zero.refers_to for example in examples for zero in example.zeros):
        return []
    ours = insertion_tally(examples, documents, documents[0].rewrite_threshold)
    baseline = {"no threshold": insertion_tally(examples, documents, 0)}
    return [
        replace(ours.score("Rewriting: precision", precision, baseline), size=ours.predicted),
        ours.score("Rewriting: recall", accuracy, baseline),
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
