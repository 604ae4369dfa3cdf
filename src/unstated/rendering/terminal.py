"""A result for people to read: the text with what it leaves out in brackets, and the details."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from unstated.analysis import Analysis, Reference, Relation, Zero
from unstated.rendering.selection import is_worth_showing, shown

_LINE = re.compile(r"[^\r\n]+")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DIM, _CYAN, _BOLD_CYAN = "2", "36", "1;36"
_SENSE_COLOURS = {"Comparison": "31", "Contingency": "32", "Expansion": "35", "Temporal": "33"}


class _Note(NamedTuple):
    offset: int
    label: str
    detail: str
    style: str


def harmless(words: str) -> str:
    """A text must not drive the terminal."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], words)


def render(document: Analysis, *, colour: bool) -> Iterator[str]:
    def paint(words: str, style: str) -> str:
        return f"\x1b[{style}m{harmless(words)}\x1b[0m" if colour and style else harmless(words)

    text = document.text
    notes = [
        *(_of_reference(reference) for reference in document.references if reference.antecedent),
        *map(_of_relation, filter(is_worth_showing, document.relations)),
        *map(_of_zero, document.zeros),
    ]
    waiting = deque(sorted(notes, key=lambda note: note.offset))
    for line in _LINE.finditer(text):
        pieces, details, done = [], [], line.start()
        while waiting and waiting[0].offset <= line.end():
            offset, label, detail, style = waiting.popleft()
            offset, label = max(offset, done), paint(f"[{' '.join(label.split())}]", style)
            space = " " * (text[offset : offset + 1].isascii() and style not in (_CYAN, _BOLD_CYAN))
            pieces += [paint(text[done:offset], ""), label, space]
            details.append(f"  {paint(f'{offset:>4}', _DIM)} {label} {paint(detail, _DIM)}\n")
            done = offset
        yield "".join([*pieces, paint(text[done : line.end()], ""), "\n", *details])


def _of_zero(zero: Zero) -> _Note:
    label = zero.pronoun or zero.preposition or "∅"
    detail = f"{'needed ' * zero.needed}{zero.role} {zero.score:.2f}"
    if zero.antecedent:
        label += f"→{zero.antecedent.text}"
        detail += f", antecedent {zero.antecedent.score:.2f}"
    else:
        detail += ", no antecedent" if zero.refers_to == "none" else f", the {zero.refers_to}"
    return _Note(zero.offset, label, detail, _BOLD_CYAN if zero.needed else _CYAN)


def _of_reference(reference: Reference) -> _Note:
    """Its label follows its words."""
    antecedent, arrow = reference.antecedent, "↔" if reference.kind == "contrast" else "→"
    assert antecedent is not None
    detail = f"{reference.kind} {reference.score:.2f}, antecedent {antecedent.score:.2f}"
    return _Note(reference.end, arrow + shown(antecedent), detail, _BOLD_CYAN)


def _of_relation(relation: Relation) -> _Note:
    sense = ".".join(filter(None, (relation.sense, relation.subsense)))
    return _Note(
        relation.arg2.start,
        relation.connective or relation.sense,
        f"{sense} {relation.score:.2f}",
        _SENSE_COLOURS.get(relation.sense, "34"),
    )
