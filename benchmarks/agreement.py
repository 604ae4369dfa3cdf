"""How far second, blind labellings agree with the project's corpus and with people's labels.

    python benchmarks/agreement.py DATA_FOLDER

The files in `second-labels` are model-labelled, from the guidelines and the bare text alone.
"""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, GoldZero, Split
from unstated.corpora.labelled import checksum

Pairs = list[tuple[GoldZero, GoldZero]]


def labellings(path: Path, data: Path) -> Iterator[tuple[Example, list[GoldZero]]]:
    """Each document, with its own zeros as far as it was labelled again, and the second zeros."""
    corpus, split, _ = path.name.split(".")
    documents = {e.id: e for e in catalogue.read(corpus, cast(Split, split), data).examples}
    for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        first = documents[record["document"]]
        if checksum(first.text) != record["sha256"]:
            sys.exit(f"{first.id} is not the text that was labelled; download {corpus} again")
        end = record.get("labelled_to", len(first.text))
        second = [
            GoldZero(
                **zero
                | {k: tuple(Span(*s) for s in zero.get(k, ())) for k in ("antecedents", "parts")}
            )
            for zero in record["zeros"]
        ]
        yield replace(first, zeros=tuple(z for z in first.zeros if z.offset <= end)), second


def matched(
    first: tuple[GoldZero, ...], second: list[GoldZero]
) -> Iterator[tuple[GoldZero, GoldZero]]:
    waiting = list(second)
    for zero in first:
        if other := next((other for other in waiting if other.offset == zero.offset), None):
            waiting.remove(other)
            yield zero, other


def same_label(name: str, first: GoldZero, second: GoldZero) -> bool:
    return bool(getattr(first, name) == getattr(second, name))


def same_entity(first: GoldZero, second: GoldZero) -> bool:
    ours, theirs = first.antecedents + first.parts, second.antecedents + second.parts
    overlaps = any(a.start < b.end and b.start < a.end for a in ours for b in theirs)
    return first.refers_to == second.refers_to and (overlaps or not ours)


def same_mention(first: GoldZero, second: GoldZero) -> bool:
    shared = {*first.antecedents, *first.parts} & {*second.antecedents, *second.parts}
    return first.refers_to == second.refers_to and (bool(shared) or first.refers_to != "text")


def share(name: str, pairs: Pairs, agree: Callable[[GoldZero, GoldZero], bool]) -> None:
    if pairs:
        print(f"  {name}: {sum(agree(*pair) for pair in pairs) / len(pairs):.1%} of {len(pairs)}")


def report(path: Path, data: Path) -> None:
    documents = list(labellings(path, data))
    pairs = [pair for first, second in documents for pair in matched(first.zeros, second)]
    firsts = sum(len(first.zeros) for first, _ in documents)
    seconds = [zero for _, second in documents for zero in second]
    coverage = documents[0][0].gap_coverage
    print(path.stem)
    if coverage != "some":
        print(f"  position: F1 {2 * len(pairs) / (firsts + len(seconds)):.1%}", end="")
        print(f", {firsts} and {len(seconds)} gaps, {len(pairs)} shared")
    if coverage == "needed":
        needed, shared = sum(bool(z.needed) for z in seconds), sum(bool(z.needed) for _, z in pairs)
        score = 2 * shared / (firsts + needed)
        print(f"  needed gaps: F1 {score:.1%}, {needed} gaps, {shared} shared")
    for label in "role", "needed", "pronoun":
        if coverage == "all" or (coverage == "needed" and label != "needed"):
            share(label, pairs, partial(same_label, label))
    if coverage != "needed":
        share("referent, mentions overlap", pairs, same_entity)
        share("referent, a mention is exactly shared", pairs, same_mention)


def report_training_labels(corpus: str, data: Path) -> None:
    """People's gaps beside the project's labels of every gap in the same texts."""
    theirs, ours = (
        catalogue.read(n, "train", data).examples for n in (corpus, f"unstated-{corpus}")
    )
    labelled = {example.id: example.zeros for example in ours}
    pairs = [pair for e in theirs for pair in matched(e.zeros, list(labelled[e.id]))]
    print(f"unstated-{corpus}\n  {len(pairs)} of {sum(len(e.zeros) for e in theirs)} gaps shared")
    share("referent, mentions overlap", pairs, same_entity)
    share("referent, a mention is exactly shared", pairs, same_mention)


if __name__ == "__main__":
    for labels in sorted((Path(__file__).parent / "second-labels").glob("*.jsonl")):
        report(labels, Path(sys.argv[1]))
    for name in "csrl", "cec":
        report_training_labels(name, Path(sys.argv[1]))
