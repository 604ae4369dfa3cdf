"""The spoken text of SRT and WebVTT files, as the turns of a dialogue."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unstated.analysis import Span, Turn
from unstated.errors import InputError
from unstated.text.prose import BLOCK_BREAK, Prose
from unstated.text.script import HAN

_TIME = r"(?:\d+:)?\d{1,2}:\d{2}(?:[.,]\d{1,3})?"
TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}")

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_BROKEN_TIMING = re.compile(rf"{_TIME}\s*[-–—]*>")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
COMMENT = re.compile(r"#|;|//|<!--.*-->$")  # no part of SRT, but tools put them at the top
_TAG = r"<[/\w][^<>]{0,200}>|\{\\[^{}]{0,200}\}"
_MARKUP = re.compile(rf"{_TAG}|(?P<entity>&#?\w{{1,10}};)")
_DASH = re.compile(rf"(?:\s|{_TAG})*(?:[-–－]|—(?!—))(?!\d)\s*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{0,200})?\s+([^<>]{1,200})>")
_STOP = re.compile(r"""[。！？!?.…][”’」』"')）]*$""")
_UNSPACED = re.compile(f"[{HAN}，、。！？]")
_PUNCTUATED_SHARE = 0.3


class Spoken(NamedTuple):
    span: Span
    words: str
    opens_cue: bool
    opens_turn: bool
    speaker: str | None


def subtitle_prose(text: str) -> Prose:
    lines = (spoken_line(text, span, opens_cue, _MARKUP) for span, opens_cue in _cue_lines(text))
    return as_dialogue(text, lines, _MARKUP)


def as_dialogue(text: str, spoken: Iterable[Spoken], markup: re.Pattern[str]) -> Prose:
    """What `markup` matches is not read, unless as its group `entity`: one escaped character."""
    lines = [line for line in spoken if line.words]
    # Chinese subtitles often have no stops at all, and then only a cue's end can end a sentence.
    stops = sum(bool(_STOP.search(line.words[-8:])) for line in lines)
    is_punctuated = stops >= _PUNCTUATED_SHARE * sum(line.opens_cue for line in lines)
    prose = Prose(text)
    for index, line in enumerate(lines):
        opens_turn = line.opens_turn or not index
        if index:
            goes_on = not opens_turn and _goes_on(lines[index - 1], line, is_punctuated)
            is_chinese = _UNSPACED.match(lines[index - 1].words[-1]) or _UNSPACED.match(line.words)
            prose.separate(" " * (not is_chinese) if goes_on else BLOCK_BREAK)
        turn = Turn(len(prose), 0, line.speaker) if opens_turn else prose.turns.pop()
        _add(prose, line.span, markup)
        prose.turns.append(Turn(turn.start, len(prose), turn.speaker))
    return prose


def _cue_lines(text: str) -> Iterator[tuple[Span, bool]]:
    """Each line of each cue, and whether it is the cue's first."""
    lines = list(_LINE.finditer(text))
    place, after_blank = "start", True
    for index, line in enumerate(lines):
        words = line[1].strip(" \t\x1a")
        is_before_timing = index + 1 < len(lines) and bool(TIMING.match(lines[index + 1][1]))
        names_cue = is_before_timing and (after_blank or words.isdigit())
        if TIMING.match(line[1]):
            place = "timing"
        elif place == "start" and COMMENT.match(words):
            pass
        elif after_blank and place != "timing" and _NO_CUE.match(words):
            place = "note"
        elif words and not names_cue and (after_blank or place != "note"):
            if place in ("start", "note") or _BROKEN_TIMING.match(words):
                problem = "this is in no cue; a cue opens with 00:00:01,000 --> 00:00:02,000"
                remedy = ", and a comment above the first cue with #" if place == "start" else ""
                raise InputError(problem + remedy, line=index + 1)
            yield Span(*line.span(1)), place == "timing"  # even after a stray blank line
            place = "cue"
        after_blank = not words


def spoken_line(text: str, line: Span, opens_cue: bool, markup: re.Pattern[str]) -> Spoken:
    voice, dash = _VOICE.search(text, *line), _DASH.match(text, *line)
    span = Span(dash.end() if dash else line.start, line.end)
    words = markup.sub(_character, text[slice(*span)]).strip()
    return Spoken(span, words, opens_cue, bool(voice or dash), voice[1].strip() if voice else None)


def _goes_on(before: Spoken, line: Spoken, is_punctuated: bool) -> bool:
    if bool(_UNSPACED.search(before.words)) != bool(_UNSPACED.search(line.words)):
        return False  # subtitles in two languages
    is_unfinished = before.words[-1] in "，,、" or line.words[0].islower()
    return is_punctuated or is_unfinished or not line.opens_cue


def _add(prose: Prose, line: Span, markup: re.Pattern[str]) -> None:
    start = line.start
    for match in markup.finditer(prose.source, *line):
        prose.keep(start, match.start())
        prose.stand_in(_character(match), *match.span())
        start = match.end()
    prose.keep(start, line.end)


def _character(markup: re.Match[str]) -> str:
    return " " if markup["entity"] == r"\h" else html.unescape(markup["entity"] or "")[:1]
