"""The public surface, one item a line. Run this file to print today's."""

import inspect
from dataclasses import fields, is_dataclass

import typer

import unstated
from unstated.analysis import Attention, Edit, Rewrite, Sentence, Turn
from unstated.cli import app
from unstated.web.service import create_app

RETURNED = Attention, Edit, Rewrite, Sentence, Turn  # not exported, but results hold them


def callable_items(name, function):
    yield f"{name}()"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        value = parameter.default
        shown = value.__name__ if inspect.isfunction(value) else repr(value)
        default = "" if value is parameter.empty else f"={shown}"
        yield f"{name}({where}: {parameter.name}{default})"


def class_items(kind):
    yield kind.__name__
    if is_dataclass(kind):
        yield from (f"{kind.__name__}.{field.name}" for field in fields(kind))
    for name, member in inspect.getmembers(kind, inspect.isroutine):
        is_public = name[0] != "_" or (name in ("__init__", "__call__") and not is_dataclass(kind))
        is_ours = any(name in vars(c) for c in kind.__mro__ if c.__module__.startswith("unstated"))
        if is_public and is_ours:
            yield from callable_items(f"{kind.__name__}.{name}", member)


def command_items(name, command):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for its_name, inner in getattr(command, "commands", {}).items():
        yield from command_items(f"{name} {its_name}", inner)


def surface(analyzer):
    items = [*command_items("unstated", typer.main.get_command(app))]
    for value in (*(getattr(unstated, name) for name in unstated.__all__), *RETURNED):
        is_class = inspect.isclass(value)
        items += class_items(value) if is_class else callable_items(value.__name__, value)
    paths = create_app(analyzer, max_bytes=1, queue=1).openapi()["paths"]
    return items + [f"{method.upper()} {path}" for path in paths for method in paths[path]]


if __name__ == "__main__":
    print(*surface(unstated.load()), sep="\n")
