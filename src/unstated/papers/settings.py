"""An experiment's settings: the paper's, changed for the data at hand and then by the user."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from unstated.errors import InputError


class BaseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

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

    def described(self) -> str:
        def shown(name: str, value: object) -> str:
            default = type(self).model_fields[name].default
            return f"`{name}={value}`" + f" (default {default})" * bool(value != default)

        return ", ".join(shown(name, value) for name, value in self)
