"""`unstated push`."""

from typing import Annotated

import typer


def push(
    model: Annotated[str, typer.Argument(help="A model's name or folder.")],
    repository: Annotated[str, typer.Argument(help="As owner/name.")],
    public: Annotated[
        bool,
        typer.Option("--public", help="Make a new repository public, or push to a public one."),
    ] = False,
) -> None:
    """Save a model to a hub repository, and print the name that loads this very version."""
    from unstated.analyzer import Analyzer

    print(Analyzer(model).push_to_hub(repository, private=not public))
