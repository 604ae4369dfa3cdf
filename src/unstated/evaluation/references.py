"""Scores for overt references, end to end from raw text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from unstated.analysis import Analysis, Span
from unstated.corpora.examples import Example, GoldReference
from unstated.evaluation.metrics import Score, Tally, f1
from unstated.text.pro_forms import is_pro_form

_NAMES = {"pronoun": "third-person pronouns", "nominal": "nominals", "contrast": "contrasts"}
_DEMONSTRATIVES = ("这", "這", "那", "此", "this", "that", "these", "those")


class Link(NamedTuple):
    """What any system, a baseline included, says of one phrase."""

    span: Span
    kind: str
    antecedent: Span
    score: float = 1


Links = Sequence[Sequence[Link]]  # for each example


def links_of(analysis: Analysis) -> list[Link]:
    return [
        Link(Span(r.start, r.end), r.kind, Span(r.antecedent.start, r.antecedent.end), r.score)
        for r in analysis.references
        if r.antecedent
    ]


def is_right_entity(text: str, gold: GoldReference, antecedent: Span) -> bool:
    """The antecedent is in the labelled chain, or has the words of a name that is."""
    words = text[slice(*antecedent)]
    names = {text[slice(*span)] for span in gold.antecedents}
    return antecedent in gold.antecedents or (words in names and not is_pro_form(words))


def reference_tally(
    examples: Sequence[Example], links: Links, kind: str, *, resolved: bool = True
) -> Tally:
    """Phrases match by their exact span. One that points at nothing counts only if linked."""
    tally = Tally()
    for example, its_links in zip(examples, links, strict=True):
        text = example.text
        gold = {
            r.span: r for r in example.references if r.refers_to == "text" and _is(kind, r, text)
        }
        ours = [
            link
            for link in its_links
            if _is(kind, link, text) and link.span.start >= example.gaps_from
            if example.has_all_references or link.span in gold
        ]
        verdicts = [
            link.span in gold
            and (not resolved or is_right_entity(text, gold[link.span], link.antecedent))
            for link in ours
        ]
        document = example.id.partition("#")[0]
        tally.add(
            document, example.genre, [("", right) for right in verdicts], [("", True)] * len(gold)
        )
    return tally


def _is(kind: str, phrase: Link | GoldReference, text: str) -> bool:
    """A bare "this" is no third-person pronoun, and is in no row."""
    is_demonstrative = text[slice(*phrase.span)].lower().startswith(_DEMONSTRATIVES)
    return phrase.kind == kind and not (kind == "pronoun" and is_demonstrative)


def reference_scores(
    examples: Sequence[Example], links: Links, baselines: Mapping[str, Links]
) -> list[Score]:
    if any(reference.rivals for example in examples for reference in example.references):
        others = {name: _choice_tally(examples, its) for name, its in baselines.items()}
        return [_choice_tally(examples, links).score("Which of two names: F1", f1, others)]
    scores = (
        reference_tally(examples, links, kind, resolved=resolved).score(
            f"End to end: {name}{' with the right entity' if resolved else ' found'}, F1",
            f1,
            {
                label: reference_tally(examples, its, kind, resolved=resolved)
                for label, its in baselines.items()
            },
        )
        for kind, name in _NAMES.items()
        for resolved in (False, True)
    )
    return [score for score in scores if score.size]


def _choice_tally(examples: Sequence[Example], links: Links) -> Tally:
    """GAP's measure: F1 over the pairs of a pronoun and a name."""
    tally = Tally()
    for example, its_links in zip(examples, links, strict=True):
        (gold,) = example.references
        ours = [("", name) for name in _chosen_names(example.text, gold, its_links)]
        tally.add(example.id, example.genre, ours, [("", name) for name in gold.antecedents[:1]])
    return tally


def _chosen_names(text: str, gold: GoldReference, links: Sequence[Link]) -> Iterator[Span]:
    """As in GAP's paper, a mention matches a name if either holds the other."""
    for link in links:
        if link.span == gold.span:
            words = f" {text[slice(*link.antecedent)]} "
            for name in (*gold.antecedents[:1], *gold.rivals):
                if words in f" {text[slice(*name)]} " or f" {text[slice(*name)]} " in words:
                    yield name
