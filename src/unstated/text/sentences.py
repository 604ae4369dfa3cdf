"""Sentence boundaries in Chinese and English, by rule."""

import re
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import east_asian_width

from unstated.analysis import Span
from unstated.text.script import HAN, URL

# A longer run is cut at a comma or a space, so that the cost of a pair of sentences is bounded.
LONGEST_SENTENCE = 1000

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ONE_LINE_END = re.compile(r"[^\S\r\n]*(?:\r\n|\r|\n)[^\S\r\n]*")
_LIST_MARK = r"(?:[-*•·#>]+\s|[•·]|\(?\d{1,3}[.)]\s|[（(]?[\d一二三四五六七八九十]{1,3}[、）])"
_LIST_ITEM = re.compile(rf"{_LIST_MARK}|\d{{1,3}}\.(?=[{HAN}])")
_FINISHED = re.compile(r"""[。！？!?.．…:：][”’」』"')）\]]*$""")
_NARROWEST_WRAP = 36  # columns
_NARROWEST_COLUMN = 16
_ANY_MARK = re.compile("[，。、；！？,.;!?]")
_INNER_STOP = re.compile(f"[。？！][”」]?[{HAN}]")

_STOP_OR_SHELTER = re.compile(
    r"(?P<shelter>《[^《》]{0,80}》|（[^（）]{0,80}）|\([^()]{0,80}\)"
    rf"|{URL})"
    r"|(?P<stop>[。！？!?.．｡…]+)(?P<closers>(?:\s{0,8}[”’」』）)\]】])*)",
    re.ASCII,
)
_STOP_IN_BRACKETS = re.compile(r"[。！？!?.][)）]$")
_WORD_BEFORE = re.compile(r"[A-Za-z][A-Za-z.]*$|^\d{1,3}$")
_NEXT = re.compile(r"""\s*(?P<opening>["“‘'(\[]*)(?P<word>[A-Za-z]+|\S)""")
_TITLES = frozenset(
    "mr mrs ms dr prof st sr jr gen sen rep gov lt col sgt capt rev hon mt vs v cf e.g i.e".split()
)
_ABBREVIATIONS = frozenset(
    "etc inc ltd co corp dept fig figs vol pp p al approx ca ave "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_SENTENCE_OPENERS = frozenset(
    "The A An He She It They We I You This That These Those There But And However In On At His "
    "Her Its Their Our My If When What Why How Then So After Yet".split()
)
_HAN = re.compile(f"[{HAN}]")


def split_sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The sentences of `text[start:end]`. Only whitespace lies outside them."""
    for block in _blocks(text, start, len(text) if end is None else end):
        cuts = [block.start, *_sentence_ends(text, block), block.end]
        for left, right in pairwise(cuts):
            yield from _bounded(text, trim(text, left, right))


def after_list_mark(text: str, start: int, end: int) -> int:
    """Where a sentence's own words begin, if a bullet or a number opens it."""
    mark = _LIST_ITEM.match(text, start, end)
    rest = trim(text, mark.end(), end) if mark else Span(start, end)
    return rest.start if rest.start < rest.end else start


def trim(text: str, start: int, end: int) -> Span:
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return Span(start, end)


def _blocks(text: str, start: int, end: int) -> Iterator[Span]:
    """Lines, with hard-wrapped ones joined again."""
    lines = [trim(text, *line.span()) for line in _LINE.finditer(text, start, end)]
    lines = [line for line in lines if line.start < line.end]
    widths = [_width(text[line.start : line.end]) for line in lines]
    first = 0
    for index, line in enumerate(lines):
        near = slice(max(index - 2, 0), index + 3)
        widest = max(widths[near])
        is_full = widths[index] >= 0.8 * widest and (
            widest >= _NARROWEST_WRAP or _is_narrow_column(text, lines[near], widths[near])
        )
        if index + 1 == len(lines) or not _wraps(text, line, lines[index + 1], is_full):
            yield Span(lines[first].start, line.end)
            first = index + 1


def _is_narrow_column(text: str, lines: list[Span], widths: list[int]) -> bool:
    """Chat and verse have short lines too, but not of one width with stops inside them."""
    is_even = max(widths) >= _NARROWEST_COLUMN and sum(w >= max(widths) - 2 for w in widths) > 1
    return is_even and any(_INNER_STOP.search(text, *line) for line in lines)


def _width(line: str) -> int:
    widths = [] if line.isascii() else list(map(east_asian_width, line))
    return len(line) + widths.count("W") + widths.count("F")


def _wraps(text: str, line: Span, following: Span, is_full: bool) -> bool:
    if not _ONE_LINE_END.fullmatch(text, line.end, following.start):
        return False
    if _LIST_ITEM.match(text, following.start):
        return False
    last, first = text[line.end - 1], text[following.start]
    if first in "”’」』）" or (last in ":：" and (is_full or first in "“「")):
        return True
    if _FINISHED.search(text, max(line.start, line.end - 6), line.end):
        return last == "." and is_full  # the full-stop rules decide: "Dr.\nLi"
    if _HAN.match(last) and not _ANY_MARK.search(text, line.start, following.end):
        return False  # two messages of a chat
    return is_full or (last.isascii() and first.islower()) or last in "，,、" or first in "，。、"


def _sentence_ends(text: str, block: Span) -> Iterator[int]:
    start = counted = block.start
    straight_quotes = 0
    for match in _STOP_OR_SHELTER.finditer(text, *block):
        if match["shelter"]:
            stands_alone = trim(text, start, match.end()).start == match.start()
            if stands_alone and _STOP_IN_BRACKETS.search(match[0]) and match.end() < block.end:
                yield (start := match.end())
            continue
        end = match.end()
        straight_quotes += text.count('"', counted, end)
        counted = end
        closes = text[end : end + 1] == '"' and straight_quotes % 2 == 1
        if end < block.end and (closes or text[end : end + 2] in ("' ", '" ')):
            end += 1
        if end < block.end and _is_end(text, trim(text, start, match.start()), match, end):
            yield end
            start = end


def _is_end(text: str, sentence: Span, stop: re.Match[str], end: int) -> bool:
    following = _NEXT.match(text, end)
    if following is None or sentence.start == sentence.end:
        return False
    word, mark = following["word"], stop["stop"]
    goes_on = word in "，,、；;" or (word == "的" and end > stop.end("stop"))  # “走吧！”的意思
    if goes_on and not following["opening"]:
        return False
    before = text[max(sentence.start, sentence.end - 12) : sentence.end]
    is_chinese = bool(_HAN.match(word) or _HAN.match(before[-1]))
    if set(mark) <= set("….．") and mark not in ".．":  # an ellipsis often only pauses
        return end > stop.end("stop") if is_chinese else word[0].isupper() and word != "I"
    if set(mark) & set("。！？｡") or (is_chinese and mark not in ".．"):
        return True
    last = found[0] if (found := _WORD_BEFORE.search(before)) else ""
    if is_chinese:
        return not (last.isdigit() or len(last) == 1 or last.lower() in _TITLES)
    if not text[end].isspace():
        return False
    if mark not in ".．":
        return not word[0].islower() or end == stop.end("stop")
    if last.lower() in _TITLES or last.isdigit() or (last.lower() == "no" and word.isdigit()):
        return False
    if last.lower() in _ABBREVIATIONS or "." in last or (len(last) == 1 and last != "I"):
        return word in _SENTENCE_OPENERS
    return True


def _bounded(text: str, sentence: Span) -> Iterator[Span]:
    start, end = sentence
    while end - start > LONGEST_SENTENCE:
        earliest, limit = start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE
        pauses = (text.rfind(mark, earliest, limit) + 1 for mark in "；，, ")
        cut = next((pause for pause in pauses if pause), limit)
        yield trim(text, start, cut)
        start = trim(text, cut, end).start
    if start < end:
        yield Span(start, end)
