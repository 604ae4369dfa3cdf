"""Results as lines of JSON, and back."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from unstated.analysis import FINDINGS, FORMAT, Analysis, plain
from unstated.errors import InputError, first_problem
from unstated.support.json_values import dumps

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_ITEMS_AT_ONCE = 500
_ALWAYS_THERE = ("format", "sentences", "zeros", "relations")


def json_parts(analysis: Analysis, more: Mapping[str, Any]) -> Iterator[str]:
    """The result and `more` as a line of JSON, in parts, since a novel's would fill the memory."""
    lists = {name: getattr(analysis, name) for name in FINDINGS}
    if sum(map(len, lists.values())) <= _ITEMS_AT_ONCE:
        yield dumps(analysis.to_dict() | dict(more)) + "\n"
        return
    emptied: dict[str, Any] = {name: [] for name in FINDINGS}
    for index, (key, value) in enumerate(
        (replace(analysis, **emptied).to_dict() | dict(more)).items()
    ):
        yield f"{', ' if index else '{'}{dumps(key)}: "
        yield from _list_parts(lists[key]) if key in lists else [dumps(value)]
    yield "}\n"


def _list_parts(items: list[Any]) -> Iterator[str]:
    yield "["
    for at in range(0, len(items), _ITEMS_AT_ONCE):
        members = dumps(plain(items[at : at + _ITEMS_AT_ONCE]))[1:-1]
        yield f", {members}" if at else members
    yield "]"


def from_dict(data: Mapping[str, Any]) -> Analysis:
    """Check a stored result. Unknown keys are ignored, and fields newer than it get defaults."""
    from pydantic import ValidationError

    if not isinstance(data, Mapping):
        raise _not_a_result(f"it is {type(data).__name__}")
    if isinstance(version := data.get("format"), int) and version > FORMAT:
        raise InputError(
            f"the result has format {version}, and this release reads up to {FORMAT}; "
            "upgrade unstated"
        )
    if "error" in data:
        raise InputError("this is the error record of a bad input, not a result; skip it")
    if missing := [key for key in _ALWAYS_THERE if key not in data]:
        raise _not_a_result(f"it has no {missing[0]!r}")
    try:
        return _adapter().validate_python({**data, "meta": deepcopy(data.get("meta") or {})})
    except ValidationError as error:
        raise _not_a_result(first_problem(error)) from None


@cache
def _adapter() -> "TypeAdapter[Analysis]":
    from pydantic import TypeAdapter  # slow to import, and most runs read no result

    return TypeAdapter(Analysis)


def _not_a_result(problem: str) -> InputError:
    return InputError(f"this is not a result ({problem}); give what to_dict returned")
