"""Opening corpus files, with errors that say what to do."""

import json
from pathlib import Path
from typing import Any

from unstated.errors import CorpusError

RESOURCES = Path(__file__).parent / "resources"

_REMEDY = "fetch the corpus again with `unstated data download`"


def read_text(path: Path) -> str:
    """The file as UTF-8 with universal newlines. A BOM stays: some corpora count it in offsets."""
    try:
        return path.read_text(encoding="utf-8")
    except UnicodeDecodeError as error:
        line = path.read_bytes().count(b"\n", 0, error.start) + 1
        raise malformed(path, line, "not UTF-8") from None
    except OSError as error:
        raise CorpusError(f"{error.strerror}; {_REMEDY}", source=str(path)) from None


def read_json(path: Path) -> Any:
    return _parsed(read_text(path), path, 1)


def read_json_lines(path: Path) -> list[Any]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return [_parsed(line, path, number) for number, line in lines if line.strip()]


def _parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise malformed(path, first_line + error.lineno - 1, f"not JSON ({error.msg})") from None


def find(folder: Path, pattern: str) -> list[Path]:
    """The matching files in code-point order, which the splits depend on."""
    paths = sorted(folder.glob(pattern), key=Path.as_posix)
    if not paths:
        raise CorpusError(f"no {pattern} here; {_REMEDY}", source=str(folder))
    return paths


def malformed(path: Path, line: int | None, problem: str) -> CorpusError:
    return CorpusError(f"{problem}; {_REMEDY}", source=str(path), line=line)
