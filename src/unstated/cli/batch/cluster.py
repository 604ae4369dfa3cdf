"""What the commands that read files do with `--scheduler`."""

import logging
from typing import Any

import typer

logger = logging.getLogger(__name__)

_PASSED_ON = ("scheduler", "model", "lang", "encoding", "column", "device")


def run_on_cluster(context: typer.Context, **own: Any) -> None:
    """The options that they all have come from `context`, and `own` holds the others."""
    from unstated.integrations.dask import analyze_shards

    given = context.params
    if not given["files"] or "-" in given["files"] or given["output"] is None:
        raise typer.BadParameter("--scheduler needs files or folders, and -o with a folder")
    if given["format"] not in (None, "jsonl"):
        raise typer.BadParameter("--scheduler writes jsonl; give no other --format")
    for name in "text", "jobs":
        if given[name] is not None:
            raise typer.BadParameter(f"--{name} does not go with --scheduler")
    reports = analyze_shards(
        given["files"],
        given["output"],
        format=given["input_format"] and str(given["input_format"]),
        threads=given["threads"] or 1,
        **{name: given[name] for name in _PASSED_ON},
        **own,
    )
    for report in reports:
        if report.failures:
            problem = "error: %s: %d bad record(s); each has its error in %s"
            logger.error(problem, report.input, report.failures, report.output)
    skipped = sum(report.skipped for report in reports)
    records = sum(report.records for report in reports)
    logger.info(
        "%d records in %d shards, of which %d were done before", records, len(reports), skipped
    )
    if any(report.failures for report in reports):
        raise typer.Exit(1)
