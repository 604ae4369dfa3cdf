"""CEC: news reports in which events share a subject (`sid="s6,s7"`).

An event that shares the subject of an earlier clause, and has none in its own, becomes a gap at
the start of its clause. The corpus also names the agents of passives, which are no gaps.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from unstated.analysis import Span
from unstated.corpora.examples import (
    Example,
    GoldZero,
    Reading,
    Split,
    occurrences,
    split_by_position,
)
from unstated.corpora.files import find, malformed
from unstated.text.clauses import clause_start

# Before a predicate, these follow a subject that undergoes it: 大火被扑灭, 原因正在调查.
_PASSIVE = re.compile("..(?:被|得到|[正仍还尚]在)")


@dataclass
class _Report:
    text: str = ""
    predicates: dict[str, int] = field(default_factory=dict)  # event number -> offset
    subjects: list[tuple[Span, list[str]]] = field(default_factory=list)  # with event numbers
    objects: list[int] = field(default_factory=list)  # where each starts

    def add(self, element: ElementTree.Element) -> None:
        start = len(self.text)
        self.text += (element.text or "").strip()  # the indentation is not text
        for child in element:
            self.add(child)
            self.text += (child.tail or "").strip()
        if element.tag == "Paragraph":
            self.text += "\n"
        for number in re.findall(r"\d+", element.get("did", "")):
            self.predicates.setdefault(number, start)
        if element.get("oid"):
            self.objects.append(start)
        if (events := re.findall(r"\d+", element.get("sid", ""))) and len(self.text) > start:
            self.subjects.append((Span(start, len(self.text)), events))


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    for index, path in enumerate(find(folder, "CEC/*/*.xml")):
        if split_by_position(index) != split:
            continue
        report = _parse(path)
        example = Example(
            id=f"{path.parent.name}/{path.stem}",
            lang="zh",
            genre="news",
            text=report.text.rstrip("\n"),
            zeros=_zeros(report, reading),
        )
        reading.examples.append(example)
    return reading


def _parse(path: Path) -> _Report:
    try:
        content = ElementTree.parse(path).find(".//Content")
    except ElementTree.ParseError as error:
        raise malformed(path, error.position[0], "not well-formed XML") from None
    if content is None:
        raise malformed(path, None, "no <Content> element")
    report = _Report()
    report.add(content)
    return report


def _zeros(report: _Report, reading: Reading) -> tuple[GoldZero, ...]:
    zeros: dict[int, GoldZero] = {}
    for subject, events in report.subjects:
        for event in events[1:]:
            if (predicate := report.predicates.get(event)) is None:
                reading.left_out["shared subjects whose event has no predicate"] += 1
                continue
            gap = clause_start(report.text, predicate)
            if subject.end > gap:
                reading.left_out["shared subjects in or after the predicate's clause"] += 1
            elif any(gap <= other.start < predicate for other, _ in report.subjects):
                reading.left_out["shared subjects whose clause has another subject"] += 1
            elif (gap < predicate and gap in report.objects) or _PASSIVE.search(
                report.text, gap, predicate
            ):
                reading.left_out["shared subjects that are the agent of a passive"] += 1
            elif gap in zeros:
                reading.left_out["shared subjects whose clause has a gap already"] += 1
            else:
                zeros[gap] = _zero(report.text, gap, report.text[slice(*subject)])
    return tuple(zeros[gap] for gap in sorted(zeros))


def _zero(text: str, gap: int, subject: str) -> GoldZero:
    if subject in ("我", "我们"):
        return GoldZero(gap, "subject", refers_to="speaker", position_is_exact=False)
    antecedents = occurrences(subject, text, gap)
    return GoldZero(
        gap, "subject", refers_to="text", antecedents=antecedents, position_is_exact=False
    )
