"""CSV and TSV. Rewriting changes the one cell, and leaves every other character as it was."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, tee

from unstated.errors import InputError
from unstated.formats.lines import Line
from unstated.formats.outcomes import Process
from unstated.formats.records import Record, located
from unstated.formats.sources import Source
from unstated.formats.tables import columns
from unstated.support import limits

_SEPARATORS = "\t,;|，"
_OPENING_LINES = 200


@dataclass(frozen=True)
class _Row:
    line: int
    raw: str
    cells: list[str]
    has_quoting: bool = True
    problem: InputError | None = None


class _Table:
    def __init__(self, source: Source) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
        self._source = source
        opening = source.opening(_OPENING_LINES)
        order = sorted(_SEPARATORS, key=lambda separator: separator != _usual(source.name))
        heads = {
            separator: [
                row.cells for row in islice(_rows(opening, separator), columns.HEADER_REACH)
            ]
            for separator in order
        }
        headers = {
            s: h for s, rows in heads.items() if (h := columns.find_header(rows, source.column))
        }
        if not headers:
            widest = max(heads.values(), key=lambda rows: min(map(len, rows[-3:]), default=0))
            raise columns.no_header(widest, source.column)
        self.separator = max(headers, key=lambda separator: len(headers[separator].names))
        self.header = headers[self.separator]

    def rows(self) -> Iterator[tuple[_Row, Record | None]]:
        """Titles, the header and empty rows have no record."""
        for index, row in enumerate(_rows(self._source.lines, self.separator)):
            is_data = index > self.header.row and (row.problem or not columns.is_empty(row.cells))
            yield row, self._record(row) if is_data else None

    def _record(self, row: _Row) -> Record:
        problem = row.problem
        if not problem and not columns.is_empty(row.cells[len(self.header.names) :]):
            problem = InputError(
                f"the row has more cells than the header; put quotes around a cell that holds "
                f"{self.separator!r}"
            )
        value = problem or self.header.record(row.cells, row.line)
        record = located(value, self._source.name, row.line)
        return replace(record, meta=self.header.meta(row.cells))

    def with_cell(self, row: _Row, text: str) -> str:
        start = end = -1
        for cell in row.cells[: self.header.column + 1]:
            start = end + 1
            is_quoted = row.has_quoting and row.raw.startswith('"', start)
            end = start + len(cell) + is_quoted * (cell.count('"') + 2)
        if row.has_quoting and (is_quoted or self.separator in text or text.startswith('"')):
            text = '"' + text.replace('"', '""') + '"'
        return row.raw[:start] + text + row.raw[end:]


def records(source: Source) -> Iterator[Record]:
    if source.opening(1):
        yield from (record for _, record in _Table(source).rows() if record)


def rewritten(source: Source, process: Process) -> Iterator[str]:
    if not source.opening(1):
        return
    table = _Table(source)
    mark = source.mark_for_copy()
    rows, ahead = tee(table.rows())
    outcomes = process(record for _, record in ahead if record)
    yield mark
    for row, record in rows:
        text = columns.new_cell(next(outcomes)) if record else None
        if isinstance(row.problem, limits.TooLargeError):
            raise row.problem  # the row cannot be copied, and must not be lost
        yield row.raw if text is None else table.with_cell(row, columns.defused(text))


def _usual(name: str) -> str:
    return "\t" if ".tsv" in name.lower() else ","


def _rows(lines: Iterable[Line], separator: str) -> Iterator[_Row]:
    unread, put_back, taken = iter(lines), deque[Line](), list[Line]()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(unread, None):
            taken.append(line)
            yield line.text
            if put_back:  # a quote that is open here would fail as the last one did, at length
                return

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=separator, strict=True), None)
        except csv.Error:
            cells = None
        if not taken:
            return
        # Most TSV files know no quoting, so a quotation must not swallow cells and rows there.
        swallows = separator == "\t" and len(taken) > 1 and any("\t" in c for c in cells or [])
        if cells is None or swallows:
            put_back.extendleft(reversed(taken[1:]))
            yield _unquoted(taken[0], separator)
            continue
        spoilt = next((line for line in taken if line.problem), None)
        raw = "".join(line.text for line in taken)
        yield _Row(taken[0].number, raw, cells, problem=spoilt.problem if spoilt else None)


def _unquoted(line: Line, separator: str) -> _Row:
    problem = line.problem
    if not problem and separator != "\t":
        problem = InputError('a quoted cell is not closed; end it with ", and double any " in it')
    return _Row(line.number, line.text, line.text.rstrip("\r\n").split(separator), False, problem)
