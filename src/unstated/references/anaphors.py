"""Anaphors as runs of tokens, and where a window may have them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unstated.references.labels import KINDS
from unstated.text.tokens import Indices, Kind, Mask, Tokens

_PRONOUN = KINDS.index("pronoun")


class Anaphors(NamedTuple):
    """A gap is an empty run: its `first` token follows it, and its `last` precedes it."""

    first: Indices
    last: Indices
    kinds: Indices  # into KINDS

    @classmethod
    def of(cls, gaps: Indices, spans: Indices, kinds: Indices) -> "Anaphors":
        """The gaps, and then the overt `spans`."""
        parts = (gaps, spans[:, 0]), (gaps - 1, spans[:, 1]), (np.zeros_like(gaps), kinds)
        return cls(*(np.concatenate(part).astype(np.int64) for part in parts))


def gap_sites(tokens: Tokens) -> Mask:
    """The tokens that a gap can precede: never inside a piece or between two marks."""
    kind = tokens["kind"]
    before = np.roll(kind, 1)
    can_follow = (kind == Kind.WORD) | (before == Kind.WORD)
    opens_clause = (kind == Kind.MARK) & (before >= Kind.PAUSE) & (np.roll(kind, -1) == Kind.WORD)
    sites: Mask = tokens["in_body"] & tokens["opens_piece"] & (can_follow | opens_clause)
    return sites


def token_after(tokens: Tokens, offset: int) -> int | None:
    """The body token that a gap at `offset` precedes, if this window reaches that far."""
    found = np.flatnonzero(tokens["in_body"] & (tokens["start"] >= offset))
    return int(found[0]) if len(found) else None


def likely_references(spans: Indices, kinds: NDArray[np.floating], least: float) -> Indices:
    """The rows of the spans that may be references. Only a pronoun may lie inside another.

    `kinds` [spans, kinds] has each kind's probability, and that of no reference in the gap's place.
    """
    scores, is_pronoun = 1 - kinds[:, 0], kinds[:, 1:].argmax(1) + 1 == _PRONOUN
    likely = np.flatnonzero(scores >= least)
    kept: list[int] = []
    for row in likely[np.argsort(-scores[likely], kind="stable")].tolist():
        others = spans[kept][is_pronoun[kept] == is_pronoun[row]]
        if not ((others[:, 0] <= spans[row, 1]) & (spans[row, 0] <= others[:, 1])).any():
            kept.append(row)
    return np.array(sorted(kept), np.int64)
