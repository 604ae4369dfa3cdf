"""A turn such as "What about Linux?", in the wording of the question that it repeats."""

import re
from bisect import bisect_right
from operator import attrgetter

from unstated.analysis import Edit, Reference, Sentence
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


def _asked_again(namer: Namer, contrast: Reference) -> Proposal | None:
    analysis, replaced = namer.analysis, contrast.antecedent
    if replaced is None or is_pro_form(replaced.text) or not analysis.turns:
        return None
    own = analysis.sentences[contrast.sentence]
    earlier = _question_with(namer, contrast, replaced.text)
    if earlier is None:
        return None
    # The earlier question may itself have leant on one before it.
    wording = spoken(
        analysis, with_contrast(namer, earlier.start, earlier.end).edits, earlier.start, earlier.end
    )
    if replaced.text not in wording:
        return None
    before, _, after = wording.partition(replaced.text)
    new = before + _fitted(contrast.text, before) + after
    rest = analysis.text[own.start : contrast.start] + " " + analysis.text[contrast.end : own.end]
    objection = "says_more" if len(_FRAME.sub("", rest)) > _MOST_LEFT_OVER else None
    edit = Edit(own.start, own.end, analysis.text[own.start : own.end], new, "contrast")
    return Proposal(
        contrast, edit, contrast.score * replaced.score, f"{before} {after}".strip(), objection
    )


def _question_with(namer: Namer, contrast: Reference, words: str) -> Sentence | None:
    """The same speaker's latest sentence that has `words`, or would have once it stands alone."""
    analysis = namer.analysis
    turns, sentences = analysis.turns or [], analysis.sentences

    def speaker(offset: int) -> str | None:
        return turns[max(bisect_right(turns, offset, key=attrgetter("start")) - 1, 0)].speaker

    def wording(sentence: Sentence) -> str:
        edits = namer.within(sentence.start, sentence.end).edits
        return spoken(analysis, edits, sentence.start, sentence.end)

    earlier = reversed(sentences[max(contrast.sentence - _REACH, 0) : contrast.sentence])
    own = (s for s in earlier if speaker(s.start) == speaker(contrast.start))
    return next((s for s in own if words in wording(s)), None)


def _fitted(words: str, before: str) -> str:
    """The new phrase, without an article that the wording has already."""
    has_article = re.search(r"\b(?:the|an?|my) $", before, re.IGNORECASE)
    return re.sub(r"(?i)^(?:the|an?|my) ", "", words) if has_article else words
