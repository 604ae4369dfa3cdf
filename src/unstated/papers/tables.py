"""The tables and figures that both reports are made of."""

import logging
import re
import statistics
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

logger = logging.getLogger(__name__)

INTERVALS = (
    "A lead has its 95% interval, from a paired bootstrap over test documents and over seeds."
)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def literal(text: str) -> str:
    """A corpus's words, which must not be read as Markdown."""
    return re.sub(r"([\\`*_|<>\[\]&])", r"\\\1", text)


def spread(scores: Sequence[float]) -> str:
    """The mean, and the standard deviation where there are several seeds."""
    deviation = f" ± {statistics.stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{statistics.mean(scores):.1f}{deviation}"


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Figure]:
    fonts = ["DejaVu Sans", *filter(None, [chinese_font()])]
    with rc_context({"font.family": fonts, "text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `chinese_font` has said so once
        figure = Figure((width, height), layout="constrained")
        yield figure
        figure.savefig(path, dpi=130)


@cache
def chinese_font() -> str | None:
    # Matplotlib's own list is a cache, which misses fonts that were installed after it was made.
    for path in sorted(
        font_manager.findSystemFonts(), key=lambda path: ("Regular" not in path, path)
    ):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        if all(font.get_char_index(ord(character)) for character in "们這说"):
            font_manager.fontManager.addfont(path)
            return font.family_name
    logger.warning(
        "No installed font has Chinese characters, so figures show boxes for them. Install one, "
        "such as Noto Sans CJK, and run the command again: it redraws without training."
    )
    return None
