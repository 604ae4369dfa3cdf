"""What a reader is shown of relations and antecedents. Results keep everything."""

from unstated.analysis import Mention, Relation

_SURE = 0.6
_SAYS_NOTHING = ("and", "并且", "並且")


def is_worth_showing(relation: Relation) -> bool:
    """Whether an implicit relation is sure, and has a connective that tells more than "and"."""
    is_telling = relation.subsense != "Conjunction" and relation.connective not in _SAYS_NOTHING
    return relation.type == "implicit" and relation.score >= _SURE and is_telling


def shown(antecedent: Mention) -> str:
    return " + ".join(part.text for part in antecedent.parts or [antecedent])
