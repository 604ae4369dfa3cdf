"""The library's entry point: a loaded model that analyses texts, dialogues and pairs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, overload

from unstated.analysis import Chunks, Failure, Question
from unstated.document import Document
from unstated.errors import InputError
from unstated.formats.records import Record, parse_lang, parse_record
from unstated.jobs import ChunkJob, QuestionJob
from unstated.pipeline import Options, Progress, analyze_input, unwatched
from unstated.runtime import hub
from unstated.runtime.hardware import Hardware
from unstated.runtime.locations import locate
from unstated.runtime.model import Model
from unstated.workers import Workers

Input = str | Mapping[str, Any] | Sequence[Any] | Record  # a sequence is a chat log


class Analyzer:
    """A model, ready to use from any number of threads. `unstated.load` makes one.

    In every method, `lang` is "zh", "en" or "auto", and `threshold` replaces the model's own bar
    for reporting a gap. With `explain`, zeros and relations keep their attention weights.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "fast",
        *,
        threads: int | None = None,
        threshold: float | None = None,
        explain: bool = False,
        device: str = "cpu",
    ) -> None:
        self._threshold = _checked(threshold)
        self._explain = explain
        hardware = Hardware(threads, device)  # a slip here should not wait for a download
        self._model = model if isinstance(model, Model) else Model(locate(model), hardware)

    @property
    def folder(self) -> Path:
        """Where the model's files are."""
        return self._model.folder

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that the model reads."""
        return tuple(self._model.configs)

    @property
    def fingerprint(self) -> str:
        """A digest of the model and of these settings. Equal ones give equal results."""
        settings = (self._model.digest, self._threshold, self._explain)
        return sha256(repr(settings).encode()).hexdigest()

    def prepare(self) -> None:
        """Load every language now. Otherwise each is loaded when a text first needs it."""
        for lang in self.languages:
            self._model[lang]

    def __call__(
        self,
        text: Input,
        lang: str | None = None,
        *,
        gaps: Sequence[int] | None = None,
        threshold: float | None = None,
        explain: bool | None = None,
        on_progress: Progress = unwatched,
    ) -> Document:
        """Analyse a text or a record. With `gaps`, the zeros are exactly those offsets.

        `on_progress` is called with each share of the text that has been read. It may raise an
        error to stop the work.
        """
        if gaps is not None and isinstance(text, Record):
            raise InputError('a file\'s record takes no gaps; write "gaps" in the file')
        if gaps is not None:
            text = {**(text if isinstance(text, Mapping) else {"text": text}), "gaps": list(gaps)}
        options = replace(self._options(lang, threshold), on_progress=on_progress)
        if explain is not None:
            options = replace(options, explain=explain)
        return analyze_input(self._model, text, options)

    def dialogue(
        self,
        turns: Sequence[Any],
        lang: str | None = None,
        *,
        gaps: Sequence[int] | None = None,
        threshold: float | None = None,
    ) -> Document:
        """Analyse turns: strings, `{"speaker", "text"}`, or the messages of a chat log."""
        return self({"turns": turns}, lang, gaps=gaps, threshold=threshold)

    def relate(self, arg1: str, arg2: str, lang: str | None = None) -> Document:
        """Analyse one pair. The result's `relations` holds exactly one relation."""
        return self({"arg1": arg1, "arg2": arg2}, lang)

    def question(
        self,
        messages: Input,
        lang: str | None = None,
        *,
        threshold: float | None = None,
        on_progress: Progress = unwatched,
    ) -> Question:
        """Make a chat's last user turn stand alone.

        Give its messages, a record of them, or the chat pasted as one text. `threshold` is
        how sure an edit must be.
        """
        job = QuestionJob(_checked(threshold))
        record = job.record(messages)
        return job.answer(record, self(record, lang, on_progress=on_progress))

    def chunks(
        self,
        text: Input,
        size: int = 400,
        title: str | None = None,
        *,
        lang: str | None = None,
        threshold: float | None = None,
        on_progress: Progress = unwatched,
    ) -> Chunks:
        """Cut a text or a record into chunks of up to `size` characters that stand alone.

        `title` is read as its first heading, and `threshold` is how sure an edit must be.
        """
        job, record = ChunkJob(size, _checked(threshold)), parse_record(text)
        record = job.record(
            replace(record, meta=record.meta | {"title": title}) if title else record
        )
        return job.answer(record, self(record, lang, on_progress=on_progress))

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
        workers = self.workers(lang, threshold=threshold, jobs=jobs)

        def results() -> Iterator[Document | Failure]:
            with workers:
                yield from workers.pipe(inputs, batch_size=batch_size, on_error=on_error)

        return results()

    def workers(
        self,
        lang: str | None = None,
        *,
        threshold: float | None = None,
        jobs: int = 1,
        on_progress: Progress = unwatched,
    ) -> Workers:
        """Threads or processes that stay up for several calls of their `pipe`. Use it in `with`.

        `on_progress` is called with each share of a record that has been read.
        """
        options = replace(self._options(lang, threshold), on_progress=on_progress)
        return Workers(self._model, options, jobs)

    def push_to_hub(self, repository: str, *, private: bool = True) -> str:
        """Save the model to a hub repository, and give the name that loads this very version."""
        return hub.upload(self._model.folder, repository, private=private)

    def _options(self, lang: str | None, threshold: float | None) -> Options:
        threshold = self._threshold if threshold is None else _checked(threshold)
        return Options(lang=parse_lang(lang), threshold=threshold, explain=self._explain)


def _checked(threshold: float | None) -> float | None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    return threshold
