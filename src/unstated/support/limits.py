"""The largest inputs that are read. docs/inputs.md lists them."""

from unstated.errors import InputError

DOCUMENT_CHARACTERS = 5_000_000
RECORD_BYTES = 32_000_000  # a whole document fits, even written in JSON's escapes
JSON_FILE_CHARACTERS = 100_000_000
NESTING = 64
WORKBOOK_BYTES = 500_000_000
WORD_BYTES = 100_000_000  # of a Word document's XML, which is held in memory

# Excel's own.
CELL_CHARACTERS = 32_767
SHEET_ROWS = 1_048_576

# A stream may be of any length, so it is the rate of unpacking that gives a bomb away.
UNPACKED_BYTES = 64_000_000
UNPACKING_RATIO = 100


class TooLargeError(InputError):
    code = "too_large"


def too_large(what: str, limit: int, unit: str, remedy: str) -> TooLargeError:
    return TooLargeError(f"{what} has more than {limit:,} {unit}; {remedy}")


def long_document() -> TooLargeError:
    return too_large("the text", DOCUMENT_CHARACTERS, "characters", "split it into several")


def deep_nesting() -> TooLargeError:
    return too_large("the input", NESTING, "levels of nesting", "flatten it")
