"""Writing what a document leaves unstated back into its text."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise

from unstated.analysis import Analysis, Edit, Rewrite, Withheld
from unstated.errors import InputError
from unstated.rewriting.connectives import connective_edits
from unstated.rewriting.contrasts import with_contrast
from unstated.rewriting.edits import IN_TEXT_ORDER, applied, spoken_turns
from unstated.rewriting.naming import Choice, Namer
from unstated.rewriting.proposals import of_pronoun


def rewrite(
    analysis: Analysis,
    *,
    insert: str,
    every_gap: bool,
    references: bool,
    connectives: bool,
    threshold: float | None,
) -> Rewrite:
    if insert not in ("antecedent", "pronoun"):
        raise InputError(f'insert must be "antecedent" or "pronoun", not {insert!r}')
    text = analysis.text
    named = analysis if insert == "antecedent" else replace(analysis, zeros=[])
    namer = Namer(named, threshold=threshold, references=references, every_gap=every_gap)
    choices = list(by_sentence(namer))
    if insert == "pronoun":
        pronouns = (one for zero in analysis.zeros for one in of_pronoun(analysis, zero))
        choices.append(namer.choose(pronouns, 0, len(text)))
    edits = [edit for choice in choices for edit in choice.edits]
    withheld = [edit for choice in choices for edit in choice.withheld]
    if connectives:
        edits = _with_connectives(namer, edits, withheld)
    edits = _apart(sorted(edits, key=IN_TEXT_ORDER), withheld)
    turns = None if analysis.turns is None else spoken_turns(analysis, analysis.turns, edits)
    return Rewrite(
        applied(text, edits, 0, len(text)), edits, turns, sorted(withheld, key=IN_TEXT_ORDER)
    )


def by_sentence(namer: Namer) -> Iterator[Choice]:
    """What each sentence needs to name its entities. Together they cover the text."""
    analysis = namer.analysis
    cuts = [0, *(sentence.start for sentence in analysis.sentences[1:]), len(analysis.text)]
    return (with_contrast(namer, start, end) for start, end in pairwise(cuts))


def standalone(analysis: Analysis, start: int, end: int, threshold: float | None) -> Rewrite:
    if not 0 <= start <= end <= len(analysis.text):
        raise InputError(
            f"[{start}, {end}) is no stretch of the text; use 0 to {len(analysis.text)}"
        )
    choice = with_contrast(Namer(analysis, threshold=threshold, references=True), start, end)
    edits = [edit for edit in choice.edits if start <= edit.start and edit.end <= end]
    return Rewrite(applied(analysis.text, edits, start, end), edits, None, choice.withheld)


def _with_connectives(namer: Namer, names: list[Edit], withheld: list[Withheld]) -> list[Edit]:
    """Connectives come first, so that one precedes a subject at the same place."""
    replacing = {edit.start: edit for edit in names if edit.kind == "reference"}
    edits = []
    for edit in connective_edits(namer.analysis):
        if reason := namer.protection.reason(edit.start, edit.end):
            withheld.append(Withheld(**asdict(edit), reason=reason))
        elif edit.old and (name := replacing.get(edit.start)):  # it lowered that word's capital
            edits.append(replace(edit, end=edit.start, old="", new=edit.new[:-1]))
            replacing[edit.start] = replace(name, new=re.sub("^The ", "the ", name.new))
        else:
            edits.append(edit)
    return [*edits, *(edit for edit in names if edit.kind != "reference"), *replacing.values()]


def _apart(edits: list[Edit], withheld: list[Withheld]) -> list[Edit]:
    kept: list[Edit] = []
    for edit in edits:
        if kept and edit.start < kept[-1].end:
            withheld.append(Withheld(**asdict(edit), reason="overlap"))
        else:
            kept.append(edit)
    return kept
