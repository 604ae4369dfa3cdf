"""TED-CDB: Chinese relations in TED talks, without the spaces between words."""

import json
import re
from pathlib import Path

from unstated.corpora.edits import edit
from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import RESOURCES, find, read_text
from unstated.corpora.readers.pdtb3 import read_relations

_TOKENISER_SPACE = re.compile(r"\ufeff|(?<![A-Za-z0-9 ]) +| +(?![A-Za-z0-9 ])")


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    listed = json.loads(read_text(RESOURCES / "ted-cdb-split.json"))
    splits = {talk: name for name in ("dev", "test") for talk in listed[name]}
    labels = {_talk(path): path for path in find(folder, "TED_CDB_Data/Ann/tokens/*")}
    for path in find(folder, "TED_CDB_Data/raw/tokens/*"):
        talk = _talk(path)
        if splits.get(talk, "train") != split:
            continue
        if talk not in labels:
            reading.left_out["talks with no labels"] += 1
            continue
        text = read_text(path)
        relations = read_relations(labels[talk], text, reading.left_out)
        example = Example(talk, "zh", "talk", text, relations=relations, has_all_relations=True)
        spaces = [(*space.span(), "") for space in _TOKENISER_SPACE.finditer(text)]
        reading.examples.append(edit(example, spaces))
    return reading


def _talk(path: Path) -> str:
    return path.name.strip().removesuffix(".txt")  # one name ends in spaces
