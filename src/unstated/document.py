"""The result of an analysis. Offsets count code points of `Document.text`, ends exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from unstated.errors import UnstatedError
    from unstated.rewriting import Rewrite

FORMAT = 1


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    lang: str


@dataclass(frozen=True, slots=True)
class Turn:
    start: int
    end: int
    speaker: str | None


@dataclass(frozen=True, slots=True)
class Mention:
    """A span that a zero may stand for, with the probability that it does."""

    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Attention:
    """What a network looked at: each row's attention over the columns, and each side's weights.

    For a zero, the rows surround the gap, the columns surround the best candidate, and `words`
    are that candidate's own. For a relation, they are the two arguments.
    """

    rows: list[str]
    columns: list[str]
    weights: list[list[float]]
    row_weights: list[float]
    column_weights: list[float]
    words: list[str] = field(default_factory=list)
    word_weights: list[float] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True, slots=True)
class Zero:
    """A dropped pronoun: where it belongs, what it would be, and what it refers to."""

    offset: int
    sentence: int
    score: float
    role: str
    needed: bool
    needed_score: float
    pronoun: str | None
    pronouns: dict[str, float]
    refers_to: str
    antecedent: Mention | None
    candidates: list[Mention]
    attention: Attention | None = field(default=None, repr=False)  # only with `explain=True`


@dataclass(frozen=True, kw_only=True, slots=True)
class Relation:
    """How two neighbouring units connect. `arg1` is the one that comes first in the text."""

    arg1: Span
    arg2: Span
    type: str
    sense: str
    subsense: str | None
    connective: str | None
    connective_spans: list[Span]
    score: float
    senses: dict[str, float]
    attention: Attention | None = field(default=None, repr=False)


@dataclass(kw_only=True)
class Document:
    """A text with what it leaves unstated."""

    id: str | int | None = None
    lang: str
    text: str
    sentences: list[Sentence] = field(default_factory=list)
    zeros: list[Zero] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    turns: list[Turn] | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    markup: list[Span] = field(default_factory=list)  # the stretches that were not read as text
    # The model's bar for an insertion. It travels with the result, so that a stored document
    # is rewritten the same way without the model.
    rewrite_threshold: float = 0.5

    def rewrite(
        self,
        insert: Literal["antecedent", "pronoun"] = "antecedent",
        *,
        all: bool = False,
        connectives: bool = False,
        threshold: float | None = None,
    ) -> "Rewrite":
        """Spell out the needed gaps (`all`: every gap) whose filler reaches `threshold`."""
        from unstated.rewriting import rewrite

        return rewrite(
            self,
            insert=insert,
            every_gap=all,
            connectives=connectives,
            threshold=self.rewrite_threshold if threshold is None else threshold,
        )

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values."""
        from unstated.formats.results import to_dict

        return to_dict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Document":
        """The inverse of `to_dict`. Unknown keys are ignored."""
        from unstated.formats.results import from_dict

        return from_dict(data)

    def to_html(self) -> str:
        """The viewer, as one self-contained page."""
        from unstated.web.viewer import standalone

        return "".join(standalone([self]))

    def _repr_html_(self) -> str:
        from unstated.web.viewer import for_notebook

        return for_notebook(self)


@dataclass(frozen=True, kw_only=True)
class Failure:
    """What stands in a batch's results in place of a bad record."""

    id: str | int | None
    code: str
    message: str
    line: int | None
    file: str | None = None

    @classmethod
    def of(cls, error: "UnstatedError", record: object = None) -> "Failure":
        identifier = (
            record.get("id") if isinstance(record, Mapping) else getattr(record, "id", None)
        )
        return cls(
            id=identifier if isinstance(identifier, str | int) else None,
            code=error.code,
            message=error.message,
            line=error.line,
            file=error.source,
        )

    def to_dict(self) -> dict[str, Any]:
        error = {"code": self.code, "message": self.message, "line": self.line}
        if self.file:
            error["file"] = self.file
        return {"format": FORMAT, "id": self.id, "error": error}
