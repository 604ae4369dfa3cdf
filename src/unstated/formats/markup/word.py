"""The text of a Word document, with a blank line between its paragraphs."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, fromstring

from unstated.errors import InputError, one_line
from unstated.support import limits
from unstated.support.files import is_regular_file
from unstated.text.prose import BLOCK_BREAK, Prose

_BETWEEN = "\n\n"
_PARTS = re.compile(r"word/(?:document\d*|(?P<notes>footnotes|endnotes))\.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, tracked removals, glosses, and a second copy of each text box for old versions.
_UNSHOWN = ("pPr", "del", "moveFrom", "rt", "Fallback")


class _Paragraph(NamedTuple):
    text: str
    heading_level: int  # 0 for running text


def word_prose(stream: IO[bytes]) -> Prose:
    paragraphs = _read(stream)
    prose = Prose(_BETWEEN.join(paragraph.text for paragraph in paragraphs))
    if len(prose.source) > limits.DOCUMENT_CHARACTERS:
        raise limits.long_document()
    start = 0
    for text, level in paragraphs:
        if start:
            prose.stand_in(BLOCK_BREAK, start - len(_BETWEEN), start)
        opening = len(prose)
        prose.keep(start, start + len(text))
        if level:
            prose.mark_heading(opening, level)
        start += len(text + _BETWEEN)
    return prose


def _read(stream: IO[bytes]) -> list[_Paragraph]:
    try:
        whole = stream if is_regular_file(stream) else io.BytesIO(stream.read())
        with zipfile.ZipFile(whole) as archive:
            parts = sorted(
                filter(None, map(_PARTS.fullmatch, archive.namelist())),
                key=lambda part: ["", "footnotes", "endnotes"].index(part["notes"] or ""),
            )
            if not parts:
                raise ValueError("it holds no word/document.xml")
            has_styles = "word/styles.xml" in archive.namelist()
            levels = _heading_levels(_xml(archive, "word/styles.xml")) if has_styles else {}
            return [p for part in parts for p in _paragraphs(_xml(archive, part[0]), levels)]
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and the XML parser each have errors of their own
        raise InputError(
            f"this is no readable Word document ({one_line(error, 80)}); save it again as .docx, "
            "with no password"
        ) from None


def _xml(archive: zipfile.ZipFile, name: str) -> Element:
    if archive.getinfo(name).file_size > limits.WORD_BYTES:
        raise limits.too_large("its XML", limits.WORD_BYTES, "bytes", "save it as text")
    return fromstring(archive.read(name))


def _heading_levels(styles: Element) -> dict[str | None, int]:
    """By a style's id, which is in the user's language. Built-in names are always English."""
    levels: dict[str | None, int] = {}
    for style in styles.iterfind("{*}style"):
        name = (_value(style.find("{*}name")) or "").lower()
        if built_in := re.fullmatch(r"title|heading ([1-9])", name):
            level = int(built_in[1] or 1)
        else:
            level = _level(style, inherited=levels.get(_value(style.find("{*}basedOn")), 0))
        levels[_value(style, "styleId") or ""] = level
    return levels


def _level(element: Element, inherited: int) -> int:
    """Outline levels count from 0, and 9 is running text."""
    outline = _value(element.find("{*}pPr/{*}outlineLvl"))
    return inherited if outline is None else (int(outline) + 1) % 10


def _paragraphs(element: Element, levels: dict[str | None, int]) -> Iterator[_Paragraph]:
    """A text box follows the paragraph that holds it."""
    for child in _shown(element):
        if _name(child) == "p" and (text := "".join(_characters(child)).strip()):
            style = _value(child.find("{*}pPr/{*}pStyle"))
            yield _Paragraph(text, _level(child, inherited=levels.get(style, 0)))
        yield from _paragraphs(child, levels)


def _characters(element: Element) -> Iterator[str]:
    for child in _shown(element):
        if _name(child) == "t":
            yield child.text or ""
        elif _name(child) != "p":
            yield _CHARACTERS.get(_name(child), "")
            yield from _characters(child)


def _shown(element: Element) -> Iterator[Element]:
    return (child for child in element if _name(child) not in _UNSHOWN)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element | None, attribute: str = "val") -> str | None:
    if element is None:
        return None
    return element.get(element.tag.removesuffix(_name(element)) + attribute)
