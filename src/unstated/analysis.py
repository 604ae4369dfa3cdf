"""The data types of a result. Offsets count code points of its `text`, ends exclusive."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from unstated.errors import UnstatedError

FORMAT = 1
FINDINGS = ("sentences", "zeros", "references", "entities", "relations")  # grow with the text
_ONLY_IF_SET = ("attention", "preposition", "parts")


class Span(NamedTuple):
    """A stretch of a text, from `start` up to but not including `end`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence's place and its language: "zh", "en" or "other"."""

    start: int
    end: int
    lang: str


@dataclass(frozen=True, slots=True)
class Turn:
    """One turn of a dialogue. An unknown speaker is None."""

    start: int
    end: int
    speaker: str | None


@dataclass(frozen=True, slots=True)
class Name:
    """The mention that best identifies an entity."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A span that a zero or a reference may stand for, with the probability that it does.

    The antecedent of a phrase such as "both" has `parts`, and its own span is the first of them.
    """

    start: int
    end: int
    text: str
    score: float
    parts: tuple[Name, ...] = ()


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
    entity: int | None = None  # an index into the document's entities
    preposition: str | None = None  # of an English gap: "the population [of Lyon]"
    attention: Attention | None = field(default=None, repr=False)  # only with `explain=True`


@dataclass(frozen=True, kw_only=True, slots=True)
class Reference:
    """An overt phrase that points back. Its `kind` is "pronoun", "nominal" or "contrast"."""

    start: int
    end: int
    text: str
    kind: str
    sentence: int
    score: float
    refers_to: str
    antecedent: Mention | None
    candidates: list[Mention]
    entity: int | None = None
    attention: Attention | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Entity:
    """A chain of mentions of one thing, in reading order."""

    name: Name
    spans: list[Span]


@dataclass(frozen=True, slots=True)
class Heading:
    """A title or a section's heading, without its marks. Level 1 is the highest."""

    start: int
    end: int
    level: int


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
class Analysis:
    """A text with what it leaves unstated, as plain data. `Document` adds the methods."""

    id: str | int | None = None
    lang: str
    text: str
    sentences: list[Sentence] = field(default_factory=list)
    zeros: list[Zero] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    turns: list[Turn] | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    markup: list[Span] = field(default_factory=list)  # the stretches that were not read as text
    headings: list[Heading] = field(default_factory=list)
    # The model's bar for an insertion. It travels with the result, so that a stored document
    # is rewritten the same way without the model.
    rewrite_threshold: float = 0.5

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values."""
        data: dict[str, Any] = {
            "format": FORMAT,
            "id": self.id,
            "lang": self.lang,
            "text": self.text,
            **{name: plain(getattr(self, name)) for name in FINDINGS},
            "rewrite_threshold": self.rewrite_threshold,
        }
        if self.turns is not None:
            data["turns"] = plain(self.turns)
        if self.markup:
            data["markup"] = plain(self.markup)
        if self.headings:
            data["headings"] = plain(self.headings)
        if self.meta:
            data["meta"] = deepcopy(self.meta)
        return data


@dataclass(frozen=True)
class Edit:
    """`old`, at `[start, end)` of the input, becomes `new`."""

    start: int
    end: int
    old: str
    new: str
    kind: str  # "antecedent", "pronoun", "reference", "contrast" or "connective"


@dataclass(frozen=True)
class Withheld(Edit):
    """An edit that was considered and not made. docs/rewriting.md lists the reasons."""

    reason: str


@dataclass(frozen=True)
class Rewrite:
    """A rewritten text, the edits that made it and, for a dialogue, each rewritten turn."""

    text: str
    edits: list[Edit]
    turns: list[str] | None
    withheld: list[Withheld] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The fields that a rewritten result gains."""
        data: dict[str, Any] = {
            "rewritten": self.text,
            "edits": [asdict(edit) for edit in self.edits],
            "withheld": [asdict(edit) for edit in self.withheld],
        }
        return data if self.turns is None else data | {"rewritten_turns": list(self.turns)}


@dataclass(frozen=True, kw_only=True)
class Question:
    """A chat's last question, made to stand alone. Its edits' offsets count in `original`.

    `text` is for people and for prompts. `query` is for a search engine, and may also hold names
    that the question only probably depends on.
    """

    id: str | int | None
    original: str
    text: str
    query: str
    edits: list[Edit]
    withheld: list[Withheld]

    def to_dict(self) -> dict[str, Any]:
        """The question as plain JSON values, with `text` under the key `question`."""
        fields = {"question" if key == "text" else key: v for key, v in asdict(self).items()}
        return {"format": FORMAT, **fields}


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """The stretch `[start, end)` of a document, made to stand alone.

    `text` is for people and for prompts. `search_text` is what to index: it adds the `headings`
    above the chunk, and names that are only probable.
    """

    start: int
    end: int
    text: str
    search_text: str
    headings: list[str]
    edits: list[Edit]


class Chunks(list[Chunk]):
    """A document's chunks in order: a list that also has the document's `id`."""

    id: str | int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The chunks as plain JSON values."""
        return {"format": FORMAT, "id": self.id, "chunks": [asdict(chunk) for chunk in self]}


@dataclass(frozen=True, kw_only=True)
class Failure:
    """What stands in a batch's results in place of a bad record."""

    id: str | int | None
    code: str
    message: str
    line: int | None
    file: str | None = None

    @classmethod
    def of(cls, error: UnstatedError, record: object = None) -> "Failure":
        """The failure that `error` caused, with the id of `record`."""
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
        """The error record, as the commands write it."""
        error = {"code": self.code, "message": self.message, "line": self.line}
        if self.file:
            error["file"] = self.file
        return {"format": FORMAT, "id": self.id, "error": error}


def plain(value: Any) -> Any:
    """A part of an analysis as JSON values."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return dict(value)
    parts = ((key, getattr(value, key)) for key in value.__slots__)
    return {key: plain(part) for key, part in parts if part or key not in _ONLY_IF_SET}
