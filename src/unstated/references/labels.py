"""The closed sets of labels that a zero can have."""

from unstated.text.script import simplified

ROLES = ("subject", "object", "possessive", "topic", "other")
PRONOUNS = ("我", "我们", "你", "你们", "他", "她", "它", "他们", "她们", "它们")

# Ranked after the spans, in this order, for every gap.
OUTSIDE_REFERENTS = ("speaker", "addressee", "none")

PRONOUNS_OF = {
    "speaker": PRONOUNS[:2],
    "addressee": PRONOUNS[2:4],
    "text": PRONOUNS[4:],
    "none": PRONOUNS[2:],
}

_PRO_FORMS = frozenset((*PRONOUNS, "您", "咱们", "其", "自己", "这", "那", "这个", "那个", "此"))


def is_pro_form(mention: str) -> bool:
    """Whether a mention would tell a reader no more than the gap does."""
    return len(mention) <= 2 and simplified(mention) in _PRO_FORMS
