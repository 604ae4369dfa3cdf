"""brat's stand-off files."""

import re
from collections import defaultdict
from collections.abc import Iterable

from unstated.analysis import Analysis, Reference, Span, Zero

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def annotations(document: Analysis) -> str:
    lines: dict[str, list[str]] = {kind: [] for kind in "TRA*#"}
    known: dict[tuple[str, Span], str] = {}

    def add(kind: str, fields: str) -> str:
        lines[kind].append(f"{kind}{len(lines[kind]) + 1}\t{fields}\n")
        return f"{kind}{len(lines[kind])}"

    def span(label: str, place: Span) -> str:
        if (label, place) not in known:
            parts = list(_LINE.finditer(document.text, *place))  # one that crosses lines has parts
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            known[label, place] = add(
                "T", f"{label} {offsets}\t{' '.join(part[0] for part in parts)}"
            )
        return known[label, place]

    def point_back(source: str, anaphor: Zero | Reference, link: str) -> None:
        add("A", f"RefersTo {source} {anaphor.refers_to}")
        if best := anaphor.antecedent:
            for part in best.parts or [best]:
                add("R", f"{link} Arg1:{source} Arg2:{phrase(Span(part.start, part.end))}")

    def phrase(place: Span) -> str:
        return span("Reference" if place in overt else "Mention", place)

    overt = {Span(found.start, found.end) for found in document.references}
    gaps: dict[int | None, list[str]] = defaultdict(list)  # by entity
    for zero in document.zeros:
        gap = add("T", f"Zero {zero.offset} {zero.offset}\t")
        gaps[zero.entity].append(gap)
        add("A", f"Role {gap} {zero.role}")
        point_back(gap, zero, "Antecedent")
        if zero.needed:
            add("A", f"Needed {gap}")
        add("#", f"AnnotatorNotes {gap}\t{zero.pronoun or ''} {zero.score:.2f}")
    for found in document.references:
        words = phrase(Span(found.start, found.end))
        add("A", f"Kind {words} {found.kind}")
        point_back(words, found, "Replaces" if found.kind == "contrast" else "Antecedent")
        add("#", f"AnnotatorNotes {words}\t{found.score:.2f}")
    for index, entity in enumerate(document.entities):
        add("A", f"Name {phrase(Span(entity.name.start, entity.name.end))}")
        if len(members := [*map(phrase, entity.spans), *gaps[index]]) > 1:
            lines["*"].append(f"*\tCoreference {' '.join(members)}\n")
    for relation in document.relations:
        first, second = span("Unit", relation.arg1), span("Unit", relation.arg2)
        link = add("R", f"{_name(relation.sense)} Arg1:{first} Arg2:{second}")
        note = [relation.type, relation.subsense, relation.connective, f"{relation.score:.2f}"]
        add("#", f"AnnotatorNotes {link}\t{' '.join(' '.join(filter(None, note)).split())}")
        for cue in relation.connective_spans:
            span("Connective", cue)
    return "".join(line for kind in lines.values() for line in kind)


def configuration(senses: Iterable[str]) -> str:
    relations = "".join(f"{_name(sense)}\tArg1:Unit, Arg2:Unit\n" for sense in sorted(senses))
    return (
        "[entities]\nZero\nReference\nMention\nUnit\nConnective\n\n"
        "[relations]\nAntecedent\tArg1:Zero|Reference, Arg2:Mention|Reference\n"
        "Replaces\tArg1:Reference, Arg2:Mention|Reference\n"
        "Coreference\tArg1:Zero|Mention|Reference, Arg2:Zero|Mention|Reference, "
        f"<REL-TYPE>:symmetric-transitive\n{relations}"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n"
        "[events]\n\n"
        "[attributes]\nNeeded\tArg:Zero\nName\tArg:Mention|Reference\n"
        "Role\tArg:Zero, Value:subject|object|possessive|topic|other\n"
        "Kind\tArg:Reference, Value:pronoun|nominal|contrast\n"
        "RefersTo\tArg:Zero|Reference, Value:text|speaker|addressee|none\n"
    )


def _name(sense: str) -> str:
    return re.sub(r"[^\w-]", "_", sense)
