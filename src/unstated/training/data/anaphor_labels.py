"""An example's gaps, references and chains as labels on the tokens of each window."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldReference, GoldZero
from unstated.references.anaphors import token_after
from unstated.references.labels import KINDS
from unstated.references.memory import Memory
from unstated.runtime.config import Architecture
from unstated.text.pro_forms import is_dual, is_pro_form
from unstated.text.tokens import Kind, Tokens

# At run time the memory is filled by a model, which overlooks mentions and counts false ones.
_OVERLOOKED = 0.15
_FALSE_MENTIONS = 2  # in each window


@dataclass(frozen=True)
class AnaphorLabel:
    """Its spans are first and last tokens."""

    first: int
    last: int
    kind: int
    gold: GoldZero | GoldReference
    refers_to: str | None  # "none" too where a whole chain has nothing in reach
    named: list[Span]  # the right antecedents that are no pronouns
    pro_forms: list[Span]
    neutral: list[Span]  # neither right nor wrong


class TokenSpans:
    """Finds the tokens of a stretch of the text in one window."""

    def __init__(self, tokens: Tokens) -> None:
        is_text = tokens["kind"] <= Kind.MARK
        opening = np.flatnonzero(is_text & tokens["opens_piece"])
        closing = np.flatnonzero(is_text & tokens["closes_piece"])
        self.first = dict(zip(tokens["start"][opening].tolist(), opening.tolist(), strict=True))
        self._last = dict(zip(tokens["end"][closing].tolist(), closing.tolist(), strict=True))

    def __call__(self, spans: Iterable[Span]) -> list[Span]:
        found = ((self.first.get(start), self._last.get(end)) for start, end in spans)
        return [Span(a, b) for a, b in found if a is not None and b is not None and a <= b]


def _by_part(reference: GoldReference, text: str) -> list[GoldReference]:
    """A phrase for two is labelled once for each part, so that the ranker splits its belief."""
    if len(reference.parts) == 2 and is_dual(text[slice(*reference.span)]):
        return [replace(reference, antecedents=(part,), parts=()) for part in reference.parts]
    return [reference]


class AnaphorLabeller:
    """Takes an example's windows in order."""

    def __init__(self, example: Example, shape: Architecture, random: Random) -> None:
        self.memory = Memory(shape.remembered_mentions)
        self._example, self._shape, self._random = example, shape, random
        self._waiting = list(example.zeros)
        chains = [entity.spans for entity in example.entities]
        chains = chains or [z.antecedents for z in example.zeros if z.antecedents]
        self._mentions = sorted({(span, min(chain)) for chain in chains for span in chain})
        self._entity_of = dict(self._mentions)
        self._best_names = {entity.name for entity in example.entities}
        self._names: dict[Span, Tokens] = {}

    def labels(self, tokens: Tokens, spans_of: TokenSpans) -> list[AnaphorLabel]:
        labels = []
        while self._waiting and (token := token_after(tokens, self._waiting[0].offset)) is not None:
            labels.append(
                self._label(Span(token, token - 1), "gap", self._waiting.pop(0), spans_of)
            )
        for reference in self._example.references if self._shape.has_references else ():
            for place in spans_of([reference.span]):
                if tokens["in_body"][place.start]:
                    labels += [
                        self._label(place, reference.kind, gold, spans_of)
                        for gold in _by_part(reference, self._example.text)
                    ]
        self._remember(tokens, spans_of, labels)
        return labels

    def _label(
        self, place: Span, kind: str, gold: GoldZero | GoldReference, spans_of: TokenSpans
    ) -> AnaphorLabel:
        def earlier(spans: Iterable[Span]) -> list[Span]:
            return [span for span in spans_of(spans) if span.end < place.start]

        text, is_whole = self._example.text, self._example.has_whole_chains
        pro_forms = {span for span in gold.antecedents if is_pro_form(text[slice(*span)])}
        full = {*gold.antecedents} - pro_forms
        names = {text[slice(*span)] for span in full}
        repeats = {
            Span(start, start + len(name))
            for name in names
            for start in spans_of.first
            if text.startswith(name, start)
        }
        named = earlier(sorted(full if is_whole else repeats))
        neutral = earlier([*repeats - full, *gold.parts]) if is_whole else []
        in_reach = earlier(sorted(pro_forms))
        is_lost = (
            is_whole and gold.refers_to == "text" and not (named or in_reach or earlier(repeats))
        )
        refers_to = "none" if is_lost else gold.refers_to
        if is_lost and gold.parts:  # one of two is a wrong answer
            neutral = []
        return AnaphorLabel(*place, KINDS.index(kind), gold, refers_to, named, in_reach, neutral)

    def _remember(self, tokens: Tokens, spans_of: TokenSpans, labels: list[AnaphorLabel]) -> None:
        body, text = np.flatnonzero(tokens["in_body"]), self._example.text
        edges = tokens["start"][body[0]], tokens["end"][body[-1]]
        first, stop = (bisect_left(self._mentions, at, key=lambda m: m[0].start) for at in edges)
        noted = []
        for span, entity in self._mentions[first:stop]:
            for place in spans_of([span]):
                is_name = entity not in self._names or span in self._best_names
                phrase = tokens[place.start : place.end + 1]
                if is_name and self._fits(phrase) and not is_pro_form(text[slice(*span)]):
                    self._names[entity] = phrase
                noted.append((place.start, entity))
        gaps = (label for label in labels if label.kind == 0 and label.gold.antecedents)
        noted += [
            (gap.first, self._entity_of.get(gap.gold.antecedents[0], Span(0, 0))) for gap in gaps
        ]
        for token, entity in sorted(noted):
            if entity in self._names and self._random.random() > _OVERLOOKED:
                self.memory.note(entity, self._names[entity], int(tokens["sentence"][token]))
        for start in self._random.choices(body.tolist(), k=_FALSE_MENTIONS):
            phrase = tokens[start : start + self._random.randint(2, 4)]
            if self._fits(phrase) and phrase["opens_piece"][0] and phrase["closes_piece"][-1]:
                self.memory.note(int(phrase["start"][0]), phrase, int(phrase["sentence"][0]))

    def _fits(self, phrase: Tokens) -> bool:
        return len(phrase) <= self._shape.widest_span and bool((phrase["kind"] <= Kind.MARK).all())
