"""The two jobs around an analysis: what each reads of a record, and what it makes of the result."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from unstated.analysis import Analysis, Chunks, Question
from unstated.errors import InputError
from unstated.formats.chats import is_list
from unstated.formats.markup.markdown import markdown_prose
from unstated.formats.outcomes import Outcome, Process
from unstated.formats.records import Record, parse_record
from unstated.rewriting.chunks import chunks
from unstated.rewriting.questions import question
from unstated.text.prose import BLOCK_BREAK, Prose

_LOOKS_LIKE_MARKDOWN = re.compile(r"^(?:#{1,6} \S|```)", re.MULTILINE)
_WITHOUT_MARKUP = ("html", "subtitles", "ass")  # their markup is of no use to a reader


@dataclass(frozen=True)
class QuestionJob:
    threshold: float | None = None

    def record(self, given: object) -> Record:
        """A list is a chat's messages, and a text is a pasted chat."""
        record = parse_record({"turns": given} if is_list(given) else given)
        return replace(record, is_question=True)

    def answer(self, record: Record, analysis: Analysis) -> Question:
        return question(analysis, self.threshold)


@dataclass(frozen=True)
class ChunkJob:
    size: int = 400
    threshold: float | None = None

    def __post_init__(self) -> None:
        if self.size < 1:
            raise InputError(f"a chunk's size must be at least 1, not {self.size}")

    def record(self, given: object) -> Record:
        """A text with Markdown's headings or code fences is read as Markdown, under its title."""
        record = parse_record(given)
        if record.error or record.turns or record.pair or record.gaps:
            return record
        if record.prose is None and _LOOKS_LIKE_MARKDOWN.search(record.text):
            record = replace(record, prose=markdown_prose(record.text))
        if not (title := _title(record)):
            return record
        if (prose := record.prose) is None:
            prose = Prose(record.text)
            prose.keep(0, len(record.text))
        titled = prose.with_title(title)
        return replace(
            record, text=titled.source, prose=titled, title_length=len(title + BLOCK_BREAK)
        )

    def answer(self, record: Record, analysis: Analysis) -> Chunks:
        return chunks(
            analysis,
            size=self.size,
            skipped=record.title_length,
            threshold=self.threshold,
            keeps_markup=record.format not in _WITHOUT_MARKUP,
        )


Job = QuestionJob | ChunkJob


def answered(job: Job, records: Iterable[Record], process: Process) -> Iterator[Outcome]:
    """Each record's outcome, with the job's answer unless it failed."""
    for outcome in process(map(job.record, records)):
        if isinstance(outcome.result, Analysis):
            outcome = replace(outcome, answer=job.answer(outcome.record, outcome.result))
        yield outcome


def _title(record: Record) -> str:
    title = record.meta.get("title")
    return " ".join(title.split()) if isinstance(title, str) else ""
