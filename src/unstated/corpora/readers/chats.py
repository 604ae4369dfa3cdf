"""Real chats with no labels, which stand-off labels point into. Each reader yields dialogues."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from unstated.corpora.files import find, read_json, read_json_lines

_ROLES = ("user", "assistant")


class Chat(NamedTuple):
    id: str
    turns: list[tuple[str, str]]  # speaker and text


def kdconv(folder: Path) -> Iterator[Chat]:
    """The dev files only, since the test files are kept for scoring retrieval."""
    for path in find(folder, "data/*/dev.json"):
        for number, dialogue in enumerate(read_json(path)):
            lines = [message["message"] for message in dialogue["messages"]]
            yield Chat(f"{path.parent.name}-{number}", list(zip(cycle("AB"), lines)))


def instructions(folder: Path) -> Iterator[Chat]:
    """Alpaca's layout: a last instruction and its output, after a history of such pairs."""
    for path in find(folder, "data/*.json"):
        for number, row in enumerate(read_json(path)):
            pairs = [*row["history"], [row["instruction"], row["output"]]]
            lines = [line for pair in pairs for line in pair]
            yield Chat(str(number), list(zip(cycle(_ROLES), lines)))


def message_trees(folder: Path) -> Iterator[Chat]:
    """Open Assistant's trees: a chat for each path from the first message to a leaf."""
    for path in find(folder, "**/*_tree.jsonl"):
        for tree in read_json_lines(path):
            yield from _paths(tree["prompt"], [])


def _paths(message: dict[str, Any], before: list[str]) -> Iterator[Chat]:
    lines = [*before, message["text"]]
    for reply in message["replies"]:
        yield from _paths(reply, lines)
    if not message["replies"]:
        yield Chat(message["message_id"], list(zip(cycle(_ROLES), lines)))
