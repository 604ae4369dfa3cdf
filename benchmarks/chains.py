"""CoNLL F1 of a model's entities, by the `scorch` scorer, beside chains of equal words.

    pip install scorch && python benchmarks/chains.py [MODEL [dev|test]]

It needs the `gum-dep` and `litbank` corpora. Mentions must match exactly, and an entity with one
mention does not count. The readers leave out first and second persons, predicates and appositions,
so these figures are not comparable with published ones.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean

from scorch import scores

import unstated
from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example

METRICS = {"MUC": scores.muc, "B-cubed": scores.b_cubed, "CEAF-e": scores.ceaf_e}

Chains = Iterable[Iterable[Span]]


def pooled(documents: Iterable[Chains]) -> list[set[tuple[int, Span]]]:
    chains = ({(n, span) for span in chain} for n, its in enumerate(documents) for chain in its)
    return [chain for chain in chains if len(chain) > 1]


def equal_words(example: Example) -> Chains:
    """A generous baseline, since it is given the labelled mentions."""
    chains = defaultdict(list)
    for span in (span for entity in example.entities for span in entity.spans):
        chains[example.text[slice(*span)].casefold()].append(span)
    return chains.values()


def report(name: str, examples: Sequence[Example], found: Iterable[Chains]) -> None:
    gold, ours = pooled([e.spans for e in example.entities] for example in examples), pooled(found)
    f1 = {title: 100 * metric(gold, ours)[2] for title, metric in METRICS.items()}
    f1["CoNLL"] = mean(f1.values())
    print(f"  {name:14}", ", ".join(f"{title} {value:.1f}" for title, value in f1.items()))


if __name__ == "__main__":
    model, split = (*sys.argv[1:], *("fast", "dev")[len(sys.argv) - 1 :])
    analyzer = unstated.load(model)
    for corpus in "gum-dep", "litbank":
        texts = catalogue.read(corpus, split, catalogue.default_data_folder()).examples
        results = analyzer.pipe((text.text for text in texts), "en")
        print(f"{corpus}, {len(texts)} documents")
        report(model, texts, ([e.spans for e in result.entities] for result in results))
        report("equal words", texts, map(equal_words, texts))
