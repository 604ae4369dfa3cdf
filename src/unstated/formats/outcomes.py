"""What became of a record."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from unstated.document import Document, Failure
from unstated.formats.records import Record
from unstated.rewriting import Rewrite


@dataclass(frozen=True)
class Outcome:
    record: Record
    result: Document | Failure
    rewrite: Rewrite | None = None

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict() | (self.rewrite.to_dict() if self.rewrite else {})


# Gives one outcome for each record, in order.
Process = Callable[[Iterable[Record]], Iterator[Outcome]]
