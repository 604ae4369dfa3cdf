"""Writing new tables, in which a spreadsheet takes every text for text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from unstated.errors import InputError
from unstated.formats.tables.columns import defused
from unstated.support import limits

# What XML cannot hold, and an underscore that Excel would read as the start of such an escape.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Rows = Iterable[Sequence[object]]


def as_delimited(header: Sequence[str], rows: Rows, separator: str) -> Iterator[str]:
    yield "\ufeff"  # by which Excel knows UTF-8
    for row in chain([header], rows):
        line = io.StringIO()
        cells = (defused(cell) if isinstance(cell, str) else cell for cell in row)
        csv.writer(line, delimiter=separator).writerow(cells)
        yield line.getvalue()


def as_workbook(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """When a sheet is full, the table goes on in another."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet()
        sheet.freeze_panes = "A2"
        sheet.append(header)
        return sheet

    sheet = new_sheet()
    try:
        for index, row in enumerate(rows):
            if index and index % (limits.SHEET_ROWS - 1) == 0:
                sheet = new_sheet()
            sheet.append([_text(sheet, cell) if isinstance(cell, str) else cell for cell in row])
    finally:  # saving also removes openpyxl's scratch files
        book.save(content := io.BytesIO())
    yield content.getvalue()


def _text(sheet: Any, text: str) -> object:
    from openpyxl.cell import WriteOnlyCell

    text = _ESCAPED.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
    if len(text) > limits.CELL_CHARACTERS:
        raise InputError(f"the text {text[:20]!r}… is too long for a cell; write a .csv file")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # or a text that starts with = would be a formula
    return cell
