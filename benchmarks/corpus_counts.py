"""The counts of the data card.

python benchmarks/corpus_counts.py DATA_FOLDER [NAME ...]
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from unstated.corpora import catalogue
from unstated.corpora.examples import SPLITS, Example
from unstated.evaluation.baselines import given_gap_baselines
from unstated.evaluation.zeros import is_overlapping_referent
from unstated.text.script import is_traditional


def turn_kinds(chat: Example) -> Iterator[str]:
    yield "real" if chat.source else "written"
    if chat.standalone == chat.text[chat.gaps_from :]:
        yield "tempting" if chat.is_tempting else "complete"
        return
    yield "incomplete"
    anaphors = (*chat.zeros, *chat.references)
    if not any(span.start < chat.turns[0].end for a in anaphors for span in a.antecedents):
        yield "not about the first turn"


def describe(examples: list[Example]) -> None:
    zeros = [zero for example in examples for zero in example.zeros]
    relations = [relation for example in examples for relation in example.relations]
    counts = {
        "texts by genre": Counter(example.genre for example in examples),
        "gaps by genre": Counter(example.genre for example in examples for _ in example.zeros),
        "roles": Counter(zero.role for zero in zeros),
        "needed": Counter(zero.needed for zero in zeros),
        "referents": Counter(zero.refers_to for zero in zeros),
        "references": Counter(r.kind for e in examples for r in e.references),
        "pointing at nothing": Counter(
            r.kind for e in examples for r in e.references if r.refers_to == "none"
        ),
        "last turns": Counter(kind for e in examples if e.standalone for kind in turn_kinds(e)),
        "types": Counter(relation.type for relation in relations),
        "implicit senses": Counter(r.sense for r in relations if r.type == "implicit"),
        "gaps": Counter(
            later=sum(any(span.start >= z.offset for span in z.antecedents) for z in zeros),
            in_parts=sum(bool(zero.parts) for zero in zeros),
            several_mentions=sum(len(zero.antecedents) > 1 for zero in zeros),
        ),
        "texts": Counter(
            characters=sum(len(example.text) for example in examples),
            with_relations=sum(len(e.text) for e in examples if e.has_all_relations),
            entities=sum(len(example.entities) for example in examples),
            long=sum(len(example.text) >= 5000 for example in examples),
            gapless=sum(not example.zeros for example in examples),
            dialogues=sum(bool(example.turns) for example in examples),
            traditional=sum(is_traditional(example.text) for example in examples),
            latin_or_digits=sum(bool(re.search("[A-Za-z0-9]", e.text)) for e in examples),
        ),
    }
    for name, counter in counts.items():
        if +counter:
            print(f"  {name}:", ", ".join(f"{key} {n}" for key, n in counter.most_common()))


def nearest_subject(examples: list[Example]) -> None:
    """Needs spaCy's Chinese pipeline. A parser's slips count as wrong too."""
    if guesses := given_gap_baselines(examples).get("subject of the nearest earlier clause"):
        wrong = [
            not is_overlapping_referent(example, zero, guess)
            for example, its_guesses in zip(examples, guesses, strict=True)
            for zero, guess in zip(example.zeros, its_guesses, strict=True)
            if zero.refers_to == "text"
        ]
        print(f"  nearest subject wrong: {sum(wrong)} of {len(wrong)} gaps with an antecedent")


if __name__ == "__main__":
    bundled = [name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled]
    for name in sys.argv[2:] or bundled:
        splits = [catalogue.read(name, split, Path(sys.argv[1])).examples for split in SPLITS]
        print(name, "texts", [*map(len, splits)], end=" ")
        print("gaps", [sum(len(example.zeros) for example in split) for split in splits])
        print("  characters", [sum(len(example.text) for example in split) for split in splits])
        describe([example for split in splits for example in split])
        if name == "unstated-texts":
            nearest_subject(splits[1] + splits[2])
