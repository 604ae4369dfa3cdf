"""A result as HTML, for files and notebooks. docs/viewer.md shows it.

The scripts in `static` draw the marks, here and on the service's page. Where scripts may not
run, as in an untrusted notebook, the text shows with what it leaves out in brackets.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from operator import itemgetter
from pathlib import Path
from typing import Any

from unstated.analysis import Analysis, Attention, Failure
from unstated.rendering.selection import is_worth_showing, shown
from unstated.support import json_values

STATIC = Path(__file__).parent / "static"

_MODULE_SYNTAX = re.compile(r"^import .*;$|^export ", re.MULTILINE)
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")
_MOST_CANDIDATES = 5
_SHADES = 9


@cache
def _style() -> str:
    return f"<style>{(STATIC / 'viewer.css').read_text(encoding='utf-8')}</style>"


@cache
def script() -> str:
    """The modules as one script. Notebooks run it for each cell, so it keeps its names to itself.

    No module may use another while it loads, since they are joined in the order of their names.
    """
    paths = sorted(STATIC.glob("*.js"))
    modules = _MODULE_SYNTAX.sub("", "".join(path.read_text(encoding="utf-8") for path in paths))
    return f"(window.mountUnstated ??= (() => {{\n{modules}return mount;\n}})())();"


def for_notebook(document: Analysis) -> str:
    return f"{_style()}{view(document)}<script>{script()}</script>"


def standalone(results: Iterable[Analysis | Failure]) -> Iterator[str]:
    """One self-contained page, in parts."""
    yield (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n<title>unstated</title>\n'
        f'{_style()}\n<body class="unstated-page">\n'
    )
    for result in results:
        yield view(result) if isinstance(result, Analysis) else _failure(result)
    yield f"<script>{script()}</script>\n</body>\n</html>\n"


def view(document: Analysis) -> str:
    heading = "" if document.id is None else f"<h2>{_text(str(document.id))}</h2>"
    data = json_values.dumps(for_script(document)).replace("<", r"\u003c")
    text = "".join(_bracketed(document))
    return (
        f'<section class="unstated">{heading}'
        f'<div class="u-plain" lang="{escape(document.lang)}">{text}</div>'
        f'<script type="application/json">{data}</script></section>\n'
    )


def for_script(document: Analysis) -> dict[str, Any]:
    """The result with only what the viewer uses, and with `shown` on each relation."""
    data = document.to_dict()
    data.pop("meta", None)  # never shown, so a shared page must not carry it
    for anaphor in (*data["zeros"], *data["references"]):
        del anaphor["candidates"][_MOST_CANDIDATES:]
    for relation, fields in zip(document.relations, data["relations"], strict=True):
        fields["shown"] = is_worth_showing(relation)
    for name in ("zeros", "references", "relations"):
        for item, fields in zip(getattr(document, name), data[name], strict=True):
            if item.attention:
                fields["attention"] = attention_grid(item.attention)
    return data


def attention_grid(attention: Attention) -> dict[str, list[str]] | None:
    """The attention between words, with one digit for each cell.

    Punctuation is left out, since it draws most of the weight and tells a reader nothing.
    """
    rows, columns = (
        [at for at, word in enumerate(words) if any(map(str.isalnum, word))]
        for words in (attention.rows, attention.columns)
    )
    if not rows or not columns:
        return None
    weights = [[attention.weights[row][column] for column in columns] for row in rows]
    peak = max(map(max, weights)) or 1
    return {
        "rows": [attention.rows[row] for row in rows],
        "columns": [attention.columns[column] for column in columns],
        "weights": ["".join(str(round(_SHADES * w / peak)) for w in row) for row in weights],
    }


def _failure(failure: Failure) -> str:
    place = ", ".join(
        filter(None, [failure.file, f"line {failure.line}" if failure.line else None])
    )
    return f'<section class="unstated u-failure">{_text(f"{place}: {failure.message}")}</section>\n'


def _bracketed(document: Analysis) -> Iterator[str]:
    done = 0
    for offset, note in sorted(_notes(document), key=itemgetter(0)):
        yield f"{_text(document.text[done:offset])}<ins>[{_text(note)}]</ins>"
        done = offset
    yield _text(document.text[done:])


def _notes(document: Analysis) -> Iterator[tuple[int, str]]:
    for turn in document.turns or []:
        if turn.speaker:
            yield turn.start, f"{turn.speaker}:"
    for reference in document.references:
        if reference.antecedent:
            yield reference.end, f"→{shown(reference.antecedent)}"
    for relation in filter(is_worth_showing, document.relations):
        if relation.connective:
            yield relation.arg2.start, relation.connective
    for zero in document.zeros:
        word = zero.pronoun or zero.preposition or "∅"
        yield zero.offset, f"{word}→{zero.antecedent.text}" if zero.antecedent else word


def _text(words: str) -> str:
    return escape(_UNSHOWABLE.sub("\ufffd", words))
