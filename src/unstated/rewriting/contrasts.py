"""A turn such as "What about Linux?", in the wording of the question that it repeats."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from unstated.analysis import Analysis, Edit, Reference, Sentence, Turn
from unstated.rewriting.edits import IN_TEXT_ORDER, spoken
from unstated.rewriting.naming import Choice, Namer
from unstated.rewriting.proposals import Proposal
from unstated.text.pro_forms import is_pro_form

_FRAME = re.compile(
    r"\b(?:ok(?:ay)?|and|so|but|now|then|what|how|about|same|for|in|on|at|with|if|it's|instead)\b"
    r"|那么|那麼|如果|要是|假如|换成|換成|的话|的話|[那呢是在用去]|[\W_]",
    re.IGNORECASE,
)
_REACH = 200  # sentences
_TURNS_BACK = 4
_PROBABLE = 0.1  # the least confidence at which an earlier question leans on a name
_STALE = 0.1  # a contrast nearly always repeats the last question, and not an older one
_MOST_LEFT_OVER = 4  # characters of the turn, beside the contrast and its frame


def with_contrast(namer: Namer, start: int, end: int) -> Choice:
    """As `namer.within`, but a sure contrast has its whole sentence replaced."""
    choice = namer.within(start, end)
    contrasts = (r for r in namer.contrasts_within(start, end) if r.antecedent)
    contrast = max(contrasts, key=attrgetter("score"), default=None)
    if contrast and contrast.antecedent:
        _hold_back(choice, contrast.antecedent.text, contrast.score)
    if contrast is None or (proposal := _asked_again(namer, contrast)) is None:
        return choice
    if reason := proposal.objection or (
        "unsure" if proposal.confidence < namer.threshold else None
    ):
        choice.refused.append((proposal, reason))
        return choice
    edit = proposal.edit
    apart = [one for one in choice.made if one.edit.end < edit.start or edit.end < one.edit.start]
    choice.refused += [(one, "overlap") for one in choice.made if one not in apart]
    choice.made = sorted([*apart, proposal], key=lambda one: IN_TEXT_ORDER(one.edit))
    return choice


def _hold_back(choice: Choice, replaced: str, score: float) -> None:
    """What a surer contrast replaces must not be written beside it."""
    doubtful = [one for one in choice.made if one.name == replaced and one.anaphor.score < score]
    choice.refused += [(one, "unsure") for one in doubtful]
    choice.made = [one for one in choice.made if one not in doubtful]


class _Reading(NamedTuple):
    """An earlier question, and the phrase in it whose place a contrast may take."""

    wording: str
    replaced: str
    weight: float


def _asked_again(namer: Namer, contrast: Reference) -> Proposal | None:
    analysis, readings = namer.analysis, list(_readings(namer, contrast))
    if not readings:
        return None
    wording, replaced, weight = max(readings, key=attrgetter("weight"))
    placed = {reading.replaced for reading in readings}
    elsewhere = 1 - sum(one.score for one in contrast.candidates if one.text in placed)
    total = sum(reading.weight for reading in readings) + _STALE * max(elsewhere, 0)
    before, _, after = wording.partition(replaced)
    new = before + _fitted(contrast.text, before) + after
    own = analysis.sentences[contrast.sentence]
    rest = analysis.text[own.start : contrast.start] + " " + analysis.text[contrast.end : own.end]
    objection = "says_more" if len(_FRAME.sub("", rest)) > _MOST_LEFT_OVER else None
    edit = Edit(own.start, own.end, analysis.text[own.start : own.end], new, "contrast")
    confidence = contrast.score * weight / total
    return Proposal(contrast, edit, confidence, f"{before} {after}".strip(), objection)


def _readings(namer: Namer, contrast: Reference) -> Iterator[_Reading]:
    """Each candidate in its speaker's latest sentence that has it, or that leans on it."""
    waiting = [
        one
        for one in contrast.candidates
        if one.score and one.text != contrast.text and not is_pro_form(one.text)
    ]
    for turns_between, sentence in _said_before(namer.analysis, contrast):
        for one in list(waiting):
            if one.text in (wording := wording_of(namer, sentence.start, sentence.end, one.text)):
                waiting.remove(one)
                yield _Reading(wording, one.text, one.score * _STALE**turns_between)


def wording_of(namer: Namer, start: int, end: int, name: str | None = None) -> str:
    """A stretch as it stands alone, with `name` in it even if that edit is in doubt."""
    if (start, end) not in namer.choices:  # a run of contrasts would be worked out again and again
        namer.choices[start, end] = with_contrast(namer, start, end)
    choice = namer.choices[start, end]
    doubtful = (
        one.edit
        for one, reason in choice.refused
        if one.name == name and reason in ("unsure", "not_needed") and one.confidence >= _PROBABLE
        if all(one.edit.end < edit.start or edit.end < one.edit.start for edit in choice.edits)
    )
    edits = sorted([*choice.edits, *islice(doubtful, 1)], key=IN_TEXT_ORDER)
    return spoken(namer.analysis, edits, start, end)


def _said_before(analysis: Analysis, contrast: Reference) -> Iterator[tuple[int, Sentence]]:
    """Its speaker's sentences, latest first, each with how many of their turns lie between."""
    turns = analysis.turns or []

    def turn_of(place: Sentence | Reference) -> Turn:
        return turns[max(bisect_right(turns, place.start, key=attrgetter("start")) - 1, 0)]

    earlier = analysis.sentences[max(contrast.sentence - _REACH, 0) : contrast.sentence]
    own = (
        s for s in reversed(earlier) if turns and turn_of(s).speaker == turn_of(contrast).speaker
    )
    for between, (_, sentences) in enumerate(islice(groupby(own, turn_of), _TURNS_BACK)):
        yield from ((between, sentence) for sentence in sentences)


def _fitted(words: str, before: str) -> str:
    """The new phrase, without an article that the wording has already."""
    has_article = re.search(r"\b(?:the|an?|my) $", before, re.IGNORECASE)
    return re.sub(r"(?i)^(?:the|an?|my) ", "", words) if has_article else words
