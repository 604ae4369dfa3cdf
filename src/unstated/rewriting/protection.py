"""The stretches of a text that are never edited."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from unstated.analysis import Analysis, Heading, Span, Zero

_PROTECTED = {
    "code": re.compile(r"^(```|~~~).{0,100000}?^\1|`[^`\n]{1,500}`", re.DOTALL | re.MULTILINE),
    "link": re.compile(r"\[[^\[\]\n]{1,300}\]\([^()\s]{1,2000}\)"),
    "title": re.compile("《[^《》\n]{1,100}》"),
}
_QUOTATION = re.compile('“[^“”]{1,600}”|「[^「」]{1,600}」|"[^"\n]{1,600}"')
_SPEECH_TAG = 20  # characters
_FIRST_PERSON = re.compile(r"[我咱俺]|\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b")
_SECTION = (
    r"第[\d一二三四五六七八九十百]+[章节節篇部]|[一二三四五六七八九十]+[、.]|(?:Chapter|Part) \w+"
)
_PLAIN_HEADING = re.compile(
    r"^(?P<marks>#{1,6})[ \t]+(?P<marked>[^\r\n]{0,200}[^\s#])"
    rf"|(?:\A|^(?=[ \t\u3000]*(?P<section>{_SECTION})))[ \t\u3000]*"
    r"(?P<bare>[^\r\n，。！？；.!?;]{0,80}[^\s，。！？；：,.!?;:”」])[ \t]*(?=\r?\n\s*\S)",
    re.MULTILINE,
)


def headings_of(analysis: Analysis) -> list[Heading]:
    """Those of its markup, or else a bare first line, numbered sections and lines with #."""
    if analysis.markup or analysis.headings or analysis.turns:
        return analysis.headings
    headings, starts = [], {sentence.start for sentence in analysis.sentences}
    for line in _PLAIN_HEADING.finditer(analysis.text):
        if line["marks"]:
            headings.append(Heading(*line.span("marked"), len(line["marks"])))
        elif _next_word(analysis.text, line.end()) in starts:  # or the line is only wrapped
            headings.append(Heading(*line.span("bare"), 2 if line["section"] else 1))
    return headings


def _next_word(text: str, offset: int) -> int:
    return next((at for at in range(offset, len(text)) if not text[at].isspace()), offset)


class Protection:
    def __init__(self, analysis: Analysis) -> None:
        text = analysis.text
        quotations = [Span(*match.span()) for match in _QUOTATION.finditer(text)]
        headings = headings_of(analysis)
        if not analysis.turns and not analysis.headings and "\n\n" not in text.replace("\r", ""):
            # With no blank line anywhere, the lines may be a chat's.
            headings = [h for h in headings if h.start > 0]
        self._speeches = [q for q in quotations if text.endswith(("：", ":"), 0, q.start)]
        self._stretches = {
            "heading": [Span(heading.start - 1, heading.end + 1) for heading in headings],
            "quotation": [q for q in quotations if _FIRST_PERSON.search(text, *q)],
            **{
                reason: [Span(*match.span()) for match in pattern.finditer(text)]
                for reason, pattern in _PROTECTED.items()
            },
        }

    def reason(self, start: int, end: int) -> str | None:
        """Why `[start, end)` may not be edited, if it lies strictly inside such a stretch."""
        return next((r for r, its in self._stretches.items() if _around(its, start, end)), None)

    def names_speaker(self, zero: Zero) -> bool:
        """Whether a gap in direct speech points to the words that bring that speech in."""
        speech = _around(self._speeches, zero.offset, zero.offset)
        if speech is None or zero.antecedent is None:
            return False
        return speech.start - _SPEECH_TAG <= zero.antecedent.start < speech.start


def _around(stretches: Sequence[Span], start: int, end: int) -> Span | None:
    before = bisect_right(stretches, start - 1, key=attrgetter("start")) - 1
    return stretches[before] if before >= 0 and end < stretches[before].end else None
