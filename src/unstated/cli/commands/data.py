"""`unstated data`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from unstated.cli.commands import options

logger = logging.getLogger(__name__)

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _data(context: typer.Context, data: options.Data = None) -> None:
    """List, download and export the open corpora."""
    if context.invoked_subcommand is None:
        list_corpora(data)
    elif data:
        raise typer.BadParameter(f"put --data after {context.invoked_subcommand}")


@app.command("list")
def list_corpora(data: options.Data = None) -> None:
    """The corpora, their terms, and whether they are here."""
    from rich.console import Console
    from rich.table import Table

    from unstated.corpora.catalogue import CORPORA, default_data_folder

    data = data or default_data_folder()
    table = Table(box=None, pad_edge=False)
    for heading in "Corpus", "Language", "Labels", "Terms", "By", "Here":
        table.add_column(heading, no_wrap=heading == "Corpus")
    for name, corpus in CORPORA.items():
        missing = [source for source in corpus.text_from if not (data / source).is_dir()]
        if not corpus.is_bundled:
            state = "yes" if (data / name).is_dir() else "no"
        elif missing:
            state = f"needs {missing[0]}" if len(missing) == 1 else f"needs {len(missing)} others"
        else:
            state = "yes" if corpus.text_from else "bundled"
        table.add_row(name, corpus.lang, corpus.holds, corpus.licence, corpus.credit, state)
    console = Console(markup=False, highlight=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)
    console.print(f"\nThe data folder is {data}", soft_wrap=True)


@app.command()
def download(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CORPUS]...", help="By default, all of them.")
    ] = None,
    data: options.Data = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", help="Copy from a checkout, or from a folder of them by name."),
    ] = None,
    server: Annotated[str | None, typer.Option(help="A mirror of GitHub's raw files.")] = None,
) -> None:
    """Fetch corpora at their pinned commits, and check every file."""
    from unstated.corpora import catalogue, downloads

    data, pins = data or catalogue.default_data_folder(), downloads.pins()
    wanted = [n for name in names or pins for n in catalogue.lookup(name).text_from or [name]]
    for name in dict.fromkeys(wanted):
        if name not in pins or downloads.is_intact(pins[name], data / name):
            logger.info("%s is here already", name)
            continue
        if source:
            checkout = source / name if (source / name).is_dir() else source
            downloads.copy(pins[name], data / name, checkout)
        else:
            downloads.download(pins[name], data / name, server or downloads.GITHUB)
        logger.info("%s is in %s; terms: %s", name, data / name, catalogue.lookup(name).licence)


@app.command()
def export(
    corpus: Annotated[str, typer.Argument(help="A corpus's name or path, or a labelled file.")],
    split: options.SplitName = options.SplitName.test,
    data: options.Data = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add the answers, to train on.")] = False,
    output: options.Output = None,
) -> None:
    """Write a split as records with stable ids, for any system to answer."""
    from unstated.cli.batch.output import write
    from unstated.corpora import catalogue
    from unstated.evaluation.export import exported
    from unstated.papers.licensed import read_any
    from unstated.support import json_values

    reading = read_any(corpus, split.value, data or catalogue.default_data_folder())
    for reason, count in reading.left_out.items():
        logger.info("Left out: %d %s", count, reason)
    write(
        (json_values.dumps(record) + "\n" for record in exported(reading.examples, labels)), output
    )
