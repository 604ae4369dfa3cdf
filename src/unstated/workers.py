"""Many records through one model, in threads or processes, with the results in order."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

from unstated import pipeline
from unstated.analysis import Failure
from unstated.document import Document
from unstated.errors import InputError
from unstated.pipeline import Options, unwatched
from unstated.runtime.model import Model
from unstated.support.processes import in_processes
from unstated.support.threads import Checkpoint, in_order, in_threads

OnError = Literal["raise", "yield"]


class Workers:
    """The threads or processes behind `Analyzer.pipe`. They run inside a `with` block."""

    def __init__(self, model: Model, options: Options, jobs: int) -> None:
        self.jobs = model.hardware.jobs(jobs)
        self._model, self._options = model, options
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        model, options = self._model, self._options
        if self.jobs == 1:
            pool = in_threads(partial(_result, model, options), model.hardware.callers)
        else:
            share = Model(model.folder, model.hardware.shared_by(self.jobs))
            work = partial(_result, share, replace(options, on_progress=unwatched))
            pool = in_processes(work, self.jobs)
        self._submit = self._stack.enter_context(pool)
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def pipe(
        self, inputs: Iterable[object], *, batch_size: int = 8, on_error: OnError = "raise"
    ) -> Iterator[Document | Failure]:
        """Analyse texts or records in order, reading at most `batch_size` ahead for each job."""
        items = ((position, given, on_error) for position, given in enumerate(inputs, 1))
        for result in in_order(self._submit, items, ahead=batch_size * self.jobs):
            if self.jobs > 1:  # another process cannot report, so whole records are counted
                self._options.on_progress(1)
            yield result


def _result(
    model: Model, options: Options, item: tuple[int, object, OnError], checkpoint: Checkpoint
) -> Document | Failure:
    position, given, on_error = item
    remaining = 1.0

    def on_progress(share: float) -> None:
        nonlocal remaining
        remaining -= share
        options.on_progress(share)
        checkpoint()

    try:
        return pipeline.analyze_input(model, given, replace(options, on_progress=on_progress))
    except InputError as error:
        error.line = error.line if error.source else position
        if on_error == "raise":
            raise
        return Failure.of(error, given)
    finally:
        options.on_progress(remaining + 1e-9)  # rounding must not keep a bar from its end
