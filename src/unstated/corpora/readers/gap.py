"""GAP: one pronoun a text, with two names that each are or are not its referent."""

from pathlib import Path

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldReference, Reading, Split
from unstated.corpora.files import malformed, read_text

_FILES = {"train": "development", "dev": "validation", "test": "test"}


def read(folder: Path, split: Split) -> Reading:
    path = folder / f"gap-{_FILES[split]}.tsv"
    reading = Reading()
    for number, line in enumerate(read_text(path).rstrip("\n").split("\n")[1:], 2):
        try:
            reading.examples.append(_example(line))
        except ValueError:
            raise malformed(path, number, "not a GAP row") from None
    return reading


def _example(line: str) -> Example:
    name, text, pronoun, offset, a, a_offset, a_label, b, b_offset, b_label, _ = line.split("\t")
    names = [(_span(text, a, a_offset), a_label), (_span(text, b, b_offset), b_label)]
    right = tuple(span for span, label in names if label == "TRUE")
    wrong = tuple(span for span, label in names if label != "TRUE")
    reference = GoldReference(
        _span(text, pronoun, offset), "pronoun", "text" if right else None, right, rivals=wrong
    )
    return Example(name, "en", "encyclopedia", text, references=(reference,))


def _span(text: str, words: str, offset: str) -> Span:
    start = int(offset)
    if not text.startswith(words, start):
        raise ValueError(words)
    return Span(start, start + len(words))
