"""Results made by hand, for tests that must not depend on what a model says."""

from dataclasses import replace
from itertools import cycle
from types import SimpleNamespace

from unstated.analysis import Mention, Reference, Relation, Span, Zero
from unstated.document import Document
from unstated.runtime.config import Architecture
from unstated.text.segmentation import segment
from unstated.text.tokens import SentenceTokenizer, SpecialIds
from unstated.text.turns import laid_out
from unstated.text.windows import Frame, windows

SPECIAL = SpecialIds(start=1, separator=2, memory=3)
SHAPE = Architecture(encoder="none", transformer={}, width=8, slices=0, has_zeros=True)


def document(text, zeros=(), relations=(), references=(), **fields):
    parts = [Span(turn.start, turn.end) for turn in fields.get("turns") or ()]
    lang, sentences = segment(text, parts, None)
    fields = {"lang": lang, "sentences": sentences, **fields}

    def sentence(offset):
        return max(sum(sentence.start <= offset for sentence in sentences) - 1, 0)

    return Document(
        text=text,
        zeros=[replace(zero, sentence=sentence(zero.offset)) for zero in zeros],
        references=[replace(found, sentence=sentence(found.start)) for found in references],
        relations=list(relations),
        **fields,
    )


def mention(text, words, score=0.9):
    return Mention(text.index(words), text.index(words) + len(words), words, score)


def zero(offset, antecedent=None, **fields):
    pronoun = fields.setdefault("pronoun", "他")
    defaults = {
        "sentence": 0,
        "score": 0.9,
        "role": "subject",
        "needed": True,
        "needed_score": 0.9,
        "pronouns": {pronoun: 0.9},
        "refers_to": "text" if antecedent else "none",
        "candidates": [antecedent] if antecedent else [],
    }
    return Zero(offset=offset, antecedent=antecedent, **defaults | fields)


def relation(arg1, arg2, connective, **fields):
    defaults = {
        "type": "implicit",
        "sense": "Contingency",
        "subsense": "Cause.Reason",
        "connective_spans": [],
        "score": 0.8,
        "senses": {"Contingency": 0.8, "Expansion": 0.2},
    }
    return Relation(arg1=Span(*arg1), arg2=Span(*arg2), connective=connective, **defaults | fields)


def undo(rewrite):
    """The input again, from a rewritten text and its edits alone."""
    text, shift = rewrite.text, sum(len(edit.new) - len(edit.old) for edit in rewrite.edits)
    for edit in reversed(rewrite.edits):
        shift -= len(edit.new) - len(edit.old)
        start = edit.start + shift
        assert text[start : start + len(edit.new)] == edit.new
        text = text[:start] + edit.old + text[start + len(edit.new) :]
    return text


class _Characters:
    """A vocabulary in which a character's id is its code point."""

    def encode(self, piece, add_special_tokens):
        return SimpleNamespace(ids=[*map(ord, piece.strip())])


def tokenised(text, lang="zh", turns=()):
    sentences = segment(text, [Span(turn.start, turn.end) for turn in turns], lang)[1]
    tokenizer = SentenceTokenizer(_Characters(), SPECIAL, lang)
    return list(tokenizer.sentences(text, list(enumerate(sentences)), turns))


def frame_of(text):
    (window,) = windows(tokenised(text), 256, 0)
    return Frame([window.tokens(SPECIAL)])


def words_of(text, tokens):
    return text[tokens["start"][0] : tokens["end"][-1]]


def reference(text, words, antecedent, kind="pronoun", score=0.9):
    """The last `words` of `text`, pointing back at the first `antecedent`."""
    start, best = text.rindex(words), mention(text, antecedent)
    place = {"start": start, "end": start + len(words), "text": words, "sentence": 0}
    return Reference(
        **place, kind=kind, score=score, refers_to="text", antecedent=best, candidates=[best]
    )


def chat(*lines, **found):
    """`found` maps a field to a function of the joined text."""
    text, turns = laid_out(zip(cycle(["user", "assistant"]), lines))
    return document(text, turns=turns, **{name: make(text) for name, make in found.items()})
