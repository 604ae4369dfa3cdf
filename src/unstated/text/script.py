"""Chinese characters, simplified and traditional."""

import re
from functools import cache, lru_cache

from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Chinese belongs to an address only where it opens a path segment or a value.
URL = rf"(?:https?://|www\.)(?:[!-~]|(?<=[/=_])[{HAN}]+)*(?<=[A-Za-z0-9/{HAN}])"

_HAN = re.compile(f"[{HAN}]")


@cache
def _converter(direction: str) -> OpenCC:
    return OpenCC(direction)


def simplified(text: str) -> str:
    """One character at a time, so that offsets never move."""
    return "".join(map(_simplified, text))


@lru_cache(maxsize=1 << 15)
def _simplified(character: str) -> str:
    return str(_converter("t2s").convert(character)) if _HAN.match(character) else character


@lru_cache(maxsize=1 << 13)
def to_traditional(word: str) -> str:
    return str(_converter("s2tw").convert(word))


def is_traditional(text: str) -> bool:
    characters = [character for character in set(text) if _HAN.match(character)]
    traditional = sum(simplified(character) != character for character in characters)
    return traditional > 0 and traditional > sum(to_traditional(c) != c for c in characters)
