"""Parquet files. A row is a record, and its number stands where other files have a line's."""

import base64
import io
import math
from collections.abc import Callable, Iterator
from datetime import date, time
from typing import Any

from unstated.errors import InputError, MissingExtraError, one_line
from unstated.formats.records import Record, located
from unstated.formats.sources import Source
from unstated.support.extras import require
from unstated.support.files import is_regular_file

MAGIC = b"PAR1\x15"  # with the first byte of a header, which no text has

_ROWS_AT_ONCE = 64
_LONGEST_CAUSE = 120
_FORMS = ("text", "turns", "arg1", "arg2")


def records(source: Source) -> Iterator[Record]:
    column = source.column or "text"
    for number, row in enumerate(_rows(source, column), 1):
        try:
            yield _record(row.to_pylist()[0], column, source.name, number)
        except (ValueError, OverflowError) as error:
            cause = one_line(error, _LONGEST_CAUSE)
            problem = InputError(f"a cell cannot be read ({cause}); mend or remove the row")
            yield located(problem, source.name, number)


def _record(row: dict[str, Any], column: str, name: str, number: int) -> Record:
    forms = _FORMS if column == "text" else (column,)
    # Every row has every column, so a null is a field that this record lacks.
    given = {
        key if column == "text" else "text": _plain(cell, bytes.decode)
        for key in forms
        if (cell := row.pop(key, None)) is not None
    }
    fields = {key: _plain(cell, _base64) for key, cell in row.items()}
    others = {key: fields.pop(key) for key in _FORMS if key in fields}
    record = located(given | fields, name, number)
    record.meta.update(others)
    return record


def _rows(source: Source, column: str) -> Iterator[Any]:
    """Each as a batch of its own, so that a bad cell costs only its row."""
    try:
        require("parquet")
    except MissingExtraError as error:
        raise InputError(error.message) from None
    import pyarrow.parquet

    stream = source.stream if is_regular_file(source.stream) else io.BytesIO(source.stream.read())
    try:
        file = pyarrow.parquet.ParquetFile(stream)
        names = file.schema_arrow.names
        if column not in names and (source.column or not set(_FORMS) & set(names)):
            found = ", ".join(map(repr, names[:12]))
            raise InputError(
                f"there is no column {column!r}, only {found}; choose one with --column"
            )
        for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            # Python's own times stop at microseconds.
            columns = [
                cells.cast("string") if getattr(cells.type, "unit", None) == "ns" else cells
                for cells in batch.columns
            ]
            rows = pyarrow.record_batch(columns, names=batch.schema.names)
            yield from (rows.slice(index, 1) for index in range(len(rows)))
    except (pyarrow.ArrowException, OSError) as error:
        cause = one_line(error, _LONGEST_CAUSE)
        raise InputError(f"the Parquet file is damaged ({cause}); copy it again") from None


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _plain(cell: Any, of_bytes: Callable[[bytes], str]) -> Any:
    """As a JSON value."""
    match cell:
        case float() if not math.isfinite(cell):
            return None
        case str() | int() | float() | None:
            return cell
        case dict():
            return {name: _plain(value, of_bytes) for name, value in cell.items()}
        case list() | tuple():
            return [_plain(value, of_bytes) for value in cell]
        case date() | time():
            return cell.isoformat()
        case bytes():
            return of_bytes(cell)
    return str(cell)
