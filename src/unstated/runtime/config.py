"""The `config.json` of one language in a model folder."""

import json
from dataclasses import asdict, dataclass, field, replace
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from unstated.errors import ModelError, first_problem, one_line
from unstated.text.tokens import SpecialIds

MODEL_FORMAT = 2


@dataclass(frozen=True)
class Labels:
    senses: list[str]
    subsenses: list[str]  # each with its sense: "Temporal.Synchronous"
    connectives: list[str]
    fitting_connectives: dict[str, list[str]]  # by subsense
    prepositions: list[str] = field(default_factory=list)  # of English gaps; "" is none


@dataclass(frozen=True)
class Architecture:
    """What rebuilds the network for fine-tuning, and the windows that it was trained on."""

    encoder: str
    transformer: dict[str, Any]
    width: int
    slices: int
    has_zeros: bool
    window: int = 256  # tokens of context and body
    context: int = 64
    heads: int = 0  # the attention heads that are left, where some were pruned
    has_references: bool = False  # overt anaphors and entities, which format 1 lacks
    word_width: int = 0  # of the low layer's view of each word, which ends its zero state
    word_layer: int = 2
    # The first three are nested: each is conditional on the one before. `copied` (the filler stands
    # in the text) is what the rewrite corpus labels, and serves only to learn from it.
    tags: tuple[str, ...] = ("gap", "needed", "copied", "unit")
    widest_span: int = 20  # tokens
    context_tokens: int = 10  # on each side of a gap or a candidate, as in HAN-PL
    content_tokens: int = 8
    shortlist: int = 8
    remembered_mentions: int = 3
    # Where the buckets of the distance from a gap to a candidate begin.
    clause_steps: tuple[int, ...] = (1, 2, 3, 4, 6, 9, 14)
    sentence_steps: tuple[int, ...] = (1, 2, 3, 5)


@dataclass(frozen=True)
class Pin:
    """The pretrained weights that a model's adapters belong to."""

    name: str
    revision: str  # empty for a local folder
    sha256: str


@dataclass(frozen=True)
class Calibration:
    """Thresholds, and the corrections that make scores probabilities. All are fitted on dev."""

    gap_threshold: float = 0.5
    needed_threshold: float = 0.5
    rewrite_threshold: float = 0.5
    question_threshold: float | None = None  # by default, the same
    reference_thresholds: dict[str, float] = field(default_factory=dict)  # by kind
    unit_threshold: float = 0.5
    relation_threshold: float = 0.5
    gap_temperature: float = 1.0
    gap_bias: float = 0.0
    antecedent_temperature: float = 1.0
    sense_temperature: float = 1.0
    sense_bias: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    lang: str
    special_ids: SpecialIds
    labels: Labels
    architecture: Architecture
    calibration: Calibration = field(default_factory=Calibration)
    pretrained: Pin | None = None  # where the folder holds adapters in place of an encoder
    provenance: dict[str, Any] = field(default_factory=dict)  # the recipe and data, for the card
    sha256: dict[str, str] = field(default_factory=dict)  # of the folder's other files

    def with_checksums(self, folder: Path) -> "Config":
        paths = sorted(p for p in folder.iterdir() if p.name not in ("config.json", "README.md"))
        return replace(self, sha256={p.name: checksum(p) for p in paths})

    def read(self, path: Path) -> bytes:
        """A changed weight would otherwise load, and give wrong answers in silence."""
        try:
            content = path.read_bytes()
        except OSError as error:
            raise damaged(path, error) from None
        if path.name in self.sha256 and sha256(content).hexdigest() != self.sha256[path.name]:
            raise damaged(path, ValueError("its checksum is wrong"))
        return content

    def save(self, folder: Path) -> None:
        data = {"format": MODEL_FORMAT, **asdict(self)}
        text = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
        (folder / "config.json").write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Config":
        from pydantic import TypeAdapter, ValidationError

        path = folder / "config.json"
        try:
            data = json.loads(path.read_bytes())
            if data["format"] > MODEL_FORMAT:
                raise ModelError(
                    f"the model has format {data['format']}, and this release reads up to "
                    f"{MODEL_FORMAT}; upgrade unstated",
                    source=str(path),
                )
            return TypeAdapter(cls).validate_python(data)
        except ValidationError as error:
            raise damaged(path, ValueError(first_problem(error))) from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path, error) from None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def damaged(path: Path, error: Exception) -> ModelError:
    cause = f"no {error}" if isinstance(error, KeyError) else one_line(error)
    return ModelError(
        f"the model is damaged ({cause}); copy or download its folder again", source=str(path)
    )
