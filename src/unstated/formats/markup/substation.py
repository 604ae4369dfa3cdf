"""The spoken text of SubStation Alpha subtitles (.ass and .ssa)."""

import re
from collections.abc import Iterator

from unstated.analysis import Span
from unstated.errors import InputError
from unstated.formats.markup.subtitles import Spoken, as_dialogue, spoken_line
from unstated.text.prose import Prose

_USUAL_FIELDS = "layer start end style name marginl marginr marginv effect text".split()
_EVENT = re.compile(
    r"(?:^|(?<=\r))[ \t]*(?P<kind>Format|Dialogue)[ \t]*:(?P<fields>[^\r\n]*)", re.I | re.M
)
_EVENTS = re.compile(r"\[Events\]", re.I)
_OVERRIDE = r"\{[^{}]*\}"
_DRAWING = r"\{(?=[^{}]*\\p[1-9])[^{}]*\}[^{]*"  # the outline of a shape stands where text would
_MARKUP = re.compile(rf"{_DRAWING}|{_OVERRIDE}|(?P<entity>\\h)")
_LINE = re.compile(rf"(?:{_OVERRIDE}|(?!\\[Nn]).)+|(?P<end>\\[Nn])")


def substation_prose(text: str) -> Prose:
    return as_dialogue(text, _lines(text), _MARKUP)


def _lines(text: str) -> Iterator[Spoken]:
    """A new name opens a turn."""
    earlier = None
    for speaker, cue in _cues(text):
        lines = (Span(*line.span()) for line in _LINE.finditer(text, *cue) if not line["end"])
        spoken = (spoken_line(text, line, False, _MARKUP) for line in lines)
        for index, line in enumerate(line for line in spoken if line.words):
            opens_turn = line.opens_turn or speaker != earlier
            yield line._replace(opens_cue=not index, opens_turn=opens_turn, speaker=speaker)
            earlier = speaker


def _cues(text: str) -> Iterator[tuple[str | None, Span]]:
    """Who speaks in each cue, and where its text is."""
    if not _EVENTS.search(text) and text.strip():
        raise InputError("there is no [Events] section; if this is no .ass file, rename it")
    names = _USUAL_FIELDS
    for event in _EVENT.finditer(text):
        if event["kind"].lower() == "format":
            listed = [name.strip().lower() for name in event["fields"].split(",")]
            names = listed if listed[-1] == "text" else names  # styles have a format too
            continue
        values = event["fields"].split(",", len(names) - 1)
        if len(values) < len(names):
            problem = f"this cue has {len(values)} fields, and its format has {len(names)}; mend it"
            raise InputError(problem, line=len(text[: event.end()].splitlines()))
        fields = dict(zip(names, values, strict=True))
        speaker = fields.get("name", fields.get("actor", "")).strip()
        yield speaker or None, Span(event.end() - len(fields["text"]), event.end())
