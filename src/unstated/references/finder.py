"""Finds and resolves the zeros of one text, window by window."""

import re
from collections import deque
from collections.abc import Sequence

import numpy as np

from unstated.analysis import Zero
from unstated.references import candidates
from unstated.references.labels import PRONOUNS, PRONOUNS_OF, ROLES, is_pro_form
from unstated.references.ranking import Ranked, rank
from unstated.runtime.model import Encoding, LanguageModel
from unstated.runtime.probabilities import likeliest, rounded, sigmoid, softmax
from unstated.text.script import is_traditional, to_traditional
from unstated.text.tokens import Tokens

_LEAST_PRONOUN = 0.01
_IN_A_NUMBER = re.compile(r"(?<=[$¥￥€£/+~-])\d|(?<=\d)(?:[%％‰°℃]|[/~-]\d)")  # $5, 1/2, 50%
_CLAUSE_END = re.compile(r"[吗嗎么麼嘛呢吧啊呀哦啦了]* *(?:[，。！？；,.!?;\r\n]|$)")


class ZeroFinder:
    def __init__(
        self,
        model: LanguageModel,
        text: str,
        *,
        gaps: Sequence[int] | None,
        threshold: float | None,
        explain: bool,
    ) -> None:
        """With `gaps`, the zeros are exactly those."""
        self.zeros: list[Zero] = []
        self.memory: list[Tokens] = []
        self._model = model
        self._shape = model.config.architecture
        self._text = text
        self._given = None if gaps is None else deque(gaps)
        self._explain = explain
        self._calibration = model.config.calibration
        self._threshold = self._calibration.gap_threshold if threshold is None else threshold
        self._spell = to_traditional if is_traditional(text) else str

    def read(self, tokens: Tokens, encoding: Encoding, *, is_last: bool) -> None:
        logits = encoding.tags[:, self._shape.tags.index("gap")] / self._calibration.gap_temperature
        gap = sigmoid(logits + self._calibration.gap_bias)
        needed = sigmoid(encoding.tags[:, self._shape.tags.index("needed")])
        if self._given is None:
            found = np.flatnonzero(candidates.gap_sites(tokens) & (gap >= self._threshold))
            places = [(token, int(tokens["start"][token])) for token in found.tolist()]
            places = [place for place in places if not _IN_A_NUMBER.match(self._text, place[1])]
        else:
            places = _given_places(self._given, tokens, is_last)
            gap[:] = 1
        if not places:
            return
        gaps = np.array([token for token, _ in places], np.int64)
        states = encoding.zero_states
        rankings = rank(self._model, self._text, tokens, gaps, states, explain=self._explain)
        for (token, offset), ranked in zip(places, rankings, strict=True):
            sentence = int(tokens["sentence"][token])
            zero = self._zero(offset, sentence, gap[token], gap[token] * needed[token], ranked)
            if zero.antecedent and not is_pro_form(zero.antecedent.text):
                self.memory = candidates.remember(
                    self._shape, self.memory, ranked.mentions[zero.antecedent]
                )
            self.zeros.append(zero)

    def _zero(
        self, offset: int, sentence: int, score: float, needed: float, ranked: Ranked
    ) -> Zero:
        refers_to = likeliest(ranked.referents)
        forms = _pronouns(ranked)
        pronoun = likeliest({name: forms[name] for name in PRONOUNS_OF[refers_to]})
        return Zero(
            offset=offset,
            sentence=sentence,
            score=rounded(score),
            role=self._role(offset, ranked),
            needed=bool(needed >= self._calibration.needed_threshold),
            needed_score=rounded(needed),
            pronoun=self._spell(pronoun),
            pronouns={
                self._spell(name): rounded(probability)
                for name, probability in sorted(forms.items(), key=lambda item: -item[1])
                if probability >= _LEAST_PRONOUN or name == pronoun
            },
            refers_to=refers_to,
            antecedent=next(iter(ranked.mentions)) if refers_to == "text" else None,
            candidates=list(ranked.mentions),
            attention=ranked.attention,
        )

    def _role(self, offset: int, ranked: Ranked) -> str:
        roles = dict(zip(ROLES, ranked.roles.tolist(), strict=True))
        if _CLAUSE_END.match(self._text, offset):  # a possessor needs a noun after it
            del roles["possessive"]
        return likeliest(roles)


def _given_places(given: deque[int], tokens: Tokens, is_last: bool) -> list[tuple[int, int]]:
    places = []
    while given:
        token = candidates.token_after(tokens, given[0])
        if token is None and not is_last:
            break
        last = int(np.flatnonzero(tokens["in_body"])[-1])
        places.append((last if token is None else token, given.popleft()))
    return places


def _pronouns(ranked: Ranked) -> dict[str, float]:
    """The ranker decides the person, and the pronoun head the gender and number within it."""
    forms = dict.fromkeys(PRONOUNS, 0.0)
    for referent, probability in ranked.referents.items():
        names = PRONOUNS_OF[referent]
        shares = softmax(ranked.pronouns[[PRONOUNS.index(name) for name in names]])
        for name, share in zip(names, shares, strict=True):
            forms[name] += probability * share
    return forms
