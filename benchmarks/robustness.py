"""A Chinese model on traditional beside simplified text, and `rewrite` at each threshold.

python benchmarks/robustness.py MODEL dev|test
"""

import sys
from dataclasses import replace

import unstated
from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.corpora.examples import Example
from unstated.evaluation.calibration import remembering
from unstated.evaluation.metrics import accuracy
from unstated.evaluation.rewrites import insertion_tallies
from unstated.evaluation.suite import analyses, scored
from unstated.runtime.locations import locate
from unstated.text.script import to_traditional


def scripts(analyzer: unstated.Analyzer, corpus: str, examples: list[Example]) -> None:
    """A text whose length would change is left out of both sides, since its labels would move."""
    twins = [(e, replace(e, text=to_traditional(e.text))) for e in examples]
    kept = [pair for pair in twins if len(pair[0].text) == len(pair[1].text)]
    print(f"{corpus}, {len(kept)} of {len(examples)} texts: as written, and traditional")
    as_written, traditional = (scored(analyzer, side) for side in zip(*kept, strict=True))
    for first, second in zip(as_written, traditional, strict=True):
        print(f"  {first.name:64}{first.value:6.1f}{second.value:6.1f}")


def thresholds(analyzer: unstated.Analyzer, corpus: str, examples: list[Example]) -> None:
    documents = analyses(analyzer, examples)
    print(f"{corpus}: threshold, precision, recall")
    for threshold in sorted({0, 0.3, 0.5, 0.7, 0.9, documents[0].rewrite_threshold}):
        right, found = insertion_tallies(examples, documents, threshold)
        print(f"  {threshold:4.2f}{right.value(accuracy):6.1f}{found.value(accuracy):6.1f}")


if __name__ == "__main__":
    model = Analyzer(remembering(locate(sys.argv[1]), "zh", None))
    split, data = sys.argv[2], catalogue.default_data_folder()
    for name in "guofeng", "rewrite", "ted-cdb":
        scripts(model, name, catalogue.read(name, split, data).examples)
    for name in "unstated-texts", "unstated-gcdt", "rewrite":
        thresholds(model, name, catalogue.read(name, split, data).examples)
