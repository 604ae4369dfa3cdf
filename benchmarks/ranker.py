"""What the HAN ranker adds on dev to the proposer's own choice.

python benchmarks/ranker.py MODEL CORPUS
"""

import sys
from collections.abc import Sequence
from typing import Any

from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.evaluation.calibration import remembering
from unstated.evaluation.suite import compared, evaluate
from unstated.runtime.locations import locate
from unstated.runtime.model import Model


def report(model: Model, corpus: str) -> None:
    where = corpus, "dev", catalogue.read(corpus, "dev", catalogue.default_data_folder())
    with_ranker = evaluate(Analyzer(model), *where)
    its = model[with_ranker.lang]
    ranker = its.ranker

    def prior_alone(names: Sequence[str], inputs: dict[str, Any]) -> list[Any]:
        return [inputs["prior"], *ranker(names, inputs)[1:]]

    its.ranker = prior_alone
    without = evaluate(Analyzer(model), *where)
    its.ranker = ranker
    for score in compared(with_ranker, without, "proposer").scores:
        if score.name.startswith("End to end") and (
            "entity" in score.name or "referent" in score.name
        ):
            alone = score.baselines["proposer"]
            print(f"{score.name}, {score.size}: {score.value} against {alone}, p = {score.p}")


if __name__ == "__main__":
    name, corpus = sys.argv[1:]
    report(remembering(locate(name), catalogue.lookup(corpus).lang, None), corpus)
