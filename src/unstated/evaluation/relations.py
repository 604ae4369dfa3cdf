"""Scores for relations: as bare pairs, and end to end from raw documents."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from unstated.analysis import Relation, Span
from unstated.corpora.examples import Example, GoldRelation
from unstated.corpora.pairs import by_junction, first_word, junction
from unstated.document import Document
from unstated.evaluation.metrics import Score, Statistic, Tally, accuracy, f1, macro_f1
from unstated.text.script import simplified

_SURE = 0.7

AnyRelation = GoldRelation | Relation
Item = Callable[[str, AnyRelation], tuple[str, Hashable] | None]  # a class and a key, if it counts


def pair_scores(pairs: Sequence[Example], predicted: Sequence[Relation]) -> list[Score]:
    """Baselines answer with the commonest label of the scored split itself, which flatters them."""

    def tally(label: str, answers: Sequence[str | None], by_class: bool) -> Tally:
        result = Tally()
        for pair, answer in zip(pairs, answers, strict=True):
            document = pair.id.partition("#")[0]
            if (gold := getattr(pair.relations[0], label)) is None:
                continue
            if label == "sense":
                gold = pair.relations[0].sense_for(answer) or ""
            if by_class:
                result.add(document, pair.genre, [(answer or "", 0)], [(gold, 0)])
            else:
                is_right = simplified(gold) == simplified(answer or "")
                result.add_item(document, pair.genre, "", is_right)
        return result

    rows: list[tuple[str, str, Statistic]] = [
        ("sense", "macro-F1", macro_f1),
        ("sense", "accuracy", accuracy),
        ("subsense", "accuracy", accuracy),
        ("connective", "accuracy", accuracy),
    ]
    scores = []
    for label, measure, statistic in rows:
        if counts := Counter(filter(None, (getattr(p.relations[0], label) for p in pairs))):
            commonest, by_class = counts.most_common(1)[0][0], statistic is macro_f1
            baseline = {f"always {commonest}": tally(label, [commonest] * len(pairs), by_class)}
            ours = tally(label, [getattr(relation, label) for relation in predicted], by_class)
            scores.append(ours.score(f"Implicit pairs: {label} {measure}", statistic, baseline))
    return scores


def in_context_scores(
    examples: Sequence[Example], documents: Sequence[Document], as_pairs: Mapping[str, Document]
) -> list[Score]:
    """The implicit relations that are found in their documents, beside the same as bare pairs."""
    rows = {note: (Tally(), Tally()) for note in ("", ", with no connective beside them")}
    every, unmarked = rows.values()
    for example, document in zip(examples, documents, strict=True):
        text, chief = example.text, by_junction(example)
        found = {first_word(text, relation.arg2.start): relation for relation in document.relations}
        for index, gold in enumerate(example.relations):
            place = junction(text, gold)
            if gold.type != "implicit" or place not in found:
                continue
            (alone,) = as_pairs[f"{example.id}#{index}"].relations
            for met, bare in [every] if chief[place].type == "explicit" else [every, unmarked]:
                _add_sense(met, example, gold, found[place].sense)
                _add_sense(bare, example, gold, alone.sense)
    scores = (
        met.score(
            f"Implicit, met in documents{note}: sense macro-F1",
            macro_f1,
            {"the same as bare pairs": bare},
        )
        for note, (met, bare) in rows.items()
    )
    return [score for score in scores if score.size]


def _add_sense(tally: Tally, example: Example, gold: GoldRelation, answer: str) -> None:
    right = gold.sense_for(answer) or ""
    tally.add(example.id, example.genre, [(answer, 0)], [(right, 0)])


def met_in_documents(
    examples: Sequence[Example], documents: Sequence[Document]
) -> Iterator[tuple[Example, GoldRelation, Relation]]:
    """Each relation that is found as implicit, with the label at its place."""
    for example, document in zip(examples, documents, strict=True):
        gold = by_junction(example)
        for relation in document.relations:
            label = gold.get(first_word(example.text, relation.arg2.start))
            if label and relation.type == "implicit":
                yield example, label, relation


def sure_sense_scores(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    """A relation where the label has none is wrong."""
    sure, every = Tally(), Tally()
    for example, gold, relation in met_in_documents(examples, documents):
        for tally in [sure, every] if relation.score >= _SURE else [every]:
            is_right = gold.sense_for(relation.sense) == relation.sense
            tally.add_item(example.id, example.genre, relation.sense, is_right)
    name = f"Implicit senses scored {_SURE} or more that are right"
    score = sure.score(name, accuracy, {"at any score": every})
    return [score] if score.size else []


def by_type(text: str, relation: AnyRelation) -> tuple[str, Hashable]:
    return relation.type, None


def _implicit_sense(text: str, relation: AnyRelation) -> tuple[str, Hashable] | None:
    return (relation.sense or "", None) if relation.type == "implicit" else None


def _stated(text: str, relation: AnyRelation) -> tuple[str, Hashable] | None:
    return ("", None) if relation.type == "explicit" else None


def _by_type_and_sense(text: str, relation: AnyRelation) -> tuple[str, Hashable]:
    return relation.type, relation.sense


def _implicit_extent(text: str, relation: AnyRelation) -> tuple[str, Hashable] | None:
    extent = first_word(text, relation.arg1.start), first_word(text, relation.arg2.end)
    return ("", (extent, relation.sense)) if relation.type == "implicit" else None


def document_tally(examples: Sequence[Example], documents: Sequence[Document], item: Item) -> Tally:
    """Relations match at their junction. Sentence boundaries with no label at all don't count."""
    tally = Tally()
    for example, document in zip(examples, documents, strict=True):
        text, gold = example.text, by_junction(example)
        unlabelled = {first_word(text, s.start) for s in document.sentences} - gold.keys()
        found = {first_word(text, relation.arg2.start): relation for relation in document.relations}
        ours, theirs = (
            [
                (counted[0], (place, counted[1]))
                for place, relation in relations.items()
                if relation.type != "none" and place not in unlabelled
                if (counted := item(text, relation))
            ]
            for relations in (found, gold)
        )
        tally.add(example.id, example.genre, ours, theirs)
    return tally


def document_scores(examples: Sequence[Example], documents: Sequence[Document]) -> list[Score]:
    rows: list[tuple[str, Item, Statistic]] = [
        ("relation F1, with its type", by_type, f1),
        ("relation F1, with type and sense", _by_type_and_sense, f1),
        ("stated connectives found, F1", _stated, f1),
        ("implicit macro-F1", _implicit_sense, macro_f1),
        ("implicit F1, with sense and exact arguments", _implicit_extent, f1),
    ]
    naive = [_every_boundary(document) for document in documents]
    return [
        document_tally(examples, documents, item).score(
            f"End to end: {name}",
            statistic,
            {"implicit Expansion between all sentences": document_tally(examples, naive, item)},
        )
        for name, item, statistic in rows
    ]


def _every_boundary(document: Document) -> Document:
    spans = [Span(sentence.start, sentence.end) for sentence in document.sentences]
    relations = [
        Relation(
            arg1=arg1,
            arg2=arg2,
            type="implicit",
            sense="Expansion",
            subsense=None,
            connective=None,
            connective_spans=[],
            score=1,
            senses={},
        )
        for arg1, arg2 in pairwise(spans)
    ]
    return Document(
        lang=document.lang, text=document.text, sentences=document.sentences, relations=relations
    )
