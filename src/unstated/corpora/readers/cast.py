"""TREC CAsT: search conversations with people's rewrites. Only those of 2022 have answers."""

from pathlib import Path
from typing import Any

from unstated.corpora.examples import Reading, Split
from unstated.corpora.files import read_json, read_text
from unstated.corpora.readers.follow_ups import follow_up

_REWRITE = "manual_rewritten_utterance"


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    seen: set[str] = set()
    for topic in _topics(folder, split):
        history: list[tuple[str, str]] = []
        for turn in topic["turn"]:
            name = f"{topic['number']}#{turn['number']}"
            history.append(("user", turn.get("raw_utterance") or turn["utterance"]))
            if name in seen:
                reading.left_out["turns that an earlier branch has too"] += 1
            else:
                seen.add(name)
                reading.examples.append(
                    follow_up(name, history, turn.get(_REWRITE), reading.left_out)
                )
            if turn.get("response"):
                history.append(("assistant", turn["response"]))
    return reading


def _topics(folder: Path, split: Split) -> list[Any]:
    if split == "dev":
        return []
    if split == "test":
        return list(read_json(folder / "2020" / "2020_manual_evaluation_topics_v1.0.json"))
    branches = read_json(folder / "2022" / "2022_evaluation_topics_flattened_duplicated_v1.0.json")
    return [*_topics_of_2019(folder / "2019" / "data" / "evaluation"), *branches]


def _topics_of_2019(folder: Path) -> list[Any]:
    """That year's rewrites are in a file of their own."""
    lines = read_text(folder / "evaluation_topics_annotated_resolved_v1.0.tsv").split("\n")
    rewrites = dict(line.split("\t", 1) for line in lines if "\t" in line)
    topics = list(read_json(folder / "evaluation_topics_v1.0.json"))
    for topic in topics:
        for turn in topic["turn"]:
            turn[_REWRITE] = rewrites.get(f"{topic['number']}_{turn['number']}")
    return topics
