"""Choosing the pronoun to write in a Chinese gap."""

import re

from unstated.analysis import Zero
from unstated.text.script import simplified

_GENDER_ODDS = 4
_GENDERED = {
    "他": re.compile("(?<![其吉])他(?![们人])|先生|儿子|丈夫|老公|王子|[男爸父哥弟爷叔伯舅兄]"),
    "她": re.compile("她(?!们)|太太|夫人|老婆|公主|[女妈母姐妹奶姨姑婶嫂娘妻婆]"),
}
_GENDER_REACH = 200  # characters around the gap in which an overt pronoun shows the gender


def pronoun_for(zero: Zero, text: str) -> tuple[str | None, float]:
    """The pronoun and its probability, or None where its gender would be a guess."""
    pronoun = zero.pronoun
    if pronoun is None or zero.refers_to == "none":
        return None, 0
    score = zero.pronouns.get(pronoun, 0)
    if pronoun in _GENDERED:
        other = zero.pronouns.get("她" if pronoun == "他" else "他", 0)
        if score < _GENDER_ODDS * other or not _shows_gender(text, zero, pronoun):
            return None, 0
    return pronoun, score


def _shows_gender(text: str, zero: Zero, pronoun: str) -> bool:
    """The model says 他 for anyone, so the text must bear it out: 妈妈, or an overt pronoun."""
    nearby = text[max(zero.offset - _GENDER_REACH, 0) : zero.offset + _GENDER_REACH]
    head = zero.antecedent.text.rpartition("的")[2] if zero.antecedent else ""
    cues = _GENDERED[pronoun]
    return bool(cues.search(simplified(head))) or pronoun in cues.findall(nearby)
