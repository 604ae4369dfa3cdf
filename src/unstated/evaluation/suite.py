"""Running a model over a corpus, and scoring whatever that corpus labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.corpora.editing import punctuated
from unstated.corpora.examples import Example, Split
from unstated.corpora.pairs import arguments, implicit_pairs
from unstated.document import Document
from unstated.errors import CorpusError
from unstated.evaluation import baselines
from unstated.evaluation.metrics import Score
from unstated.evaluation.relations import document_scores, pair_scores
from unstated.evaluation.zeros import Guess, Guesses, end_to_end_scores, given_gap_scores
from unstated.progress import progress

# What `unstated evaluate` scores when it is given no corpus.
STANDARD = (
    "guofeng",
    "rewrite",
    "csrl",
    "cec",
    "ted-cdb",
    "gum",
    *(name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled),
)


@dataclass(frozen=True)
class Report:
    corpus: str
    split: str
    lang: str
    labels: str  # whose they are
    documents: int
    left_out: dict[str, int]
    scores: list[Score]


def evaluate(
    analyzer: Analyzer, corpus: str, split: Split, data: Path, lang: str | None = None
) -> Report:
    reading = catalogue.read(corpus, split, data)
    examples = [example for example in reading.examples if lang in (None, example.lang)]
    scores = [*_zero_scores(analyzer, examples), *_relation_scores(analyzer, examples)]
    if not scores:
        raise CorpusError(
            f"{corpus} has no {split} labels to score; choose another corpus or split"
        )
    is_file = catalogue.is_labelled_file(corpus)
    return Report(
        corpus=Path(corpus).name,
        split="all" if is_file else split,
        lang="+".join(sorted({example.lang for example in examples})),
        labels="own" if is_file else "model" if catalogue.lookup(corpus).is_bundled else "human",
        documents=len(examples),
        left_out=dict(reading.left_out),
        scores=scores,
    )


def analyses(
    analyzer: Analyzer, examples: Sequence[Example], *, given_gaps: bool = False
) -> list[Document]:
    documents = []
    with progress("Scoring", total=sum(len(example.text) for example in examples)) as advance:
        for document in analyzer.pipe(_record(example, given_gaps) for example in examples):
            documents.append(document)
            advance(len(document.text))
    return documents


def guesses(documents: Sequence[Document]) -> Guesses:
    return [[Guess.of(zero) for zero in document.zeros] for document in documents]


def _record(example: Example, given_gaps: bool) -> dict[str, Any]:
    record: dict[str, Any] = {"lang": example.lang}
    if example.is_pair:
        return record | dict(
            zip(("arg1", "arg2"), arguments(example, example.relations[0]), strict=True)
        )
    if given_gaps:
        record["gaps"] = [zero.offset for zero in example.zeros]
    turns = [{"speaker": t.speaker, "text": example.text[t.start : t.end]} for t in example.turns]
    return record | ({"turns": turns} if turns else {"text": example.text})


def _zero_scores(analyzer: Analyzer, examples: Sequence[Example]) -> Iterator[Score]:
    marked = [example for example in examples if example.gap_coverage in ("all", "needed")]
    if marked:
        found = guesses(analyses(analyzer, marked))
        yield from end_to_end_scores(marked, found, baselines.end_to_end_baselines(marked))
    # Plain GuoFeng tells only first and second persons apart, which is no test of antecedents.
    if not any(zero.antecedents for example in examples for zero in example.zeros):
        return
    versions = {"": [example for example in examples if example.zeros and not example.is_pair]}
    if all(example.gap_coverage == "copied" for example in examples):
        versions[", punctuation added"] = [punctuated(example) for example in versions[""]]
    for note, version in versions.items():
        resolved = guesses(analyses(analyzer, version, given_gaps=True))
        yield from given_gap_scores(version, resolved, baselines.given_gap_baselines(version), note)


def _relation_scores(analyzer: Analyzer, examples: Sequence[Example]) -> Iterator[Score]:
    if pairs := [pair for example in examples for pair in implicit_pairs(example)]:
        yield from pair_scores(pairs, [d.relations[0] for d in analyses(analyzer, pairs)])
    if whole := [example for example in examples if example.has_all_relations]:
        yield from document_scores(whole, analyses(analyzer, whole))
