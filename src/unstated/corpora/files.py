"""Opening corpus files, with errors that say what to do."""

from pathlib import Path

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


def find(folder: Path, pattern: str) -> list[Path]:
    """The matching files in code-point order, which the splits depend on."""
    paths = sorted(folder.glob(pattern), key=Path.as_posix)
    if not paths:
        raise CorpusError(f"no {pattern} here; {_REMEDY}", source=str(folder))
    return paths


def malformed(path: Path, line: int | None, problem: str) -> CorpusError:
    return CorpusError(f"{problem}; {_REMEDY}", source=str(path), line=line)
