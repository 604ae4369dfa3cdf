"""GuoFeng: the gaps that an English translation needs, with their pronouns, in five genres."""

import re
from collections.abc import Iterator
from pathlib import Path

from unstated.analysis import Turn
from unstated.corpora.examples import Example, GoldZero, Reading, Split, split_by_position
from unstated.corpora.files import read_text

GENRES = {
    "Baidu_knows": "forum",
    "Government_Report": "government",
    "Movie_Subtitle_test": "subtitles",
    "Movie_Subtitle_valid": "subtitles",
    "Personal_Profile": "profile",
    "Web_Fiction_test": "fiction",
    "Web_Fiction_valid": "fiction",
}
_DIALOGUE_GENRES = {"forum", "subtitles"}

# Real angle brackets occur too, so only listed pronouns count. Some tags are missing or mistyped.
_MARK = re.compile(
    r"<(?P<pronoun>[我你他她它][们們]?|这个?|那)(?P<reflexive>自己)?(?P<de>的)?>"
    r"(?:_(?P<tag>S|O|P[aq]?|R|UN)|(?P<bare>S))?"
)
_ROLES = {"S": "subject", "O": "object", "P": "possessive", "R": "other", "U": "other"}
_PARTICIPANTS = {"我": "speaker", "你": "addressee"}


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    for name in GENRES:
        documents = list(_documents(folder / "1_testset_mzprt" / "raw" / f"{name}.zh"))
        splits = [_split_of(name, index) for index in range(len(documents))]
        later = {"train": {"dev", "test"}, "dev": {"test"}, "test": set()}[split]
        later_openings = {
            _MARK.sub("", lines[0])
            for lines, its_split in zip(documents, splits, strict=True)
            if its_split in later
        }
        for index, lines in enumerate(documents):
            if splits[index] != split:
                continue
            if name == "Baidu_knows" and _MARK.sub("", lines[0]) in later_openings:
                reading.left_out["documents whose question recurs in a later split"] += 1
            else:
                reading.examples.append(_example(f"{name}-{index}", GENRES[name], lines))
    return reading


def _split_of(name: str, index: int) -> Split:
    if name.endswith("_test"):
        return "test"
    split = split_by_position(index)
    return "train" if name.endswith("_valid") and split == "test" else split


def _documents(path: Path) -> Iterator[list[str]]:
    for block in read_text(path).lstrip("\ufeff").split("[doc]"):
        if lines := [line.strip() for line in block.split("\n") if line.strip()]:
            yield lines


def _example(name: str, genre: str, lines: list[str]) -> Example:
    marked = "\n".join(lines)
    zeros, removed = [], 0
    for mark in _MARK.finditer(marked):
        zeros.append(_zero(mark, mark.start() - removed))
        removed += len(mark[0])
    text = _MARK.sub("", marked)
    turns = [Turn(*line.span(), None) for line in re.finditer(".+", text)]
    return Example(
        id=name,
        lang="zh",
        genre=genre,
        text=text,
        turns=tuple(turns) if genre in _DIALOGUE_GENRES else (),
        zeros=tuple(zeros),
        gap_coverage="needed",
    )


def _zero(mark: re.Match[str], offset: int) -> GoldZero:
    pronoun = mark["pronoun"].replace("們", "们")
    tag = mark["tag"] or mark["bare"]
    return GoldZero(
        offset,
        role="possessive" if mark["de"] else _ROLES[tag[0]] if tag else None,
        needed=True,
        pronoun=pronoun,
        refers_to=_PARTICIPANTS.get(pronoun[0]),
    )
