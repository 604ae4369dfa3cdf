"""Another system's answers to the exported records. docs/evaluation.md has the format."""

import logging
from pathlib import Path

from pydantic import BaseModel, ValidationError

from unstated.analysis import Mention, Reference, Relation, Span, Zero
from unstated.corpora.examples import Example
from unstated.corpora.labelled import records
from unstated.corpora.pairs import parts
from unstated.document import Document
from unstated.errors import InputError, first_problem
from unstated.evaluation.tasks import Task
from unstated.text.segmentation import segment

logger = logging.getLogger(__name__)


class _Mention(BaseModel):
    start: int
    end: int


class _Zero(BaseModel):
    offset: int
    role: str = "subject"
    needed: bool = True
    pronoun: str | None = None
    refers_to: str | None = None
    antecedent: _Mention | None = None
    candidates: list[_Mention] = []


class _Reference(_Mention):
    kind: str = "pronoun"
    antecedent: _Mention | None = None


class _Relation(BaseModel):
    arg1: Span = Span(0, 0)
    arg2: Span = Span(0, 0)
    type: str = "implicit"
    sense: str
    subsense: str | None = None
    connective: str | None = None


class _Answer(BaseModel):
    id: str
    zeros: list[_Zero] = []
    references: list[_Reference] = []
    relations: list[_Relation] = []
    question: str | None = None


class Predictions:
    def __init__(self, path: Path) -> None:
        self._source = str(path)
        self._answers: dict[str, tuple[int, _Answer]] = {}
        self._used: set[str] = set()
        for line, record in records(path):
            try:
                answer = _Answer.model_validate(record)
            except ValidationError as error:
                raise self._error(first_problem(error), line) from None
            if self._answers.setdefault(answer.id, (line, answer))[0] != line:
                raise self._error(f"{answer.id} is answered twice", line)

    def __call__(self, task: Task) -> list[Document] | None:
        """A system may leave out a whole task, but no part of one."""
        names = [record["id"] for record in task.records()]
        missing = [name for name in names if name not in self._answers]
        if len(missing) == len(names):
            logger.warning("%s has no answers to the task %r", self._source, task.name)
            return None
        if missing:
            raise self._error(f"{len(missing)} records have no answer, such as {missing[0]}", None)
        self._used.update(names)
        return [
            self._document(task, e, *self._answers[n])
            for e, n in zip(task.examples, names, strict=True)
        ]

    def check_all_used(self) -> None:
        for name, (line, _) in self._answers.items():
            if name not in self._used:
                raise self._error(f"{name} is no record of this corpus and split", line)

    def _document(self, task: Task, example: Example, line: int, answer: _Answer) -> Document:
        if task.name == "questions":
            if answer.question is None:
                raise self._error('the answer to a chat needs its "question"', line)
            return Document(lang=example.lang, text=answer.question)
        zeros = sorted(answer.zeros, key=lambda zero: zero.offset)
        if task.gives_gaps and [z.offset for z in zeros] != [z.offset for z in example.zeros]:
            raise self._error("the zeros must be at exactly the record's gaps", line)
        if example.is_pair and len(answer.relations) != 1:
            raise self._error("a pair's answer has exactly one relation", line)
        return Document(
            lang=example.lang,
            text=example.text,
            sentences=segment(example.text, parts(example), example.lang)[1],
            zeros=[_zero(zero) for zero in zeros],
            references=[_reference(reference) for reference in answer.references],
            relations=[
                Relation(**dict(r), connective_spans=[], score=1, senses={})
                for r in answer.relations
            ],
        )

    def _error(self, problem: str, line: int | None) -> InputError:
        return InputError(f"{problem}; see docs/evaluation.md", source=self._source, line=line)


def _reference(reference: _Reference) -> Reference:
    best = reference.antecedent
    return Reference(
        start=reference.start,
        end=reference.end,
        text="",
        kind=reference.kind,
        sentence=0,
        score=1,
        refers_to="text" if best else "none",
        antecedent=Mention(best.start, best.end, "", 1) if best else None,
        candidates=[],
    )


def _zero(zero: _Zero) -> Zero:
    best = zero.antecedent or next(iter(zero.candidates), None)
    return Zero(
        offset=zero.offset,
        sentence=0,
        score=1,
        role=zero.role,
        needed=zero.needed,
        needed_score=zero.needed,
        pronoun=zero.pronoun,
        pronouns={},
        refers_to=zero.refers_to or ("text" if best else "none"),
        antecedent=None,
        candidates=[Mention(best.start, best.end, "", 1)] if best else [],
    )
