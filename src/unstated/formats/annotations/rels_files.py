"""A DISRPT `.rels` file as records of pairs, and again with the predicted labels."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from unstated.analysis import Analysis
from unstated.errors import InputError
from unstated.formats.annotations import rels
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record, located
from unstated.formats.sources import Source

logger = logging.getLogger(__name__)

_UNKNOWN = "_"
# DISRPT 2025's labels for the PDTB's second-level senses, and for a class that has no finer one.
_UNIFIED = {
    "alternation": "disjunction",
    "causal": "cause contingency",
    "concession": "concession",
    "condition": "condition negative-condition",
    "conjunction": "conjunction progression expansion",
    "contrast": "contrast exception substitution comparison",
    "elaboration": "instantiation level-of-detail",
    "mode": "manner similarity",
    "purpose": "purpose",
    "reformulation": "equivalence",
    "temporal": "asynchronous synchronous temporal",
}
_LABELS = {sense: label for label, senses in _UNIFIED.items() for sense in senses.split()}
_EVERY_UNIFIED = {*_UNIFIED, *"attribution comment explanation frame organization query".split()}
_CLASSES = ("comparison.", "contingency.", "expansion.", "temporal.")
_ROWS_TO_TELL = 200


def records(source: Source) -> Iterator[Record]:
    names = "".join(line.text for line in source.opening(1)).rstrip("\r\n").split("\t")
    for row in rels.rows(source.lines):
        if isinstance(row, InputError):
            yield replace(located(row, source.name, row.line), meta=dict.fromkeys(names, _UNKNOWN))
            continue
        value = dict(zip(("arg1", "arg2"), row.arguments, strict=True))
        record = located(rels.masked(row.line) if row.is_masked else value, source.name, row.line)
        yield replace(record, id=f"{row.cells['doc']}:{row.line}", meta=row.cells)


def with_predictions(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """A row that failed stays in its place, and loses its labels, so that none passes for ours."""
    header: list[str] = []
    readable = (outcome for outcome in outcomes if outcome.record.meta)  # or the whole file failed
    for _, rows in groupby(readable, key=lambda outcome: outcome.record.source):
        opening = list(islice(rows, _ROWS_TO_TELL))
        is_unified = _is_unified([outcome.record for outcome in opening])
        if not header:
            header = list(dict.fromkeys([*opening[0].record.meta, "label"]))
            yield "\t".join(header) + "\n"
        for outcome in chain(opening, rows):
            cells = outcome.record.meta | _labels(outcome, is_unified=is_unified)
            yield "\t".join(cells.get(name, _UNKNOWN) for name in header) + "\n"


def _is_unified(rows: list[Record]) -> bool:
    """2024 and 2025 have the same columns, so only a file's own labels tell its scheme."""
    labels = {row.meta.get("label", "").lower() for row in rows} - {"", _UNKNOWN}
    if any(label.startswith(_CLASSES) for label in labels):
        return False
    if labels and labels <= _EVERY_UNIFIED:
        return True
    is_unified = "rel_type" in rows[0].meta
    if labels or is_unified:
        logger.warning(
            "%s: its labels show neither the PDTB's senses nor DISRPT 2025's; writing %s",
            rows[0].source,
            "2025's" if is_unified else "the PDTB's",
        )
    return is_unified


def _labels(outcome: Outcome, *, is_unified: bool) -> dict[str, str]:
    if not isinstance(outcome.result, Analysis):
        return dict.fromkeys(("label", "orig_label"), _UNKNOWN)
    (relation,) = outcome.result.relations
    path = ".".join(filter(None, (relation.sense, relation.subsense))).lower().split(".")
    label = _LABELS.get(path[:2][-1], _UNKNOWN) if is_unified else ".".join(path[:2])
    return {"label": label, "orig_label": ".".join(path)}
