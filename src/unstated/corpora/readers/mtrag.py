"""MTRAG: users' turns with rewrites for train and dev, and whole chats with none for test."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import find, read_json_lines
from unstated.corpora.readers.follow_ups import follow_up

_BEFORE_TURN_NUMBER = "<::>"
_USER = "|user|:"


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    if split == "test":
        reading.examples += _whole_chats(folder / "mtragun-human", reading.left_out)
    else:
        reading.examples += _rewritten(folder / "mtrag-human", split, reading.left_out)
    return reading


def _rewritten(folder: Path, split: Split, left_out: Counter[str]) -> Iterator[Example]:
    """Every fifth dialogue is dev."""
    positions: dict[str, int] = {}
    for path in find(folder, "retrieval_tasks/*/*_questions.jsonl"):
        rows = read_json_lines(path.with_name(path.name.replace("_questions", "_rewrite")))
        rewrites = {row["_id"]: row["text"].removeprefix(_USER) for row in rows}
        for row in read_json_lines(path):
            dialogue, _, turn = row["_id"].partition(_BEFORE_TURN_NUMBER)
            if (positions.setdefault(dialogue, len(positions)) % 5 == 0) == (split == "dev"):
                spoken = [("user", words) for words in row["text"].split(_USER)[1:]]
                yield follow_up(f"{dialogue}#{turn}", spoken, rewrites.get(row["_id"]), left_out)


def _whole_chats(folder: Path, left_out: Counter[str]) -> Iterator[Example]:
    for row in read_json_lines(folder / "generation_tasks" / "reference.jsonl"):
        spoken = [
            ("user" if t["speaker"] == "user" else "assistant", t["text"]) for t in row["input"]
        ]
        yield follow_up(row["task_id"].replace(_BEFORE_TURN_NUMBER, "#"), spoken, None, left_out)
