"""The library's entry point: a loaded model that analyses texts, dialogues and pairs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Literal, overload

from unstated.concurrency import Checkpoint, Item, Result, Submit, in_order, in_threads
from unstated.document import Document, Failure
from unstated.errors import InputError
from unstated.formats.records import Record, parse_lang, parse_record
from unstated.integrations import hub
from unstated.pipeline import Options, analyze_record
from unstated.processes import in_processes
from unstated.runtime.hardware import Hardware
from unstated.runtime.locating import locate
from unstated.runtime.model import Model

Input = str | Mapping[str, Any] | Record


class Analyzer:
    """A model, ready to use from any number of threads. `unstated.load` makes one.

    In every method, `lang` is "zh", "en" or "auto", and `threshold` replaces the model's own bar
    for reporting a gap. With `explain`, zeros and relations keep their attention weights.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        threads: int | None = None,
        threshold: float | None = None,
        explain: bool = False,
        device: str = "cpu",
    ) -> None:
        self._threshold = _checked(threshold)
        self._explain = explain
        hardware = Hardware(threads, device)  # a slip here should not wait for a download
        self._model = Model(locate(model), hardware)

    def __call__(
        self,
        text: Input,
        lang: str | None = None,
        *,
        gaps: Sequence[int] | None = None,
        threshold: float | None = None,
    ) -> Document:
        """Analyse a text or a record. With `gaps`, the zeros are exactly those offsets."""
        if gaps is not None and isinstance(text, Record):
            raise InputError('a file\'s record takes no gaps; write "gaps" in the file')
        if gaps is not None:
            text = {**(text if isinstance(text, Mapping) else {"text": text}), "gaps": list(gaps)}
        return self._analyze(text, self._options(lang, threshold))

    def dialogue(
        self,
        turns: Sequence[str | Mapping[str, Any]],
        lang: str | None = None,
        *,
        gaps: Sequence[int] | None = None,
        threshold: float | None = None,
    ) -> Document:
        """Analyse turns: strings, `{"speaker", "text"}` or `{"role", "content"}`."""
        return self({"turns": turns}, lang, gaps=gaps, threshold=threshold)

    def relate(self, arg1: str, arg2: str, lang: str | None = None) -> Document:
        """Analyse one pair. The result's `relations` holds exactly one relation."""
        return self({"arg1": arg1, "arg2": arg2}, lang)

    @overload
    def pipe(
        self,
        inputs: Iterable[Input],
        lang: str | None = ...,
        *,
        threshold: float | None = ...,
        batch_size: int = ...,
        jobs: int = ...,
        on_error: Literal["raise"] = ...,
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self,
        inputs: Iterable[Input],
        lang: str | None = ...,
        *,
        threshold: float | None = ...,
        batch_size: int = ...,
        jobs: int = ...,
        on_error: Literal["yield"],
    ) -> Iterator[Document | Failure]: ...

    def pipe(
        self,
        inputs: Iterable[Input],
        lang: str | None = None,
        *,
        threshold: float | None = None,
        batch_size: int = 8,
        jobs: int = 1,
        on_error: Literal["raise", "yield"] = "raise",
    ) -> Iterator[Document | Failure]:
        """Analyse many texts or records in order, reading at most `batch_size` ahead for each job.

        With several `jobs`, that many processes share the cores.
        With `on_error="yield"`, a bad record gives a `Failure` in its place.
        """
        if isinstance(inputs, str | Mapping):
            raise InputError("pipe takes many texts or records; call the analyzer itself for one")
        if on_error not in ("raise", "yield"):
            raise InputError(f'on_error must be "raise" or "yield", not {on_error!r}')
        if batch_size < 1:
            raise InputError(f"batch_size must be at least 1, not {batch_size}")
        options = self._options(lang, threshold)
        jobs = self._model.hardware.jobs(jobs)
        work = partial(_piped, self._for_one_of(jobs), options, on_error)

        def results() -> Iterator[Document | Failure]:
            with self._pool(work, jobs) as submit:
                yield from in_order(submit, enumerate(inputs, 1), ahead=batch_size * jobs)

        return results()

    def push_to_hub(self, repository: str, *, private: bool = True) -> str:
        """Save the model to a hub repository, and give the name that loads this very version."""
        return hub.upload(self._model.folder, repository, private=private)

    def _pool(
        self, work: Callable[[Item, Checkpoint], Result], jobs: int
    ) -> AbstractContextManager[Submit[Item, Result]]:
        if jobs > 1:
            return in_processes(work, jobs)
        return in_threads(work, self._model.hardware.callers)

    def _for_one_of(self, jobs: int) -> "Analyzer":
        """With its share of the threads."""
        if jobs == 1:
            return self
        share = copy(self)
        share._model = Model(self._model.folder, self._model.hardware.shared_by(jobs))
        return share

    def _options(self, lang: str | None, threshold: float | None) -> Options:
        threshold = self._threshold if threshold is None else _checked(threshold)
        return Options(lang=parse_lang(lang), threshold=threshold, explain=self._explain)

    def _analyze(self, given: object, options: Options) -> Document:
        record = parse_record(given)
        try:
            return analyze_record(self._model, record, options)
        except InputError as error:
            error.source, error.line = record.source, record.line
            raise

    def _result(self, record: Record, options: Options) -> Document | Failure:
        try:
            return self._analyze(record, options)
        except InputError as error:
            return Failure.of(error, record)


def _piped(
    analyzer: Analyzer,
    options: Options,
    on_error: str,
    numbered: tuple[int, Input],
    checkpoint: Checkpoint,
) -> Document | Failure:
    position, given = numbered
    try:
        return analyzer._analyze(given, replace(options, on_progress=lambda _: checkpoint()))
    except InputError as error:
        error.line = error.line if error.source else position
        if on_error == "raise":
            raise
        return Failure.of(error, given)


def _checked(threshold: float | None) -> float | None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    return threshold
