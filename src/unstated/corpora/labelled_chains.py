"""The zeros, references and entities of a labelled record, checked against its text."""

from collections import Counter
from collections.abc import Sequence

from unstated.analysis import Span
from unstated.corpora import labelled_schema as schema
from unstated.corpora.examples import GoldEntity, GoldReference, GoldZero
from unstated.errors import InputError
from unstated.text.script import simplified


class Chains:
    def __init__(self, text: str, entities: Sequence[schema.Entity]) -> None:
        self._text = text
        self.entities = tuple(map(self._entity, entities))
        for span, count in Counter(s for e in self.entities for s in e.spans).most_common(1):
            if count > 1:
                raise InputError(f"span {list(span)} is listed twice; keep it in one entity")

    def zero(self, zero: schema.Zero) -> GoldZero:
        if not 0 <= zero.offset <= len(self._text):
            limit = len(self._text)
            raise InputError(f"offset {zero.offset} is outside the text; use 0 to {limit}")
        refers_to, antecedents, parts = self._referent(zero, f"the zero at {zero.offset}")
        return GoldZero(
            zero.offset,
            role=zero.role,
            needed=zero.needed,
            pronoun=zero.pronoun and simplified(zero.pronoun),
            refers_to=refers_to,
            antecedents=antecedents,
            parts=parts,
            preposition=zero.preposition,
        )

    def reference(self, reference: schema.Reference) -> GoldReference:
        (span,) = within(self._text, [reference.span])
        refers_to, mentions, parts = self._referent(reference, f"the reference at {span.start}")
        others = tuple(mention for mention in mentions if mention != span)
        if mentions and not others:
            raise InputError(f"the reference at {span.start} is its own antecedent; give another")
        return GoldReference(span, reference.kind, refers_to, antecedents=others, parts=parts)

    def _entity(self, entity: schema.Entity) -> GoldEntity:
        name = entity.name if isinstance(entity.name, Span) else entity.name.span
        if name not in entity.spans:
            raise InputError(f"the name {list(name)} is none of its entity's spans; add it")
        return GoldEntity(name, within(self._text, sorted(entity.spans)))

    def _numbered(self, index: int) -> GoldEntity:
        if not 0 <= index < len(self.entities):
            count = len(self.entities)
            raise InputError(f"there is no entity {index}; the record has {count}, counted from 0")
        return self.entities[index]

    def _referent(
        self, anaphor: schema.Anaphor, name: str
    ) -> tuple[str | None, tuple[Span, ...], tuple[Span, ...]]:
        found = anaphor.antecedent
        single = [found.span] if found and not found.parts else []
        chain = () if anaphor.entity is None else self._numbered(anaphor.entity).spans
        if single and single[0] not in chain:  # a corrected result, whose entity is out of date
            chain = ()
        antecedents = within(self._text, [*dict.fromkeys([*anaphor.antecedents, *single, *chain])])
        names = [self._numbered(index).name for index in anaphor.entities]
        together = [part.span for part in found.parts] if found else []
        parts = within(self._text, [*anaphor.parts, *together, *names])
        if anaphor.refers_to not in (None, "text") and not anaphor.antecedents and not single:
            antecedents = ()  # likewise
        refers_to = anaphor.refers_to or ("text" if antecedents or parts else None)
        if (refers_to == "text") != bool(antecedents or parts):
            raise InputError(f'{name} must have antecedents exactly when it refers to "text"')
        return refers_to, antecedents, parts


def within(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(f"span [{start}, {end}] is empty or outside 0 to {len(text)}")
    return tuple(spans)
