"""One window through the heads: the detector, the proposer, and HAN over its shortlist."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from unstated.analysis import Attention
from unstated.references import candidates
from unstated.references.anaphors import Anaphors
from unstated.references.cues import echoes
from unstated.references.entities import Phrase
from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.runtime.attention import zero_attention
from unstated.runtime.model import LanguageModel
from unstated.runtime.probabilities import log_softmax, softmax
from unstated.text.tokens import Floats, Indices, Mask, Tokens
from unstated.text.windows import Frame

_OUTPUTS = ("scores", "pronouns", "roles")
_MAPS = ("alignment", "zero_weights", "context_weights", "content_weights")
_IMPOSSIBLE = -1e4
_ANAPHORS_AT_ONCE = 256


@dataclass(frozen=True)
class Ranked:
    candidates: list[tuple[Phrase, float]]  # best first
    referents: dict[str, float]  # the probability of each value of `refers_to`
    forms: Floats  # logits of the pronouns or, in English, the prepositions
    roles: Floats
    attention: Callable[[Phrase], Attention] | None  # to a candidate, when explaining


class Proposed(NamedTuple):
    prior: Floats  # [anaphors, spans and outside referents], as log-probabilities
    reach: Mask  # [anaphors, spans]
    queries: Floats
    inputs: candidates.Arrays


class WindowRanker:
    def __init__(self, model: LanguageModel, text: str, tokens: Tokens, states: Floats) -> None:
        self._model, self._shape = model, model.config.architecture
        self._text, self._frame, self._states = text, Frame([tokens]), states

    @cached_property
    def spans(self) -> Indices:
        spans = candidates.all_spans(self._shape, self._frame)
        spans = spans[candidates.well_formed(self._text, self._frame.tokens, spans)]
        # The graphs need a span, so a window with no word offers its opening mark.
        return spans if len(spans) else np.zeros((1, 2), np.int64)

    @cached_property
    def detected(self) -> list[Floats]:
        """Each span's logits: of the kinds of reference, of a mention, and of a best name."""
        inputs: candidates.Arrays = {
            "states": self._states,
            "spans": self.spans,
            "echoes": echoes(self._frame),
        }
        return self._model.detector(["kinds", "mentions", "names"], inputs)

    def phrase(self, row: int) -> Phrase:
        first, last = self.spans[row]
        naming = float(self.detected[2][row]) if self._shape.has_references else 0
        return Phrase.of(self._text, self._frame.tokens[first : last + 1], naming)

    def proposed(self, anaphors: Anaphors) -> Proposed:
        frame, spans = self._frame, self.spans
        reach = candidates.in_reach(frame, anaphors.first, spans) & (spans[:, 0] > 0)
        inputs = candidates.proposer_inputs(self._shape, frame, anaphors, spans)
        scores, queries = self._model.proposer(
            ["scores", "queries"], {"states": self._states, **inputs}
        )
        scores[:, : len(spans)][~reach] = _IMPOSSIBLE
        return Proposed(log_softmax(scores), reach, queries, inputs)

    def rank(self, anaphors: Anaphors, *, explain: bool) -> Iterator[Ranked]:
        for start in range(0, len(anaphors.first), _ANAPHORS_AT_ONCE):
            some = Anaphors(*(part[start : start + _ANAPHORS_AT_ONCE] for part in anaphors))
            yield from self._rank(some, explain)

    def _rank(self, anaphors: Anaphors, explain: bool) -> Iterator[Ranked]:
        shortlist, inputs = self._shortlisted(anaphors)
        logits, forms, roles, *maps = self._model.ranker(_OUTPUTS + _MAPS * explain, inputs)
        named = inputs | dict(zip(_MAPS, maps, strict=False))
        temperature, outside = (
            self._model.config.calibration.antecedent_temperature,
            len(OUTSIDE_REFERENTS),
        )
        if self._shape.has_references:
            logits = np.where(shortlist.is_real, logits, _IMPOSSIBLE)
        for row, scores in enumerate(softmax(logits / temperature)):
            best_first = np.argsort(-scores[:-outside], kind="stable")
            order = best_first[shortlist.is_real[row, best_first]].tolist()
            referents = dict(zip(OUTSIDE_REFERENTS, scores[-outside:], strict=True))
            phrases = {column: self.phrase(shortlist.columns[row, column]) for column in order}
            yield Ranked(
                candidates=[(phrase, scores[column]) for column, phrase in phrases.items()],
                referents=referents | {"text": 1 - sum(referents.values())},
                forms=forms[row],
                roles=roles[row],
                attention=partial(self._attention, named, row, phrases) if explain else None,
            )

    def _attention(
        self, named: candidates.Arrays, row: int, phrases: dict[int, Phrase], chosen: Phrase
    ) -> Attention:
        """A name that stands in for a candidate shows the attention to the best one."""
        column = next((c for c in phrases if phrases[c].span == chosen.span), next(iter(phrases)))
        maps = {name: named[name][row, column] for name in ("context", "content", *_MAPS)}
        maps["gap_context"] = named["gap_context"][row]
        return zero_attention(self._text, self._frame.tokens, maps)

    def _shortlisted(self, anaphors: Anaphors) -> tuple[candidates.Shortlist, candidates.Arrays]:
        """The shortlist, and the ranker's inputs for it."""
        shape, frame = self._shape, self._frame
        prior, reach, queries, inputs = self.proposed(anaphors)
        shortlist = candidates.shortlist(shape, frame, self.spans, prior, reach)
        return shortlist, {
            "states": self._states,
            "queries": queries,
            "prior": np.take_along_axis(prior, shortlist.columns, axis=1),
            **candidates.ranker_inputs(shape, frame, anaphors, shortlist, inputs),
        }
