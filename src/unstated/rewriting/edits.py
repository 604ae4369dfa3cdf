"""Making edits in a text, with or without its markup."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from unstated.analysis import Analysis, Edit, Turn
from unstated.text.tags import BLOCK_TAG
from unstated.text.turns import MACHINES, role_of

IN_TEXT_ORDER = attrgetter("start", "end")


def applied(text: str, edits: Sequence[Edit], start: int, end: int) -> str:
    """`text[start:end]` after `edits`, which lie inside it, in order."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.new]
        start = edit.end
    return "".join([*pieces, text[start:end]])


def spoken(document: Analysis, edits: Sequence[Edit], start: int, end: int) -> str:
    """A stretch with its edits made and its markup taken out."""
    text, markup = document.text, document.markup
    first = bisect_right(markup, start, key=attrgetter("end"))
    stop = bisect_left(markup, end, key=attrgetter("start"))
    removals = [
        Edit(max(left, start), min(right, end), "", _separator(text, left, right), "markup")
        for left, right in markup[first:stop]
        if not any(edit.start <= left < edit.end for edit in edits)
    ]
    return applied(text, sorted([*edits, *removals], key=IN_TEXT_ORDER), start, end)


def readable(document: Analysis, edits: Sequence[Edit], start: int, end: int) -> str:
    """`spoken`, for use outside its file, where `&amp;` must be `&`."""
    words = spoken(document, edits, start, end)
    return html.unescape(words).strip() if document.markup else words


def _separator(text: str, start: int, end: int) -> str:
    """What keeps the words on each side of some markup apart."""
    if BLOCK_TAG.search(text, start, end):
        return "\n"
    is_latin = text[max(start - 1, 0) : start].isascii() and text[end : end + 1].isascii()
    return " " if is_latin and re.search(r"[\r\n]|\\[Nn]", text[start:end]) else ""


def spoken_turns(document: Analysis, turns: Sequence[Turn], edits: Sequence[Edit]) -> list[str]:
    """A subtitle loses its tags and timings. A chat's message keeps its markup, to be sent on."""
    rewritten, first = [], 0
    for turn in turns:
        last = first
        while last < len(edits) and edits[last].start <= turn.end:
            last += 1
        if role_of(turn.speaker) in MACHINES:
            rewritten.append(applied(document.text, edits[first:last], turn.start, turn.end))
        else:
            rewritten.append(spoken(document, edits[first:last], turn.start, turn.end))
        first = last
    return rewritten
