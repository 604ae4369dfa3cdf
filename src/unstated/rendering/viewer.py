"""The one renderer of results as HTML: for files, notebooks and the service's page.

The text and its marks are plain HTML, and read well without the script, which adds the arcs,
the cards and the slider. docs/viewer.md shows it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

from unstated.analysis import Analysis, Failure, Relation, Zero
from unstated.support import json_values

STATIC = Path(__file__).parent / "static"

# HTML's parser drops or merges these, which would shift every later offset.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")
_SHADES = 9
_SLIDER = (
    '<label class="u-threshold" hidden>Threshold · 阈值 '
    '<input type="range" min="0" max="1" step="0.01" value="0"><output>0.00</output></label>'
)


@cache
def asset(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def _glossary() -> dict[str, dict[str, list[str]]]:
    return dict(json.loads(asset("glossary.json")))


def script() -> str:
    """Notebooks run it once for each cell, so it keeps its names to itself."""
    parts = (asset(f"{name}.js") for name in ("dom", "cards", "arcs", "viewer"))
    glossary = f"const glossary = {json.dumps(_glossary(), ensure_ascii=False)};"
    return "\n".join(
        ["window.unstated ??= (() => {", glossary, *parts, "})();", "unstated.mount();"]
    )


def for_notebook(document: Analysis) -> str:
    return f"<style>{asset('viewer.css')}</style>{view(document)}<script>{script()}</script>"


def standalone(results: Iterable[Analysis | Failure]) -> Iterator[str]:
    """One self-contained page, in parts."""
    yield (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n<title>unstated</title>\n'
        f'<style>{asset("viewer.css")}</style>\n<body class="unstated-page">\n'
    )
    for result in results:
        yield view(result) if isinstance(result, Analysis) else _failure(result)
    yield f"<script>{script()}</script>\n</body>\n</html>\n"


def view(document: Analysis) -> str:
    heading = "" if document.id is None else f"<h2>{_text(str(document.id))}</h2>"
    classes = _glossary()["classes"]
    keys = [("zero", ["Dropped pronoun", "省略的代词"])] * bool(document.zeros)
    keys += [
        (name, classes[name])
        for name in classes
        if any(r.sense == name for r in document.relations)
    ]
    legend = "".join(f'<li data-kind="{kind}">{" · ".join(names)}</li>' for kind, names in keys)
    text = "".join(_marked_text(document))
    data = json_values.dumps(_for_script(document)).replace("<", r"\u003c")
    return (
        f'<section class="unstated">{heading}'
        f'<div class="u-bar"><ul class="u-legend">{legend}</ul>'
        f"{_SLIDER}</div>"
        f'<div class="u-text" lang="{escape(document.lang)}">{text}</div>'
        f'<script type="application/json">{data}</script></section>\n'
    )


def _failure(failure: Failure) -> str:
    place = ", ".join(
        filter(None, [failure.file, f"line {failure.line}" if failure.line else None])
    )
    return f'<section class="unstated u-failure">{_text(f"{place}: {failure.message}")}</section>\n'


def _marked_text(document: Analysis) -> Iterator[str]:
    marks: dict[int, list[str]] = defaultdict(list)
    for turn in document.turns or []:
        if turn.speaker:
            marks[turn.start].append(f'<span class="u-speaker">{_text(turn.speaker)}</span>')
    for index, relation in enumerate(document.relations):
        if relation.type != "none":
            marks[_place(relation)].append(_relation_mark(index, relation))
    for index, zero in enumerate(document.zeros):
        marks[zero.offset].append(_zero_mark(index, zero))
    text = document.text
    # Short stretches keep the browser's search for a character cheap.
    cuts = {0, len(text), *marks, *(sentence.start for sentence in document.sentences)}
    for start, end in pairwise(sorted(cuts)):
        yield from marks[start]
        yield f'<span data-start="{start}">{_text(text[start:end])}</span>'
    yield from marks[len(text)]


def _place(relation: Relation) -> int:
    return relation.connective_spans[0].start if relation.connective_spans else relation.arg2.start


def _zero_mark(index: int, zero: Zero) -> str:
    label, title = _text(zero.pronoun or "∅"), " · ".join(_glossary()["roles"].get(zero.role, []))
    if zero.antecedent:
        label += f"<small>{_text(zero.antecedent.text)}</small>"
    return _mark("zero", f"zeros {index}", label, title, is_faint=not zero.needed)


def _relation_mark(index: int, relation: Relation) -> str:
    senses = _glossary()["senses"]
    gloss = senses.get(f"{relation.sense}.{relation.subsense}") or senses.get(relation.sense, [])
    is_stated = relation.type == "explicit"
    label = "" if is_stated else _text(relation.connective or relation.sense)
    return _mark(relation.sense, f"relations {index}", label, " · ".join(gloss), is_faint=False)


def _mark(kind: str, item: str, label: str, title: str, *, is_faint: bool) -> str:
    classes = "u-mark" + " u-faint" * is_faint + " u-stated" * (not label)
    return (
        f'<button type="button" class="{classes}" data-kind="{escape(kind)}" data-item="{item}" '
        f'title="{escape(title or kind)}">{label}</button>'
    )


def _text(words: str) -> str:
    return escape(_UNSHOWABLE.sub("\ufffd", words)).replace("\r", "&#13;")


def _for_script(document: Analysis) -> dict[str, Any]:
    """A heat map's cell becomes one digit, or a long document's maps would be most of the file."""
    data = document.to_dict()
    data.pop("meta", None)  # never shown, so a shared page must not carry it
    for item in (*data["zeros"], *data["relations"]):
        if attention := item.get("attention"):
            attention["weights"] = _shades(attention["weights"])
    return data


def _shades(weights: list[list[float]]) -> list[str]:
    peak = max((weight for row in weights for weight in row), default=0) or 1
    return ["".join(str(round(_SHADES * weight / peak)) for weight in row) for row in weights]
