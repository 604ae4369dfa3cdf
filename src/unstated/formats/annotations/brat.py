"""brat's stand-off files."""

import re
from collections.abc import Iterable

from unstated.analysis import Analysis, Span

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def annotations(document: Analysis) -> str:
    lines: dict[str, list[str]] = {kind: [] for kind in "TRA#"}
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

    for zero in document.zeros:
        gap = add("T", f"Zero {zero.offset} {zero.offset}\t")
        add("A", f"Role {gap} {zero.role}")
        add("A", f"RefersTo {gap} {zero.refers_to}")
        if zero.needed:
            add("A", f"Needed {gap}")
        add("#", f"AnnotatorNotes {gap}\t{zero.pronoun or ''} {zero.score:.2f}")
        if zero.antecedent:
            mention = span("Mention", Span(zero.antecedent.start, zero.antecedent.end))
            add("R", f"Antecedent Arg1:{gap} Arg2:{mention}")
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
        "[entities]\nZero\nMention\nUnit\nConnective\n\n"
        f"[relations]\nAntecedent\tArg1:Zero, Arg2:Mention\n{relations}"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n"
        "[events]\n\n"
        "[attributes]\nNeeded\tArg:Zero\n"
        "Role\tArg:Zero, Value:subject|object|possessive|topic|other\n"
        "RefersTo\tArg:Zero, Value:text|speaker|addressee|none\n"
    )


def _name(sense: str) -> str:
    return re.sub(r"[^\w-]", "_", sense)
