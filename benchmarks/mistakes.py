"""A model's mistakes on dev, one a line, in a fixed random order, for reading and sorting.

python benchmarks/mistakes.py MODEL gaps|antecedents|senses CORPUS...
"""

import sys
from collections.abc import Iterator
from random import Random

import unstated
from unstated.corpora import catalogue
from unstated.corpora.examples import Example
from unstated.corpora.pairs import implicit_pairs
from unstated.evaluation.suite import analyses
from unstated.evaluation.zeros import Guess, is_same_referent

SHOWN = 100


def around(example: Example, offset: int, before: int) -> str:
    text = example.text.replace("\n", "/")
    return f"{text[max(offset - before, 0) : offset]}▲{text[offset : offset + 16]}"


def gaps(analyzer: unstated.Analyzer, examples: list[Example]) -> Iterator[str]:
    for example, document in zip(examples, analyses(analyzer, examples), strict=True):
        every = example.gap_coverage == "all"
        gold = {zero.offset for zero in example.zeros}
        found = {zero.offset for zero in document.zeros if every or zero.needed}
        for offset in sorted(gold ^ found):
            yield f"{'missed' if offset in gold else 'false'}\t{around(example, offset, 30)}"


def antecedents(analyzer: unstated.Analyzer, examples: list[Example]) -> Iterator[str]:
    for example, document in zip(
        examples, analyses(analyzer, examples, given_gaps=True), strict=True
    ):
        for gold, zero in zip(example.zeros, document.zeros, strict=True):
            if gold.refers_to and not is_same_referent(example, gold, Guess.of(zero)):
                names = sorted({example.text[slice(*span)] for span in gold.antecedents})
                right = "|".join(names) or gold.refers_to
                ours = zero.antecedent.text if zero.antecedent else zero.refers_to
                yield f"{right}\tnot {ours}\t{around(example, gold.offset, 70)}"


def senses(analyzer: unstated.Analyzer, examples: list[Example]) -> Iterator[str]:
    pairs = [pair for example in examples for pair in implicit_pairs(example)]
    for pair, document in zip(pairs, analyses(analyzer, pairs), strict=True):
        gold, ours = pair.relations[0], document.relations[0]
        if ours.sense not in (gold.sense, *gold.other_senses):
            text = pair.text.replace("\n", " ▲ ")
            yield f"{gold.sense}.{gold.subsense}\tnot {ours.sense}.{ours.subsense}\t{text}"


if __name__ == "__main__":
    model, task, *corpora = sys.argv[1:]
    data = catalogue.default_data_folder()
    dev = [e for name in corpora for e in catalogue.read(name, "dev", data).examples]
    find = {"gaps": gaps, "antecedents": antecedents, "senses": senses}[task]
    mistakes = list(find(unstated.load(model), dev))
    print(f"{len(mistakes)} mistakes")
    print(*Random(0).sample(mistakes, min(SHOWN, len(mistakes))), sep="\n")
