"""Chats cut down to one short exchange, each with complete last turns borrowed from the others.

Where a history names only one thing, a model must judge whether the last turn is about it at all.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldReference, GoldZero

_BORROWED = 4  # last turns for each history
_FIRST_SENTENCE = re.compile(r".{8,}?(?:[。！？]|[.!?](?= )|$)", re.MULTILINE)


def short_chats(examples: Sequence[Example]) -> Iterator[Example]:
    chats = [e for e in examples if e.standalone is not None and len(e.turns) > 2]
    complete = [chat for chat in chats if _needs_no_history(chat)]
    random = Random(0)
    for _, group in groupby(chats, key=lambda chat: chat.text[: chat.gaps_from]):
        host, *_ = own = list(group)
        answer = host.turns[1]
        sentence = _FIRST_SENTENCE.match(host.text, answer.start, answer.end)
        end = sentence.end() if sentence else answer.end
        borrowed = random.sample(complete, min(_BORROWED, len(complete)))
        for chat in own + borrowed:
            if moved := _after(host, end, chat):
                yield moved


def _needs_no_history(chat: Example) -> bool:
    spans = [span for zero in chat.zeros for span in zero.antecedents]
    spans += [span for reference in chat.references for span in reference.antecedents]
    is_unchanged = chat.standalone == chat.text[chat.gaps_from :]
    return is_unchanged and all(span.start >= chat.gaps_from for span in spans)


def _after(host: Example, end: int, chat: Example) -> Example | None:
    """`chat`'s last turn after `host.text[:end]`, unless it points to something that was cut."""
    shift = end + 1 - chat.gaps_from

    def kept(spans: Sequence[Span]) -> tuple[Span, ...]:
        in_turn = (Span(s.start + shift, s.end + shift) for s in spans if s.start >= chat.gaps_from)
        return *(s for s in spans if s.end <= min(end, chat.gaps_from)), *in_turn

    labels: list[GoldZero | GoldReference] = [*chat.zeros, *chat.references]
    if any(label.parts or (label.antecedents and not kept(label.antecedents)) for label in labels):
        return None
    question, answer = host.turns[:2]
    text = f"{host.text[:end]}\n{chat.text[chat.gaps_from :]}"
    return replace(
        chat,
        text=text,
        turns=(question, replace(answer, end=end), replace(question, start=end + 1, end=len(text))),
        gaps_from=end + 1,
        entities=(),
        has_whole_chains=True,
        zeros=tuple(
            replace(z, offset=z.offset + shift, antecedents=kept(z.antecedents)) for z in chat.zeros
        ),
        references=tuple(
            replace(r, span=kept([r.span])[0], antecedents=kept(r.antecedents))
            for r in chat.references
        ),
    )
