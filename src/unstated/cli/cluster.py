"""What `analyze` and `rewrite` do with `--scheduler`."""

import logging
from pathlib import Path
from typing import Any

import typer

logger = logging.getLogger(__name__)


def run_on_cluster(
    files: list[str] | None,
    output: Path | None,
    *,
    is_jsonl: bool,
    unusable: dict[str, object],
    **options: Any,
) -> None:
    """`unusable` holds the options that mean nothing here, with their values."""
    from unstated.integrations.dask import analyze_shards

    if not files or "-" in files or output is None:
        raise typer.BadParameter("--scheduler needs files or folders, and -o with a folder")
    if not is_jsonl:
        raise typer.BadParameter("--scheduler writes jsonl; give no other --format")
    for name, value in unusable.items():
        if value is not None:
            raise typer.BadParameter(f"{name} does not go with --scheduler")
    reports = analyze_shards(files, output, **options)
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
