"""Dependency treebanks (UD and GCDT), which teach the span proposer what a noun phrase is."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from unstated.analysis import Span
from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.files import find, malformed, read_text

_NOUNS = {"NOUN", "PROPN", "PRON", "NN", "NR", "PN"}
_ARGUMENTS = {"nsubj", "nsubjpass", "obj", "dobj", "iobj", "obl"}
# What a mention keeps, by the guidelines: no relative clause, preposition or apposition.
_KEPT = {"compound", "flat", "name", "det", "nummod", "clf", "amod", "nmod"}


def read_ud(folder: Path, split: Split) -> Reading:
    """Every sentence is a training example, whatever its file is called."""
    reading = Reading()
    for path in find(folder, "*.conllu") if split == "train" else []:
        for index, sentence in enumerate(_sentences(path)):
            example = _example(f"{path.stem}-{index}", "treebank", [sentence], reading)
            reading.examples.append(example)
    return reading


def read_gcdt(folder: Path, split: Split) -> Reading:
    """Each document with one sentence a line, since the files keep no paragraphs."""
    reading = Reading()
    for path in find(folder, f"data/conllu/{split}/*.conllu"):
        genre = path.stem.split("_")[1].replace("whow", "how-to")
        reading.examples.append(_example(path.stem, genre, _sentences(path), reading))
    return reading


def _sentences(path: Path) -> list[conllu.TokenList]:
    try:
        return list(conllu.parse(read_text(path)))
    except ParseException as error:
        raise malformed(path, None, f"not CoNLL-U ({error})") from None


def _example(name: str, genre: str, sentences: list[conllu.TokenList], reading: Reading) -> Example:
    lines: list[str] = []
    phrases: list[Span] = []
    offset = 0
    for sentence in sentences:
        line = sentence.metadata["text"].strip()
        if words := _word_spans(sentence, line):
            phrases += [Span(offset + a, offset + b) for a, b in _noun_phrases(sentence, words)]
        else:
            reading.left_out["trees whose words differ from their text"] += 1
        lines.append(line)
        offset += len(line) + 1
    return Example(name, "zh", genre, "\n".join(lines), noun_phrases=tuple(phrases))


def _word_spans(sentence: conllu.TokenList, line: str) -> dict[int, Span] | None:
    spans, position = {}, 0
    for word in sentence:
        start = line.find(word["form"], position)
        if start < 0:
            return None
        position = start + len(word["form"])
        spans[word["id"]] = Span(start, position)
    return spans


def _noun_phrases(sentence: conllu.TokenList, words: dict[int, Span]) -> Iterator[Span]:
    modifiers = defaultdict(list)
    for word in sentence:
        if word["deprel"].split(":")[0] in _KEPT:
            modifiers[word["head"]].append(word["id"])

    def phrase(head: int) -> list[Span]:
        return [words[head], *(span for child in modifiers[head] for span in phrase(child))]

    for word in sentence:
        if word["upos"] in _NOUNS and word["deprel"].split(":")[0] in _ARGUMENTS:
            spans = phrase(word["id"])
            yield Span(min(spans).start, max(spans).end)
