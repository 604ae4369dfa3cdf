"""Why the model decided as it did: the words whose removal changes its score most."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from unstated.analysis import Analysis, Reference, Relation, Span, Zero
from unstated.analyzer import Analyzer
from unstated.rendering.viewer import attention_grid
from unstated.support.threads import Checkpoint
from unstated.web.passages import Passage

Mark = Zero | Reference | Relation

_MOST_WORDS = 32  # each costs one reading of the passage
_MOST_REPORTED = 3
_LEAST_CHANGE = 0.05
_LEAST_GAP = 0.01  # English gaps cannot be given, so even an unlikely one must be found


class _Reading(NamedTuple):
    found: Mark
    score: float  # of the mark's own choice


def explanation(
    analyzer: Analyzer, source: Analysis, mark: Mark, words: Sequence[Span], check: Checkpoint
) -> dict[str, Any]:
    """The score of `mark`'s choice in its passage, and without each of the weightiest `words`.

    The choice is its antecedent, or else its pronoun, or a relation's sense. A score is None
    where the model does not find the mark at all.
    """
    passage = Passage.around(source, _place(mark), _antecedent(mark))
    whole = _read(analyzer, passage, mark, explain=True)
    if whole is None:
        return {"score": None, "removals": [], "attention": None}
    scores: dict[Span, float | None] = {}
    for word in _nearest(mark, passage, words):
        check()
        reading = _read(analyzer, passage.without(word), mark)
        scores[word] = reading and reading.score
    changes = {word: abs(whole.score - (score or 0)) for word, score in scores.items()}
    weightiest = sorted(changes, key=lambda word: -changes[word])[:_MOST_REPORTED]
    return {
        "score": whole.score,
        "removals": [
            {"word": source.text[word.start : word.end], "score": scores[word]}
            for word in weightiest
            if changes[word] >= _LEAST_CHANGE
        ],
        "attention": whole.found.attention and attention_grid(whole.found.attention),
    }


def _place(mark: Mark) -> int:
    if isinstance(mark, Relation):
        return mark.arg2.start
    return mark.offset if isinstance(mark, Zero) else mark.start


def _antecedent(mark: Mark) -> Span | None:
    if isinstance(mark, Relation) or mark.antecedent is None:
        return None
    return Span(mark.antecedent.start, mark.antecedent.end)


def _nearest(mark: Mark, passage: Passage, words: Sequence[Span]) -> list[Span]:
    antecedent = _antecedent(mark)
    anchors = [_place(mark), *([antecedent.start] if antecedent else [])]
    spare = (
        word
        for word in words
        if passage.inward(word.start) < passage.inward(word.end)
        and not _is_at_stake(mark, passage.source.text, word)
    )
    return sorted(spare, key=lambda word: min(abs(word.start - at) for at in anchors))[:_MOST_WORDS]


def _read(
    analyzer: Analyzer, passage: Passage, mark: Mark, *, explain: bool = False
) -> _Reading | None:
    place, record = passage.inward(_place(mark)), passage.record()
    if isinstance(mark, Zero) and passage.lang == "zh":
        record["gaps"] = [place]
    threshold = _LEAST_GAP if isinstance(mark, Zero) else None
    document = analyzer(record, threshold=threshold, explain=explain)
    if isinstance(mark, Relation):
        # A removal may leave a space or a comma between the old start and the new.
        related = (r for r in document.relations if r.arg1.end - 1 <= place <= r.arg2.start)
        return next((_Reading(r, r.senses.get(mark.sense, 0)) for r in related), None)
    anaphors: Sequence[Zero | Reference] = (
        document.zeros if isinstance(mark, Zero) else document.references
    )
    same = (found for found in anaphors if _place(found) == place)
    return next((_Reading(found, _score(found, mark, passage.inward)) for found in same), None)


def _score(found: Zero | Reference, mark: Zero | Reference, inward: Callable[[int], int]) -> float:
    if chosen := mark.antecedent:
        span = (inward(chosen.start), inward(chosen.end))
        same = (c for c in found.candidates if (c.start, c.end) == span or c.text == chosen.text)
        return next((candidate.score for candidate in same), 0)
    if isinstance(found, Zero) and isinstance(mark, Zero) and mark.pronoun:
        return found.pronouns.get(mark.pronoun, 0)
    return found.score


def _is_at_stake(mark: Mark, text: str, word: Span) -> bool:
    """A reference's own words, and its antecedent's wherever they occur, are what is decided."""
    if isinstance(mark, Reference) and word.start < mark.end and mark.start < word.end:
        return True
    if isinstance(mark, Relation) or mark.antecedent is None:
        return False
    reach = len(mark.antecedent.text) - 1
    return mark.antecedent.text in text[max(word.start - reach, 0) : word.end + reach]
