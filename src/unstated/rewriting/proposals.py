"""The edit that each zero and reference asks for, before any is chosen."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from unstated.analysis import Analysis, Edit, Mention, Name, Reference, Zero
from unstated.rewriting import chinese, english
from unstated.rewriting.edits import spoken
from unstated.rewriting.pronouns import pronoun_for
from unstated.text.hyphens import unbroken
from unstated.text.pro_forms import is_pro_form

_OPENS_WITH_PRONOUN = re.compile(r"[他她它][们們]?|其(?!他)|(?i:his|her|its|their) ")


class Proposal(NamedTuple):
    anaphor: Zero | Reference
    edit: Edit
    confidence: float
    name: str
    objection: str | None = None

    @property
    def entity(self) -> Hashable:
        return self.name if self.anaphor.entity is None else self.anaphor.entity


def name_for(analysis: Analysis, mention: Mention | Name, lang: str) -> str:
    """A mention as it should be written elsewhere: without markup, and no longer indefinite."""
    words = " ".join(unbroken(spoken(analysis, [], mention.start, mention.end)).split())
    if not words or lang == "zh":
        return chinese.definite(words)
    return english.definite(analysis.text, mention.start, words)


def of_anaphor(analysis: Analysis, anaphor: Zero | Reference) -> Iterator[Proposal]:
    """The edit that names its entity, if it has an antecedent."""
    if anaphor.antecedent is None:
        return
    text, lang = analysis.text, _language(analysis, anaphor)
    best = anaphor.antecedent if anaphor.entity is None else analysis.entities[anaphor.entity].name
    names = [name_for(analysis, part, lang) for part in anaphor.antecedent.parts or [best]]
    if not all(names):
        return
    name = _conjunction(anaphor, lang).join(names)
    is_nameless = any(is_pro_form(one) or _OPENS_WITH_PRONOUN.match(one) for one in names)
    objection = "no_name" if is_nameless else None
    if isinstance(anaphor, Reference):
        edit = (chinese if lang == "zh" else english).in_place_of(text, anaphor, name)
        objection = english.objection(text, anaphor) or objection
    elif lang == "zh":
        edit = chinese.in_gap(text, anaphor, name, "antecedent")
        objection = objection or chinese.objection(text, anaphor)
    else:
        edit = english.in_gap(anaphor, name)
    confidence = anaphor.score * anaphor.antecedent.score
    if isinstance(anaphor, Zero) and anaphor.role == "object" and not analysis.turns:
        confidence **= 3  # on dev, most such objects under 0.8 were wrong
    yield Proposal(anaphor, edit, confidence, name, objection)


def of_pronoun(analysis: Analysis, zero: Zero) -> Iterator[Proposal]:
    pronoun, score = pronoun_for(zero, analysis.text)
    if pronoun:
        edit = chinese.in_gap(analysis.text, zero, pronoun, "pronoun")
        yield Proposal(
            zero, edit, zero.score * score, pronoun, chinese.objection(analysis.text, zero)
        )


def _conjunction(anaphor: Zero | Reference, lang: str) -> str:
    if lang == "zh":
        return "和"
    is_choice = isinstance(anaphor, Reference) and "either" in anaphor.text.lower()
    return " or " if is_choice else " and "


def _language(analysis: Analysis, anaphor: Zero | Reference) -> str:
    sentences = analysis.sentences
    return sentences[anaphor.sentence].lang if anaphor.sentence < len(sentences) else analysis.lang
