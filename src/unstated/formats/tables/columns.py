"""What CSV files and workbooks share: the header, rows as records, and safe cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from unstated.errors import InputError
from unstated.formats.outcomes import Outcome

HEADER_REACH = 30  # rows, since titles and notes may come first

_IN_A_TITLE = re.compile(r"^\d[\d\W年月日]*$|[:：]")
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Header:
    row: int
    column: int
    names: list[str]

    def record(self, cells: Sequence[object], default_id: str | int) -> dict[str, object]:
        """The text and id of a row, beside which `meta` holds its other cells."""
        text = cells[self.column] if self.column < len(cells) else None
        own_id = next((v for k, v in self.meta(cells).items() if _key(k) == "id"), None)
        has_id = type(own_id) in (str, int) and own_id != ""
        return {"text": "" if text is None else str(text), "id": own_id if has_id else default_id}

    def meta(self, cells: Sequence[object]) -> dict[str, object]:
        names = [*self.names, *(f"column {n + 1}" for n in range(len(self.names), len(cells)))]
        return {
            name: cell
            for index, (name, cell) in enumerate(zip(names, cells, strict=False))
            if index != self.column and (index < len(self.names) or cell not in (None, ""))
        }


def find_header(rows: Sequence[Sequence[object]], column: str | None) -> Header | None:
    """The widest row that names the column, so that a title with the same words is passed over."""
    wanted = _key(column or "text")
    naming = [index for index, row in enumerate(rows) if wanted in map(_key, row)]
    if not naming:
        return None
    row = naming[0]
    if _width(rows[row]) == 1:
        row = next((index for index in naming if _width(rows[index]) > 1), row)
    # In a column of types, "text" is a value: it has the true header above it, or its like below.
    if _is_below_a_header(rows, row) and (column is None or len(naming) > 1):
        return None
    names = ["" if cell is None else str(cell).strip() for cell in rows[row]]
    places = [index for index, name in enumerate(names) if name == column]
    places = places or [index for index, name in enumerate(names) if _key(name) == wanted]
    if len(places) > 1:
        raise InputError(f"several columns are named {column or 'text'!r}; rename all but one")
    return Header(row, places[0], _distinct(names))


def no_header(rows: Sequence[Sequence[object]], column: str | None) -> InputError:
    names = [str(cell)[:30] for cell in max(rows, key=_width, default=[]) if _key(cell)]
    found = f" (it has {', '.join(map(repr, names[:12]))})" if names else ""
    problem = f"the table has no column {column or 'text'!r}{found}; choose one with --column"
    naming = [number for number, row in enumerate(rows, 1) if "text" in map(_key, row)]
    if column is None and len(naming) == 1:
        problem += f", or give --column text if row {naming[0]} is the header"
    return InputError(problem)


def is_empty(cells: Sequence[object]) -> bool:
    return not _width(cells)


def new_cell(outcome: Outcome) -> str | None:
    """The cell's new text, or None where it stays as it is. Formulas are never edited."""
    if not outcome.rewrite or not outcome.rewrite.edits or outcome.record.text.startswith("="):
        return None
    return outcome.rewrite.text


def defused(text: str) -> str:
    """Text that a spreadsheet will not run when it opens a CSV file."""
    is_formula = text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text


def _is_below_a_header(rows: Sequence[Sequence[object]], row: int) -> bool:
    """A title may be as wide as the table, but it holds a label's colon, a date or a number."""
    if "id" in map(_key, rows[row]):
        return False
    wide = takewhile(lambda above: _width(above) >= max(_width(rows[row]), 2), rows[:row][::-1])
    return any(not any(_IN_A_TITLE.search(_key(cell)) for cell in above) for above in wide)


def _key(cell: object) -> str:
    return "" if cell is None else str(cell).strip().casefold()


def _width(row: Sequence[object]) -> int:
    return sum(bool(_key(cell)) for cell in row)


def _distinct(names: Sequence[str]) -> list[str]:
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} column {index + 1}".strip()
        for index, name in enumerate(names)
    ]
