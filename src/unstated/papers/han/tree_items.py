"""Zeros, candidates and the hand-crafted features, from trees and their chains."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unstated.papers.han.items import SENTENCES_BACK, Candidate, Item, position_features
from unstated.papers.han.trees import Node


class Mention(NamedTuple):
    sentence: int
    first: int  # leaves, traces included
    last: int


def tree_items(
    name: str, source: str, trees: Sequence[Node], chains: Sequence[Sequence[Mention]] | None
) -> Iterator[Item]:
    """The anaphoric zeros: those after an overt mention of their chain. With no chains, all."""
    antecedents = earlier_mentions(trees, chains or [])
    for index, tree in enumerate(trees):
        for place, leaf in enumerate(tree.leaves):
            right = antecedents.get(Mention(index, place, place), set())
            if leaf.is_zero and (right or chains is None):
                candidates = tuple(_candidates(trees, index, leaf, right))
                yield Item(
                    f"{name}:{index}.{place}", name, source, tree.words, leaf.start, candidates
                )


def earlier_mentions(
    trees: Sequence[Node], chains: Sequence[Sequence[Mention]]
) -> dict[Mention, set[tuple[int, int, int]]]:
    """For each mention, the overt ones of its chain before it, as spans of real words."""
    found: dict[Mention, set[tuple[int, int, int]]] = {}
    for chain in chains:
        spans = {
            m: (trees[m.sentence].leaves[m.first].start, trees[m.sentence].leaves[m.last].end)
            for m in chain
        }
        for mention in chain:
            found.setdefault(mention, set()).update(
                (other.sentence, start, end)
                for other, (start, end) in spans.items()
                if start < end and (other.sentence, other.last) < (mention.sentence, mention.first)
            )
    return found


def _candidates(
    trees: Sequence[Node], index: int, zero: Node, right: set[tuple[int, int, int]]
) -> Iterator[Candidate]:
    phrases: dict[tuple[int, int, int], Node] = {}
    for sentence in range(max(index - SENTENCES_BACK, 0), index + 1):
        for node in trees[sentence].nodes():
            if _is_candidate(node) and (sentence < index or node.end <= zero.start):
                phrases.setdefault((sentence, node.start, node.end), node)
    ordered = sorted(phrases, key=lambda span: (span[0], span[2], -span[1]))
    for sentence, start, end in ordered:
        node, back = phrases[sentence, start, end], index - sentence
        is_last = (sentence, start, end) == ordered[-1]
        features = position_features(trees[index].words, zero.start, back, end, is_last)
        features += _tree_features(zero, node)
        is_right = (sentence, start, end) in right
        yield Candidate(trees[sentence].words, back, start, end, tuple(features), is_right)


def _is_candidate(node: Node) -> bool:
    parent = node.parent
    is_outermost = not parent or parent.category != "NP" or parent.children[0] is node
    return node.category == "NP" and node.start < node.end and is_outermost


def _tree_features(trace: Node, candidate: Node) -> list[str]:
    zero = trace.parent or trace
    verbs = _governing_verb(zero), _governing_verb(candidate)
    role = next((name for name in ("SBJ", "OBJ") if name in candidate.tags), "other")
    facts = {
        "zero subject": "SBJ" in zero.tags,
        "both subjects": "SBJ" in zero.tags and "SBJ" in candidate.tags,
        "same verb": all(verbs) and verbs[0] == verbs[1],
        "different verb": all(verbs) and verbs[0] != verbs[1],
        f"candidate role {role}": True,
        "candidate child of IP": bool(candidate.parent and candidate.parent.category == "IP"),
        **{f"candidate {tag}": tag in candidate.tags for tag in ("ADV", "TMP", "PN")},
        **_surroundings("zero", zero, ("NP", "VP")),
        **_surroundings("candidate", candidate, ("VP",)),
    }
    return [name for name, holds in facts.items() if holds]


def _surroundings(who: str, node: Node, phrases: tuple[str, ...]) -> dict[str, bool]:
    facts = {
        f"{who} in CP": node.nearest("CP") is not None,
        f"{who} in headline": any("HLN" in ancestor.tags for ancestor in node.ancestors()),
        f"{who} clause {_clause_type(node)}": True,
    }
    for category in phrases:
        phrase = node.nearest(category)
        facts[f"{who} in {category}"] = phrase is not None
        facts[f"{who} in {category} of IP"] = bool(phrase and phrase.parent is node.nearest("IP"))
    return facts


def _clause_type(node: Node) -> str:
    clauses = [
        ancestor.category for ancestor in node.ancestors() if ancestor.category in ("IP", "CP")
    ]
    if clauses[:1] == ["CP"]:
        return "under CP"
    if "CP" in clauses:
        return "under CP through IP"
    return "embedded" if len(clauses) > 1 else "main"


def _governing_verb(node: Node) -> str | None:
    """The first verb of the nearest verb phrase that holds the node or stands beside it."""
    for ancestor in node.ancestors():
        for phrase in (ancestor, *ancestor.children):
            verbs = (leaf.word for leaf in phrase.leaves if leaf.label.startswith("V"))
            if phrase.category == "VP" and (verb := next(verbs, None)):
                return verb
    return None
