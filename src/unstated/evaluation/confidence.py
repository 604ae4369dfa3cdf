"""Whether a model's scores are probabilities: the expected calibration error, in points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from unstated.corpora.examples import Example
from unstated.document import Document
from unstated.evaluation.metrics import Score, Tally, calibration_error
from unstated.evaluation.zeros import Guess, is_same_span

Claims = Iterator[tuple[float, bool]]  # each score that a result shows, and whether it was right

_BINS = 10


def gap_claims(example: Example, document: Document) -> Claims:
    if example.gap_coverage == "all":
        gold = {zero.offset for zero in example.zeros}
        yield from ((zero.score, zero.offset in gold) for zero in document.zeros)


def antecedent_claims(example: Example, document: Document) -> Claims:
    """With the gaps given."""
    for gold, zero in zip(example.zeros, document.zeros, strict=True):
        if gold.refers_to and zero.antecedent:
            yield zero.antecedent.score, is_same_span(example, gold, Guess.of(zero))


def sense_claims(pair: Example, document: Document) -> Claims:
    gold, relation = pair.relations[0], document.relations[0]
    yield relation.score, relation.sense == gold.sense_for(relation.sense)


def calibration_scores(
    name: str,
    claims: Callable[[Example, Document], Claims],
    examples: Sequence[Example],
    documents: Sequence[Document],
) -> list[Score]:
    ours, sure = Tally(), Tally()
    for example, document in zip(examples, documents, strict=True):
        place = example.id.partition("#")[0], example.genre
        for score, is_right in claims(example, document):
            ours.add_claim(*place, str(min(int(score * _BINS), _BINS - 1)), score, is_right)
            sure.add_claim(*place, "", 1, is_right)
    found = ours.score(f"Calibration error: {name}", calibration_error, {"always sure": sure})
    return [replace(found, by_genre={}, by_class={})] if found.size else []
