"""What a command was asked to read."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import typer

from unstated.errors import InputError
from unstated.formats.folders import gathered
from unstated.formats.reader import ONE_DOCUMENT, Reader, format_by_name
from unstated.formats.records import Record, located
from unstated.formats.sources import STANDARD_INPUT
from unstated.support.files import is_regular_file


@dataclass(frozen=True)
class Inputs:
    reader: Reader
    text: str | None
    files: dict[str, Path]  # each with the path that its copy has in an output folder
    is_many: bool
    named: frozenset[str] = frozenset()  # as against found in a folder

    @classmethod
    def gather(
        cls, names: list[str] | None, text: str | None, reader: Reader, output: Path | None
    ) -> "Inputs":
        if text is not None:
            if names:
                raise typer.BadParameter("give files or --text, not both")
            return cls(reader, _from_argument(text), {}, is_many=False)
        names = names or [STANDARD_INPUT]
        if len(set(names)) < len(names):
            raise typer.BadParameter("a file is named twice; name it once")
        if len(names) == 1 and names[0] != STANDARD_INPUT and not Path(names[0]).exists():
            raise InputError("there is no such file; check the path", source=names[0])
        files = gathered(names, reader, output)
        is_many = len(names) > 1 or Path(names[0]).is_dir()
        return cls(reader, None, files, is_many, named=frozenset(names))

    def records(self) -> Iterator[Record]:
        if self.text is not None:
            yield located(self.text, "--text", None)
        for name in self.files:
            yield from self.reader.records(name)

    def protect_from(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            if output.is_file() and _identity(output) in self._identities:
                raise InputError("this is an input; write the output elsewhere", source=str(output))

    @cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        return {_identity(Path("/dev/stdin" if n == STANDARD_INPUT else n)) for n in self.files}

    @property
    def formats(self) -> set[str | None]:
        """As far as their names tell."""
        return {self.reader.format or format_by_name(name) for name in self.files}

    @property
    def is_interactive(self) -> bool:
        """A program at the other end of a pipe may wait for each answer."""
        return STANDARD_INPUT in self.files and not is_regular_file(sys.stdin)

    def count(self) -> int | None:
        """About how many records there are, if that is cheap to tell."""
        total = int(self.text is not None)
        for name in self.files:
            kind = self.reader.format or format_by_name(name) or "text"
            if kind in ONE_DOCUMENT and name != STANDARD_INPUT:
                total += 1
            elif kind in ("jsonl", "csv") and os.access(name, os.R_OK) and _is_plain_file(name):
                with Path(name).open("rb") as file:
                    total += sum(
                        chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b"")
                    )
            else:
                return None
        return total


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link that a file has."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else None


def _is_plain_file(name: str) -> bool:
    return Path(name).is_file() and not name.endswith(".gz")


def _from_argument(text: str) -> str:
    """Under an ASCII locale, Python hands over the bytes of Chinese undecoded."""
    try:
        return os.fsencode(text).decode() if any("\udc80" <= c <= "\udcff" for c in text) else text
    except UnicodeError:
        raise InputError(
            "--text is not UTF-8; put it in a file, whose encoding is detected"
        ) from None
