"""TIASL's tables and figure, from the finished runs."""

from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from unstated.corpora.examples import SPLITS
from unstated.corpora.readers.pdtb3 import SENSES
from unstated.evaluation.differences import Difference, paired_difference
from unstated.evaluation.metrics import Tally, macro_f1
from unstated.papers.folders import load_model
from unstated.papers.runs import Result
from unstated.papers.tables import INTERVALS, drawing, literal, spread, table
from unstated.papers.tiasl.classifier import OTHER, Classifier, gold_senses, scores
from unstated.papers.tiasl.experiment import ALL_CLASSES, Experiment, Results
from unstated.papers.tiasl.model import VARIANTS
from unstated.papers.tiasl.pairs import Pair
from unstated.papers.words import split_words

# The paper's Table 4, on PDTB 2.0: the F1 of each class against the rest, then F1 and accuracy.
_PUBLISHED = {
    "lstm": (32.95, 43.38, 68.10, 30.80, 36.40, 54.50),
    "bi-lstm": (34.01, 44.68, 68.53, 31.27, 36.54, 55.31),
    "attention": (35.43, 45.92, 68.57, 32.50, 43.27, 55.68),
    "tensor": (37.36, 46.73, 69.81, 33.89, 43.61, 55.97),
    "k-max": (39.78, 55.13, 70.96, 37.65, 46.77, 57.83),
    "tiasl": (40.35, 56.81, 72.11, 38.65, 47.59, 59.06),
}
_CLAIMS = [
    ("bi-lstm", "lstm"),
    ("attention", "lstm"),
    ("attention", "bi-lstm"),
    ("tensor", "bi-lstm"),
    ("k-max", "tensor"),
    ("tiasl", "k-max"),
    ("tiasl", "bi-lstm"),
]
_FIGURE_WORDS = range(5, 13)


def sections(experiment: Experiment, results: Results) -> Iterator[str]:
    yield f"# TIASL on {literal(experiment.corpus.name)}"
    yield from _data(experiment)
    yield "## Tables 3 and 4: test scores"
    yield (
        "The mean and standard deviation over seeds, at each run's best epoch on dev. A class's "
        "column is its F1 against the rest. The baseline always gives the commonest class, or in "
        "a class's column that class."
    )
    yield _scores(experiment, results)
    if len({pair.source for pair in experiment.corpus.splits["test"]}) > 1:
        yield _by_source(experiment, results)
    sparsity = [run["sparsity"] for run in results["tiasl"][ALL_CLASSES]]
    yield f"Of TIASL's tensor weights, {spread(sparsity)}% are exactly zero."
    yield "The paper's own figures, on PDTB 2.0 with the Ji split, and on no other corpus:"
    published = ([VARIANTS[row].title, *figures] for row, figures in _PUBLISHED.items())
    yield table(["Model", *SENSES, "Macro-F1", "Accuracy"], published)
    yield "## The paper's claims"
    yield INTERVALS
    yield _leads(experiment, results)
    yield "## Figure 2: word pairs"
    yield _figure(experiment)


def _data(experiment: Experiment) -> Iterator[str]:
    splits, length = experiment.corpus.splits, experiment.settings.length
    counts = [Counter(sense for pair in splits[split] for sense in pair.senses) for split in SPLITS]
    rows = [[literal(name), *(c[name] for c in counts)] for name in sorted(sum(counts, Counter()))]
    yield "## Table 1: implicit relations"
    yield table(["Sense", *SPLITS], [*rows, ["Pairs", *map(len, splits.values())]])
    arguments = [
        text for pairs in splits.values() for pair in pairs for text in (pair.arg1, pair.arg2)
    ]
    cut = sum(len(split_words(text)) > length for text in arguments)
    yield (
        f"The paper has 12,218, 2,317 and 1,002 pairs of PDTB 2.0. Here {len(experiment.train):,} "
        f"are trained on, and {cut:,} of {len(arguments):,} arguments are cut to {length} words."
    )


