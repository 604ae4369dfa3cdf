"""CANARD: questions about a Wikipedia section, each rewritten by a person to stand alone."""

from itertools import cycle
from pathlib import Path

from unstated.corpora.examples import Reading, Split, split_by_position
from unstated.corpora.files import read_json
from unstated.corpora.readers.follow_ups import follow_up


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    positions: dict[str, int] = {}
    for row in read_json(folder / "data" / "release" / "dev.json"):
        dialogue = row["QuAC_dialog_id"]
        if split_by_position(positions.setdefault(dialogue, len(positions))) != split:
            continue
        article, section, *history = row["History"]
        exchanges = zip(cycle(("user", "assistant")), [*history, row["Question"]])
        spoken = [("user", f"{article}: {section}"), *exchanges]
        name = f"{dialogue}#{row['Question_no']}"
        reading.examples.append(follow_up(name, spoken, row["Rewrite"], reading.left_out))
    return reading
