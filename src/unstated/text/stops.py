"""Which stops in a block of text end a sentence."""

import re
from collections.abc import Iterator

from unstated.analysis import Span
from unstated.text.abbreviations import TITLES, dot_ends_sentence
from unstated.text.lines import trim
from unstated.text.script import HAN, URL

CITATION = (
    r"(?: ?[\[［【](?:\^|(?:note|注) ?)?\d{1,3}(?:[,，–-] ?\d{1,3}){0,8}[\]］】](?!\()"
    r"|\[(?:[a-z]|[a-z ]{1,20} needed|来源请求|來源請求)\](?!\()|[⁰¹²³⁴-⁹†‡])"
)

_EYES = r"(?<![:;=])(?<![:;]['-])"  # a bracket after these is a mouth
_STOP_OR_SHELTER = re.compile(
    rf"(?P<shelter>《[^《》]{{0,80}}》|（[^（）]{{0,80}}）"
    rf"|\((?<![:;=]\()(?<![:;]['-]\()[^()]{{0,80}}{_EYES}\)"
    rf"|{URL})"
    r"|(?P<stop>[。！？!?.．｡…]+)(?P<closers>(?:\s{0,8}[”’」』）)\]】])*)",
    re.ASCII,
)
_CITATIONS = re.compile(f"{CITATION}+")
_EMPHASIS = re.compile(r"\*{1,3}|_{1,3}|~~")
_EMOTICON = re.compile(r" ?[:;]['-]?[()DP]+(?!\S)")
_STOP_IN_BRACKETS = re.compile(r"[。！？!?.][)）]$")
_WORD_BEFORE = re.compile(r"[A-Za-z][A-Za-z.]*$")
_LIST_NUMBER = re.compile(
    r"(?:^|[;；] ?)(?:\d{1,3}(?:\.\d{1,2})*|[一二三四五六七八九十]{1,3}|[IVX]{2,4})$"
    r"|(?<!\d)[:：] ?[1一]$"
)
_NEXT = re.compile(r"""\s*(?P<opening>["“‘'(\[*_]{0,8})(?P<word>[A-Za-z]+|\S)""")
_SAID = (
    "(?:said|says|asked|asks|replied|answered|cried|shouted|yelled|called|whispered|exclaimed"
    "|demanded|muttered|murmured|screamed|wondered|snapped|added|inquired|insisted|gasped)"
)
# Who spoke and how, with nothing after the verb that could be another speech or an object.
_SPEECH_TAG = re.compile(
    rf"\s+(?:(?:Mrs?|Ms|Dr)\. )?[A-Z][\w’'-]*(?: [\w’'-]+){{0,2}} {_SAID}"
    r"""(?: \w+ly| back| out| again| him| her| me| [A-Z]\w+)?(?:\.|,(?! ?["“‘']))"""
    rf"|[{HAN}·]{{1,14}}(?:[说說问問喊叫嚷答]|(?<![知味街地难難频頻轨軌通])道)[着著]?[他她我]?"
    r"(?:[。.]|[，,](?![“「\"]))"
)
_HAN = re.compile(f"[{HAN}]")
_FINAL_PARTICLES = "了吧呢吗嗎啊呀哦啦的"
_LONGEST_EMPHASIS = 500
_REACH = 60  # characters either side of a stop


def sentence_ends(text: str, block: Span) -> Iterator[int]:
    start = counted = block.start
    straight_quotes = 0
    for match in _STOP_OR_SHELTER.finditer(text, *block):
        if match.start() < start:
            continue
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
        is_quoted = text[end - 1] in "”’」』\"'"
        if is_quoted and match["stop"] not in "。." and _SPEECH_TAG.match(text, end, block.end):
            continue
        end = _after_trailers(text, block, end)
        if end < block.end and _is_end(text, trim(text, start, match.start()), match, end):
            yield end
            start = end


def _after_trailers(text: str, block: Span, end: int) -> int:
    """Closing emphasis, citation marks and an emoticon belong to the sentence before them."""
    if emphasis := _EMPHASIS.match(text, end, block.end):
        mark, after = emphasis[0], emphasis.end()
        earlier = text[max(block.start, end - _LONGEST_EMPHASIS) : end].removeprefix("* ")
        can_open = after < block.end and not text[after].isspace()
        if not can_open or earlier.count(mark) % 2 == 1:
            end = after
    for trailer in _CITATIONS, _EMOTICON:
        if found := trailer.match(text, end, block.end):
            end = found.end()
    return end


def _is_end(text: str, sentence: Span, stop: re.Match[str], end: int) -> bool:
    following = _NEXT.match(text, end)
    if following is None or sentence.start == sentence.end:
        return False
    word, mark = following["word"], stop["stop"]
    is_closed = end > stop.end("stop")
    goes_on = word in "，,、；;。" or (word == "的" and is_closed)  # “走吧！”的意思
    if goes_on and not following["opening"]:
        return False
    before = text[max(sentence.start, sentence.end - _REACH) : sentence.end]
    is_chinese = bool(_HAN.match(word) or _HAN.match(before[-1]))
    is_dot = mark in (".", "．")
    if set(mark) <= set("….．") and not is_dot:  # an ellipsis often only pauses
        return is_closed if is_chinese else word[0].isupper() and word != "I"
    if set(mark) & set("。！？｡"):
        return True
    # Who ends sentences with 。 means something else by an ASCII mark: 卡尔.马丁, Yahoo!奇摩
    is_inner = is_chinese and not is_closed and "。" in text[end : min(stop.endpos, end + _REACH)]
    if is_chinese and not is_dot:
        return not (is_inner and before[-1].isascii() and not text[end].isspace())
    if not is_chinese and not text[end].isspace():
        return False
    if not is_dot:
        return not word[0].islower() or not is_closed
    if _LIST_NUMBER.search(before, max(len(before) - 12, 0)):
        return False
    last = found[0] if (found := _WORD_BEFORE.search(before[-16:])) else ""
    if not is_chinese:
        after = text[following.end() : following.end() + 2]
        return dot_ends_sentence(before.removesuffix(last), last, word, after)
    if len(last) == 1 or last.lower() in TITLES:
        return False
    if is_closed or text[end].isspace() or mark == "．":
        return True
    if word.isascii() and word.isalpha() and not word.istitle():
        return False  # 报告.docx
    return not is_inner or before[-1] in _FINAL_PARTICLES
