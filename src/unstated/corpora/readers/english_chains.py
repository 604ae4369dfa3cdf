"""Another corpus's English chains, as the references and entities of our guidelines."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from unstated.analysis import Span
from unstated.corpora.examples import GoldEntity, GoldReference

THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself "
    "they them their theirs themselves themself em 'em ’em".split()
)
FIRST_AND_SECOND_PERSON = frozenset(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves "
    "thou thee thy thine thyself ye".split()
)
DEMONSTRATIVES = frozenset("this that these those".split())

Form = Literal["name", "description", "pronoun", "demonstrative", "clause"]


class Mention(NamedTuple):
    span: Span
    form: Form
    chain: str
    may_point_back: bool = True  # false for a time, which gets no chain for a nominal's sake

    @property
    def is_noun_phrase(self) -> bool:
        return self.form in ("name", "description")


def references_and_entities(
    text: str,
    mentions: Iterable[Mention],
    members: Mapping[str, Sequence[str]],
    left_out: Counter[str],
) -> tuple[tuple[GoldReference, ...], tuple[GoldEntity, ...]]:
    """`members` has the chains that a chain with a split antecedent stands for."""
    chains = {key: _usable(chain, left_out) for key, chain in _grouped(mentions, left_out).items()}
    named = {
        key: GoldEntity(name, tuple(mention.span for mention in chain))
        for key, chain in chains.items()
        if (name := _best_name(text, chain))
    }
    references: list[GoldReference] = []
    entities: set[GoldEntity] = set()
    for key, chain in chains.items():
        parts = [named.get(member) for member in members.get(key, ())]
        if parts and all(parts) and not any(mention.form == "name" for mention in chain):
            meant = [part for part in parts if part]
            names = tuple(sorted(part.name for part in meant))
            found = [GoldReference(m.span, _kind(m), "text", parts=names) for m in chain]
        elif key in named:
            meant = [named[key]]
            found = _pointing_back(text, chain, named[key])
        else:
            meant = []
            found = [GoldReference(m.span, "pronoun", "none") for m in chain if m.form == "pronoun"]
        references += found
        entities.update(meant if found else ())
    return (
        tuple(sorted(references, key=lambda reference: reference.span)),
        tuple(sorted(entities, key=lambda entity: entity.spans)),
    )


def _grouped(mentions: Iterable[Mention], left_out: Counter[str]) -> dict[str, list[Mention]]:
    chains: dict[str, list[Mention]] = {}
    seen: set[Span] = set()
    for mention in sorted(mentions, key=lambda mention: mention.span):
        if mention.span in seen:
            left_out["mentions with the edges of another"] += 1
        else:
            seen.add(mention.span)
            chains.setdefault(mention.chain, []).append(mention)
    return chains


def _usable(chain: list[Mention], left_out: Counter[str]) -> list[Mention]:
    """Without clauses, and without the phrases that only stand for one ("this process")."""
    first = next((m for m in chain if m.is_noun_phrase or m.form == "clause"), None)
    if first and first.form == "clause":
        kept = [m for m in chain if m.form == "pronoun"]
    else:
        kept = [m for m in chain if m.form != "clause"]
    if len(kept) < len(chain):
        left_out["mentions of a clause or a whole event"] += len(chain) - len(kept)
    # A demonstrative before any noun phrase points at the situation.
    usable = [m for m in kept if m.form != "demonstrative" or not first or first.span < m.span]
    if len(usable) < len(kept):
        left_out["demonstratives before their noun phrase"] += len(kept) - len(usable)
    return usable


def _best_name(text: str, chain: list[Mention]) -> Span | None:
    if names := [mention.span for mention in chain if mention.form == "name"]:
        return max(names, key=lambda name: _capitalised_words(text[slice(*name)]))
    return next((mention.span for mention in chain if mention.form == "description"), None)


def _capitalised_words(name: str) -> int:
    """A name's fullness, to which "poor little" before it adds nothing."""
    return sum(word[0].isupper() and word not in ("The", "A", "An") for word in name.split())


def _pointing_back(text: str, chain: list[Mention], entity: GoldEntity) -> list[GoldReference]:
    name = _bare_words(text, entity.name)
    first = next(mention for mention in chain if mention.is_noun_phrase)
    return [
        GoldReference(m.span, _kind(m), "text", tuple(s for s in entity.spans if s != m.span))
        for m in chain
        if not m.is_noun_phrase
        or (m != first and m.may_point_back and name not in _bare_words(text, m.span))
    ]


def _bare_words(text: str, span: Span) -> str:
    """Lower case, with no article, and padded so that `in` matches whole words."""
    words = re.findall(r"\w+", text[slice(*span)].lower())
    has_article = len(words) > 1 and words[0] in ("the", "a", "an")
    return f" {' '.join(words[has_article:])} "


def _kind(mention: Mention) -> str:
    return "nominal" if mention.is_noun_phrase else "pronoun"
