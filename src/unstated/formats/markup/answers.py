"""The prose of a chat: its users' words as typed, and its answers without their markup."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from unstated.analysis import Span, Turn
from unstated.formats.markup.markdown import markdown_prose
from unstated.support.memo import for_short_texts
from unstated.text.history import up_to_question
from unstated.text.prose import Prose
from unstated.text.turns import UNREAD, Role, role_of

# Some templates put the opening tag in the prompt, and an answer may be cut off before the other.
_UNSPOKEN = re.compile(
    r"(?<!`)<(think|thinking|thought|reasoning|tool_call|tool_response)>.*?(?:</\1>|\Z)"
    r"|\A(?:(?!<think>).)*?(?<!`)</think>",
    re.DOTALL,
)
_answer_prose = for_short_texts(longest=4000, count=512)(markdown_prose)


def within_reach(text: str, turns: Sequence[Turn]) -> list[Turn]:
    """The whole turns that the last question may depend on, and that question."""
    spoken = [turn for turn in turns if role_of(turn.speaker) not in UNREAD]
    starts = {turn.start for turn in up_to_question(text, spoken)}
    return [turn for turn in spoken if turn.start in starts] or [Turn(0, 0, None)]


def chat_prose(text: str, turns: Sequence[Turn], gaps: Sequence[int]) -> tuple[Prose, list[int]]:
    """The prose, and the sorted `gaps` as offsets into it. A turn with a gap is read as it is."""
    prose, moved = Prose(text), list[int]()
    for turn in turns:
        start = len(prose)
        given = gaps[bisect_left(gaps, turn.start) : bisect_right(gaps, turn.end)]
        moved += [start + gap - turn.start for gap in given]
        role = None if given else role_of(turn.speaker)
        if role is Role.ASSISTANT:
            for first, last in _spoken(text, turn):
                prose.extend(_answer_prose(text[first:last]), first)
        elif role not in UNREAD:
            prose.keep(turn.start, turn.end)
        if role not in UNREAD:
            prose.turns.append(Turn(start, len(prose), turn.speaker))
        prose.keep(turn.end, min(turn.end + 1, len(text)))
    return prose, moved


def _spoken(text: str, answer: Turn) -> Iterator[Span]:
    start = answer.start
    for unspoken in _UNSPOKEN.finditer(text[answer.start : answer.end]):
        yield Span(start, answer.start + unspoken.start())
        start = answer.start + unspoken.end()
    yield Span(start, answer.end)
