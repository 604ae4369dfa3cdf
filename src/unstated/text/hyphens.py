"""Words that a typesetter broke at the end of a line."""

import re

from unstated.text.abbreviations import is_common_word

LINE_HYPHEN = r"(?<=[A-Za-z])[-\u00ad][ \t]{0,3}\r?\n[ \t]{0,8}(?=[a-z])"
_BROKEN_WORD = re.compile(rf"\b([A-Za-z]{{1,40}}){LINE_HYPHEN}([a-z]+)")


def unbroken(text: str) -> str:
    """The text with "be-⏎cause" as "because", and "well-⏎known" as "well-known"."""
    return _BROKEN_WORD.sub(_joined, text) if "\n" in text else text


def _joined(word: re.Match[str]) -> str:
    first, second = word.groups()
    is_compound = is_common_word(first) and is_common_word(second)
    if is_compound and not is_common_word(first + second):
        return f"{first}-{second}"
    return first + second
