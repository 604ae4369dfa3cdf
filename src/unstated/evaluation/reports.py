"""Reports as JSON, and as Markdown, which reads well in a terminal and a card alike."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from unstated.evaluation.suite import Report
from unstated.support import json_values

_LABELS = {"human": "the corpus's own labels", "model": "model-labelled", "own": "a labelled file"}


def json_line(report: Report) -> str:
    fields = asdict(report)
    for score in fields["scores"]:
        del score["resamples"]
    return json_values.dumps({"format": 1, **fields})


def markdown(report: Report, *, details: bool) -> str:
    return "\n".join(_lines(report, details)) + "\n"


def _lines(report: Report, details: bool) -> Iterator[str]:
    size = f"{report.documents} texts, {_LABELS[report.labels]}"
    yield f"### {report.corpus}, {report.split}: {size}\n"
    yield "| Measure | Items | Score | 95% interval | Baselines |\n|---|--:|--:|---|---|"
    for score in report.scores:
        figures = f"{score.size} | {score.value:.1f} | {score.low:.1f} to {score.high:.1f}"
        test = "" if score.p is None else f" (p = {score.p:.3f})"
        yield f"| {score.name} | {figures} | {_listed(score.baselines)}{test} |"
    if not details:
        return
    yield ""
    for score in report.scores:
        for name, values in ("class", score.by_class), ("genre", score.by_genre):
            if values:
                yield f"- {score.name}, by {name}: {_listed(values)}"
    for reason, count in report.left_out.items():
        yield f"- Left out: {count} {reason}"


def _listed(values: Mapping[str, float]) -> str:
    return "; ".join(f"{name} {value:.1f}" for name, value in values.items())
