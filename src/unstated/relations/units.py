"""The pairs of neighbouring units that may hold a relation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unstated.text.tokens import Indices, Kind, Mask, Tokens


class Pair(NamedTuple):
    """Two runs of tokens, `[start, middle)` and `[middle, end)`."""

    start: int
    middle: int
    end: int


def boundary_sites(tokens: Tokens) -> Mask:
    """The words that can open a unit inside a sentence: all but the sentence's first."""
    words = np.flatnonzero((tokens["kind"] == Kind.WORD) & tokens["opens_piece"])
    words = words[~tokens["in_memory"][words]]
    sites = np.zeros(len(tokens), bool)
    sites[words[1:][np.diff(tokens["sentence"][words]) == 0]] = True
    return sites


def unit_pairs(tokens: Tokens, opens_unit: Mask) -> Iterator[Pair]:
    """Each sentence with the one before, and each unit with the one before in its sentence."""
    previous: tuple[int, int] | None = None
    for start, end in _sentences(tokens):
        if not (tokens["kind"][start:end] == Kind.WORD).any():
            continue
        if (
            previous
            and previous[1] == start
            and np.ptp(tokens["sentence"][start - 1 : start + 1]) == 1
        ):
            yield Pair(previous[0], start, end)
        inner = start + np.flatnonzero(opens_unit[start:end])
        cuts = [start, *(_with_opening_marks(tokens, int(cut)) for cut in inner), end]
        yield from map(Pair, cuts, cuts[1:], cuts[2:])
        previous = start, end


def junction(tokens: Tokens, pair: Pair) -> int:
    """The offset of the second unit's first word, by which a pair is matched with a label."""
    second = tokens[pair.middle : pair.end]
    return int(second["start"][np.argmax(second["kind"] == Kind.WORD)])


def argument_indices(pairs: Sequence[Pair]) -> dict[str, Indices]:
    """The relation head's inputs: [pairs, tokens] for each argument, with -1 as padding."""
    start, middle, end = np.array(pairs, dtype=np.int64).T
    return {"arg1": _ranges(start, middle), "arg2": _ranges(middle, end)}


def _ranges(starts: Indices, ends: Indices) -> Indices:
    index = starts[:, None] + np.arange((ends - starts).max())
    return np.where(index < ends[:, None], index, -1)


def _sentences(tokens: Tokens) -> Iterator[tuple[int, int]]:
    number = np.where(tokens["in_memory"], -1, tokens["sentence"])
    cuts = [0, *(np.flatnonzero(np.diff(number)) + 1).tolist(), len(tokens)]
    return ((start, end) for start, end in pairwise(cuts) if number[start] >= 0)


def _with_opening_marks(tokens: Tokens, cut: int) -> int:
    """A quote or bracket goes with the word that it touches, unless it also touches the last."""
    mark, before = tokens[cut - 1], tokens[cut - 2]
    opens = (
        mark["kind"] == Kind.MARK and mark["opens_piece"] and mark["end"] == tokens[cut]["start"]
    )
    return (
        cut - 1
        if opens and (before["end"] < mark["start"] or before["kind"] == Kind.PAUSE)
        else cut
    )
