"""Puts back what a text leaves out: dropped pronouns, and unspoken relations between clauses."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from unstated.document import Document, Failure, Mention, Relation, Zero
from unstated.errors import InputError, ModelError, UnstatedError

if TYPE_CHECKING:
    from unstated.analyzer import Analyzer

__all__ = [
    "Analyzer",
    "Document",
    "Failure",
    "InputError",
    "Mention",
    "ModelError",
    "Relation",
    "UnstatedError",
    "Zero",
    "analyze",
    "load",
]


def load(
    model: str | os.PathLike[str] = "fast",
    *,
    threads: int | None = None,
    threshold: float | None = None,
) -> "Analyzer":
    """Load a bundled model by name, a model folder, or a hub repository."""
    from unstated.analyzer import Analyzer

    return Analyzer(model, threads=threads, threshold=threshold)


def analyze(
    text: str | Mapping[str, Any],
    lang: str | None = None,
    *,
    gaps: Sequence[int] | None = None,
    threshold: float | None = None,
) -> Document:
    """Analyse a text or a record with the default model, which is loaded once."""
    return _default_analyzer()(text, lang, gaps=gaps, threshold=threshold)


@cache
def _default_analyzer() -> "Analyzer":
    return load()


def __getattr__(name: str) -> Any:
    if name != "Analyzer":
        raise AttributeError(f"module 'unstated' has no attribute {name!r}")
    from unstated.analyzer import Analyzer  # ONNX Runtime is slow to import

    return Analyzer
