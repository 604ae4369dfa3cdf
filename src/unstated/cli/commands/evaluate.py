"""`unstated evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from unstated.cli.commands import options


def evaluate(
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS]...", help="Corpora or labelled files. By default, all."),
    ] = None,
    model: options.Model = "fast",
    split: options.SplitName = options.SplitName.test,
    data: options.Data = None,
    format: options.TextOrJsonl = options.TextOrJsonl.text,
    card: Annotated[
        bool, typer.Option("--card", help="Put the scores in the model's card.")
    ] = False,
    predictions: Annotated[
        Path | None, typer.Option(help="Score these answers to `data export`, and no model.")
    ] = None,
    against: Annotated[Path | None, typer.Option(help="Other answers, for a paired test.")] = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Score a model by genre and class, with bootstrap intervals, beside baselines."""
    from unstated.analyzer import Analyzer
    from unstated.corpora.catalogue import default_data_folder, lookup
    from unstated.evaluation import suite
    from unstated.evaluation.card import write_card
    from unstated.evaluation.predictions import Predictions
    from unstated.evaluation.reports import json_line, markdown
    from unstated.papers.licensed import read_any

    if (predictions or against) and (card or len(corpora or ()) != 1):
        raise typer.BadParameter("with a file of answers, name its one corpus, and give no --card")
    analyzer, data = Analyzer(model, threads=threads, device=device), data or default_data_folder()

    def report_of(corpus: str, answers: Path | None) -> suite.Report:
        reading = read_any(corpus, split.value, data)
        if answers is None:
            return suite.evaluate(analyzer, corpus, split.value, reading)
        report = suite.evaluate(system := Predictions(answers), corpus, split.value, reading)
        system.check_all_used()
        return report

    languages, reports = analyzer.languages, []
    for corpus in corpora or [name for name in suite.STANDARD if lookup(name).lang in languages]:
        report = report_of(corpus, predictions)
        if against:
            report = suite.compared(report, report_of(corpus, against), against.name)
        reports.append(report)
        print(
            json_line(report) if format == "jsonl" else markdown(report, details=True), flush=True
        )
    for lang in languages:
        if card and any(lang in report.lang for report in reports):
            write_card(analyzer.folder / lang, reports)
