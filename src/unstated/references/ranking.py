"""The referents of a window's gaps: the proposer's shortlist, ranked by HAN."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from unstated.analysis import Attention, Mention
from unstated.references import candidates
from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.runtime.attention import zero_attention
from unstated.runtime.model import LanguageModel
from unstated.runtime.probabilities import log_softmax, rounded, softmax
from unstated.text.tokens import Floats, Indices, Tokens
from unstated.text.windows import Frame

_OUTPUTS = ("scores", "pronouns", "roles")
_MAPS = ("alignment", "zero_weights", "context_weights", "content_weights")
_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Ranked:
    mentions: dict[Mention, Tokens]  # best first
    referents: dict[str, float]  # the probability of each value of `refers_to`
    pronouns: Floats  # logits
    roles: Floats
    attention: Attention | None


def rank(
    model: LanguageModel, text: str, tokens: Tokens, gaps: Indices, states: Floats, *, explain: bool
) -> Iterator[Ranked]:
    shortlist, inputs = _propose(model, text, Frame([tokens]), gaps, states)
    logits, pronouns, roles, *maps = model.ranker(_OUTPUTS + _MAPS * explain, inputs)
    outside = len(OUTSIDE_REFERENTS)
    for row, scores in enumerate(softmax(logits / model.config.calibration.antecedent_temperature)):
        order = [
            c for c in np.argsort(-scores[:-outside], kind="stable") if shortlist.is_real[row, c]
        ]
        spans = [tokens[first : last + 1] for first, last in shortlist.spans[row, order]]
        mentions = _mentions(text, spans, scores[order])
        referents = dict(zip(OUTSIDE_REFERENTS, scores[-outside:], strict=True))
        referents["text"] = 1 - sum(referents.values())
        attention = None
        if explain and mentions:
            best = next(iter(mentions.values()))
            column = next(c for c, span in zip(order, spans, strict=True) if span is best)
            named = inputs | dict(zip(_MAPS, maps, strict=True))
            own = {name: named[name][row, column] for name in ("context", "content", *_MAPS)}
            attention = zero_attention(
                text, tokens, own | {"gap_context": named["gap_context"][row]}
            )
        yield Ranked(mentions, referents, pronouns[row], roles[row], attention)


def _propose(
    model: LanguageModel, text: str, frame: Frame, gaps: Indices, states: Floats
) -> tuple[candidates.Shortlist, candidates.Arrays]:
    """The shortlist, and the ranker's inputs for it."""
    shape = model.config.architecture
    spans = candidates.all_spans(shape, frame)
    spans = spans[candidates.well_formed(text, frame.tokens, spans)]
    if not len(spans):  # the graph needs a span, and this one is in no gap's reach
        spans = np.array([[len(frame) - 2, len(frame) - 2]])
        reach = np.zeros((len(gaps), 1), bool)
    else:
        reach = candidates.in_reach(frame, gaps, spans)
    inputs = {"states": states, **candidates.proposer_inputs(shape, frame, gaps, spans)}
    proposed, queries = model.proposer(["scores", "queries"], inputs)
    proposed[:, : len(spans)][~reach] = _IMPOSSIBLE
    prior = log_softmax(proposed)
    shortlist = candidates.shortlist(shape, frame, spans, prior, reach)
    return shortlist, {
        "states": states,
        "queries": queries,
        "prior": np.take_along_axis(prior, shortlist.columns, axis=1),
        **candidates.ranker_inputs(shape, frame, gaps, shortlist),
    }


def _mentions(text: str, spans: list[Tokens], scores: np.ndarray) -> dict[Mention, Tokens]:
    """Spans with the same text are one candidate, at its best place."""
    totals: dict[str, float] = defaultdict(float)
    places: dict[str, Tokens] = {}
    for span, score in zip(spans, scores, strict=True):
        words = text[span["start"][0] : span["end"][-1]]
        totals[words] += score
        places.setdefault(words, span)
    return {
        Mention(int(span["start"][0]), int(span["end"][-1]), words, rounded(totals[words])): span
        for words, span in sorted(places.items(), key=lambda place: -totals[place[0]])
    }
