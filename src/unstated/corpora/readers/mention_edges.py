"""A phrase of a dependency tree, cut down to the guidelines' edges of a mention."""

from unstated.analysis import Span
from unstated.corpora.readers.entity_trees import Document

_PART_OF_THE_NOUN = ("flat", "compound", "fixed", "goeswith", "nummod")
_HONORIFICS = frozenset("mr mrs ms miss".split())  # no job titles, and they tell a couple apart
_CLOSERS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}


def head_of(document: Document, phrase: range) -> int:
    words = document.words
    tops = [i for i in phrase if words[i].head not in phrase and words[i].upos != "PUNCT"]
    return max(tops, key=lambda top: len(children(document, top, phrase)), default=phrase[0])


def children(document: Document, head: int, phrase: range) -> list[int]:
    return [child for child in document.children[head] if child in phrase]


def edges(document: Document, head: int, phrase: range) -> Span:
    words = document.words
    first, last = phrase[0], _last_word(document, head, phrase)
    for child in children(document, head, range(first, head)):
        is_title = words[child].relation == "nmod:desc"
        if is_title and words[child].form.lower().rstrip(".") not in _HONORIFICS:
            first = min(_last_descendant(document, child) + 1, head)
    while first < head and words[first].upos == "PUNCT":
        if _CLOSERS.get(words[first].form) in {word.form for word in words[first + 1 : last]}:
            break  # it opens a quoted modifier
        first += 1
    if (
        last + 1 in phrase
        and _awaited([w.form for w in words[first : last + 1]]) == words[last + 1].form
    ):
        last += 1
    return Span(words[first].span.start, words[last].span.end)


def _last_word(document: Document, head: int, phrase: range) -> int:
    last, is_cut = head, False
    for child in children(document, head, range(head, phrase.stop)):
        relation = document.words[child].relation.partition(":")[0]
        if relation == "conj" or (not is_cut and _belongs(document, head, child)):
            last = _last_word(document, child, phrase)
        elif relation != "punct":
            is_cut = True
    return last


def _belongs(document: Document, head: int, child: int) -> bool:
    words = document.words
    relation = words[child].relation.partition(":")[0]
    if relation != "nmod":
        return relation in _PART_OF_THE_NOUN
    markers = [
        words[i].form.lower() for i in document.children[child] if words[i].relation == "case"
    ]
    if markers[:1] == ["of"]:
        return True
    # "the Centers for Disease Control" is one name, and "Harrow in London" is two.
    is_name = words[head].upos == words[child].upos == "PROPN"
    return is_name and (markers[:1] in (["for"], ["on"], ["upon"]) or child == head + 1)


def _last_descendant(document: Document, head: int) -> int:
    return max([head, *(_last_descendant(document, child) for child in document.children[head])])


def _awaited(forms: list[str]) -> str | None:
    """The mark that would close the last bracket or quotation left open."""
    closers: list[str] = []
    for form in forms:
        if closers[-1:] == [form]:
            closers.pop()
        elif form in _CLOSERS:
            closers.append(_CLOSERS[form])
    return closers[-1] if closers else None
