"""Running a model over a corpus, and scoring whatever that corpus labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, Reading, Split
from unstated.document import Document
from unstated.errors import CorpusError
from unstated.evaluation import confidence, rewrites
from unstated.evaluation.metrics import Score, paired_p
from unstated.evaluation.relations import in_context_scores
from unstated.evaluation.tasks import Task, record, tasks
from unstated.support.progress import progress

System = Callable[[Task], Sequence[Document] | None]  # None where it does not attempt the task

# What `unstated evaluate` scores when it is given no corpus.
STANDARD = (
    "guofeng",
    "rewrite",
    "csrl",
    "cec",
    "ted-cdb",
    "gum",
    "discogem",
    *(name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled and corpus.is_split),
)

_CLAIMS = {
    "zeros": ("gaps", confidence.gap_claims),
    "gaps": ("antecedents", confidence.antecedent_claims),
    "pairs": ("senses", confidence.sense_claims),
}


@dataclass(frozen=True)
class Report:
    corpus: str
    split: str
    lang: str
    labels: str  # whose they are
    documents: int
    left_out: dict[str, int]
    scores: list[Score]


def evaluate(system: Analyzer | System, corpus: str, split: Split, reading: Reading) -> Report:
    examples = reading.examples
    scores = scored(system, examples)
    if not scores:
        raise CorpusError(
            f"{corpus} has no {split} labels to score; choose another corpus or split"
        )
    is_file = catalogue.is_labelled_file(corpus)
    is_ours = corpus in catalogue.CORPORA and catalogue.lookup(corpus).is_bundled
    return Report(
        corpus=Path(corpus).name,
        split="all" if is_file else split,
        lang="+".join(sorted({example.lang for example in examples})),
        labels="own" if is_file else "model" if is_ours else "human",
        documents=len(examples),
        left_out=dict(reading.left_out),
        scores=scores,
    )


def compared(report: Report, other: Report, name: str) -> Report:
    """With the other system as one more baseline, and a paired test against it."""
    theirs = {score.name: score for score in other.scores}
    scores = [
        replace(
            s, baselines=s.baselines | {name: theirs[s.name].value}, p=paired_p(s, theirs[s.name])
        )
        if s.name in theirs
        else s
        for s in report.scores
    ]
    return replace(report, scores=scores)


def scored(system: Analyzer | System, examples: Sequence[Example]) -> list[Score]:
    def answer(task: Task) -> Sequence[Document] | None:
        if isinstance(system, Analyzer):
            return analyses(system, task.examples, given_gaps=task.gives_gaps)
        return system(task)

    answered = {task.name: (task, found) for task in tasks(examples) if (found := answer(task))}
    scores = [s for task, found in answered.values() for s in task.scorer(task.examples, found)]
    if isinstance(system, Analyzer):
        scores += _product_scores(system, answered)
    return scores


def _product_scores(
    analyzer: Analyzer, answered: Mapping[str, tuple[Task, Sequence[Document]]]
) -> Iterator[Score]:
    """What only our own models are asked: their probabilities, and their rewriting."""
    for name, (task, documents) in answered.items():
        examples = task.examples
        if name in _CLAIMS:
            yield from confidence.calibration_scores(*_CLAIMS[name], examples, documents)
        if name == "zeros" and all(example.gap_coverage == "all" for example in examples):
            yield from rewrites.insertion_scores(examples, documents)
        elif name == "relations" and "pairs" in answered:
            pairs, as_pairs = answered["pairs"]
            by_id = {pair.id: found for pair, found in zip(pairs.examples, as_pairs, strict=True)}
            yield from in_context_scores(examples, documents, by_id)
        elif task.gives_gaps and "punctuated" in answered:
            note = ", punctuation added" * (name == "punctuated")
            for title, chats in (
                ("last turn exactly right", examples),
                ("a complete turn left alone", [*map(rewrites.completed, examples)]),
            ):
                yield rewrites.last_turn_score(title + note, chats, analyses(analyzer, chats))


def analyses(
    analyzer: Analyzer, examples: Sequence[Example], *, given_gaps: bool = False
) -> list[Document]:
    documents = []
    with progress("Scoring", total=sum(len(example.text) for example in examples)) as advance:
        for document in analyzer.pipe(record(example, given_gaps) for example in examples):
            documents.append(document)
            advance(len(document.text))
    return documents
