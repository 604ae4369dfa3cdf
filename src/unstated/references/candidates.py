"""The inputs of the span proposer and of the ranker, as indices into a frame of tokens.

A gap is named by the token that follows it, and a span by its first and last tokens.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.runtime.config import Architecture
from unstated.text.tokens import Floats, Indices, Kind, Mask, Tokens
from unstated.text.windows import Frame

_EDGE_MARKS = ("《〈（(【[", "》〉）)】]", "“”‘’「」『』\"'", "%％+#")

Arrays = dict[str, NDArray[Any]]


def distance_buckets(shape: Architecture) -> int:
    """How many there are: in the window, then in memory, then outside the text."""
    return _buckets_in_window(shape) + shape.remembered_mentions + len(OUTSIDE_REFERENTS)


def _buckets_in_window(shape: Architecture) -> int:
    return (len(shape.clause_steps) + 1) * (len(shape.sentence_steps) + 1)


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


def all_spans(shape: Architecture, frame: Frame) -> Indices:
    """[spans, 2]: every run of whole pieces inside one clause, up to the widest."""
    tokens = frame.tokens
    is_text = tokens["kind"] <= Kind.MARK
    first = np.flatnonzero(is_text & tokens["opens_piece"]).repeat(shape.widest_span)
    last = first + np.tile(np.arange(shape.widest_span), len(first) // shape.widest_span)
    first, last = first[last < len(frame)], last[last < len(frame)]
    words = np.cumsum(tokens["kind"] == Kind.WORD)
    keep = (
        is_text[last]
        & tokens["closes_piece"][last]
        & (frame.clause[first] == frame.clause[last])
        & (words[last] > words[first - 1])
    )
    return np.stack([first[keep], last[keep]], axis=1)


def well_formed(text: str, tokens: Tokens, spans: Indices) -> Mask:
    """[spans]: whether its quotes and brackets pair up, and no emoji or bullet is at its edge."""
    is_mark = (tokens["kind"] == Kind.MARK) & tokens["opens_piece"]
    marks = np.full(len(tokens), "")
    marks[is_mark] = [text[start] for start in tokens["start"][is_mark]]
    opens, closes, quotes, suffixes = (np.isin(marks, list(kind)) for kind in _EDGE_MARKS)
    depth, quoted = np.cumsum(opens.astype(int) - closes), np.cumsum(quotes)
    is_word, (first, last) = tokens["kind"] == Kind.WORD, spans.T
    keep: Mask = (
        (is_word | opens | quotes)[first]
        & (is_word | closes | quotes | suffixes)[last]
        & (depth[last] == depth[first - 1])
        & ((quoted[last] - quoted[first - 1]) % 2 == 0)
    )
    return keep


def in_reach(frame: Frame, gaps: Indices, spans: Indices) -> Mask:
    """[gaps, spans]: whether the span precedes the gap in its window."""
    same_window = frame.window[gaps][:, None] == frame.window[spans[:, 0]]
    reach: Mask = same_window & (spans[:, 1] < gaps[:, None])
    return reach


def distances(shape: Architecture, frame: Frame, gaps: Indices) -> Indices:
    """[gaps, tokens]: a bucket for the clauses and sentences between, or the place in memory."""
    tokens = frame.tokens
    clauses = np.digitize(frame.clause[gaps][:, None] - frame.clause, shape.clause_steps)
    sentences = np.digitize(
        tokens["sentence"][gaps][:, None] - tokens["sentence"], shape.sentence_steps
    )
    window_start = np.searchsorted(frame.window, frame.window)
    recency = np.clip(
        frame.clause - frame.clause[window_start] - 1, 0, shape.remembered_mentions - 1
    )
    in_text = clauses * (len(shape.sentence_steps) + 1) + sentences
    return np.asarray(
        np.where(tokens["in_memory"], _buckets_in_window(shape) + recency, in_text), np.int64
    )


def proposer_inputs(shape: Architecture, frame: Frame, gaps: Indices, spans: Indices) -> Arrays:
    return {"gaps": gaps, "spans": spans, "distances": distances(shape, frame, gaps)}


@dataclass(frozen=True)
class Shortlist:
    """For each gap, the proposer's best spans, then the referents outside the text."""

    columns: Indices  # [gaps, candidates], into the proposer's scores
    spans: Indices  # [gaps, candidates, 2]; an outside referent is a token past the frame's end
    is_real: Mask  # [gaps, candidates]; false where fewer spans than places are in reach


def shortlist(
    shape: Architecture, frame: Frame, spans: Indices, scores: Floats, reach: Mask
) -> Shortlist:
    """`scores` has a column for each span and then one for each outside referent."""
    span_scores = np.where(reach, scores[:, : len(spans)], -np.inf)
    best = np.argsort(-span_scores, axis=1, kind="stable")[:, : shape.shortlist]
    outside = np.broadcast_to(
        np.arange(len(OUTSIDE_REFERENTS)), (len(best), len(OUTSIDE_REFERENTS))
    )
    return Shortlist(
        columns=np.concatenate([best, len(spans) + outside], axis=1),
        spans=np.concatenate([spans[best], np.stack([len(frame) + outside] * 2, axis=2)], axis=1),
        is_real=np.concatenate([np.take_along_axis(reach, best, axis=1), outside >= 0], axis=1),
    )


def ranker_inputs(
    shape: Architecture, frame: Frame, gaps: Indices, candidates: Shortlist
) -> Arrays:
    """Token indices for each context and content, with -1 as padding."""
    first, last = candidates.spans[..., 0], candidates.spans[..., 1]
    is_outside = first >= len(frame)
    first_inside, last_inside = np.where(is_outside, 0, first), np.where(is_outside, 0, last)
    content = last[..., None] - np.arange(shape.content_tokens)[::-1]
    distance = np.take_along_axis(distances(shape, frame, gaps), last_inside, axis=1)
    outside_distance = distance_buckets(shape) - len(OUTSIDE_REFERENTS) + first - len(frame)
    return {
        "gap_context": _around(shape, frame, gaps, gaps - 1),
        "context": np.where(
            is_outside[..., None],
            first[..., None],
            _around(shape, frame, first_inside, last_inside),
        ),
        "content": np.where(content >= first[..., None], content, -1),
        "edges": candidates.spans,
        "distance": np.where(is_outside, outside_distance, distance),
    }


def _around(shape: Architecture, frame: Frame, first: Indices, last: Indices) -> Indices:
    steps = np.arange(1, shape.context_tokens + 1)
    index = np.concatenate([first[..., None] - steps[::-1], last[..., None] + steps], axis=-1)
    inside = np.clip(index, 0, len(frame) - 1)
    same_window = frame.window[inside] == frame.window[first][..., None]
    return np.where((inside == index) & same_window, index, -1)


def remember(shape: Architecture, memory: list[Tokens], mention: Tokens) -> list[Tokens]:
    """The memory with `mention` as its most recent entry."""
    others = [old for old in memory if not np.array_equal(old["id"], mention["id"])]
    return [mention, *others][: shape.remembered_mentions]
