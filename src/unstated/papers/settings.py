"""An experiment's settings: the paper's, changed for the data at hand and then by the user."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from unstated.corpora.catalogue import lookup
from unstated.errors import InputError

logger = logging.getLogger(__name__)

# On the command line they are parted by commas.
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda its: its.replace(",", " ").split() if isinstance(its, str) else its),
]


def at_hand(names: Sequence[str], data: Path) -> list[str]:
    """Those of the corpora whose text is in `data`. A run can do without the others."""
    kept = []
    for name in names:
        needed = lookup(name).text_from if lookup(name).is_bundled else [name]
        if all((data / its).is_dir() for its in needed):
            kept.append(name)
        else:
            logger.warning("%s is left out; for it, run `unstated data download %s`", name, name)
    return kept


class BaseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    newer: ClassVar[tuple[str, ...]] = ()  # than the first release

    @classmethod
    def chosen(cls, presets: Mapping[str, Any], given: Sequence[str]) -> Self:
        values = dict(presets)
        for setting in given:
            key, equals, value = setting.partition("=")
            if not equals:
                raise InputError(f"the setting {setting!r} must look like key=value")
            values[key.strip()] = None if value == "none" else value
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            known = ", ".join(cls.model_fields)
            raise InputError(
                f"{first['loc'][0]}: {first['msg']}; the settings are {known}"
            ) from None

    def __repr_args__(self) -> list[tuple[str, Any]]:
        """A run is known by these. Newer settings count only once changed, so old runs resume."""
        fields = type(self).model_fields
        return [
            (name, its)
            for name, its in self
            if name not in self.newer or its != fields[name].default
        ]

    def described(self) -> str:
        def shown(name: str, value: object) -> str:
            default = type(self).model_fields[name].default
            change = "" if value == default else f" (default {_typed(default)})"
            return f"`{name}={_typed(value)}`{change}"

        return ", ".join(shown(name, value) for name, value in self)


def _typed(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)