def _scores(experiment: Experiment, results: Results) -> str:
    test, tasks = experiment.corpus.splits["test"], experiment.tasks
    commonest = Counter(pair.senses[0] for pair in experiment.train).most_common(1)[0][0]
    columns = [(task, "f1") for task in tasks if OTHER in tasks[task]]
    columns += [(ALL_CLASSES, "f1"), (ALL_CLASSES, "accuracy")]
    baseline = [
        spread(
            [
                scores(test, [commonest if task == ALL_CLASSES else task] * len(test), tasks[task])[
                    measure
                ]
            ]
        )
        for task, measure in columns
    ]
    rows = [
        [
            variant.title,
            *(spread([run[measure] for run in results[row][task]]) for task, measure in columns),
        ]
        for row, variant in VARIANTS.items()
    ]
    headings = ["Model", *(task for task, _ in columns[:-2]), "Macro-F1", "Accuracy"]
    return table(headings, [["Baseline", *baseline], *rows])


def _by_source(experiment: Experiment, results: Results) -> str:
    test, classes = experiment.corpus.splits["test"], experiment.tasks[ALL_CLASSES]
    sources = Counter(pair.source for pair in test)

    def cell(row: str, source: str) -> str:
        pairs = [pair for pair in test if pair.source == source]
        runs = results[row][ALL_CLASSES]
        return spread([scores(pairs, _predicted(pairs, run), classes)["f1"] for run in runs])

    return table(
        ["Macro-F1", *(f"{source} ({count})" for source, count in sources.items())],
        ([VARIANTS[row].title, *(cell(row, source) for source in sources)] for row in VARIANTS),
    )


def _predicted(pairs: Sequence[Pair], run: Result) -> list[str]:
    return [run["predictions"][pair.id] for pair in pairs]


def _leads(experiment: Experiment, results: Results) -> str:
    test, tasks = experiment.corpus.splits["test"], experiment.tasks

    def tally(run: Result, task: str) -> Tally:
        counts, predicted = Tally(), _predicted(test, run)
        gold = gold_senses(test, predicted, tasks[task])
        for pair, *senses in zip(test, predicted, gold, strict=True):
            counts.add(pair.document, "", *([(sense, 0)] * (sense != OTHER) for sense in senses))
        return counts

    def lead(claim: tuple[str, str], task: str) -> Difference:
        first, second = ([tally(run, task) for run in results[row][task]] for row in claim)
        return paired_difference(first, second, macro_f1)

    rows = (
        [" over ".join(VARIANTS[row].title for row in claim), *(lead(claim, t) for t in tasks)]
        for claim in _CLAIMS
    )
    return table(["Lead", "Macro-F1", *list(tasks)[1:]], rows)


@torch.no_grad()
def _figure(experiment: Experiment) -> str:
    test, length = experiment.corpus.splits["test"], experiment.settings.length
    short = (p for p in test if all(len(split_words(t)) in _FIGURE_WORDS for t in (p.arg1, p.arg2)))
    pair = next(short, test[0])
    first, second = (split_words(text)[:length] for text in (pair.arg1, pair.arg2))
    with drawing(experiment.request.output / "word-pairs.png", 11, 5) as figure:
        for axes, row in zip(figure.subplots(1, 2), ("bi-lstm", "tiasl"), strict=True):
            output = Classifier.restore(*load_model(experiment.model_folder(row, 1))).read([pair])
            figure.colorbar(axes.imshow(output.word_pairs[0].numpy(), cmap="Blues"), shrink=0.7)
            sides = (
                (axes.set_yticks, first, output.alpha[0]),
                (axes.set_xticks, second, output.beta[0]),
            )
            for label, words, weights in sides:
                weighted = [
                    f"{word} {weight:.2f}" for word, weight in zip(words, weights, strict=True)
                ]
                label(range(len(words)), weighted if VARIANTS[row].attention else words)
            axes.tick_params("x", labelrotation=90)
            axes.set_title(
                "With interactive attention (TIASL)" if row == "tiasl" else "Plain Bi-LSTM"
            )
    return (
        "![Word-pair heat maps](word-pairs.png)\n\n"
        f"The products of eq. 7 for the first short test pair ({literal(pair.id)}, "
        f"{pair.senses[0]}), from seed 1. Beside each word is its weight from eq. 10."
    )
