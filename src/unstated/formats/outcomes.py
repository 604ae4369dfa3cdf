"""What became of a record."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from unstated.analysis import Analysis, Chunks, Failure, Question, Rewrite
from unstated.formats.records import Record
from unstated.formats.results import json_parts
from unstated.support.json_values import dumps


@dataclass(frozen=True)
class Outcome:
    record: Record
    result: Analysis | Failure
    rewrite: Rewrite | None = None
    answer: Question | Chunks | None = None  # is written in place of the result

    def json_line(self) -> Iterator[str]:
        if isinstance(self.result, Failure):
            return iter([dumps(self.result.to_dict()) + "\n"])
        if self.answer is not None:
            return iter([dumps(self.answer.to_dict()) + "\n"])
        return json_parts(self.result, self.rewrite.to_dict() if self.rewrite else {})


# Gives one outcome for each record, in order.
Process = Callable[[Iterable[Record]], Iterator[Outcome]]
