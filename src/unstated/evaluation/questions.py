"""Scores for last questions that were made to stand alone, from their words alone."""

import re
from collections.abc import Sequence

from unstated.analysis import Span
from unstated.corpora.examples import Example
from unstated.evaluation.metrics import Score, Tally, accuracy
from unstated.text.script import HAN, simplified

_WORD = re.compile(f"[{HAN}]|[^\\W_{HAN}]+")
_FUNCTION_WORDS = frozenset(
    "a an the s of for in on at to with about from by and or is are was were do does did has have "
    "what how i my it 的 和 与 跟 在 了 是 吗 呢 那 这 个 一 有".split()
)
_LEAST_SHARE = 2 / 3


def _words(text: str) -> set[str]:
    return set(_WORD.findall(simplified(text).casefold())) - _FUNCTION_WORDS


def copied_words(chat: Example, question: str) -> set[str]:
    """The words, or Chinese characters, that `question` takes from the history."""
    history, last = chat.text[: chat.gaps_from], chat.text[chat.gaps_from :]
    return (_words(question) - _words(last)) & _words(history)


def is_incomplete(chat: Example) -> bool:
    return bool(copied_words(chat, chat.standalone or ""))


def is_completed(chat: Example, question: str) -> bool:
    """It gains two thirds of the words that the labelled question does, and no other entity's."""
    wanted, gained = copied_words(chat, chat.standalone or ""), copied_words(chat, question)
    mentions: list[Span] = [
        *(span for zero in chat.zeros for span in (*zero.antecedents, *zero.parts)),
        *(s for r in chat.references if r.kind != "contrast" for s in (*r.antecedents, *r.parts)),
    ]
    allowed = wanted | _words(" ".join(chat.text[slice(*span)] for span in mentions))
    return len(gained & wanted) >= _LEAST_SHARE * len(wanted) and gained <= allowed


def question_tallies(chats: Sequence[Example], questions: Sequence[str]) -> tuple[Tally, Tally]:
    """Of the incomplete questions that are completed, and the complete ones that are left alone."""
    completed, left_alone = Tally(), Tally()
    for chat, question in zip(chats, questions, strict=True):
        place, original = (chat.id.partition("#")[0], chat.genre), chat.text[chat.gaps_from :]
        if is_incomplete(chat):
            completed.add_item(*place, "", is_completed(chat, question))
        elif chat.standalone == original:
            kind = "tempting" if chat.is_tempting else "plain"
            left_alone.add_item(*place, kind, question.strip() == original.strip())
    return completed, left_alone


def question_scores(chats: Sequence[Example], questions: Sequence[str]) -> list[Score]:
    names = "incomplete ones that gain the right names and no wrong one", "complete ones left alone"
    unchanged = question_tallies(chats, [chat.text[chat.gaps_from :] for chat in chats])
    scores = (
        ours.score(f"Questions: {name}", accuracy, {"no change": baseline})
        for name, ours, baseline in zip(
            names, question_tallies(chats, questions), unchanged, strict=True
        )
    )
    return [score for score in scores if score.size]
