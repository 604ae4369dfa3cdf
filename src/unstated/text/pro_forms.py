"""Words that stand for a name and tell nothing themselves."""

import re

from unstated.text.script import simplified

_PRO_FORMS = frozenset(
    "我 我们 你 你们 您 咱们 他 她 它 牠 伊 他们 她们 它们 牠们 "
    "他俩 其 之 自己 这 那 这个 那个 这些 那些 此 "
    "i me my we us our you your he him his she her hers it its they them their theirs himself "
    "herself itself themselves this that these those".split()
)
_DUAL = re.compile(
    r"[俩倆]|(?<![一十百千万萬])[两兩]|二[者人]|[双雙]方|(?i:\b(?:both|two|either|pair)\b)"
)


def is_pro_form(mention: str) -> bool:
    """Whether a mention would tell a reader no more than a gap does."""
    return len(mention) <= 10 and simplified(mention.lower()) in _PRO_FORMS


def is_dual(words: str) -> bool:
    """Whether a phrase speaks of two things, as 这两种 and "both" do."""
    return bool(_DUAL.search(words))
