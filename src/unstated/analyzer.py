"""The library's entry point: a loaded model that analyses texts, dialogues and pairs."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Literal, overload

from unstated.document import Document, Failure
from unstated.errors import InputError
from unstated.formats.records import parse_lang, parse_record
from unstated.pipeline import OnProgress, analyze_record
from unstated.runtime.locating import locate
from unstated.runtime.model import Model

Input = str | Mapping[str, Any]

_RECORDS_AT_ONCE = 2  # one is in the encoder while the other is prepared or decoded


class Analyzer:
    """A model, ready to use from any number of threads. `unstated.load` makes one.

    In every method, `lang` is "zh", "en" or "auto", and `threshold` replaces the model's own bar
    for reporting a gap.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        threads: int | None = None,
        threshold: float | None = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        self._threshold = _checked(threshold)
        self._model = Model(locate(model), threads)

    def __call__(
        self,
        text: Input,
        lang: str | None = None,
        *,
        gaps: Sequence[int] | None = None,
        threshold: float | None = None,
    ) -> Document:
        """Analyse a text or a record. With `gaps`, the zeros are exactly those offsets."""
        if gaps is not None:
            text = {**(text if isinstance(text, Mapping) else {"text": text}), "gaps": list(gaps)}
        return self._analyze(text, lang, threshold)

    def dialogue(
        self,
        turns: Sequence[Input],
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
        on_error: Literal["yield"],
    ) -> Iterator[Document | Failure]: ...

    def pipe(
        self,
        inputs: Iterable[Input],
        lang: str | None = None,
        *,
        threshold: float | None = None,
        batch_size: int = 8,
        on_error: Literal["raise", "yield"] = "raise",
    ) -> Iterator[Document | Failure]:
        """Analyse many texts or records in order, reading at most `batch_size` ahead.

        With `on_error="yield"`, a bad record gives a `Failure` in its place.
        """
        if isinstance(inputs, str | Mapping):
            raise InputError("pipe takes many texts or records; call the analyzer itself for one")
        if on_error not in ("raise", "yield"):
            raise InputError(f'on_error must be "raise" or "yield", not {on_error!r}')
        if batch_size < 1:
            raise InputError(f"batch_size must be at least 1, not {batch_size}")
        lang, threshold = parse_lang(lang), _checked(threshold)

        def work(position: int, given: Input) -> Document | Failure:
            try:
                return self._analyze(given, lang, threshold)
            except InputError as error:
                error.line = position
                if on_error == "raise":
                    raise
                return Failure.of(error, given)

        def in_order() -> Iterator[Document | Failure]:
            pending: deque[Future[Document | Failure]] = deque()
            pool = ThreadPoolExecutor(1 if self._model.threads == 1 else _RECORDS_AT_ONCE)
            try:
                for position, given in enumerate(inputs, 1):
                    pending.append(pool.submit(work, position, given))
                    while pending and (len(pending) >= batch_size or pending[0].done()):
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)

        return in_order()

    def _analyze(
        self,
        given: object,
        lang: str | None,
        threshold: float | None,
        on_progress: OnProgress = lambda characters: None,
    ) -> Document:
        record = parse_record(given)
        record = replace(record, lang=record.lang or parse_lang(lang))
        threshold = self._threshold if threshold is None else _checked(threshold)
        return analyze_record(self._model, record, threshold, on_progress)


def _checked(threshold: float | None) -> float | None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    return threshold
