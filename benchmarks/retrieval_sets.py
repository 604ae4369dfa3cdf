"""The test collections of `retrieval.py`: chats that search passages, and documents to chunk."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from unstated.corpora.files import find, read_json, read_json_lines
from unstated.corpora.readers.chats import message_trees


class Search(NamedTuple):
    turns: list[str]  # two speakers alternate, and the last turn is the question
    wanted: set[int]


class ChatSet(NamedTuple):
    lang: str
    passages: list[str]
    searches: list[Search]


class Article(NamedTuple):
    title: str
    text: str
    questions: list[tuple[str, int]]  # each with the offset of its answer


def mtrag(data: Path) -> ChatSet:
    """The later turns that have passages, against the passages of all turns."""
    rows = list(read_json_lines(data / "mtrag/mtragun-human/generation_tasks/reference.jsonl"))
    passages = {c["document_id"]: c["text"] for row in rows for c in row["contexts"]}
    index = {name: number for number, name in enumerate(passages)}
    searches = [
        Search(
            [t["text"] for t in row["input"]], {index[c["document_id"]] for c in row["contexts"]}
        )
        for row in rows
        if len(row["input"]) > 1 and row["contexts"]
    ]
    return ChatSet("en", list(passages.values()), searches)


def open_assistant(data: Path) -> ChatSet:
    """MTRAG has no dev passages. Here a later question searches all answers for its own."""
    index: dict[str, int] = {}
    searches: dict[tuple[str, ...], Search] = {}
    for chat in message_trees(data / "oasst-en"):
        turns = [words for _, words in chat.turns]
        for place in range(3, len(turns), 2):
            answer = index.setdefault(turns[place], len(index))
            if "?" in turns[place - 1]:
                search = Search(turns[:place], set())
                searches.setdefault(tuple(search.turns), search).wanted.add(answer)
    return ChatSet("en", list(index), list(searches.values()))


def kdconv(data: Path, split: str) -> ChatSet:
    """Every fourth question, from the third turn on, whose answer cites knowledge."""
    index: dict[str, int] = {}
    searches = []
    for path in find(data / "kdconv", f"data/*/{split}.json"):
        for dialogue in read_json(path):
            turns = [message["message"] for message in dialogue["messages"]]
            for place, message in enumerate(dialogue["messages"]):
                cited = {index.setdefault(entry, len(index)) for entry in _entries(message)}
                if cited and place > 2 and turns[place - 1].endswith("？"):
                    searches.append(Search(turns[:place], cited))
    return ChatSet("zh", list(index), searches[::4])


def _entries(message: dict) -> Iterator[str]:
    return (f"{a['name']} {a['attrname']} {a['attrvalue']}" for a in message.get("attrs", []))


def cmrc(data: Path, split: str) -> list[Article]:
    """The trial file is for test. Dev is as many passages from the end of the dev file."""
    name = "trial" if split == "test" else "dev"
    articles = read_json(data / f"cmrc/squad-style-data/cmrc2018_{name}.json")["data"][-256:]
    return [
        Article(
            article["title"],
            paragraph["context"],
            [(q["question"], q["answers"][0]["answer_start"]) for q in paragraph["qas"]],
        )
        for article in articles
        for paragraph in article["paragraphs"]
    ]
