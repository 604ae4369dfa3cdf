"""The fields of the labelled format. docs/labelled-format.md explains them."""

from typing import Literal

from pydantic import BaseModel

from unstated.analysis import Span

LABELLED_FORMAT = 1


class Place(BaseModel):
    """A span as results write it, so that corrected results can be read."""

    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Antecedent(Place):
    parts: list[Place] = []


class Anaphor(BaseModel):
    refers_to: Literal["text", "speaker", "addressee", "none"] | None = None
    entity: int | None = None
    entities: list[int] = []  # that are the antecedent only together
    antecedents: list[Span] = []
    antecedent: Antecedent | None = None
    parts: list[Span] = []


class Zero(Anaphor):
    offset: int
    role: Literal["subject", "object", "possessive", "topic", "other"] | None = None
    needed: bool | None = None
    pronoun: str | None = None
    preposition: str | None = None


class Reference(Anaphor, Place):
    kind: Literal["pronoun", "nominal", "contrast"]


class Entity(BaseModel):
    name: Span | Place
    spans: list[Span]


class Relation(BaseModel):
    arg1: Span | None = None
    arg2: Span | None = None
    type: Literal["implicit", "explicit", "none"] = "implicit"
    sense: str | None = None
    subsense: str | None = None
    connective: str | None = None
    connective_spans: list[Span] = []


class Source(BaseModel):
    corpus: str
    document: str
    end: int | None = None  # of the stretch that is labelled
    sha256: str


class LastTurn(BaseModel):
    text: str | None = None  # by default, the turn that follows in the source
    zeros: list[Zero] = []
    references: list[Reference] = []
    standalone: str | list[tuple[int, int, str]] = []  # or the edits that make it
    tempting: bool = False


class Labels(BaseModel):
    format: int = LABELLED_FORMAT
    genre: str | None = None
    source: Source | None = None
    markdown: bool = False
    coverage: Literal["all", "needed", "some"] = "all"
    zeros: list[Zero] | None = None
    references: list[Reference] | None = None
    entities: list[Entity] = []
    relations: list[Relation] | None = None
    last_turns: list[LastTurn] | None = None
