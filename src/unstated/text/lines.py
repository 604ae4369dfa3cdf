"""Lines without their numbers and time stamps, and with hard-wrapped ones joined again."""

import re
from collections.abc import Iterator
from unicodedata import east_asian_width

from unstated.analysis import Span
from unstated.text.script import HAN

LIST_MARK = re.compile(
    r"[-*•·#>]+\s|[•·①-⒛]|\(?\d{1,3}[.)]\s|[（(]?[\d一二三四五六七八九十]{1,3}[、）]"
    rf"|[\d一二三四五六七八九十]{{1,3}}[.．](?=\s?[{HAN}])|\[\d{{1,3}}\]"
)

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_LINE_END = r"[^\S\r\n]*(?:\r\n|\r(?!\n)|\n)"
_ONE_LINE_END = re.compile(rf"{_LINE_END}[^\S\r\n]*")
_BLANK_LINE = re.compile(rf"(?:{_LINE_END}){{2}}[^\S\r\n]*")
_FINISHED = re.compile(r"""[。！？!?.．…:：][”’」』"')）\]*_]*(?: ?\[\d{1,3}\]|[⁰¹²³⁴-⁹])*$""")
_NARROWEST_WRAP = 36  # columns
_NARROWEST_COLUMN = 16
_ANY_MARK = re.compile("[，。、；！？,.;!?]")
_INNER_STOP = re.compile(f"[。？！][”」]?[{HAN}]")
_STOP = re.compile(r"[。？！]|[.?!](?!\w)")
_MOST_LINES_TO_A_STOP = 8
_NEVER_LAST = frozenset("a an the of to in on at by for from with and or that".split())
_HAN = re.compile(f"[{HAN}]")

_DATE = r"\d{4}[-/]\d\d?[-/]\d\d?"
_CLOCK = r"\d\d?:\d\d"
_TIME = rf"(?:{_DATE}[ T])?{_CLOCK}(?::\d\d)?(?:[.,]\d{{1,6}})?(?:Z|[+-]\d\d:?\d\d| ?[AP]M)?"
_SURE_LABELS = re.compile(
    rf"(?:(?:[\[(（【]{_TIME}[\])）】]|(?:\d{{1,9}}|{_TIME}|{_DATE}) *\t"
    rf"|(?={_DATE}|{_CLOCK}:){_TIME}\s(?!\s*[a-z]))\s*){{1,4}}"
)
# These may be a sentence's own first word, so they count only among lines with labels like them.
_LIKELY_LABEL = re.compile(
    rf"(?:{_TIME}\s+|(?P<number>\d{{1,6}})(?:\s*[|:：](?!\d)\s*|\s+))"
    r"(?![\sa-z年月日号点时分秒个名位岁元万亿%])"
)
_LEADING_NUMBER = re.compile(r"\d{1,6}")
_LEADING_TIME = re.compile(rf"\W?{_TIME}")


def trim(text: str, start: int, end: int) -> Span:
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return Span(start, end)


def blocks(text: str) -> Iterator[Span]:
    """The stretches that no sentence crosses."""
    lines = [trim(text, *line.span()) for line in _LINE.finditer(text)]
    lines = [line for line in lines if line.start < line.end]
    # A label then lies between two lines, which keeps them from being joined.
    lines = [_without_label(text, lines, index) for index in range(len(lines))]
    widths = [_width(text[line.start : line.end]) for line in lines]
    first = 0
    for index, line in enumerate(lines):
        if index + 1 == len(lines) or not _wraps(text, lines, widths, index):
            yield Span(lines[first].start, line.end)
            first = index + 1


def _without_label(text: str, lines: list[Span], index: int) -> Span:
    line = lines[index]
    label = _SURE_LABELS.match(text, *line)
    if label is None and (label := _LIKELY_LABEL.match(text, *line)):
        near = lines[max(index - 2, 0) : index] + lines[index + 1 : index + 3]
        if not any(_is_in_series(label, text, other) for other in near):
            return line
    return Span(label.end(), line.end) if label and label.end() < line.end else line


def _is_in_series(label: re.Match[str], text: str, other: Span) -> bool:
    if label["number"] is None:
        return bool(_LEADING_TIME.match(text, *other))
    number = _LEADING_NUMBER.match(text, *other)
    step = 1 if other.start > label.start() else -1
    return number is not None and int(number[0]) == int(label["number"]) + step


def _width(line: str) -> int:
    widths = [] if line.isascii() else list(map(east_asian_width, line))
    return len(line) + widths.count("W") + widths.count("F")


def _wraps(text: str, lines: list[Span], widths: list[int], index: int) -> bool:
    line, following = lines[index : index + 2]
    is_spaced = _BLANK_LINE.fullmatch(text, line.end, following.start)
    if not (is_spaced or _ONE_LINE_END.fullmatch(text, line.end, following.start)):
        return False
    if LIST_MARK.match(text, following.start):
        return False
    near = slice(max(index - 2, 0), index + 3)
    widest = max(widths[near])
    is_full = widths[index] >= 0.8 * widest and (
        widest >= _NARROWEST_WRAP or _is_narrow_column(text, lines[near], widths[near])
    )
    is_finished = _FINISHED.search(text, max(line.start, line.end - 24), line.end)
    if is_spaced:
        return is_full and not is_finished and _wraps_over_blank_line(text, lines, widths, index)
    last, first = text[line.end - 1], text[following.start]
    if first in "”’」』）" or (last in ":：" and (is_full or first in "“「")):
        return True
    if is_finished:
        return last == "." and is_full  # the full-stop rules decide: "Dr.\nLi"
    if _HAN.match(last) and not _ANY_MARK.search(text, line.start, following.end):
        return False  # two messages of a chat
    return is_full or (last.isascii() and first.islower()) or last in "，,、" or first in "，。、"


def _is_narrow_column(text: str, lines: list[Span], widths: list[int]) -> bool:
    """Chat and verse have short lines too, but not of one width with stops inside them."""
    is_even = max(widths) >= _NARROWEST_COLUMN and sum(w >= max(widths) - 2 for w in widths) > 1
    return is_even and any(_INNER_STOP.search(text, *line) for line in lines)


def _wraps_over_blank_line(text: str, lines: list[Span], widths: list[int], index: int) -> bool:
    """Text from a PDF does. Headings, list items and messages, which look alike, do not."""
    line, following = lines[index : index + 2]
    if text[line.start] == "#" or not _runs_to_a_stop(text, lines, widths, index):
        return False
    if text[following.start].islower() or text[line.end - 1] in "，,、":
        return True
    content = text[line.start : line.end]
    if not _HAN.search(content) and content.split()[-1] in _NEVER_LAST:
        return True
    others = widths[max(index - 2, 0) : index] + widths[index + 1 : index + 3]
    even = sum(abs(width - widths[index]) <= 0.1 * widths[index] for width in others)
    has_mark = bool(_ANY_MARK.search(content))
    if _HAN.search(content):
        return has_mark or even > 0
    return even > 0 and (has_mark or content[0].islower() or even > 1)


def _runs_to_a_stop(text: str, lines: list[Span], widths: list[int], index: int) -> bool:
    """Whether a stop comes before the next short line has ended."""
    for later in range(index + 1, min(index + 1 + _MOST_LINES_TO_A_STOP, len(lines))):
        if _STOP.search(text, *lines[later]):
            return True
        if widths[later] < 0.8 * widths[index] or LIST_MARK.match(text, lines[later].start):
            break
    return False
