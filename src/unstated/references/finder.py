"""Finds and resolves the zeros and references of one text, window by window."""

from typing import Any, NamedTuple

import numpy as np

from unstated.analysis import Entity, Reference, Zero
from unstated.references.agreement import clashes, pair_for
from unstated.references.anaphors import Anaphors, likely_references
from unstated.references.entities import Antecedents, Chains, Phrase, Ranking
from unstated.references.gaps import Gap, GapFinder
from unstated.references.labels import KINDS
from unstated.references.ranking import Ranked, WindowRanker
from unstated.runtime.model import Encoding, LanguageModel
from unstated.runtime.probabilities import likeliest, rounded, softmax
from unstated.text.tokens import Tokens

LEAST_REFERENCE = 0.15  # a less likely phrase is not even ranked
_LEAST_MENTION = -0.5  # a logit
_CLASH = 0.02  # what is left of a candidate that does not agree
_LEAST_DOUBT = 0.05  # of what such candidates lose, the share that may be no one's


class _Overt(NamedTuple):
    row: int  # among the window's spans
    kind: int
    score: float


class AnaphorFinder:
    def __init__(self, model: LanguageModel, text: str, gaps: GapFinder, *, explain: bool) -> None:
        self.zeros: list[Zero] = []
        self.references: list[Reference] = []
        self._model, self._text, self._gaps, self._explain = model, text, gaps, explain
        shape = model.config.architecture
        self._chains = (Chains if shape.has_references else Antecedents)(shape.remembered_mentions)

    def remembered(self) -> list[Tokens]:
        """The names to put before the next window."""
        return self._chains.remembered()

    def entities(self) -> list[Entity]:
        return self._chains.entities() if isinstance(self._chains, Chains) else []

    def read(self, tokens: Tokens, encoding: Encoding, *, is_last: bool) -> None:
        window = WindowRanker(self._model, self._text, tokens, encoding.zero_states)
        gaps = self._gaps.find(tokens, encoding.tags, is_last=is_last)
        overt = self._detect(window, tokens)
        if not gaps and not overt:
            return
        anaphors = Anaphors.of(
            np.array([gap.token for gap in gaps], np.int64),
            window.spans[[found.row for found in overt]],
            np.array([found.kind for found in overt], np.int64),
        )
        every: list[Gap | _Overt] = [*gaps, *overt]
        rankings = list(window.rank(anaphors, explain=self._explain))
        for index in np.argsort(anaphors.first, kind="stable"):  # a chain grows in reading order
            anaphor, sentence = every[index], int(tokens["sentence"][anaphors.first[index]])
            if isinstance(anaphor, Gap):
                self._add_zero(anaphor, rankings[index], sentence)
            else:
                self._add_reference(anaphor, window.phrase(anaphor.row), rankings[index], sentence)

    def _detect(self, window: WindowRanker, tokens: Tokens) -> list[_Overt]:
        """The phrases that may point back. Other mentions are counted towards their entities."""
        if not isinstance(self._chains, Chains):
            return []
        logits, mentions, _ = window.detected
        in_body = tokens["in_body"][window.spans[:, 0]]
        rows = np.flatnonzero(in_body & (logits[:, 1:].max(1) - logits[:, 0] > -3))
        kinds = softmax(logits[rows])
        overt = [
            _Overt(rows[place], 1 + int(kinds[place, 1:].argmax()), 1 - kinds[place, 0])
            for place in likely_references(window.spans[rows], kinds, LEAST_REFERENCE)
        ]
        named = np.flatnonzero(in_body & (mentions > _LEAST_MENTION)).tolist()
        for row in sorted({*named} - {found.row for found in overt}):
            self._chains.mention(window.phrase(row))
        return overt

    def _add_zero(self, gap: Gap, ranked: Ranked, sentence: int) -> None:
        refers_to, ranking = likeliest(ranked.referents), self._chains.ranking(ranked.candidates)
        fields = self._gaps.fields(gap, ranked, refers_to) | _choice(ranked, ranking, refers_to)
        if antecedent := fields["antecedent"]:
            fields["entity"] = self._chains.link(ranking[antecedent], sentence)
        self.zeros.append(Zero(sentence=sentence, score=rounded(gap.score), **fields))

    def _add_reference(self, overt: _Overt, phrase: Phrase, ranked: Ranked, sentence: int) -> None:
        assert isinstance(self._chains, Chains)
        kind, score, in_text = KINDS[overt.kind], overt.score, ranked.referents["text"]
        candidates = ranked.candidates
        if kind != "contrast":
            candidates, in_text = _agreeing(self._chains, phrase, candidates, in_text)
        refers_to = "text" if candidates and in_text >= 0.5 else "none"
        if kind != "pronoun":  # it is a reference only if it has an antecedent
            score, refers_to = score * in_text, "text"
            candidates = [(other, share / max(in_text, 1e-6)) for other, share in candidates]
        threshold = self._model.config.calibration.reference_thresholds.get(kind, 0.5)
        if score < threshold or (refers_to == "text" and not candidates):
            if kind == "nominal":
                self._chains.mention(phrase)
            return
        ranking = self._chains.ranking(candidates)
        fields = _choice(ranked, ranking, refers_to)
        if fields["antecedent"] and kind != "contrast":
            if pair := pair_for(phrase.words, list(ranking)):
                fields["antecedent"] = pair
            else:
                fields["entity"] = self._chains.join(phrase, ranking, score, sentence)
        fields |= {**phrase.span._asdict(), "text": phrase.words, "sentence": sentence}
        self.references.append(Reference(kind=kind, score=rounded(score), **fields))


def _agreeing(
    chains: Chains, reference: Phrase, candidates: list[tuple[Phrase, float]], in_text: float
) -> tuple[list[tuple[Phrase, float]], float]:
    """The candidates and their total, once those that clash have given way to the others."""
    weighted = [
        (other, share * (_CLASH if clashes(reference.words, chains.wordings(other)) else 1))
        for other, share in candidates
    ]
    kept = sum(share for _, share in weighted)
    total = max(kept + max(1 - in_text, _LEAST_DOUBT * (in_text - kept)), 1e-9)
    return sorted(((o, s / total) for o, s in weighted), key=lambda c: -c[1]), kept / total


def _choice(ranked: Ranked, ranking: Ranking, refers_to: str) -> dict[str, Any]:
    """The fields that zeros and references share."""
    best = next(iter(ranking), None)
    return {
        "refers_to": refers_to,
        "antecedent": best if refers_to == "text" else None,
        "candidates": list(ranking),
        "attention": ranked.attention(ranking[best]) if best and ranked.attention else None,
    }
