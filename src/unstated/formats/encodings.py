"""Which encoding some bytes are in."""

import codecs
import logging
import re

from unstated.errors import InputError

logger = logging.getLogger(__name__)

UNDECODED = re.compile("[\udc80-\udcff]")  # how `surrogateescape` keeps a bad byte
REMEDY = "save it as UTF-8, or name its encoding with --encoding"

WIDE = ["utf_16_le", "utf_16_be"]
LEGACY = ["gb18030", "cp950", "big5hkscs", "cp1252"]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "utf-8-sig": "utf-8"}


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


def declared(head: bytes) -> str | None:
    """The encoding that a byte order mark names."""
    return next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)


def is_utf8(sample: bytes) -> bool:
    """The sample may end inside a character."""
    return not UNDECODED.search(codecs.utf_8_decode(sample, "surrogateescape", False)[0])


def detected(sample: bytes, among: list[str], source: str) -> str | None:
    """The likeliest encoding, if any fits. It is a guess, so the user is told."""
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=among, preemptive_behaviour=False).best()
    encoding = named(best.encoding) if best else None
    if encoding:
        logger.info("%s is read as %s; if that is wrong, give --encoding", source, encoding)
    return encoding
