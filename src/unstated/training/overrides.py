"""From a recipe's name and the command's options to what each language is trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unstated.corpora import catalogue
from unstated.errors import InputError
from unstated.training.recipe import Recipe, Source, load_recipes


@dataclass(frozen=True)
class Changes:
    settings: list[str]
    labelled: list[Path]
    passes: float
    dev: list[str]
    encoder: str | None
    base: str | None
    seed: int | None


def changed_recipes(name: str, lang: str | None, changes: Changes, data: Path) -> dict[str, Recipe]:
    if changes.encoder and changes.base:
        raise InputError("training starts from an encoder or from a base model; give only one")
    languages = {path: _languages(path, data) for path in changes.labelled}
    recipes = {}
    for its_lang, recipe in load_recipes(name, changes.settings).items():
        own = [
            Source(corpus=str(p), passes=changes.passes)
            for p in languages
            if its_lang in languages[p]
        ]
        if lang in (None, its_lang) and (recipe.train or own):
            update = {"train": [*recipe.train, *own], "dev": [*recipe.dev, *changes.dev]}
            recipes[its_lang] = recipe.model_copy(update=update | _start(changes))
    if not recipes:
        raise InputError(f"{name} has no {lang or 'training'} data; add some with --labelled")
    if changes.encoder and len(recipes) > 1:
        raise InputError("an encoder serves one language; give --lang too")
    return recipes


def _languages(path: Path, data: Path) -> set[str]:
    if not catalogue.is_labelled_file(str(path)):
        raise InputError(
            "give a .jsonl or .json file; see docs/labelled-format.md", source=str(path)
        )
    return {example.lang for example in catalogue.read(str(path), "train", data).examples}


def _start(changes: Changes) -> dict[str, Any]:
    update: dict[str, Any] = {} if changes.seed is None else {"seed": changes.seed}
    if changes.encoder or changes.base:
        update |= {"encoder": changes.encoder, "revision": None, "base": changes.base}
    if changes.base:  # its shape is settled
        update |= {"teacher": None, "adapter_rank": 0, "heads": 0, "feed_forward": 0}
    return update
