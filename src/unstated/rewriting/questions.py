"""A chat's last question, made to stand alone."""

from dataclasses import replace
from typing import TypeVar

from unstated.analysis import Analysis, Edit, Question, Reference, Turn, Zero
from unstated.rewriting.contrasts import with_contrast
from unstated.rewriting.edits import applied
from unstated.rewriting.naming import Choice, Namer
from unstated.rewriting.ordinals import counted
from unstated.rewriting.proposals import name_for
from unstated.text.pro_forms import is_pro_form

_PROBABLE = 0.05  # a wrong name costs a search far less than a missing one

_Edit = TypeVar("_Edit", bound=Edit)


def question(analysis: Analysis, threshold: float | None = None) -> Question:
    """`analysis` is of a chat whose last turn is the question."""
    turn = analysis.turns[-1] if analysis.turns else Turn(0, len(analysis.text), None)
    references = [counted(analysis, r) if r.start >= turn.start else r for r in analysis.references]
    analysis = replace(analysis, references=references)
    namer = Namer(analysis, threshold=threshold, references=True)
    choice = with_contrast(namer, turn.start, turn.end)
    text = applied(analysis.text, choice.edits, turn.start, turn.end)
    names = [name for name in _probable_names(analysis, turn, choice) if name not in text]
    return Question(
        id=analysis.id,
        original=analysis.text[turn.start : turn.end],
        text=text,
        query=" ".join([text, *names]),
        edits=[_in_turn(edit, turn) for edit in choice.edits],
        withheld=[_in_turn(edit, turn) for edit in choice.withheld],
    )


def _probable_names(analysis: Analysis, turn: Turn, choice: Choice) -> list[str]:
    anaphors: list[Zero | Reference] = [
        *(zero for zero in analysis.zeros if zero.offset >= turn.start),
        *(r for r in analysis.references if r.start >= turn.start and r.kind != "contrast"),
    ]
    rivals = (
        name_for(analysis, candidate, analysis.lang)
        for anaphor in anaphors
        for candidate in anaphor.candidates
        if anaphor.score * candidate.score >= _PROBABLE
    )
    names = dict.fromkeys([*choice.probable_names(_PROBABLE), *rivals])
    return [name for name in names if not is_pro_form(name)]


def _in_turn(edit: _Edit, turn: Turn) -> _Edit:
    return replace(edit, start=edit.start - turn.start, end=edit.end - turn.start)
