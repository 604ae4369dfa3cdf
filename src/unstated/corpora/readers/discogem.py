"""DiscoGeM: crowd-labelled implicit relations between English sentences.

Passages cross its own splits, so it is split anew by source.
"""

import csv
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldRelation, Reading, Split, split_by_position
from unstated.corpora.files import read_text
from unstated.corpora.pairs import with_arguments
from unstated.text.sentences import split_sentences

_SENSES = {
    label.rpartition(".")[2].lower(): label.split(".", 1)
    for label in """
        Comparison.Concession.Arg1-as-denier Comparison.Concession.Arg2-as-denier
        Comparison.Contrast Comparison.Similarity
        Contingency.Cause.Reason Contingency.Cause.Result Contingency.Purpose.Arg1-as-goal
        Expansion.Conjunction Expansion.Disjunction Expansion.Instantiation.Arg2-as-instance
        Expansion.Level-of-detail.Arg1-as-detail Expansion.Level-of-detail.Arg2-as-detail
        Expansion.Substitution.Arg2-as-subst
        Temporal.Asynchronous.Precedence Temporal.Asynchronous.Succession Temporal.Synchronous
    """.split()
}


def read(folder: Path, split: Split) -> Reading:
    reading = Reading()
    table = read_text(folder / "DiscoGeM_corpus" / "DiscoGeMcorpus_annotations_nonwide.csv")
    rows = list(csv.DictReader(table.removeprefix("\ufeff").splitlines(keepends=True)))
    sources = sorted({row["Datasource"] for row in rows})
    own = {source for index, source in enumerate(sources) if split_by_position(index) == split}
    for row in (row for row in rows if row["Datasource"] in own):
        if row["SemClass"] in _SENSES:
            reading.examples.append(_pair(row))
        else:
            reading.left_out["pairs with no sense"] += 1
    return reading


def _pair(row: dict[str, str]) -> Example:
    """Each argument comes with a sentence of context on its far side."""
    before, after = row["Arg1_RawText"], row["Arg2_RawText"]
    *_, first = split_sentences(before)
    second = next(split_sentences(after))
    sense, subsense = _SENSES[row["SemClass"]]
    relation = GoldRelation(Span(0, 0), Span(0, 0), "implicit", sense, subsense)
    name = f"{row['Datasource']}#{row['Itemid']}"
    pair = Example(name, "en", row["Genre"], "", relations=(relation,), is_pair=True)
    return with_arguments(pair, before[slice(*first)], after[slice(*second)])
