"""Puts back what a text leaves out: dropped pronouns, references and unspoken relations."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from unstated.analysis import (
    Chunk,
    Chunks,
    Entity,
    Failure,
    Mention,
    Question,
    Reference,
    Relation,
    Zero,
)
from unstated.document import Document
from unstated.errors import InputError, ModelError, UnstatedError

if TYPE_CHECKING:
    from unstated.analyzer import Analyzer
    from unstated.formats.records import Record
    from unstated.integrations.dask import analyze_shards

__all__ = [
    "Analyzer",
    "Chunk",
    "Chunks",
    "Document",
    "Entity",
    "Failure",
    "InputError",
    "Mention",
    "ModelError",
    "Question",
    "Reference",
    "Relation",
    "UnstatedError",
    "Zero",
    "analyze",
    "analyze_shards",
    "chunks",
    "load",
    "question",
    "read",
]

# These bring in ONNX Runtime, which is slow to import.
_ON_DEMAND = {"Analyzer": "unstated.analyzer", "analyze_shards": "unstated.integrations.dask"}


def load(
    model: str | os.PathLike[str] = "fast",
    *,
    threads: int | None = None,
    threshold: float | None = None,
    explain: bool = False,
    device: str = "cpu",
) -> "Analyzer":
    """Load a bundled model by name, a model folder, or a hub repository."""
    from unstated.analyzer import Analyzer

    return Analyzer(model, threads=threads, threshold=threshold, explain=explain, device=device)


def analyze(
    text: "str | Mapping[str, Any] | Record",
    lang: str | None = None,
    *,
    gaps: Sequence[int] | None = None,
    threshold: float | None = None,
) -> Document:
    """Analyse a text or a record with the default model, which is loaded once."""
    return _default_analyzer()(text, lang, gaps=gaps, threshold=threshold)


def question(
    messages: "str | Sequence[Any] | Mapping[str, Any] | Record",
    lang: str | None = None,
    *,
    threshold: float | None = None,
) -> Question:
    """Make a chat's last user turn stand alone. Give its messages, or paste it as one text."""
    return _default_analyzer().question(messages, lang, threshold=threshold)


def chunks(
    text: "str | Mapping[str, Any] | Record",
    size: int = 400,
    title: str | None = None,
    *,
    lang: str | None = None,
    threshold: float | None = None,
) -> Chunks:
    """Cut a text into chunks that stand alone, of up to `size` characters each."""
    return _default_analyzer().chunks(text, size, title, lang=lang, threshold=threshold)


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
) -> Iterator["Record"]:
    """The records of a file or a folder, read lazily and as the commands read them.

    They are for an `Analyzer`, which also reports the bad ones: `analyzer.pipe(read("a.csv"))`.
    """
    from unstated.formats.reader import Reader

    reader = Reader(format, encoding, column)
    return (record for name in reader.files(os.fspath(path)) for record in reader.records(name))


@cache
def _default_analyzer() -> "Analyzer":
    return load()


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'unstated' has no attribute {name!r}")
    return getattr(import_module(_ON_DEMAND[name]), name)
