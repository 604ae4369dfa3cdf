"""Windows: the stretches of tokens that the encoder reads at once.

    [start] mention [memory] mention [memory]   context   body   [separator]

Every token of a text is in the body of exactly one window. The context repeats the end of the
window before, and the memory holds the antecedents of earlier zeros, so that they stay in reach.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unstated.text.tokens import TOKEN, Indices, Kind, SpecialIds, Tokens, joined

LONGEST_SEGMENT = 112


@dataclass(frozen=True)
class Window:
    context: Tokens
    body: Tokens
    ends_sentence: bool

    def tokens(self, special: SpecialIds, memory: Sequence[Tokens] = ()) -> Tokens:
        """The encoder's input. Remembered mentions that the context shows anyway are left out."""
        visible_from = (self.context if len(self.context) else self.body)["start"][0]
        parts = [_special(special.start)]
        for mention in memory:
            if mention["start"][0] < visible_from:
                parts += [_marked(mention, in_memory=True), _special(special.memory)]
        parts += [_marked(self.context), _marked(self.body, in_body=True)]
        if self.body["kind"][-1] != Kind.BREAK:
            parts.append(_special(special.separator))
        return joined(parts)


class Frame:
    """Windows laid end to end, so that one index names a token anywhere in a batch."""

    def __init__(self, windows: Sequence[Tokens]) -> None:
        self.tokens: Tokens = joined(windows)
        self.window: Indices = np.repeat(np.arange(len(windows)), [len(w) for w in windows])

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def clause(self) -> Indices:
        """A running number that rises after each pause or break."""
        ends = (self.tokens["kind"] >= Kind.PAUSE).astype(np.int64)
        return np.cumsum(ends) - ends


def windows(sentences: Iterable[Tokens], size: int, overlap: int) -> Iterator[Window]:
    """At most `size` tokens each. The context is one segment, or as many as fit in `overlap`."""
    context: list[Tokens] = []
    body: list[Tokens] = []
    ends_sentence = True
    for segment, is_last in (pair for sentence in sentences for pair in _segments(sentence)):
        if body and sum(map(len, [*context, *body, segment])) > size:
            yield Window(joined(context), joined(body), ends_sentence)
            context, body = _tail(body, overlap), []
        body.append(segment)
        ends_sentence = is_last
    if body:
        yield Window(joined(context), joined(body), ends_sentence)


def _segments(sentence: Tokens) -> Iterator[tuple[Tokens, bool]]:
    """A long sentence in parts, cut after a pause where there is one."""
    while len(sentence) > LONGEST_SEGMENT:
        head = sentence[:LONGEST_SEGMENT]
        pauses = np.flatnonzero((head["kind"] == Kind.PAUSE) & head["closes_piece"])
        cut = 1 + (pauses[-1] if len(pauses) else np.flatnonzero(head["closes_piece"])[-1])
        yield sentence[:cut], False
        sentence = sentence[cut:]
    yield sentence, True


def _tail(segments: list[Tokens], overlap: int) -> list[Tokens]:
    count = 1
    while count < len(segments) and sum(map(len, segments[-count - 1 :])) <= overlap:
        count += 1
    return segments[-count:]


def _special(id_: int) -> Tokens:
    return np.array([(id_, -1, -1, -1, Kind.SPECIAL, False, False, False, False, 0)], TOKEN)


def _marked(tokens: Tokens, *, in_memory: bool = False, in_body: bool = False) -> Tokens:
    tokens = joined([tokens])
    tokens["in_memory"], tokens["in_body"] = in_memory, in_body
    return tokens
