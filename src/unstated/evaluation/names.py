"""Scores for `rewrite(references=True)` on documents with whole chains."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from unstated.analysis import Analysis, Span, Zero
from unstated.corpora.examples import Example, GoldEntity
from unstated.evaluation.metrics import Score, Tally, accuracy
from unstated.rewriting.naming import Namer
from unstated.rewriting.proposals import Proposal
from unstated.rewriting.rewriter import by_sentence
from unstated.text.pro_forms import is_pro_form


def name_tallies(
    examples: Sequence[Example], documents: Sequence[Analysis], threshold: float | None = None
) -> tuple[Tally, Tally]:
    """Of the edits that are right, and of the sentences that gain a name that they lack."""
    right, gained = Tally(), Tally()
    for example, document in zip(examples, documents, strict=True):
        entity_at = _anaphors(example)
        lacking = _lacking(example, document, entity_at)
        namer, supplied = Namer(document, threshold=threshold, references=True), set[int]()
        for proposal in (one for choice in by_sentence(namer) for one in choice.made):
            entity, sentence = (
                _entity_if_right(example, document, proposal, entity_at),
                proposal.anaphor.sentence,
            )
            right.add_item(example.id, example.genre, _kind(proposal), entity is not None)
            if entity in lacking.get(sentence, ()):
                supplied.add(sentence)
        for sentence in lacking:
            gained.add_item(example.id, example.genre, "", sentence in supplied)
    return right, gained


def name_scores(examples: Sequence[Example], documents: Sequence[Analysis]) -> list[Score]:
    names = "edits with the right place and entity", "sentences that lack a name and gain it"
    ours, every = (name_tallies(examples, documents, threshold) for threshold in (None, 0))
    return [
        tally.score(f"Naming: {name}", accuracy, {"no threshold": baseline})
        for name, tally, baseline in zip(names, ours, every, strict=True)
    ]


def _kind(proposal: Proposal) -> str:
    return "gap" if isinstance(proposal.anaphor, Zero) else proposal.anaphor.kind


def _anaphors(example: Example) -> dict[Span, GoldEntity]:
    """The entity of each gap, as an empty span, and of each mention."""
    entity_at = {span: entity for entity in example.entities for span in entity.spans}
    gaps = ((Span(z.offset, z.offset), z.antecedents[0]) for z in example.zeros if z.antecedents)
    return entity_at | {gap: entity_at[span] for gap, span in gaps if span in entity_at}


def _lacking(
    example: Example, document: Analysis, entity_at: dict[Span, GoldEntity]
) -> dict[int, set[GoldEntity]]:
    """By sentence, the entities that it points back to, named before it and not in it."""
    starts, lacking = [s.start for s in document.sentences], dict[int, set[GoldEntity]]()
    pointing_back = {reference.span for reference in example.references}
    for place in _needs(example):
        index = max(bisect_right(starts, place.start) - 1, 0)
        sentence, entity = document.sentences[index], entity_at.get(place)
        if entity is None or entity.spans[0].start >= sentence.start:
            continue
        named = (span for span in entity.spans if span not in pointing_back)
        if not any(sentence.start <= span.start < sentence.end for span in named):
            lacking.setdefault(index, set()).add(entity)
    return lacking


def _needs(example: Example) -> Iterator[Span]:
    yield from (Span(zero.offset, zero.offset) for zero in example.zeros if zero.needed)
    yield from (reference.span for reference in example.references)


def _entity_if_right(
    example: Example, document: Analysis, proposal: Proposal, entity_at: dict[Span, GoldEntity]
) -> GoldEntity | None:
    anaphor, text = proposal.anaphor, example.text
    place = (
        Span(anaphor.offset, anaphor.offset)
        if isinstance(anaphor, Zero)
        else Span(anaphor.start, anaphor.end)
    )
    entity = entity_at.get(place)
    written = (
        anaphor.antecedent if anaphor.entity is None else document.entities[anaphor.entity].name
    )
    if entity is None or written is None or is_pro_form(written.text):
        return None
    return entity if written.text in {text[slice(*span)] for span in entity.spans} else None
