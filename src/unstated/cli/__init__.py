"""The `unstated` command. Each subcommand imports what it needs only when it runs."""

import logging
import os
import sys

import typer

from unstated.cli.arguments import expanded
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
from unstated.rendering.terminal import harmless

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
    """Put back what a text leaves out: dropped pronouns, references and unspoken relations."""


class _HarmlessFormatter(logging.Formatter):
    """Messages name files, and a name may hold a terminal's escapes."""

    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("unstated")
    handler = logging.StreamHandler()
    handler.setFormatter(_HarmlessFormatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        app([*expanded(sys.argv[1:])] if sys.platform == "win32" else None, prog_name="unstated")
    except UnstatedError as error:
        sys.exit(harmless(f"error: {error}"))
    except OSError as error:
        # What is still buffered would fail again, noisily, when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(harmless(f"error: {place}{error.strerror or error}"))
