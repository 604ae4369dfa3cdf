"""DISRPT `.rels` files: tab-separated with a header, and without quoting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from unstated.errors import InputError
from unstated.formats.lines import Line

_NEEDED = ("doc", "unit1_txt", "unit2_txt")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    @property
    def arguments(self) -> tuple[str, str]:
        """In text order. The column `dir` gives the label away, and is never read."""
        units = (self.cells.get(f"u{n}_raw") or self.cells[f"unit{n}_txt"] for n in "12")
        first, second = (" ".join(unit.replace("<*>", " ").split()) for unit in units)
        return first, second

    @property
    def is_masked(self) -> bool:
        return all(re.fullmatch("[_ ]*_[_ ]*", unit) for unit in self.arguments)


def rows(lines: Iterator[Line]) -> Iterator[Row | InputError]:
    header = next(lines, None)
    names = header.checked().rstrip("\r\n").split("\t") if header else []
    if missing := [name for name in _NEEDED if name not in names]:
        raise InputError(f"the header lacks {', '.join(missing)}; give a DISRPT .rels file", line=1)
    for line in lines:
        cells = line.text.rstrip("\r\n").split("\t")
        if line.problem:
            line.problem.line = line.number
            yield line.problem
        elif len(cells) == len(names):
            yield Row(line.number, dict(zip(names, cells, strict=True)))
        elif line.text.strip():
            problem = f"the row has {len(cells)} cells and the header {len(names)}; mend it"
            yield InputError(problem, line=line.number)


def masked(line: int) -> InputError:
    return InputError(
        "the text is masked with underscores; restore it from the licensed corpus with DISRPT's "
        "own script",
        line=line,
    )
