"""Recipes: TOML files that say, for each language, what to train on and how."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from unstated.errors import InputError, first_problem
from unstated.text.language import LANGUAGES
from unstated.text.windows import LONGEST_SEGMENT

_BUNDLED = Path(__file__).parent / "recipes"
_LONGEST_WINDOW = 440  # with the remembered mentions, this fills 512 positions


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(_Strict):
    corpus: str  # a name, or the path of a labelled file
    view: Literal["whole", "implicit-pairs", "stripped-pairs", "short-chats"] = "whole"
    share: float = Field(default=1.0, gt=0, le=1)  # of its documents
    passes: float = Field(default=1.0, gt=0)
    until: float = Field(default=1.0, gt=0, le=1)  # the share of the run after which it is not seen


class LossWeights(_Strict):
    gap: float = 1.0
    role: float = 0.3
    pronoun: float = 0.7
    noun_phrase: float = 0.1
    reference: float = 1.0
    mention: float = 0.3
    name: float = 0.3
    proposer: float = 0.8
    pairwise: float = 0.2
    ranker: float = 0.4  # cross-entropy beside the pairwise loss, so that scores are probabilities
    unit: float = 0.4
    type: float = 0.5
    sense: float = 1.0
    explicit_sense: float = 0.4
    subsense: float = 0.5
    connective: float = 0.3
    cue: float = 0.3
    teacher_states: float = 0.2
    teacher_tags: float = 0.7
    teacher_relations: float = 0.5
    teacher_zeros: float = 0.4
    teacher_references: float = 0.5


class Recipe(_Strict):
    """How to train one language, from a hub `encoder` or from the `base` model's weights."""

    encoder: str | None = None
    revision: str | None = None
    base: str | None = None
    teacher: str | None = None
    layers: int | None = Field(default=None, gt=0)  # keep only the lowest ones
    frozen_layers: int = Field(default=0, ge=0)
    vocabulary: int | None = Field(default=None, gt=0)
    adapter_rank: int = Field(default=0, ge=0)  # 0 trains the encoder's own matrices
    heads: int = Field(default=0, ge=0)  # 0 keeps them all
    feed_forward: int = Field(default=0, ge=0)
    window: int = Field(default=256, ge=2 * LONGEST_SEGMENT, le=_LONGEST_WINDOW)
    context: int = Field(default=64, ge=0, le=LONGEST_SEGMENT)
    remembered_mentions: int = Field(default=6, gt=0)
    width: int = Field(default=256, gt=0, multiple_of=4)
    slices: int = Field(default=32, ge=0)
    bfloat16: bool = False  # for the transformer's sums; slow on a CPU that does not have it
    seed: int = 1
    batch_tokens: int = Field(default=1024, gt=0)
    encoder_rate: float = Field(default=1e-4, ge=0)
    head_rate: float = Field(default=6e-4, gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    tensor_l1: float = Field(default=0.1, ge=0)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    losses: LossWeights = LossWeights()
    train: list[Source] = []
    dev: list[str] = []
    without_genres: list[str] = []  # kept out of training and calibration

    @model_validator(mode="after")
    def _check_combination(self) -> "Recipe":
        if self.adapter_rank and (self.vocabulary or self.heads or self.feed_forward):
            raise ValueError("adapters need a whole encoder, with no vocabulary or pruning")
        if self.base and (self.heads or self.feed_forward):
            raise ValueError("pruning goes with an encoder, not with a base")
        return self


def load_recipes(name: str, settings: Sequence[str] = ()) -> dict[str, Recipe]:
    """A bundled recipe or a file, by language. A setting is `key=value` or `zh.key=value`."""
    path = Path(name) if name.endswith(".toml") else _BUNDLED / f"{name}.toml"
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError:
        known = ", ".join(sorted(recipe.stem for recipe in _BUNDLED.glob("*.toml")))
        raise InputError(
            f"there is no recipe {name!r}; give one of {known}, or a .toml file"
        ) from None
    except ValueError as error:
        raise InputError(f"not UTF-8 TOML: {error}", source=str(path)) from None
    if not tables or any(
        key not in LANGUAGES or not isinstance(tables[key], dict) for key in tables
    ):
        raise InputError("a recipe holds a [zh] table, an [en] table or both", source=str(path))
    for setting in settings:
        _apply(tables, setting)
    try:
        return {lang: Recipe.model_validate(table) for lang, table in tables.items()}
    except ValidationError as error:
        problem = f"{first_problem(error)}; see docs/training.md"
        raise InputError(problem, source=str(path)) from None


def _apply(tables: dict[str, Any], setting: str) -> None:
    key, equals, text = setting.partition("=")
    if not equals:
        raise InputError(f"the setting {setting!r} must look like key=value")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    keys = key.strip().split(".")
    for lang, table in tables.items():
        if keys[0] in LANGUAGES and keys[0] != lang:
            continue
        *parents, last = keys[1:] if keys[0] == lang and len(keys) > 1 else keys
        target = table
        for parent in parents:
            target = target.setdefault(parent, {})
            if not isinstance(target, dict):
                raise InputError(
                    f"{parent} is no table, so {key} cannot be set; set {parent} whole"
                )
        target[last] = value
        if last == "encoder":
            target.pop("revision", None)  # it pins the recipe's own encoder
            target.pop("base", None)
