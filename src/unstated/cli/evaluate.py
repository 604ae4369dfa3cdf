"""`unstated evaluate`."""

from enum import StrEnum
from typing import Annotated

import typer

from unstated.cli import options


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"


def evaluate(
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS]...", help="Corpora or labelled files. By default, all."),
    ] = None,
    model: options.Model = "fast",
    split: options.SplitName = options.SplitName.test,
    data: options.Data = None,
    format: Format = Format.text,
    card: Annotated[
        bool, typer.Option("--card", help="Put the scores in the model's card.")
    ] = False,
    threads: options.Threads = None,
) -> None:
    """Score a model by genre and class, with bootstrap intervals, beside baselines."""
    from dataclasses import asdict

    from unstated.analyzer import Analyzer
    from unstated.corpora.catalogue import default_data_folder, lookup
    from unstated.evaluation import suite
    from unstated.evaluation.card import write_card
    from unstated.evaluation.reporting import markdown
    from unstated.formats import json_values

    analyzer, data = Analyzer(model, threads=threads), data or default_data_folder()
    languages = analyzer._model.configs
    reports = []
    for corpus in corpora or [name for name in suite.STANDARD if lookup(name).lang in languages]:
        reports.append(report := suite.evaluate(analyzer, corpus, split.value, data))
        shown = (
            json_values.dumps(asdict(report))
            if format == "jsonl"
            else markdown(report, details=True)
        )
        print(shown, flush=True)
    for lang in languages:
        if card and any(lang in report.lang for report in reports):
            write_card(analyzer._model.folder / lang, reports)
