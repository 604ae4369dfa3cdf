"""Finds the relations of one text, window by window."""

import numpy as np

from unstated.analysis import Relation, Span
from unstated.relations.decoder import RelationDecoder
from unstated.relations.labels import TYPES
from unstated.relations.units import Pair, boundary_sites, unit_pairs
from unstated.runtime.model import Encoding, LanguageModel
from unstated.runtime.probabilities import sigmoid
from unstated.text.tokens import TOKEN, Tokens, joined
from unstated.text.windows import Window

# Interactive attention compares every token of one argument with every token of the other.
LONGEST_ARGUMENT = 3000  # characters


class RelationFinder:
    """Holds the states of the sentences that are still open, since one may span windows."""

    def __init__(
        self, model: LanguageModel, text: str, pair: tuple[Span, Span] | None, *, explain: bool
    ) -> None:
        """With `pair`, that is the one relation."""
        self.relations: list[Relation] = []
        self._decoder = RelationDecoder(model, text, explain=explain)
        self._calibration = model.config.calibration
        self._unit_tag = model.config.architecture.tags.index("unit")
        self._pair = pair
        self._tokens: Tokens = np.empty(0, TOKEN)
        self._states = np.empty((0, model.config.architecture.width), np.float32)
        self._unit_scores = np.empty(0)
        self._done = 0  # the tokens before this have had their relations found

    def read(self, window: Window, tokens: Tokens, encoding: Encoding, *, is_last: bool) -> None:
        # The context's states are taken anew, since they have now seen what follows them.
        in_text = ~tokens["in_memory"] & (tokens["sentence"] >= 0)
        overlap = min(len(window.context), len(self._tokens))
        kept = self._states[: len(self._states) - overlap]
        fresh = encoding.relation_states[in_text][len(window.context) - overlap :]
        self._states = np.concatenate([kept, fresh])
        self._tokens = joined([self._tokens, window.body])
        unit_scores = sigmoid(encoding.tags[tokens["in_body"], self._unit_tag])
        self._unit_scores = np.concatenate([self._unit_scores, unit_scores])
        if self._pair is None:
            self._relate_whole_sentences(window.ends_sentence)
        elif is_last:
            self._relate_pair(*self._pair)

    def _relate_whole_sentences(self, last_is_whole: bool) -> None:
        sentence = self._tokens["sentence"]
        end = len(sentence) if last_is_whole else int(np.searchsorted(sentence, sentence[-1]))
        if end <= self._done:
            return
        tokens = self._tokens[:end]
        is_likely = self._unit_scores[:end] >= self._calibration.unit_threshold
        pairs = unit_pairs(tokens, boundary_sites(tokens) & is_likely)
        new = [pair for pair in pairs if pair.middle >= self._done]
        for scored in self._decoder.score(self._states, new):
            if 1 - scored.types[TYPES.index("none")] >= self._calibration.relation_threshold:
                self.relations.append(self._decoder.relation(tokens, scored))
        keep = int(np.searchsorted(sentence, sentence[end - 1]))
        self._tokens, self._states = self._tokens[keep:], self._states[keep:]
        self._unit_scores, self._done = self._unit_scores[keep:], end - keep

    def _relate_pair(self, arg1: Span, arg2: Span) -> None:
        middle = int(np.searchsorted(self._tokens["start"], arg2.start))
        (scored,) = self._decoder.score(self._states, [Pair(0, middle, len(self._tokens))])
        self.relations.append(self._decoder.relation(self._tokens, scored, (arg1, arg2)))
