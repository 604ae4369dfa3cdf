"""What a model reads of a chat to complete its last turn: an excerpt that fits one window."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, groupby, pairwise
from typing import NamedTuple

from unstated.analysis import Turn
from unstated.text.tokens import Kind, Tokens, joined
from unstated.text.turns import Role, role_of

REACH_TURNS = 20
REACH_CHARACTERS = 2000  # of each earlier turn
QUESTION_WINDOW = 440  # tokens; those that the history leaves are the last turn's
_HISTORY_TOKENS = 350
_LONGEST_CLAUSE = 40
_QUESTION_OPENING = 50
_ANSWER_OPENING = 30
_LINE_OPENING = 8
# Over a byte for each token's kind, since NumPy is slow on so many short arrays.
_PAUSE_BEFORE_WORD = re.compile(b"%c(?=%c)" % (Kind.PAUSE, Kind.WORD))


class _Clause(NamedTuple):
    tokens: Tokens
    turns_ago: int
    is_own: bool  # the last turn's speaker said it
    in_turn: int  # the tokens before it there
    in_line: int

    @property
    def precedence(self) -> tuple[int, int]:
        """Questions name the topics, and an answer names its items where its lines open."""
        is_latest, opens_line = self.turns_ago == 1, self.in_line < _LINE_OPENING
        tiers = [
            self.is_own and self.in_turn < _QUESTION_OPENING and self.turns_ago <= 8,
            is_latest and opens_line,
            self.in_turn < _ANSWER_OPENING,
            is_latest,
            opens_line,
            True,
        ]
        return tiers.index(True), self.turns_ago


def up_to_question(text: str, turns: Sequence[Turn] | None) -> list[Turn]:
    """The last user turn, after the starts of the turns within its reach.

    In a text with no turns, each line is one.
    """
    if turns is None:
        lines = zip(re.finditer(r"\S(?:.*\S)?", text), cycle("AB"))
        turns = [Turn(*line.span(), speaker) for line, speaker in lines]
    spoken = [turn for turn in turns if turn.start < turn.end or _is_users(turn)]
    asked = [n for n, turn in enumerate(spoken) if _is_users(turn)] or [len(spoken) - 1]
    *history, last = spoken[max(asked[-1] - REACH_TURNS, 0) : asked[-1] + 1] or [Turn(0, 0, None)]
    return [*(replace(t, end=min(t.end, t.start + REACH_CHARACTERS)) for t in history), last]


def _is_users(turn: Turn) -> bool:
    return role_of(turn.speaker) is Role.USER


def excerpt(
    text: str, sentences: Iterable[Tokens], turns: Sequence[Turn], separator: int
) -> list[Tokens]:
    """The last turn's sentences, after the most telling clauses of the turns before it."""
    every = list(sentences)
    history = [sentence for sentence in every if sentence["start"][0] < turns[-1].start]
    chosen, room = [], _HISTORY_TOKENS
    for clause in sorted(_clauses(text, history, turns), key=lambda clause: clause.precedence):
        if len(clause.tokens) < room:
            chosen.append(_closed(clause.tokens, separator))
            room -= len(chosen[-1])
    chosen.sort(key=lambda tokens: tokens["start"][0])
    by_sentence = groupby(chosen, key=lambda tokens: tokens["sentence"][0])
    return [*(joined(list(clauses)) for _, clauses in by_sentence), *every[len(history) :]]


def _clauses(text: str, sentences: Sequence[Tokens], turns: Sequence[Turn]) -> Iterator[_Clause]:
    starts = [turn.start for turn in turns]
    previous_turn, previous_end, in_turn, in_line = -1, 0, 0, 0
    for sentence in sentences:
        turn = bisect_right(starts, sentence["start"][0]) - 1
        if turn != previous_turn:
            in_turn = 0
        if turn != previous_turn or "\n" in text[previous_end : sentence["start"][0]]:
            in_line = 0
        ago = len(turns) - 1 - turn
        is_own = turns[turn].speaker == turns[-1].speaker
        for tokens in _cut_at_pauses(sentence):
            yield _Clause(tokens, ago, is_own, in_turn, in_line)
            in_turn, in_line = in_turn + len(tokens), in_line + len(tokens)
        previous_turn, previous_end = turn, int(sentence["end"][-1])


def _cut_at_pauses(sentence: Tokens) -> Iterator[Tokens]:
    cuts = (pause.end() for pause in _PAUSE_BEFORE_WORD.finditer(sentence["kind"].tobytes()))
    closes = sentence["closes_piece"].tobytes()
    for start, end in pairwise([0, *cuts, len(sentence)]):
        yield sentence[start : closes.rindex(True, start, min(end, start + _LONGEST_CLAUSE)) + 1]


def _closed(clause: Tokens, separator: int) -> Tokens:
    """A clause that was cut short gets a break, so that no span runs on into the next."""
    if (clause["kind"][-2:] >= Kind.PAUSE).any():
        return clause
    mark = joined([clause[-1:]])
    mark["id"], mark["kind"], mark["start"], mark["opens_piece"] = (
        separator,
        Kind.BREAK,
        mark["end"],
        True,
    )
    return joined([clause, mark])
