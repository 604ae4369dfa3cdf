"""Precision, recall and speed of sentence boundaries, ours against other splitters'.

    pip install blingfire pysbd sentencex syntok
    python benchmarks/sentences.py CORPORA [--split test] [--before COMMIT] [--mistakes]

CORPORA holds gum, gum-dep, ud-gsdsimp, ud-hk and ud-pud. A paragraph's sentences are joined
as they are written, and only boundaries inside a paragraph count. Times are CPU seconds.
"""

import argparse
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from unstated.text.sentences import split_sentences

Paragraph = list[str]
Splitter = Callable[[str, str], Iterable[str]]  # from a text and its language to sentences

SENTENCES_IN_A_RUN = 5  # the UD treebanks mark no paragraphs


def paragraphs(path: Path) -> Iterator[Paragraph]:
    source = path.read_text(encoding="utf-8")
    size = len(source) if "# newpar" in source else SENTENCES_IN_A_RUN
    for part in source.split("# newpar"):
        # Reddit's words are withheld, and stand as underscores.
        texts = [text for text in re.findall(r"(?m)^# text = (.*)", part) if text.strip("_ ")]
        yield from (texts[first : first + size] for first in range(0, len(texts), size))


def datasets(root: Path, split: str) -> Iterator[tuple[str, str, list[Path]]]:
    listed = (root / "gum/splits.md").read_text().split(f"## {split}")[1].split("##")[0]
    names = re.findall(r"GUM_\w+", listed)
    gum = [root / f"gum-dep/dep/{name}.conllu" for name in names]
    yield "GUM", "en", [path for path in gum if path.exists()]
    yield "GSDSimp", "zh", [root / f"ud-gsdsimp/zh_gsdsimp-ud-{split}.conllu"]
    if split == "test":
        yield "PUD", "zh", [root / "ud-pud/zh_pud-ud-test.conllu"]
        yield "HK", "zh", [root / "ud-hk/zh_hk-ud-test.conllu"]


def ours(text: str, lang: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def ours_at(commit: str) -> Splitter:
    module: dict[str, Any] = {}
    command = ["git", "show", f"{commit}:src/unstated/text/sentences.py"]
    exec(subprocess.check_output(command, encoding="utf-8"), module)
    return lambda text, lang: [text[start:end] for start, end in module["split_sentences"](text)]


def peers() -> Iterator[tuple[str, Splitter]]:
    if find_spec("sentencex"):
        import sentencex

        yield "sentencex", lambda text, lang: sentencex.segment(lang, text)
    if find_spec("blingfire"):
        import blingfire

        yield "blingfire", lambda text, lang: blingfire.text_to_sentences(text).split("\n")
    if find_spec("pysbd"):
        import pysbd

        segmenter = cache(pysbd.Segmenter)
        yield "pysbd", lambda text, lang: segmenter(lang).segment(text)
    if find_spec("syntok"):
        from syntok.segmenter import analyze

        def syntok(text: str, lang: str) -> list[str]:
            sentences = [sentence for paragraph in analyze(text) for sentence in paragraph]
            return ["".join(token.value for token in sentence) for sentence in sentences]

        yield "syntok", syntok


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in characters other than spaces, which splitters keep or drop as they like."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return {end for end in ends if 0 < end < ends[-1]}


def measure(splitter: Splitter, gold: list[Paragraph], lang: str, show_mistakes: bool) -> str:
    texts = [(" " if lang == "en" else "").join(paragraph) for paragraph in gold]
    list(splitter("It loads here. That is not timed.", lang))
    started = time.process_time()
    answers = [list(splitter(text, lang)) for text in texts]
    speed = sum(map(len, texts)) / (time.process_time() - started) / 1e6
    right = found = wanted = 0
    for text, paragraph, answer in zip(texts, gold, answers, strict=True):
        expected, got = boundaries(paragraph), boundaries(answer)
        right, found, wanted = right + len(expected & got), found + len(got), wanted + len(expected)
        for cut in sorted(expected ^ got) if show_mistakes else ():
            at = [place for place, letter in enumerate(text) if not letter.isspace()][cut]
            print("extra " if cut in got else "missed", text[:at][-35:], "|", text[at : at + 25])
    scores = right / max(found, 1), right / wanted, 2 * right / (found + wanted)
    return " | ".join([*(f"{100 * score:.1f}" for score in scores), f"{speed:.2f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--before", help="also measure text/sentences.py as of this commit")
    parser.add_argument("--mistakes", action="store_true", help="print ours")
    options = parser.parse_args()
    splitters = {"ours": ours, **dict(peers())}
    if options.before:
        splitters["ours before"] = ours_at(options.before)
    print("| Data | Boundaries | Splitter | Precision | Recall | F1 | Million characters/s |")
    print("|---|---|---|---|---|---|---|")
    for name, lang, paths in datasets(options.corpora, options.split):
        gold = [paragraph for path in paths for paragraph in paragraphs(path)]
        size = sum(len(paragraph) - 1 for paragraph in gold)
        for label, splitter in splitters.items():
            figures = measure(splitter, gold, lang, options.mistakes and splitter is ours)
            print(f"| {name} | {size:,} | {label} | {figures} |")


if __name__ == "__main__":
    main()
