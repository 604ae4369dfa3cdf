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
from unstated.evaluation.names import name_scores
from unstated.evaluation.relations import in_context_scores, sure_sense_scores
from unstated.evaluation.tasks import Task, record, tasks
from unstated.formats.records import Record, parse_record
from unstated.jobs import QuestionJob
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
    "gum-dep",
    "gap",
    "canard",
    *(name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled and corpus.is_split),
)

_ON_RAW_TEXT = ("zeros", "references", "relations")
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
    whole: dict[str, Document] = {}  # several tasks read the same raw texts

    def answer(task: Task) -> Sequence[Document] | None:
        if not isinstance(system, Analyzer):
            return system(task)
        if task.name not in _ON_RAW_TEXT:
            return analyses(system, task.examples, given_gaps=task.gives_gaps)
        new = [example for example in task.examples if example.id not in whole]
        whole.update(zip((example.id for example in new), analyses(system, new), strict=True))
        return [whole[example.id] for example in task.examples]

    answered = {task.name: (task, found) for task in tasks(examples) if (found := answer(task))}
    scores = [s for task, found in answered.values() for s in task.scorer(task.examples, found)]
    if isinstance(system, Analyzer):
        scores += _product_scores(system, answered)
    return scores + [s for task, found in answered.values() for s in _held_out_scores(task, found)]


def _held_out_scores(task: Task, documents: Sequence[Document]) -> list[Score]:
    """Again, for the sources that no model is trained on."""
    kept = [n for n, example in enumerate(task.examples) if example.source in catalogue.HELD_OUT]
    if not kept or task.name not in _ON_RAW_TEXT:
        return []
    scores = task.scorer([task.examples[n] for n in kept], [documents[n] for n in kept])
    return [replace(score, name=f"Held-out sources. {score.name}") for score in scores]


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
        elif name == "references" and all(
            e.has_whole_chains and e.has_all_references for e in examples
        ):
            yield from name_scores(examples, documents)
        elif name == "relations" and "pairs" in answered:
            pairs, as_pairs = answered["pairs"]
            by_id = {pair.id: found for pair, found in zip(pairs.examples, as_pairs, strict=True)}
            yield from in_context_scores(examples, documents, by_id)
            yield from sure_sense_scores(examples, documents)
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
        for document in analyzer.pipe(_input(example, given_gaps) for example in examples):
            documents.append(document)
            advance(len(document.text))
    return documents


def _input(example: Example, gives_gaps: bool) -> Record:
    fields = record(example, gives_gaps)
    return parse_record(fields) if example.standalone is None else QuestionJob().record(fields)
