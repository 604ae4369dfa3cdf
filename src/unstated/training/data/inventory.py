"""The senses and connectives that a model will know, taken from its training data."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from unstated.corpora.examples import Example, GoldRelation
from unstated.corpora.readers.pdtb3 import SENSES
from unstated.runtime.config import Labels

_FEWEST_EXAMPLES = 8
_LEAST_SHARE = 0.04  # of a subsense's connectives; rarer pairings are mostly slips

# The corpora insert these too, but they don't read as connectives before a second argument.
_UNFITTING = {
    "的时候",
    "去",
    "和",
    "也",
    "以后",
    "后",
    "当",
    "虽然",
    "即使",
    "when",
    "as",
    "although",
}
_MARKED_ON_ARG1 = ("Arg1-as-cond", "Arg1-as-manner", "Arg1-as-goal")  # "if" would precede arg1


def full_subsense(relation: GoldRelation) -> str | None:
    return f"{relation.sense}.{relation.subsense}" if relation.sense and relation.subsense else None


def prepositions(examples: Iterable[Example]) -> list[str]:
    """Those of English gaps, after "" for a plain object. Chinese has none."""
    counts = Counter(zero.preposition for example in examples for zero in example.zeros)
    common = sorted(name for name, count in counts.items() if name and count >= _FEWEST_EXAMPLES)
    return ["", *common] if common else []


def build_labels(examples: Iterable[Example]) -> Labels:
    relations = [r for example in examples for r in example.relations if r.sense]
    subsenses = Counter(filter(None, map(full_subsense, relations)))
    inserted = [r for r in relations if r.connective and r.connective not in _UNFITTING]
    pairings: dict[str, Counter[str]] = defaultdict(Counter)
    for relation in inserted:
        pairings[full_subsense(relation) or ""][relation.connective or ""] += 1
    counts = Counter(relation.connective for relation in inserted)
    kept = sorted(name for name, count in subsenses.items() if count >= _FEWEST_EXAMPLES)
    fitting = {
        name: [
            connective
            for connective, count in pairings[name].most_common()
            if counts[connective] >= _FEWEST_EXAMPLES
            and count >= max(3, _LEAST_SHARE * pairings[name].total())
        ]
        for name in kept
        if not name.endswith(_MARKED_ON_ARG1)
    }
    return Labels(
        senses=sorted({relation.sense for relation in relations if relation.sense} or SENSES),
        subsenses=kept,
        connectives=sorted({connective for names in fitting.values() for connective in names}),
        fitting_connectives=fitting,
    )
