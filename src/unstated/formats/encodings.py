"""Telling which encoding some bytes are in.

General detectors go wrong on a line or two of Chinese. With only two languages to expect, it is
enough to ask which reading gives characters that people commonly write.
"""

import codecs
import logging
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from unstated.errors import InputError
from unstated.text.script import simplified

logger = logging.getLogger(__name__)

UNDECODED = re.compile("[\udc80-\udcff]")  # how `surrogateescape` keeps a bad byte
REMEDY = "save it as UTF-8, or name its encoding with --encoding"

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}
_NOT_TEXT = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_WESTERN = frozenset("àáâãäåæçèéêëìíîïñòóôõöøùúûüœšžßÀÁÄÅÇÉÖØÜ‘’“”–—…•·€£¥¢°©®™§±µ²½¼×«»\xa0")
_PLAUSIBLE = 0.7
_CLEAR_LEAD = 0.15


class EncodingError(InputError):
    code = "bad_encoding"


def named(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        raise InputError(
            f"there is no encoding {encoding!r}; try utf-8, utf-16, gb18030, big5 or cp1252"
        ) from None
    return _SUPERSETS.get(name, name)


def from_head(head: bytes) -> str | None:
    """What a file's first bytes show. None means that it extends ASCII in a way yet unknown."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    as_utf8 = _decoded(head, "utf-8")
    if as_utf8.isprintable() or not (_CONTROL.search(as_utf8) or UNDECODED.search(as_utf8)):
        wide = {}
    else:
        wide = {name: _as_chinese(_decoded(head, name), 1) for name in ("utf-16-le", "utf-16-be")}
    if wide and max(wide.values()) >= 0.85:
        return max(wide, key=wide.__getitem__)
    if head.startswith(_NOT_TEXT) or len(_CONTROL.findall(as_utf8)) > 2 + len(head) / 50:
        raise EncodingError("this is not a text file; export its text as UTF-8 first")
    return None


def from_sample(sample: bytes, name: str) -> str | None:
    """The encoding of lines that hold more than ASCII, or None if no reading is plausible."""
    as_utf8 = sample.decode("utf-8", "surrogateescape")
    if _is_utf8(as_utf8):
        return "utf-8"
    if re.fullmatch(
        "[가-힣]{10,}", "".join(_NOT_ASCII.findall(sample.decode("euc-kr", "replace")))
    ):
        return None  # Korean, whose bytes also spell common Chinese characters
    readings = {encoding: _decoded(sample, encoding) for encoding in _JUDGES}
    scores = {encoding: _JUDGES[encoding](text) for encoding, text in readings.items()}
    best, *others = sorted(scores, key=lambda encoding: -scores[encoding])
    if scores[best] < _PLAUSIBLE:
        return None
    rivals = [e for e in others if scores[best] - scores[e] < _CLEAR_LEAD and {e, best} != _BIG5]
    if rivals:
        logger.warning(
            "%s: the encoding is ambiguous; it is read as %s but may be %s, so check the text "
            "or give --encoding",
            name,
            best,
            rivals[0],
        )
    return best


def _is_utf8(text: str) -> bool:
    """A few words of GBK can pass for UTF-8, but then spell a jumble of alphabets: Ϊʲôû."""
    runs = _NOT_ASCII.findall(text)
    if bad := len(UNDECODED.findall(text)):
        return (
            sum(c in _WESTERN or "\u0800" <= c < "\ud800" for run in runs for c in run) >= 3 * bad
        )
    if any(character >= "\u0800" for run in runs for character in run):
        return True
    alphabets = ({unicodedata.name(c, "?").split()[0] for c in run if c.isalpha()} for run in runs)
    return all(len(names - {"MODIFIER", "MICRO"}) < 2 for names in alphabets)


def _decoded(sample: bytes, encoding: str) -> str:
    """A sample may end inside a character."""
    try:
        return codecs.getincrementaldecoder(encoding)("surrogateescape").decode(sample)
    except UnicodeError:
        return ""


def _as_chinese(text: str, ascii_weight: int = 0) -> float:
    characters = text if ascii_weight else "".join(_NOT_ASCII.findall(text))
    return sum(map(_commonness, characters)) / max(len(characters), 1)


@lru_cache(maxsize=1 << 14)
def _commonness(character: str) -> float:
    if character.isascii():
        return float(not _CONTROL.match(character))
    if character in "—·「」『』著" or character in _WESTERN:
        return 1
    # GB2312 orders its rows by use: punctuation, other scripts, common characters, rarer ones.
    row = simplified(character).encode("gb2312", "replace")[0]
    return 1 if row in (0xA1, 0xA3) or 0xB0 <= row <= 0xD7 else 0.5 * (row > 0xD7)


def _as_western(text: str) -> float:
    runs = _NOT_ASCII.findall(text)
    likely = sum(len(run) for run in runs if len(run) <= 3 and _WESTERN.issuperset(run))
    return likely / max(sum(map(len, runs)), 1)


_JUDGES: dict[str, Callable[[str], float]] = {
    "gb18030": _as_chinese,
    "cp950": _as_chinese,
    "big5hkscs": _as_chinese,
    "cp1252": _as_western,
}
_BIG5 = {"cp950", "big5hkscs"}
