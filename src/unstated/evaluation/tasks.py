"""What a corpus asks of a system: groups of records with stable ids, and how each is scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from unstated.corpora.edits import punctuated
from unstated.corpora.examples import Example
from unstated.corpora.pairs import arguments, implicit_pairs
from unstated.document import Document
from unstated.evaluation import baselines
from unstated.evaluation.metrics import Score
from unstated.evaluation.questions import question_scores
from unstated.evaluation.reference_baseline import reference_baselines
from unstated.evaluation.references import links_of, reference_scores
from unstated.evaluation.relations import document_scores, pair_scores
from unstated.evaluation.zeros import Guess, Guesses, end_to_end_scores, given_gap_scores
from unstated.rewriting.questions import question

Scorer = Callable[[Sequence[Example], Sequence[Document]], list[Score]]


@dataclass(frozen=True)
class Task:
    name: str
    examples: Sequence[Example]
    scorer: Scorer
    gives_gaps: bool = False

    def records(self) -> Iterator[dict[str, Any]]:
        for example in self.examples:
            yield {"id": f"{self.name}/{example.id}", **record(example, self.gives_gaps)}


def tasks(examples: Sequence[Example]) -> list[Task]:
    if chats := [example for example in examples if example.standalone is not None]:
        return [Task("questions", chats, _questions)]
    marked = [example for example in examples if example.gap_coverage in ("all", "needed")]
    found = [Task("zeros", marked, _end_to_end)]
    # Plain GuoFeng tells only first and second persons apart, which is no test of antecedents.
    if any(zero.antecedents for example in examples for zero in example.zeros):
        linked = [example for example in examples if example.zeros and not example.is_pair]
        found.append(Task("gaps", linked, _given_gaps, gives_gaps=True))
        if all(example.gap_coverage == "copied" for example in examples):
            scorer = partial(_given_gaps, note=", punctuation added")
            found.append(Task("punctuated", [*map(punctuated, linked)], scorer, gives_gaps=True))
    found += [
        Task("references", [e for e in examples if e.references], _references),
        Task("pairs", [pair for example in examples for pair in implicit_pairs(example)], _pairs),
        Task("relations", [e for e in examples if e.has_all_relations], document_scores),
    ]
    return [task for task in found if task.examples]


def record(example: Example, gives_gaps: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"lang": example.lang}
    if example.is_pair:
        first, second = arguments(example, example.relations[0])
        return fields | {"arg1": first, "arg2": second}
    turns = [{"speaker": t.speaker, "text": example.text[t.start : t.end]} for t in example.turns]
    fields |= {"turns": turns} if turns else {"text": example.text}
    return fields | ({"gaps": [zero.offset for zero in example.zeros]} if gives_gaps else {})


def guesses(documents: Sequence[Document]) -> Guesses:
    return [[Guess.of(zero) for zero in document.zeros] for document in documents]


def _end_to_end(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    return end_to_end_scores(examples, guesses(documents), baselines.end_to_end_baselines(examples))


def _given_gaps(
    examples: Sequence[Example], documents: Sequence[Document], note: str = ""
) -> list[Score]:
    rules = baselines.given_gap_baselines(examples)
    return given_gap_scores(examples, guesses(documents), rules, note)


def _references(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    return reference_scores(examples, [*map(links_of, documents)], reference_baselines(examples))


def _questions(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    """Another system's answer is a document that holds only its question."""
    return question_scores(examples, [question(document).text for document in documents])


def _pairs(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    return pair_scores(examples, [document.relations[0] for document in documents])
