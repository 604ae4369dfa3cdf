"""A chat that was pasted as text, with `名字：` or `Name:` at the start of each turn."""

import re

from unstated.analysis import Turn
from unstated.text.lines import trim
from unstated.text.script import HAN
from unstated.text.turns import Role, role_of

_LABEL = (
    r"[^\S\r\n]{0,8}(?:[\[(（【]?\d[\d:/. -]{3,21}(?:[AP]M)?[\])）】]?[ \t]{0,4})?(?:\*\*)?"
    r"(?P<name>[^\W\d_][\w.'’·-]{0,19}(?: [\w.'’-]{1,20}){0,2})(?:\*\*)?"
    rf" ?(?:：|:(?=[\s*{HAN}]|\Z)|(?<=[{HAN}]):)(?:\*\*(?=\s)|(?<=：)\*\*(?![^*\n]{{1,200}}\*\*))?"
)
_OPENING = re.compile(rf"\s*+{_LABEL}")
_LABEL_OR_CODE = re.compile(rf"```.*?(?:```|\Z)|(?:^|(?<=\r)){_LABEL}", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"\S[^\r\n]*")
_NO_NAME = re.compile(rf"(?:[说說道问問答曰是有下]|[{HAN}]{{9}}| [a-z]+)$")  # 小王说：, He said:
_TALK = re.compile(r"[我你您吗嗎呢？?]|\b(?:I|[Yy]ou|[Ww]e)\b")


def pasted_turns(text: str, *, is_expected: bool) -> list[Turn] | None:
    """The turns without their labels, or None if the text is no such chat.

    Forms and glossaries have labels too, so unless a chat `is_expected` it must look like one.
    """
    if not (is_expected or _OPENING.match(text)):
        return None
    labels = [label for label in _LABEL_OR_CODE.finditer(text) if _is_name(label["name"])]
    roles = {role_of(label["name"]) for label in labels}
    if {Role.USER, Role.ASSISTANT} <= roles:  # any other label is part of a message: "Note: …"
        labels = [label for label in labels if role_of(label["name"])]
    elif not (_is_conversation(text, labels) or (is_expected and _asks(labels, roles))):
        return None
    opening = trim(text, 0, labels[0].start())
    turns = [Turn(*opening, None)] if opening.start < opening.end else []
    ends = [*(label.start() for label in labels[1:]), len(text)]
    for label, end in zip(labels, ends, strict=True):
        turns.append(Turn(*_words(text, label.end(), end), label["name"]))
    return turns


def _is_name(name: str | None) -> bool:
    return name is not None and bool(role_of(name) or not _NO_NAME.search(name))


def _is_conversation(text: str, labels: list[re.Match[str]]) -> bool:
    names = {label["name"] for label in labels}
    labels_most_lines = 2 * len(labels) > sum(1 for _ in _LINE.finditer(text))
    goes_to_and_fro = len(names) < len(labels) or bool(_TALK.search(text))
    return len(names) > 1 and labels_most_lines and goes_to_and_fro


def _asks(labels: list[re.Match[str]], roles: set[Role | None]) -> bool:
    return Role.USER in roles or len({label["name"] for label in labels}) < len(labels)


def _words(text: str, start: int, end: int) -> tuple[int, int]:
    """An empty turn stays on its own line."""
    words = trim(text, start, end)
    return words if words.start < words.end else (start, start)
