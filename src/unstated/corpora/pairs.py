"""The relations of a document seen in two other ways: as bare pairs, and by their junction."""

from collections.abc import Iterator
from dataclasses import replace

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldRelation


def implicit_pairs(document: Example) -> Iterator[Example]:
    for index, relation in enumerate(document.relations):
        if relation.type == "implicit":
            yield document if document.is_pair else _pair(document, index, relation)


def stripped_pairs(document: Example) -> Iterator[Example]:
    """Explicit relations whose connective opens the second argument, read without it."""
    text = document.text
    for index, relation in enumerate(_with_unspoken_senses(document)):
        if relation.type != "explicit" or len(relation.connective_spans) != 1:
            continue
        (start, end), (first, *later) = relation.connective_spans[0], _second_parts(relation)
        # Some corpora count the connective into the argument.
        rest = Span(first_word(text, end), first.end) if start == first.start else first
        if relation.arg1.end <= start and end <= rest.start < rest.end:
            word = text[start:end].lower()
            implicit = replace(
                relation, type="implicit", connective=word, arg2_parts=(rest, *later)
            )
            yield _pair(document, index, implicit)


def _second_parts(relation: GoldRelation) -> tuple[Span, ...]:
    return relation.arg2_parts or (relation.arg2,)


def with_arguments(pair: Example, first: str, second: str) -> Example:
    text = f"{first}\n{second}"
    relation = replace(
        pair.relations[0],
        arg1=Span(0, len(first)),
        arg2=Span(len(first) + 1, len(text)),
        connective_spans=(),
        arg1_parts=(),
        arg2_parts=(),
    )
    return replace(pair, text=text, relations=(relation,))


def arguments(example: Example, relation: GoldRelation) -> tuple[str, str]:
    def words(parts: tuple[Span, ...]) -> str:
        space = "" if example.lang == "zh" else " "
        pieces = (example.text[start:end].strip() for start, end in parts)
        return space.join(pieces).replace("\n", space)

    return words(relation.arg1_parts or (relation.arg1,)), words(
        relation.arg2_parts or (relation.arg2,)
    )


def _pair(document: Example, index: int, relation: GoldRelation) -> Example:
    name = f"{document.id}#{index}"
    pair = Example(name, document.lang, document.genre, "", relations=(relation,), is_pair=True)
    return with_arguments(replace(pair, types_are_natural=False), *arguments(document, relation))


def first_word(text: str, offset: int) -> int:
    return next((at for at in range(offset, len(text)) if text[at].isalnum()), len(text))


def junction(text: str, relation: GoldRelation) -> int:
    """Where the second argument's first word is, counting a connective that opens it."""
    opening = [span.start for span in relation.connective_spans if span.start >= relation.arg1.end]
    return first_word(text, min([relation.arg2.start, *opening]))


def is_adjacent(text: str, relation: GoldRelation) -> bool:
    return first_word(text, relation.arg1.end) == junction(text, relation)


def by_junction(document: Example) -> dict[int, GoldRelation]:
    """One relation a junction: adjacent arguments first, then a stated relation before others."""

    def preference(relation: GoldRelation) -> tuple[bool, int]:
        kinds = ["none", "implicit", "explicit"]
        return is_adjacent(document.text, relation), kinds.index(relation.type)

    relations = sorted(_with_unspoken_senses(document), key=preference)
    return {junction(document.text, relation): relation for relation in relations}


def _with_unspoken_senses(document: Example) -> Iterator[GoldRelation]:
    """PDTB-3 gives "came home and [then] slept" two relations. Our one has the telling sense."""
    text = document.text
    unspoken = {junction(text, r): r for r in document.relations if r.type == "implicit"}
    for relation in document.relations:
        is_mere_and = relation.type == "explicit" and relation.subsense == "Conjunction"
        if is_mere_and and (meant := unspoken.get(junction(text, relation))):
            yield replace(relation, sense=meant.sense, subsense=meant.subsense)
        else:
            yield relation


def parts(example: Example) -> list[Span]:
    """The stretches that no sentence crosses, as `Record.parts` gives them at inference."""
    if example.is_pair:
        return [example.relations[0].arg1, example.relations[0].arg2]
    return [Span(turn.start, turn.end) for turn in example.turns]
