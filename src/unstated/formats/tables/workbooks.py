"""Excel workbooks.

Rewriting patches cells in the sheets' XML, since saving through a library would drop charts,
pictures and the cached values of formulas.
"""

import io
import logging
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, tee
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from unstated.errors import InputError
from unstated.formats.outcomes import Process
from unstated.formats.records import Record, located
from unstated.formats.sources import Source
from unstated.formats.tables import columns
from unstated.support import limits

logger = logging.getLogger(__name__)

_CELL = re.compile(
    rb"<(?P<ns>(?:\w+:)?)c\s(?P<attributes>[^<>]*?)(?:/>|>(?P<content>.*?)</(?P=ns)c>)", re.DOTALL
)
_ATTRIBUTE = re.compile(rb"""([\w:]+)=["']([^"']*)["']""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")


class _Cell(NamedTuple):
    part: str  # the sheet's file in the archive
    name: str
    record: Record


def records(source: Source) -> Iterator[Record]:
    return (cell.record for cell in _cells(source, _content(source)))


def rewritten(source: Source, process: Process) -> Iterator[bytes]:
    content = _content(source)
    cells, ahead = tee(_cells(source, content))
    changes: dict[str, dict[str, str]] = defaultdict(dict)
    for cell, outcome in zip(cells, process(cell.record for cell in ahead), strict=True):
        if (text := columns.new_cell(outcome)) is None:
            continue
        if len(text) > limits.CELL_CHARACTERS:
            logger.warning(
                "%s: %s is left as it is, since it would overflow", source.name, cell.name
            )
        else:
            changes[cell.part][cell.name] = text
    patched = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(patched, "w") as new:
        for part in old.infolist():
            xml = old.read(part)
            if part.filename in changes:
                xml = _patched(xml, changes[part.filename], source.name)
            new.writestr(part, xml)
    yield patched.getvalue()


def _content(source: Source) -> bytes:
    content = source.stream.read(limits.WORKBOOK_BYTES + 1)
    size = len(content)
    if size <= limits.WORKBOOK_BYTES:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                size = sum(part.file_size for part in archive.infolist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise _damaged(error) from None
    if size > limits.WORKBOOK_BYTES:
        raise limits.too_large("the workbook", limits.WORKBOOK_BYTES, "bytes", "export it as CSV")
    return content


def _cells(source: Source, content: bytes) -> Iterator[_Cell]:
    from openpyxl.utils import get_column_letter

    passed_over: dict[str, list[tuple[object, ...]]] = {}
    sheets = _sheets(content)
    for sheet in sheets:
        rows = _rows(sheet)
        opening = list(islice(rows, columns.HEADER_REACH))
        if (header := columns.find_header(opening, source.column)) is None:
            passed_over[sheet.title] = opening
            continue
        for number, cells in enumerate(chain(opening, rows), 1):
            if number > header.row + 1 and not columns.is_empty(cells):
                name = f"{get_column_letter(header.column + 1)}{number}"
                record = located(header.record(cells, f"{sheet.title}!{name}"), source.name, number)
                yield _Cell(sheet._worksheet_path, name, replace(record, meta=header.meta(cells)))
    if len(passed_over) == len(sheets):
        raise columns.no_header(
            [row for rows in passed_over.values() for row in rows], source.column
        )
    for title in (title for title, rows in passed_over.items() if rows):
        logger.warning("%s: the sheet %r has no such column, and is left out", source.name, title)


def _sheets(content: bytes) -> list[Any]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of features that it would lose on saving
            return list(load_workbook(io.BytesIO(content), read_only=True, data_only=True))
    except Exception as error:  # it lets the errors of every parser that it uses through
        raise _damaged(error) from None


def _rows(sheet: Any) -> Iterator[tuple[object, ...]]:
    try:
        sheet.reset_dimensions()  # some writers state too small a range
        for row in sheet.iter_rows(values_only=True):
            yield tuple(map(_plain, row))
    except Exception as error:
        raise _damaged(error) from None


def _plain(value: object) -> object:
    """Dates become text, and Excel's escape for a carriage return becomes one."""
    return value if isinstance(value, int | float | None) else str(value).replace("_x000D_", "\r")


def _damaged(error: Exception) -> InputError:
    cause = " ".join(str(error).split())[:80]
    return InputError(f"this is no readable workbook ({cause}); save it again as .xlsx")


def _patched(xml: bytes, texts: dict[str, str], source: str) -> bytes:
    """A cell of the type `inlineStr` is never run as a formula, whatever it starts with."""

    def patch(cell: re.Match[bytes]) -> bytes:
        attributes = dict(_ATTRIBUTE.findall(cell["attributes"]))
        name = attributes.get(b"r", b"").decode("ascii", "replace")
        if (text := texts.pop(name, None)) is None:
            return cell[0]
        if _FORMULA.search(cell["content"] or b""):
            logger.warning("%s: %s holds a formula, and is left as it is", source, name)
            return cell[0]
        ns, style = cell["ns"].decode(), int(attributes.get(b"s", b"0"))
        value = escape(text, {"\r": "&#13;"})
        inline = f'<{ns}is><{ns}t xml:space="preserve">{value}</{ns}t></{ns}is>'
        return f'<{ns}c r="{name}" s="{style}" t="inlineStr">{inline}</{ns}c>'.encode()

    xml = _CELL.sub(patch, xml)
    if texts:
        raise InputError("the workbook's cells have no names; save it again from a spreadsheet")
    return xml
