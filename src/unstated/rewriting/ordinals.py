"""A phrase such as "the second one", as an item of an answer's list. The models count badly."""

import re
from dataclasses import replace

from unstated.analysis import Analysis, Mention, Reference, Span
from unstated.text.script import simplified

_PLACES = {
    word: place
    for place, words in enumerate(
        (
            "last final 最后",
            "first 1st 第一 第1",
            "second 2nd 第二 第2",
            "third 3rd 第三 第3",
            "fourth 4th 第四 第4",
            "fifth 5th 第五 第5",
            "sixth 6th 第六 第6",
        ),
        -1,
    )
    for word in words.split()
}
_ORDINAL = re.compile(
    rf"(?<![a-z数])(?<!to )({'|'.join(_PLACES)})(?![a-z\d]| (?:two|three|few|to)|[两二三几])"
)
_ITEM = re.compile(r"^(?:[-*+•] |\d+(?:\.(?!\d)|[、)）]))[ \t]*(.+)", re.MULTILINE)
_LABELLED_LINE = re.compile(r"^([^\s:：][^\n:：,，。?!？！]{0,39}[:：] ?\S.*)", re.MULTILINE)
_HEAD = re.compile(
    r"\*\*(?P<bold>[^*:：]{1,60})[:：]?\*\*"
    r"|(?P<plain>[^*:：,，(（。]{1,40}?)(?= ?[:：(（]| [-–—] |\s*$)"
)
_SURE = 0.85


def counted(analysis: Analysis, reference: Reference) -> Reference:
    """The reference, with the item that it counts to as its antecedent, if it does."""
    ordinal = _ORDINAL.search(simplified(reference.text.lower()))
    if reference.kind != "nominal" or ordinal is None:
        return reference
    items, place = _latest_list(analysis), _PLACES[ordinal[1]]
    if len(items) < max(2, place + 1):
        return reference
    item = items[place]
    if head := _HEAD.match(analysis.text, *item):
        name = Span(*head.span("bold" if head["bold"] else "plain"))
    elif inside := [c for c in reference.candidates if item.start <= c.start < item.end]:
        name = Span(inside[0].start, inside[0].end)
    else:
        return replace(reference, antecedent=None, entity=None)  # any candidate would be wrong
    antecedent = Mention(*name, analysis.text[slice(*name)], _SURE)
    return replace(reference, antecedent=antecedent, candidates=[antecedent], entity=None)


def _latest_list(analysis: Analysis) -> list[Span]:
    """The last answer's marked items, or else its lines of the form "Name: description"."""
    for answer in (analysis.turns or [])[-2:-1]:
        for pattern in _ITEM, _LABELLED_LINE:
            if items := list(pattern.finditer(analysis.text, answer.start, answer.end)):
                return [Span(*item.span(1)) for item in items]
    return []
