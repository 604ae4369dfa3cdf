"""Words that stand for a name and tell nothing themselves."""

from unstated.text.script import simplified

_PRO_FORMS = frozenset(
    "我 我们 你 你们 您 咱们 他 她 它 牠 伊 他们 她们 它们 牠们 "
    "他俩 其 之 自己 这 那 这个 那个 这些 那些 此 "
    "i me my we us our you your he him his she her hers it its they them their theirs himself "
    "herself itself themselves this that these those".split()
)


def is_pro_form(mention: str) -> bool:
    """Whether a mention would tell a reader no more than a gap does."""
    return len(mention) <= 10 and simplified(mention.lower()) in _PRO_FORMS
