"""A chat's last question, made to stand alone."""

from dataclasses import replace
from typing import TypeVar

from unstated.analysis import Analysis, Edit, Question, Turn
from unstated.rewriting.contrasts import with_contrast
from unstated.rewriting.edits import applied
from unstated.rewriting.naming import Namer
from unstated.rewriting.ordinals import counted
from unstated.rewriting.queries import query

_Edit = TypeVar("_Edit", bound=Edit)


def question(analysis: Analysis, threshold: float | None = None) -> Question:
    """`analysis` is of a chat whose last turn is the question."""
    turn = analysis.turns[-1] if analysis.turns else Turn(0, len(analysis.text), None)
    references = [counted(analysis, r) if r.start >= turn.start else r for r in analysis.references]
    # A question that leans on its history needs that gap filled, whatever a translator would do.
    zeros = [replace(z, needed=True) if z.offset >= turn.start else z for z in analysis.zeros]
    analysis = replace(analysis, references=references, zeros=zeros)
    namer = Namer(analysis, threshold=threshold, references=True)
    choice = with_contrast(namer, turn.start, turn.end)
    text = applied(analysis.text, choice.edits, turn.start, turn.end)
    return Question(
        id=analysis.id,
        original=analysis.text[turn.start : turn.end],
        text=text,
        query=query(namer, turn, text, choice),
        edits=[_in_turn(edit, turn) for edit in choice.edits],
        withheld=[_in_turn(edit, turn) for edit in choice.withheld],
    )


def _in_turn(edit: _Edit, turn: Turn) -> _Edit:
    return replace(edit, start=edit.start - turn.start, end=edit.end - turn.start)
