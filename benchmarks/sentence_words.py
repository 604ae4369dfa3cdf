"""Learns the English words that the sentence splitter knows from how training texts write them.

    python benchmarks/sentence_words.py CORPORA > src/unstated/text/english_words.json

A common word is mostly in lower case in the middle of a sentence. The other short words, mostly
names, are those that usually have no dot after them, and so are no abbreviations.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

WORD = re.compile(r"(?<![\w.'’/-])([A-Za-z]{2,})(?![\w/-]|\.\w)(\.(?!\.))?")
LONGEST_ABBREVIATION = 6


def training_texts(root: Path) -> Iterator[str]:
    held_out = (root / "gum/splits.md").read_text().split("## train")[0]
    for path in sorted(root.glob("gum-dep/dep/GUM_*.conllu")):
        if path.stem not in held_out:
            yield " ".join(re.findall(r"(?m)^# text = (.*)", path.read_text(encoding="utf-8")))
    yield (root / "text-wikipedia-en/text/AA/wiki_00").read_text(encoding="utf-8")
    yield (root / "gap/gap-development.tsv").read_text(encoding="utf-8")
    for path in root.glob("oasst-en/**/*.jsonl"):
        strings = re.findall(r'"text": ("(?:[^"\\]|\\.)*")', path.read_text(encoding="utf-8"))
        yield from map(json.loads, strings)


def learn(texts: Iterator[str]) -> dict[str, list[str]]:
    lower, capital, bare, dotted = (Counter[str]() for _ in range(4))
    for text in texts:
        for match in WORD.finditer(text):
            word = match[1].lower()
            (dotted if match[2] else bare)[word] += 1
            if re.fullmatch("[a-z,] ", text[match.start() - 2 : match.start()]):
                (lower if match[1].islower() else capital)[word] += 1
    short = {word for word in bare + dotted if len(word) <= LONGEST_ABBREVIATION}
    common = {w for w in lower if lower[w] > 2 * capital[w] and bare[w] > 1}
    return {
        "common": sorted(common),
        "other": sorted({w for w in short if bare[w] > dotted[w]} - common),
    }


if __name__ == "__main__":
    lists = learn(training_texts(Path(sys.argv[1])))
    print(json.dumps({name: " ".join(words) for name, words in lists.items()}, indent=1))
