"""Finds and resolves the zeros of one text, window by window."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from unstated.document import Mention, Zero
from unstated.runtime.config import TAGS
from unstated.runtime.model import Encoding, LanguageModel
from unstated.runtime.probabilities import likeliest, log_softmax, rounded, sigmoid, softmax
from unstated.text.script import is_traditional, to_traditional
from unstated.text.tokens import Floats, Indices, Tokens
from unstated.text.windows import Frame
from unstated.zeros import candidates
from unstated.zeros.labels import OUTSIDE_REFERENTS, PRONOUNS, PRONOUNS_OF, ROLES, is_pro_form

_LEAST_PRONOUN = 0.01
_IMPOSSIBLE = -1e4


class ZeroFinder:
    def __init__(
        self,
        model: LanguageModel,
        text: str,
        *,
        gaps: Sequence[int] | None,
        threshold: float | None,
    ) -> None:
        """With `gaps`, the zeros are exactly those."""
        self.zeros: list[Zero] = []
        self.memory: list[Tokens] = []
        self._model = model
        self._text = text
        self._given = None if gaps is None else deque(gaps)
        self._calibration = model.config.calibration
        self._threshold = self._calibration.gap_threshold if threshold is None else threshold
        self._spell = to_traditional if is_traditional(text) else str

    def read(self, tokens: Tokens, encoding: Encoding, *, is_last: bool) -> None:
        gap = sigmoid(encoding.tags[:, TAGS.index("gap")] / self._calibration.gap_temperature)
        needed = sigmoid(encoding.tags[:, TAGS.index("needed")])
        if self._given is None:
            found = np.flatnonzero(candidates.gap_sites(tokens) & (gap >= self._threshold))
            places = [(token, int(tokens["start"][token])) for token in found.tolist()]
        else:
            places = self._given_places(self._given, tokens, is_last)
            gap[:] = 1
        if not places:
            return
        gaps = np.array([token for token, _ in places], np.int64)
        shortlist, scores, pronouns, roles = self._rank(Frame([tokens]), gaps, encoding.zero_states)
        for row, (token, offset) in enumerate(places):
            mentions = self._mentions(tokens, shortlist, scores, row)
            referents = dict(
                zip(OUTSIDE_REFERENTS, scores[row, -len(OUTSIDE_REFERENTS) :], strict=True)
            )
            referents["text"] = 1 - sum(referents.values())
            refers_to = likeliest(referents)
            antecedent = next(iter(mentions)) if refers_to == "text" else None
            if antecedent and not is_pro_form(antecedent.text):
                self.memory = candidates.remember(self.memory, mentions[antecedent])
            forms = _pronouns(pronouns[row], referents)
            pronoun = likeliest({name: forms[name] for name in PRONOUNS_OF[refers_to]})
            needed_score = gap[token] * needed[token]
            zero = Zero(
                offset=offset,
                sentence=int(tokens["sentence"][token]),
                score=rounded(gap[token]),
                role=ROLES[int(roles[row].argmax())],
                needed=bool(needed_score >= self._calibration.needed_threshold),
                needed_score=rounded(needed_score),
                pronoun=self._spell(pronoun),
                pronouns={
                    self._spell(name): rounded(probability)
                    for name, probability in sorted(forms.items(), key=lambda item: -item[1])
                    if probability >= _LEAST_PRONOUN or name == pronoun
                },
                refers_to=refers_to,
                antecedent=antecedent,
                candidates=list(mentions),
            )
            self.zeros.append(zero)

    @staticmethod
    def _given_places(given: deque[int], tokens: Tokens, is_last: bool) -> list[tuple[int, int]]:
        places = []
        while given:
            token = candidates.token_after(tokens, given[0])
            if token is None and not is_last:
                break
            places.append((len(tokens) - 1 if token is None else token, given.popleft()))
        return places

    def _rank(
        self, frame: Frame, gaps: Indices, states: Floats
    ) -> tuple[candidates.Shortlist, np.ndarray, Floats, Floats]:
        """The shortlist, its probabilities, and the logits of pronouns and roles."""
        spans = candidates.all_spans(frame)
        if not len(spans):  # the graph needs a span, and this one is in no gap's reach
            spans = np.array([[len(frame) - 2, len(frame) - 2]])
            reach = np.zeros((len(gaps), 1), bool)
        else:
            reach = candidates.in_reach(frame, gaps, spans)
        inputs = {"states": states, **candidates.proposer_inputs(frame, gaps, spans)}
        proposed, queries = self._model.proposer(["scores", "queries"], inputs)
        proposed[:, : len(spans)][~reach] = _IMPOSSIBLE
        prior = log_softmax(proposed)
        shortlist = candidates.shortlist(frame, spans, prior, reach)
        inputs = {
            "states": states,
            "queries": queries,
            "prior": np.take_along_axis(prior, shortlist.columns, axis=1),
            **candidates.ranker_inputs(frame, gaps, shortlist),
        }
        scores, pronouns, roles = self._model.ranker(["scores", "pronouns", "roles"], inputs)
        return (
            shortlist,
            softmax(scores / self._calibration.antecedent_temperature),
            pronouns,
            roles,
        )

    def _mentions(
        self, tokens: Tokens, shortlist: candidates.Shortlist, scores: np.ndarray, row: int
    ) -> dict[Mention, Tokens]:
        """The candidates, best first. Spans with the same text are one, at its best place."""
        totals: dict[str, float] = defaultdict(float)
        places: dict[str, Tokens] = {}
        for column in np.argsort(-scores[row, : -len(OUTSIDE_REFERENTS)], kind="stable"):
            if shortlist.is_real[row, column]:
                first, last = shortlist.spans[row, column]
                words = self._text[tokens["start"][first] : tokens["end"][last]]
                totals[words] += scores[row, column]
                places.setdefault(words, tokens[first : last + 1])
        return {
            Mention(
                int(span["start"][0]), int(span["end"][-1]), words, rounded(totals[words])
            ): span
            for words, span in sorted(places.items(), key=lambda place: -totals[place[0]])
        }


def _pronouns(logits: Floats, referents: dict[str, float]) -> dict[str, float]:
    """The ranker decides the person, and the pronoun head the gender and number within it."""
    forms = dict.fromkeys(PRONOUNS, 0.0)
    for referent, probability in referents.items():
        names = PRONOUNS_OF[referent]
        shares = softmax(logits[[PRONOUNS.index(name) for name in names]])
        for name, share in zip(names, shares, strict=True):
            forms[name] += probability * share
    return forms
