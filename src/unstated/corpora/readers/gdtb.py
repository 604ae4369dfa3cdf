"""GDTB: English relations over the GUM corpus, with natural spacing restored."""

import re
from pathlib import Path

from unstated.corpora.edits import Change, edit
from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import read_text
from unstated.corpora.readers.pdtb3 import read_relations

_TOKENISER_SPACE = re.compile(
    r" (?=[,.;:!?)\]%”…](?!\w)|\.\.\.|(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b|’ )"
    r"|(?<=[(\[$£“‘]) "
    r"|(?<=\w) (?=[-/] \w)|(?<=\w [-/]) (?=\w)"
    r"|(?<=\bgon) (?=na\b)|(?<=\bwan) (?=na\b)|(?<=\bgot) (?=ta\b)",
    re.IGNORECASE,
)


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    root = folder / "rst" / "gdtb" / "pdtb"
    for name in _names(folder / "splits.md", split):
        genre = name.split("_")[1]
        if genre == "reddit":
            reading.left_out["Reddit documents, whose text is masked"] += 1
            continue
        text = read_text(root / "raw" / "00" / name)
        relations = read_relations(root / "gold" / "00" / name, text, reading.left_out)
        example = Example(name, "en", genre, text, relations=relations, has_all_relations=True)
        reading.examples.append(edit(example, tokeniser_spaces(text)))
    return reading


def _names(path: Path, split: Split) -> list[str]:
    section = read_text(path).partition(f"## {split}\n")[2].partition("##")[0]
    return re.findall(r"GUM_\w+", section)


def tokeniser_spaces(text: str) -> list[Change]:
    spaces = {match.start() for match in _TOKENISER_SPACE.finditer(text)}
    for quotation in re.finditer(r'" [^"]{1,600} "', text):
        spaces |= {quotation.start() + 1, quotation.end() - 2}
    return [(space, space + 1, "") for space in spaces]
