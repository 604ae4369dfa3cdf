"""The `unstated` command. Each subcommand imports what it needs only when it runs."""

import logging
import os
import sys

import typer

from unstated.cli.commands import (
    analyze,
    data,
    evaluate,
    push,
    reproduce,
    rewrite,
    serve,
    standalone,
    train,
)
from unstated.errors import UnstatedError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(analyze.analyze)
app.command()(rewrite.rewrite)
app.command()(standalone.question)
app.command()(standalone.chunk)
app.command()(serve.serve)
app.add_typer(data.app, name="data")
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(push.push)
app.add_typer(reproduce.app, name="reproduce")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("unstated"))
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Put back what a text leaves out: dropped pronouns, and unspoken relations."""


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("unstated")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        app(prog_name="unstated")
    except UnstatedError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        # What is still buffered would fail again, noisily, when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
