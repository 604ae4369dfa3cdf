"""The rewrite corpus: chats whose last turn is rewritten to stand alone.

One noun phrase inserted from the earlier turns is a gap with its antecedent. Dev and test are the
listed noun-phrase items. Training also takes replaced pronouns, deleted to make a gap, and some
rewritten turns, as turns that need nothing.
"""

import csv
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora.duplicates import near_duplicates
from unstated.corpora.examples import Example, GoldZero, Reading, Split, occurrences
from unstated.corpora.files import RESOURCES, malformed, read_text
from unstated.errors import MissingExtraError
from unstated.references.labels import PRONOUNS
from unstated.text.turns import laid_out

_LINES = {"train": range(1, 17_001), "dev": range(17_001, 18_001), "test": range(18_001, 20_001)}
_REPLACED = re.compile("[他她它]们?|[这那][个里儿]?")
_NOUN_TAG = re.compile("n.*|eng|j|vn")
_MODIFIER_TAG = re.compile("n.*|eng|j|vn|a|b|m|q|s|x|uj|k")
_NEGATIVE_EVERY = 4


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    listed = _listed_insertions()
    path = folder / "corpus.txt"
    leaks = _repeats_of_later_splits(path) if split == "train" else set()
    for number, turns, rewritten in _rows(path, split):
        if number in leaks:
            reading.left_out["chats that nearly repeat one of dev or test"] += 1
        elif split == "train":
            _add_training_row(reading, number, turns, rewritten)
        elif number in listed:
            reading.examples.append(_chat(number, turns, listed[number], rewritten))
        else:
            reading.left_out["rewrites that are no listed noun-phrase insertion"] += 1
    return reading


def _rows(path: Path, split: Split) -> Iterator[tuple[int, list[str], str]]:
    for number, line in enumerate(read_text(path).rstrip("\n").split("\n"), 1):
        if number in _LINES[split]:
            *turns, rewritten = line.split("\t\t")
            if len(turns) != 3:
                raise malformed(path, number, "expected four fields parted by two tabs")
            yield number, turns, rewritten


def _repeats_of_later_splits(path: Path) -> set[int]:
    train, dev, test = (
        [Example(str(row), "zh", "chat", "\n".join(turns)) for row, turns, _ in _rows(path, split)]
        for split in _LINES
    )
    return {int(chat.id) for chat, _ in near_duplicates(train, dev + test)}


def _listed_insertions() -> dict[int, Span]:
    lines = read_text(RESOURCES / "rewrite-noun-phrases.tsv").splitlines()
    return {
        int(row["line"]): Span(int(row["offset"]), int(row["offset"]) + int(row["length"]))
        for row in csv.DictReader(lines, delimiter="\t")
    }


def _add_training_row(reading: Reading, number: int, turns: list[str], rewritten: str) -> None:
    *earlier, last = turns
    for removed, added in _single_changes(last, rewritten):
        old, new = last[slice(*removed)], rewritten[slice(*added)].removesuffix("的")
        if not any(new and new in turn for turn in earlier):
            continue
        if old and _REPLACED.fullmatch(old) and last[removed.end : removed.end + 1] != "的":
            without = last[: removed.start] + last[removed.end :]
            chat = _chat(number, [*earlier, without], added, rewritten)
            pronoun = old if old in PRONOUNS else None
            zero = replace(chat.zeros[0], pronoun=pronoun, needed=None, position_is_exact=False)
            reading.examples.append(replace(chat, zeros=(zero,), gap_coverage="some"))
            return
        if not old and _is_noun_phrase(new):
            mention = Span(added.start, added.start + len(new))
            chat = _chat(number, turns, mention, rewritten)
            role = "possessive" if mention != added else None
            reading.examples.append(replace(chat, zeros=(replace(chat.zeros[0], role=role),)))
            if number % _NEGATIVE_EVERY == 0:
                reading.examples.append(_chat(number, [*earlier, rewritten], None, rewritten))
            return
    reading.left_out["rewrites that neither insert one noun phrase nor replace a pronoun"] += 1


def _single_changes(old: str, new: str) -> Iterator[tuple[Span, Span]]:
    """The stretch that differs, matched from the left and from the right: 看[看书] or [看看]书."""
    prefix = len(os.path.commonprefix([old, new]))
    suffix = len(os.path.commonprefix([old[::-1], new[::-1]]))
    room = min(len(old), len(new))
    for left, right in (prefix, min(suffix, room - prefix)), (min(prefix, room - suffix), suffix):
        yield Span(left, len(old) - right), Span(left, len(new) - right)


def _is_noun_phrase(phrase: str) -> bool:
    try:
        import rjieba
    except ImportError:
        raise MissingExtraError("train") from None
    *modifiers, head = (tag for _, tag in rjieba.tag(phrase))
    return bool(_NOUN_TAG.fullmatch(head)) and all(map(_MODIFIER_TAG.fullmatch, modifiers))


def _chat(number: int, lines: list[str], inserted: Span | None, rewritten: str) -> Example:
    text, turns = laid_out(zip(cycle("AB"), lines))
    last = turns[-1].start
    name = f"line-{number}" if inserted else f"line-{number}-rewritten"
    chat = Example(name, "zh", "chat", text, tuple(turns), gap_coverage="copied", gaps_from=last)
    if inserted is None:
        return chat
    antecedents = occurrences(rewritten[slice(*inserted)], text, last + inserted.start)
    zero = GoldZero(last + inserted.start, needed=True, refers_to="text", antecedents=antecedents)
    return replace(chat, zeros=(zero,))
