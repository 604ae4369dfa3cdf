"""From the relation head's logits to a relation whose sense, subsense and connective agree."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from unstated.analysis import Relation, Span
from unstated.relations.labels import TYPES
from unstated.relations.units import Pair, argument_indices
from unstated.runtime.attention import relation_attention
from unstated.runtime.model import LanguageModel
from unstated.runtime.probabilities import likeliest, rounded, softmax
from unstated.text.script import is_traditional, to_traditional
from unstated.text.sentences import trim
from unstated.text.tokens import Floats, Kind, Tokens

_OUTPUTS = ("types", "senses", "subsenses", "connectives", "cues1", "cues2")
_MAPS = ("alpha", "beta", "word_pairs")
_TOKENS_AT_ONCE = 2048
_NOT_ONLY = re.compile(r"[Nn]ot (?:only|just)\b")  # the models leave its first word out
# The models overlook these once a subject comes first: "Cities should therefore plant trees".
_LINKING_ADVERB = re.compile(
    r"(?:[\w'’-]+,? ){0,6}?"
    r"((?i:therefore|consequently|nevertheless|nonetheless|moreover|furthermore|however(?=,)))\b"
)


class Scored(NamedTuple):
    pair: Pair
    types: list[float]  # probabilities
    senses: list[float]
    subsenses: list[float]  # logits
    connectives: list[float]
    cues: Floats  # for each token of the pair
    maps: list[Floats]  # only when explaining


class RelationDecoder:
    def __init__(self, model: LanguageModel, text: str, *, explain: bool) -> None:
        self._outputs = _OUTPUTS + _MAPS * explain
        self._head = model.relations
        self._config = model.config
        self._text = text

    def score(self, states: Floats, pairs: Sequence[Pair]) -> Iterator[Scored]:
        for batch in batches(pairs):
            inputs: dict[str, np.ndarray] = {"states": states, **argument_indices(batch)}
            types, senses, finer, words, *by_token = self._head(self._outputs, inputs)
            choices = (softmax(types), self._calibrated(senses), finer, words)
            for row, (pair, *chosen) in enumerate(
                zip(batch, *(choice.tolist() for choice in choices), strict=True)
            ):
                cues1, cues2, *maps = (output[row] for output in by_token)
                cues = [cues1[: pair.middle - pair.start], cues2[: pair.end - pair.middle]]
                yield Scored._make((pair, *chosen, np.concatenate(cues), maps))

    def relation(
        self, tokens: Tokens, scored: Scored, arguments: tuple[Span, Span] | None = None
    ) -> Relation:
        start, middle, end = scored.pair
        arg1, arg2 = arguments or (self._span(tokens[start:middle]), self._span(tokens[middle:end]))
        senses = dict(zip(self._config.labels.senses, scored.senses, strict=True))
        sense = likeliest(senses)
        subsense = self._subsense(scored.subsenses, sense)
        is_stated = scored.types[TYPES.index("explicit")] > scored.types[TYPES.index("implicit")]
        cues = _cue_spans(tokens[start:end], scored.cues) if is_stated else []
        if not cues and (adverb := _LINKING_ADVERB.match(self._text, *arg2)):
            cues = [Span(*adverb.span(1))]
        if cues and (whole := _NOT_ONLY.match(self._text, max(cues[0].start - len("not "), 0))):
            cues[0] = Span(whole.start(), max(whole.end(), cues[0].end))
        stated = "…".join(self._text[slice(*span)] for span in cues)
        sides = tokens[start:middle], tokens[middle:end]
        return Relation(
            arg1=arg1,
            arg2=arg2,
            type="explicit" if cues else "implicit",
            sense=sense,
            subsense=subsense.partition(".")[2] if subsense else None,
            connective=stated or self._connective(scored.connectives, subsense),
            connective_spans=cues,
            score=rounded(senses[sense]),
            senses={name: rounded(probability) for name, probability in senses.items()},
            attention=relation_attention(self._text, *sides, *scored.maps) if scored.maps else None,
        )

    def _span(self, tokens: Tokens) -> Span:
        return trim(self._text, int(tokens["start"][0]), int(tokens["end"][-1]))

    def _calibrated(self, senses: Floats) -> np.ndarray:
        calibration = self._config.calibration
        bias = [calibration.sense_bias.get(name, 0) for name in self._config.labels.senses]
        return softmax((senses + np.array(bias)) / calibration.sense_temperature)

    def _subsense(self, logits: list[float], sense: str) -> str | None:
        named, prefix = zip(self._config.labels.subsenses, logits, strict=False), f"{sense}."
        allowed = {name: logit for name, logit in named if name.startswith(prefix)}
        return likeliest(allowed) if allowed else None

    def _connective(self, logits: list[float], subsense: str | None) -> str | None:
        labels = self._config.labels
        fitting = labels.fitting_connectives.get(subsense or "")
        if not fitting:
            return None
        connective = likeliest({name: logits[labels.connectives.index(name)] for name in fitting})
        return to_traditional(connective) if self._is_traditional else connective

    @cached_property
    def _is_traditional(self) -> bool:
        return self._config.lang == "zh" and is_traditional(self._text)


def batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """Pairs are padded to the longest, whose cost is quadratic, so a long one gets no company."""
    batch: list[Pair] = []
    for pair in pairs:
        longest = max(other.end - other.start for other in (*batch, pair))
        if batch and longest * (len(batch) + 1) > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append(pair)
    if batch:
        yield batch


def _cue_spans(tokens: Tokens, logits: Floats) -> list[Span]:
    """The runs of likely words; if there is none, the run around the likeliest."""
    logits = np.where((tokens["kind"] == Kind.WORD) & tokens["opens_piece"], logits, -np.inf)
    if np.isneginf(logits.max()):
        return []
    spans: list[Span] = []
    piece, previous = np.cumsum(tokens["opens_piece"]), -1
    for token in np.flatnonzero(logits >= min(0, logits.max() - 0.5)):
        start = spans.pop().start if piece[token] == previous + 1 else int(tokens["start"][token])
        spans.append(Span(start, int(tokens["end"][token])))
        previous = piece[token]
    return spans
