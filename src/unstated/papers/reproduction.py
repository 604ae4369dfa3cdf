"""A paper's experiments from start to finish: `report.md`, its figures, and `scores.json`."""

from collections.abc import Iterable
from typing import Any

from unstated.papers.han import experiment as han
from unstated.papers.han import report as han_report
from unstated.papers.runs import RESULT_FORMAT, Request, Result, write_json
from unstated.papers.tables import chinese_font, literal
from unstated.papers.tiasl import experiment as tiasl
from unstated.papers.tiasl import report as tiasl_report


def reproduce_han(request: Request) -> None:
    chinese_font()  # if there is none, say so before hours of training
    experiment = han.Experiment.prepare(request)
    results = experiment.run()
    _write(experiment, results, han_report.sections(experiment, results))


def reproduce_tiasl(request: Request) -> None:
    experiment = tiasl.Experiment.prepare(request)
    results = experiment.run()
    flat = {f"{row}/{task}": runs for row, tasks in results.items() for task, runs in tasks.items()}
    _write(experiment, flat, tiasl_report.sections(experiment, results))


def _write(
    experiment: han.Experiment | tiasl.Experiment,
    runs: dict[str, list[Result]],
    sections: Iterable[str],
) -> None:
    request = experiment.request
    scores: dict[str, Any] = {
        "format": RESULT_FORMAT,
        "corpus": experiment.corpus.name,
        "settings": experiment.settings.model_dump(),
        "runs": {
            name: [
                {k: v for k, v in run.items() if k not in ("format", "identity", "predictions")}
                for run in seeds
            ]
            for name, seeds in runs.items()
        },
    }
    write_json(request.output / "scores.json", scores, indent=1)
    if request.dev_only:
        return
    every = [run for seeds in runs.values() for run in seeds]
    minutes = sum(run["seconds"] for run in every) / 60
    unfinished = sum(run["epoch"] == experiment.settings.epochs for run in every)
    method = [
        *["This was a quick run: it shows that everything works, and its scores mean nothing."]
        * request.quick,
        f"Seeds: {request.seeds}. CPU time: {minutes:.0f} minutes.",
        f"Of {len(every)} runs, {unfinished} were at their best in their last epoch.",
        f"Word vectors: {experiment.vectors.origin}.",
        f"Settings: {experiment.settings.described()}.",
        *(
            f"Left out: {n:,} {literal(what)}."
            for what, n in sorted(experiment.corpus.left_out.items())
        ),
        "Each run's predictions are in its `result.json`, under `runs`.",
    ]
    title, *rest = sections
    text = "\n\n".join([title, "\n".join(f"- {line}" for line in method), *rest])
    (request.output / "report.md").write_text(text + "\n", encoding="utf-8")
