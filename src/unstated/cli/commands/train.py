"""`unstated train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from unstated.cli.commands import options
from unstated.support.extras import require

logger = logging.getLogger(__name__)


def train(
    recipe: Annotated[
        str, typer.Argument(help="fine-tune, another bundled recipe, or a .toml file.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    data: options.Data = None,
    lang: Annotated[
        options.Lang, typer.Option(help="By default, every language that has data.")
    ] = options.Lang.auto,
    labelled: Annotated[
        list[Path] | None, typer.Option(help="A labelled file to train on too. Repeatable.")
    ] = None,
    passes: Annotated[float, typer.Option(min=0.01, help="Passes over the labelled files.")] = 3,
    dev: Annotated[
        list[str] | None, typer.Option(help="A corpus or labelled file to calibrate on too.")
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="A BERT-like hub model or folder.")] = None,
    base: Annotated[
        str | None, typer.Option(help="The model that fine-tuning starts from.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="By default, the recipe's.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", help="A recipe's value, as layers=6 or zh.layers=6."),
    ] = None,
    device: options.Device = "cpu",
    threads: options.Threads = None,
) -> None:
    """Train a model. Run the same command again to go on from its last checkpoint."""
    require("train")
    import torch

    from unstated.corpora.catalogue import default_data_folder
    from unstated.training.overrides import Changes, changed_recipes
    from unstated.training.run import train_model

    if threads:
        torch.set_num_threads(threads)
    data = data or default_data_folder()
    changes = Changes(settings or [], labelled or [], passes, dev or [], encoder, base, seed)
    recipes = changed_recipes(recipe, None if lang == "auto" else lang.value, changes, data)
    train_model(recipes, data=data, output=output, device=device)
    logger.info("Done. Use it with --model %s", output)
