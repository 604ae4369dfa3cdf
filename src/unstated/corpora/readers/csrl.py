"""CSRL: the arguments of predicates in dialogues, which may lie in earlier turns.

A predicate whose ARG0 lies before its clause becomes a gap at the start of that clause, unless
the clause has a subject of its own: the corpus points back to an earlier mention even then.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from unstated.analysis import Span, Turn
from unstated.corpora.examples import Example, GoldZero, Reading, Split, occurrences
from unstated.corpora.files import malformed, read_text
from unstated.text.clauses import clause_start
from unstated.text.turns import laid_out

_SPEAKERS = ("agent", "human")

# With only these before its predicate, a clause surely has no subject.
_PREVERBAL = re.compile(
    "(?:但是|可是|不过|而且|所以|因为|然后|虽然|其实|确实|真的|当然|已经|曾经|一直|一定|非常|特别"
    "|比较|应该|可以|好像|还是|没有|有时间|有空|有机会|正好|现在|以前|之前|最近|后来"
    r"|\d+[年月日]|[也还就都又才很挺真太最更不没只并却再曾但而会能要想去是在于])*"
)


@dataclass(frozen=True)
class _Predicate:
    index: int
    tokens: list[str]
    tags: list[str]


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    path = folder / ("duconv.test.csrl" if split == "test" else "duconv.dev.csrl")
    for index, predicates in enumerate(_dialogues(path)):
        if split == "test" or (index % 5 == 0) == (split == "dev"):
            reading.examples.append(_example(f"{path.stem}-{index}", predicates, reading.left_out))
    return reading


def _dialogues(path: Path) -> list[list[_Predicate]]:
    dialogues = defaultdict(list)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = line.split("|||")
        if len(fields) != 5 or not fields[1].isdigit():
            raise malformed(path, number, "expected five fields parted by |||")
        dialogues[fields[0]].append(
            _Predicate(int(fields[1]), fields[2].split(), fields[4].split())
        )
    return list(dialogues.values())


def _example(name: str, predicates: list[_Predicate], left_out: Counter[str]) -> Example:
    # Each row repeats the dialogue up to its predicate's turn, after the other speaker's name.
    tokens = max((predicate.tokens for predicate in predicates), key=len)
    pieces = [
        "" if index < 2 else "\n" if token in _SPEAKERS else token
        for index, token in enumerate(tokens)
    ]
    text, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
    speakers = [token for token in tokens[1:] if token in _SPEAKERS]
    _, turns = laid_out(zip(speakers, text.split("\n"), strict=False))

    zeros: dict[int, GoldZero] = {}
    for predicate in predicates:
        if predicate.tokens != tokens[: len(predicate.tokens)]:
            left_out["predicates whose row differs from the dialogue"] += 1
            continue
        zero = _zero(predicate, text, starts, turns)
        if isinstance(zero, str):
            left_out[zero] += 1
        elif zeros.setdefault(zero.offset, zero) is not zero:
            left_out["predicates whose clause has a gap already"] += 1
    return Example(name, "zh", "chat", text, tuple(turns), tuple(zeros[at] for at in sorted(zeros)))


def _zero(predicate: _Predicate, text: str, starts: list[int], turns: list[Turn]) -> GoldZero | str:
    """The predicate's gap, or the reason why it has none."""
    if "B-ARG0" not in predicate.tags:
        return "predicates with no ARG0"
    first = predicate.tags.index("B-ARG0")
    end = first + 1
    while predicate.tags[end : end + 1] == ["I-ARG0"]:
        end += 1
    verb = starts[predicate.index]
    gap = clause_start(text, verb)
    subject = Span(starts[first], starts[end])
    if subject.end > gap:
        return "predicates whose ARG0 is in or after their clause"
    if not _PREVERBAL.fullmatch(text, gap, verb):
        return "predicates whose clause may have a subject of its own"

    def speaker_at(offset: int) -> str | None:
        return next(turn.speaker for turn in turns if offset <= turn.end)

    word = "".join(predicate.tokens[first:end])
    if word in (*_SPEAKERS, "我", "你"):
        named = word if word in _SPEAKERS else speaker_at(subject.start)
        is_speaker = (named == speaker_at(gap)) != (word == "你")
        refers_to = "speaker" if is_speaker else "addressee"
        return GoldZero(gap, "subject", refers_to=refers_to, position_is_exact=False)
    antecedents = occurrences(text[slice(*subject)], text, gap)
    return GoldZero(
        gap, "subject", refers_to="text", antecedents=antecedents, position_is_exact=False
    )
