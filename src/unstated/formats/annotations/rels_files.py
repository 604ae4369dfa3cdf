"""A DISRPT `.rels` file as records of pairs, and again with the predicted labels."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from unstated.analysis import Analysis
from unstated.errors import InputError
from unstated.formats.annotations import rels
from unstated.formats.outcomes import Outcome
from unstated.formats.records import Record, located
from unstated.formats.sources import Source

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
    for outcome in outcomes:
        if not (cells := outcome.record.meta):
            continue  # the whole file failed
        if not header:
            header = list(dict.fromkeys([*cells, "label"]))
            yield "\t".join(header) + "\n"
        labels = _labels(outcome, is_unified="rel_type" in cells)
        yield "\t".join(labels.get(name) or cells.get(name, _UNKNOWN) for name in header) + "\n"


def _labels(outcome: Outcome, *, is_unified: bool) -> dict[str, str]:
    if not isinstance(outcome.result, Analysis):
        return dict.fromkeys(("label", "orig_label"), _UNKNOWN)
    (relation,) = outcome.result.relations
    path = ".".join(filter(None, (relation.sense, relation.subsense))).lower().split(".")
    label = _LABELS.get(path[:2][-1], _UNKNOWN) if is_unified else ".".join(path[:2])
    return {"label": label, "orig_label": ".".join(path)}
