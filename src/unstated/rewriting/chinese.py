"""The grammar of writing a name into Chinese."""

import re

from unstated.analysis import Edit, Reference, Zero
from unstated.text.script import HAN, simplified

_CLASSIFIERS = "位名个家只条头匹辆台部本张款种座所间份件批群支艘架棵块项场套篇首栋片枚把盒瓶袋箱"
_INDEFINITE = re.compile(f"有?[一某]([{_CLASSIFIERS}])(?=.)")
_TIME = re.compile("[今明昨前后去][天日年晚早]|现在|目前|最近|[上下本这]个?(?:周|月|星期)|周末")
# None of these can follow a subject.
_JOINING = re.compile("并(?![不没非未无])|且|从而|进而|继而|以便|以免|以及|或是?者?|而(?!已)")
_SUBJECT = re.compile("[我你您他她它咱]们?(?![的们])|大家|人们")
_CALENDAR = re.compile(
    rf"(?:{_TIME.pattern})是?(?:(?:星期|周|礼拜)几|(?:几月)?几号|几点)[了啊呀]?(?!\w)"
)
# Only a place has weather, and the models cannot tell a place from any other topic.
_WEATHER = re.compile(f"(?:{_TIME.pattern}|外面)*(?:的?天气|气温|[会有在要]?不?会?[下有][雨雪])")
_PLACE_TALK = re.compile(
    "天气|气[温候]|[雨雪晴云冷热玩省市县城岛山湖]|旅[游行]|景[点区]|位于|首都|出差|去"
)
_PLACE_REACH = 400  # characters
_INNER_SPACE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")


def definite(words: str) -> str:
    """A mention as it reads in a later sentence: 一位老人 becomes 老人, and 一条狗 那条狗."""
    words = _INNER_SPACE.sub("", words)
    indefinite = _INDEFINITE.match(simplified(words))
    if indefinite is None:
        return words
    noun = words[indefinite.end() :]
    return noun if len(noun) > 1 else f"那{words[indefinite.end() - 1]}{noun}"


def in_gap(text: str, zero: Zero, words: str, kind: str) -> Edit:
    following = simplified(text[zero.offset : zero.offset + 4])
    has_particle = following.startswith("的") or words.endswith("的")
    if zero.role == "possessive" and not has_particle and not _TIME.match(following):
        words += "的"
    return Edit(zero.offset, zero.offset, "", _spaced(text, zero.offset, zero.offset, words), kind)


def in_place_of(text: str, reference: Reference, name: str) -> Edit:
    start, end = reference.start, reference.end
    return Edit(start, end, reference.text, _spaced(text, start, end, name), "reference")


def objection(text: str, zero: Zero) -> str | None:
    """Why no subject can be written at this gap, if there is a reason."""
    following = simplified(text[zero.offset : zero.offset + 4])
    if zero.role != "object" and _JOINING.match(following):
        return "before_conjunction"
    if _CALENDAR.match(simplified(text[zero.offset : zero.offset + 12])):
        return "has_subject"
    if _WEATHER.match(simplified(text[zero.offset : zero.offset + 12])):
        earlier = simplified(text[max(zero.offset - _PLACE_REACH, 0) : zero.offset])
        return None if _PLACE_TALK.search(earlier) else "no_place"
    return "has_subject" if zero.role == "subject" and _SUBJECT.match(following) else None


def _spaced(text: str, start: int, end: int, words: str) -> str:
    """Two Latin words must not fuse."""
    before = " " if _would_fuse(text[max(start - 1, 0) : start], words[0]) else ""
    after = " " if _would_fuse(words[-1], text[end : end + 1]) else ""
    return before + words + after


def _would_fuse(left: str, right: str) -> bool:
    return all(character.isascii() and character.isalnum() for character in (left, right))
