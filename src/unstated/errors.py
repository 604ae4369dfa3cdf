"""The errors that the library raises on purpose."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UnstatedError(Exception):
    """A failure with a one-line message for the user and a stable `code` for programs."""

    code = "failure"

    def __init__(self, message: str, *, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.source = source
        self.line = line

    def __reduce__(self) -> tuple[object, ...]:
        """Subclasses take other arguments than they store, and must still cross processes."""
        return type(self).__new__, (type(self), self.message), vars(self)

    def __str__(self) -> str:
        place = [self.source] if self.source else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


class InputError(UnstatedError, ValueError):
    """A text, record, file or option that cannot be used as given."""

    code = "bad_input"


class ModelError(UnstatedError):
    """A model that is missing, damaged or from a newer release."""

    code = "bad_model"


class CorpusError(UnstatedError):
    """A corpus or labelled file that is missing or malformed."""

    code = "bad_corpus"


class MissingExtraError(UnstatedError, ImportError):
    """A feature whose optional dependencies are not installed."""

    code = "missing_extra"

    def __init__(self, extra: str) -> None:
        super().__init__(
            f"this needs the '{extra}' extra; in a clone of the project, run: "
            f'pip install ".[{extra}]"'
        )


def first_line(error: Exception) -> str:
    """Of a library's error whose later lines are advice for its own users."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def one_line(error: Exception, most: int = 160) -> str:
    return " ".join(str(error).split())[:most]


def first_problem(error: "ValidationError") -> str:
    """The first field that is wrong, and how: `zeros.0.role: Input should be …`."""
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
