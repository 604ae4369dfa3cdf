"""Prints docs/api.md from the docstrings: `python scripts/api_reference.py > docs/api.md`."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import unstated
from unstated import analysis

# Results hold these, though `unstated` does not export them.
RETURNED = "Rewrite Edit Withheld Name Sentence Turn Heading Span Attention".split()
OPENING = """\
# API reference

This page is generated from the docstrings by `scripts/api_reference.py`. [Usage](usage.md) has
examples, and explains the fields of a result.
"""


def description(value: Any) -> str:
    text = inspect.getdoc(value) or ""
    if not text or text.startswith(f"{getattr(value, '__name__', '')}("):  # a dataclass's own
        raise SystemExit(f"{value} needs a docstring")
    return text


def call(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    shown = str(inspect.Signature([p for p in bare if p.name != "self"]))
    shown = re.sub(r"<function (\w+) at \w+>", r"\1", shown)
    return f"```python\n{name}{shown}\n```"


def members(kind: type) -> Iterator[tuple[str, Any]]:
    for parent in kind.__mro__:
        if parent.__module__.startswith("unstated"):
            for name, member in vars(parent).items():
                is_method = inspect.isfunction(member) or isinstance(member, classmethod | property)
                if is_method and (name == "__call__" or not name.startswith("_")):
                    yield name, getattr(kind, name)


def sections(name: str, value: Any) -> Iterator[str]:
    yield f"## `{name}`"
    if not inspect.isclass(value):
        yield from (call(f"unstated.{name}", value), description(value))
        return
    yield description(value)
    if is_dataclass(value):
        yield "Fields: " + ", ".join(f"`{field.name}`" for field in fields(value)) + "."
    for its_name, member in members(value):
        yield f"### `{name}.{its_name}`"
        if not isinstance(member, property):
            yield call(name.lower() + f".{its_name}" * (its_name != "__call__"), member)
        yield description(member)


def page() -> str:
    names = sorted(unstated.__all__, key=lambda name: (name.endswith("Error"), name[0].isupper()))
    values = {name: getattr(unstated, name) for name in names}
    values |= {name: getattr(analysis, name) for name in RETURNED}
    parts = (part for name, value in values.items() for part in sections(name, value))
    return "\n".join([OPENING, *(f"{part}\n" for part in parts)])


if __name__ == "__main__":
    print(page(), end="")
