"""`unstated reproduce`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from unstated.cli.commands import options
from unstated.support.extras import require

logger = logging.getLogger(__name__)

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run the two papers' experiments as printed."
)

Corpus = Annotated[
    Path | None, typer.Option(exists=True, help="A licensed corpus. By default, the open ones.")
]
SavedModel = Annotated[Path, typer.Argument(help="A folder from a run's models folder.")]


@app.command("han-pl", help="HAN-PL: every row, table and figure. Run it again to resume.")
@app.command("tiasl", help="TIASL: every row, table and figure. Run it again to resume.")
def paper(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    corpus: Corpus = None,
    data: options.Data = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="By default 3, or 1 if quick.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A trial of a few minutes.")] = False,
    vectors: Annotated[
        Path | None, typer.Option(help="A GloVe or word2vec text file, or a spaCy model's folder.")
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="Without one, derive them from this.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="As epochs=10.")] = None,
    dev_only: Annotated[
        bool, typer.Option("--dev-only", help="For tuning: one model, and no test scores.")
    ] = False,
    row: Annotated[
        str | None, typer.Option(help="With --dev-only, tune this row and not the full model.")
    ] = None,
    threads: options.Threads = None,
) -> None:
    if row and not dev_only:
        raise typer.BadParameter("a report needs every row; add --dev-only", param_hint="--row")
    require("papers")
    import torch

    from unstated.corpora.catalogue import default_data_folder
    from unstated.papers.reproduction import reproduce_han, reproduce_tiasl
    from unstated.papers.runs import Request

    if threads:
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # weight decay breeds them, and they slow a CPU many times over
    request = Request(
        output=output,
        data=data or default_data_folder(),
        corpus=corpus,
        vectors=vectors,
        encoder=encoder,
        seeds=seeds or (1 if quick else 3),
        quick=quick,
        dev_only=dev_only,
        tuned_row=row,
        settings=tuple(settings or ()),
    )
    (reproduce_han if context.info_name == "han-pl" else reproduce_tiasl)(request)
    logger.info("Done. See %s", output / ("scores.json" if dev_only else "report.md"))


@app.command()
def evaluate(
    model: SavedModel,
    corpus: Corpus = None,
    data: options.Data = None,
    split: options.SplitName = options.SplitName.test,
) -> None:
    """Score a saved model beside its baseline."""
    require("papers")
    from unstated.corpora.catalogue import default_data_folder
    from unstated.papers.predictions import score
    from unstated.support import json_values

    print(json_values.dumps(score(model, corpus, data or default_data_folder(), split.value)))


@app.command()
def apply(
    model: SavedModel,
    file: Annotated[
        str, typer.Argument(help="Bracketed trees, or records of pairs or gaps.")
    ] = "-",
) -> None:
    """Apply a saved model to new input of its corpus's kind, and print JSON Lines."""
    require("papers")
    from unstated.papers import predictions
    from unstated.support import json_values

    for result in predictions.apply(model, file):
        print(json_values.dumps(result))
