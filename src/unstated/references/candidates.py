"""The inputs of the span proposer and of the ranker, as indices into a frame of tokens.

A span is named by its first and last tokens.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unstated.references.anaphors import Anaphors
from unstated.references.cues import facts, token_cues
from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.runtime.config import Architecture
from unstated.text.tokens import Floats, Indices, Kind, Mask, Tokens
from unstated.text.windows import Frame

_CONSIDERED = 48  # spans, of which a shortlist takes those that do not overlap
_EDGE_MARKS = ("《〈（(【[", "》〉）)】]", "“”‘’「」『』\"'", "%％+#")

Arrays = dict[str, NDArray[Any]]


def distance_buckets(shape: Architecture) -> int:
    """How many there are: in the window, then in memory, then outside the text."""
    return _buckets_in_window(shape) + shape.remembered_mentions + len(OUTSIDE_REFERENTS)


def _buckets_in_window(shape: Architecture) -> int:
    return (len(shape.clause_steps) + 1) * (len(shape.sentence_steps) + 1)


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


def in_reach(frame: Frame, starts: Indices, spans: Indices) -> Mask:
    """[anaphors, spans]: whether the span precedes the anaphor's start in its window."""
    same_window = frame.window[starts][:, None] == frame.window[spans[:, 0]]
    reach: Mask = same_window & (spans[:, 1] < starts[:, None])
    return reach


def distances(shape: Architecture, frame: Frame, starts: Indices) -> Indices:
    """[anaphors, tokens]: a bucket for the clauses and sentences between, or for the memory."""
    tokens = frame.tokens
    clauses = np.digitize(frame.clause[starts][:, None] - frame.clause, shape.clause_steps)
    sentences = np.digitize(
        tokens["sentence"][starts][:, None] - tokens["sentence"], shape.sentence_steps
    )
    window_start = np.searchsorted(frame.window, frame.window)
    recency = np.clip(
        frame.clause - frame.clause[window_start] - 1, 0, shape.remembered_mentions - 1
    )
    in_text = clauses * (len(shape.sentence_steps) + 1) + sentences
    return np.asarray(
        np.where(tokens["in_memory"], _buckets_in_window(shape) + recency, in_text), np.int64
    )


def proposer_inputs(
    shape: Architecture, frame: Frame, anaphors: Anaphors, spans: Indices
) -> Arrays:
    """In the order of the network's arguments."""
    inputs = {
        "gaps": anaphors.first,
        "spans": spans,
        "distances": distances(shape, frame, anaphors.first),
    }
    if not shape.has_references:
        return inputs
    cues = token_cues(frame, anaphors)
    return inputs | {"lasts": anaphors.last, "kinds": anaphors.kinds, "cues": cues}


@dataclass(frozen=True)
class Shortlist:
    """For each anaphor, the proposer's best spans, then the referents outside the text."""

    columns: Indices  # [anaphors, candidates], into the proposer's scores
    spans: Indices  # [anaphors, candidates, 2]; an outside referent is a token past the frame's end
    is_real: Mask  # [anaphors, candidates]; false where fewer spans than places are in reach


def shortlist(
    shape: Architecture, frame: Frame, spans: Indices, scores: Floats, reach: Mask
) -> Shortlist:
    """`scores` has a column for each span and then one for each outside referent."""
    span_scores = np.where(reach, scores[:, : len(spans)], -np.inf)
    if shape.has_references:
        best, is_real = _best_apart(spans, span_scores, shape.shortlist)
    else:
        best = np.argsort(-span_scores, axis=1, kind="stable")[:, : shape.shortlist]
        is_real = np.take_along_axis(reach, best, axis=1)
    outside = np.broadcast_to(
        np.arange(len(OUTSIDE_REFERENTS)), (len(best), len(OUTSIDE_REFERENTS))
    )
    return Shortlist(
        columns=np.concatenate([best, len(spans) + outside], axis=1),
        spans=np.concatenate([spans[best], np.stack([len(frame) + outside] * 2, axis=2)], axis=1),
        is_real=np.concatenate([is_real, outside >= 0], axis=1),
    )


def _best_apart(spans: Indices, scores: Floats, count: int) -> tuple[Indices, Mask]:
    """[anaphors, count]: the best spans that overlap no better one, and which places are filled."""
    most = min(_CONSIDERED, len(spans))
    top = np.argpartition(-scores, most - 1, axis=1)[:, :most]
    left, (first, last) = np.take_along_axis(scores, top, axis=1), np.moveaxis(spans[top], -1, 0)
    rows, chosen, is_real = np.arange(len(top))[:, None], [], []
    for _ in range(count):
        best = left.argmax(1)[:, None]
        chosen.append(top[rows, best])
        is_real.append(np.isfinite(left[rows, best]))
        left[(first <= last[rows, best]) & (first[rows, best] <= last)] = -np.inf
    return np.hstack(chosen), np.hstack(is_real)


def ranker_inputs(
    shape: Architecture, frame: Frame, anaphors: Anaphors, candidates: Shortlist, proposed: Arrays
) -> Arrays:
    """Token indices for each context and content, with -1 as padding, after `proposer_inputs`."""
    first, last = candidates.spans[..., 0], candidates.spans[..., 1]
    is_outside = first >= len(frame)
    inside = np.where(is_outside[..., None], 0, candidates.spans)
    content = last[..., None] - np.arange(shape.content_tokens)[::-1]
    around = _around(shape, frame, inside[..., 0], inside[..., 1])
    distance = np.take_along_axis(proposed["distances"], inside[..., 1], axis=1)
    outside_distance = distance_buckets(shape) - len(OUTSIDE_REFERENTS) + first - len(frame)
    inputs: Arrays = {
        "gap_context": _around(shape, frame, anaphors.first, anaphors.last),
        "context": np.where(is_outside[..., None], first[..., None], around),
        "content": np.where(content >= first[..., None], content, -1),
        "edges": candidates.spans,
        "distance": np.where(is_outside, outside_distance, distance),
    }
    if shape.has_references:
        inputs["facts"] = facts(frame, anaphors, inside, proposed["cues"]) * ~is_outside[..., None]
    return inputs


def _around(shape: Architecture, frame: Frame, first: Indices, last: Indices) -> Indices:
    steps = np.arange(1, shape.context_tokens + 1)
    index = np.concatenate([first[..., None] - steps[::-1], last[..., None] + steps], axis=-1)
    inside = np.clip(index, 0, len(frame) - 1)
    same_window = frame.window[inside] == frame.window[first][..., None]
    return np.where((inside == index) & same_window, index, -1)
