"""Variants of a training example, so that the model meets text as its users type it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from unstated.analysis import Span
from unstated.corpora.edits import punctuated, unpunctuated
from unstated.corpora.examples import Example
from unstated.corpora.pairs import arguments, with_arguments


def varied(example: Example, others: Sequence[Example], random: Random) -> Example:
    if example.is_pair:
        return _varied_pair(example, random.choice(others), random)
    if example.turns and example.lang == "zh" and example.standalone is None:
        draw = random.random()
        if draw < 0.4:
            return punctuated(example)
        if draw < 0.55:
            return unpunctuated(example)
    return example


def _varied_pair(pair: Example, other: Example, random: Random) -> Example:
    relation, draw = pair.relations[0], random.random()
    first, second = arguments(pair, relation)
    if not pair.types_are_natural:
        stop = "。" if pair.lang == "zh" else "."
        if draw < 0.4 and first[-1].isalnum() and (pair.lang == "zh" or not second[0].islower()):
            pause = random.choice("，。") if pair.lang == "zh" else stop
            return with_arguments(pair, first + pause, second + stop * second[-1].isalnum())
        return pair
    # A set of implicit pairs alone would teach that any two sentences are implicitly related.
    if draw < 0.1 and other.is_pair and other.genre != pair.genre:
        unrelated = replace(relation, type="none", sense=None, subsense=None, connective=None)
        stranger = arguments(other, other.relations[0])[0]
        return with_arguments(replace(pair, relations=(unrelated,)), first, stranger)
    if draw < 0.2 and relation.connective:
        opening = (
            relation.connective if pair.lang == "zh" else f"{relation.connective.capitalize()} "
        )
        stated = with_arguments(pair, first, opening + second)
        cue = Span(len(first) + 1, len(first) + 1 + len(relation.connective))
        explicit = replace(
            stated.relations[0], type="explicit", connective=None, connective_spans=(cue,)
        )
        return replace(stated, relations=(explicit,))
    return pair
