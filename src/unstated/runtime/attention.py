"""The papers' attention weights for one decision, with the words that they belong to."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unstated.analysis import Attention
from unstated.runtime.probabilities import softmax
from unstated.text.tokens import Floats, Indices, Kind, Tokens

_MOST_TOKENS = 24  # of an argument; the heaviest are kept
_DIGITS = 3


def zero_attention(text: str, tokens: Tokens, maps: Mapping[str, NDArray[Any]]) -> Attention:
    """`maps` has the ranker's inputs and outputs for one gap and one candidate."""
    rows, columns, words = (
        _readable(tokens, maps[n]) for n in ("gap_context", "context", "content")
    )
    return Attention(
        rows=_labels(text, tokens[maps["gap_context"][rows]]),
        columns=_labels(text, tokens[maps["context"][columns]]),
        weights=_listed(maps["alignment"][np.ix_(rows, columns)]),
        row_weights=_listed(maps["zero_weights"][rows]),
        column_weights=_listed(maps["context_weights"][columns]),
        words=_labels(text, tokens[maps["content"][words]]),
        word_weights=_listed(maps["content_weights"][words]),
    )


def relation_attention(
    text: str, arg1: Tokens, arg2: Tokens, alpha: Floats, beta: Floats, word_pairs: Floats
) -> Attention:
    rows, columns = _heaviest(alpha[: len(arg1)]), _heaviest(beta[: len(arg2)])
    return Attention(
        rows=_labels(text, arg1[rows]),
        columns=_labels(text, arg2[columns]),
        weights=_listed(softmax(word_pairs[rows, : len(arg2)])[:, columns]),
        row_weights=_listed(alpha[rows]),
        column_weights=_listed(beta[columns]),
    )


def _readable(tokens: Tokens, index: Indices) -> Indices:
    return np.flatnonzero((index >= 0) & (index < len(tokens)))


def _heaviest(weights: Floats) -> Indices:
    return np.sort(np.argsort(-weights, kind="stable")[:_MOST_TOKENS])


def _labels(text: str, tokens: Tokens) -> list[str]:
    def label(token: np.void) -> str:
        if token["kind"] >= Kind.BREAK:
            return "¶"
        return text[token["start"] : token["end"]][:30] if token["opens_piece"] else "…"

    return [label(token) for token in tokens]


def _listed(weights: NDArray[Any]) -> Any:
    return weights.astype(np.float64).round(_DIGITS).tolist()
