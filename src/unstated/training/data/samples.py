"""An example as windows of tokens, each with the labels that fall in its body."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

import numpy as np

from unstated.analysis import Span
from unstated.corpora import pairs
from unstated.corpora.examples import Example, GoldRelation, GoldZero
from unstated.references.candidates import gap_sites, remember, token_after
from unstated.references.labels import is_pro_form
from unstated.relations.units import Pair, boundary_sites, junction, unit_pairs
from unstated.runtime.config import Architecture
from unstated.text.segmentation import segment
from unstated.text.tokens import Floats, Kind, SentenceTokenizer, Tokens
from unstated.text.windows import windows

UNLABELLED = -1
_FALSE_UNIT_RATE = 0.2  # the relation head must learn to turn down the unit tagger's mistakes


@dataclass(frozen=True)
class ZeroLabel:
    token: int
    gold: GoldZero
    right: list[Span]  # as first and last tokens
    neutral: list[Span]  # right too, but pronouns, where a full mention is in reach


@dataclass(frozen=True)
class PairLabel:
    pair: Pair
    gold: GoldRelation
    has_type: bool = True


@dataclass
class Sample:
    text: str  # of the whole example
    tokens: Tokens
    tags: Floats  # [tokens, tags]: 0, 1 or UNLABELLED
    zeros: list[ZeroLabel] = field(default_factory=list)
    pairs: list[PairLabel] = field(default_factory=list)
    noun_phrases: list[Span] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        return bool(self.zeros or self.pairs or self.noun_phrases or (self.tags >= 0).any())


def samples(
    example: Example, tokenizer: SentenceTokenizer, shape: Architecture, random: Random
) -> Iterator[Sample]:
    text = example.text
    _, sentences = segment(text, pairs.parts(example), example.lang)
    encoded = tokenizer.sentences(text, list(enumerate(sentences)), example.turns)
    relations = pairs.by_junction(example)
    waiting = list(example.zeros)
    memory: list[Tokens] = []
    seen: list[Tokens] = []
    for window in windows(encoded, shape.window, shape.context):
        tokens = window.tokens(tokenizer.special, memory)
        sample = Sample(
            text, tokens, np.full((len(tokens), len(shape.tags)), UNLABELLED, np.float32)
        )
        seen.append(window.body)
        while waiting and (token := token_after(tokens, waiting[0].offset)) is not None:
            zero = waiting.pop(0)
            sample.zeros.append(_zero_label(text, tokens, token, zero))
            if (mention := _nearest_full_mention(text, seen, zero, shape.widest_span)) is not None:
                memory = remember(shape, memory, mention)
        _tag_gaps(sample, example, shape)
        sample.noun_phrases = _token_spans(tokens, example.noun_phrases)
        if example.is_pair:
            _label_bare_pair(sample, example)
        elif example.relations or example.has_all_relations:
            _label_units(sample, example, relations, shape, random)
        yield sample


def _token_spans(tokens: Tokens, spans: tuple[Span, ...]) -> list[Span]:
    is_text = tokens["kind"] <= Kind.MARK
    opening = np.flatnonzero(is_text & tokens["opens_piece"])
    closing = np.flatnonzero(is_text & tokens["closes_piece"])
    first = dict(zip(tokens["start"][opening].tolist(), opening.tolist(), strict=True))
    last = dict(zip(tokens["end"][closing].tolist(), closing.tolist(), strict=True))
    return [Span(first[start], last[end]) for start, end in spans if start in first and end in last]


def _zero_label(text: str, tokens: Tokens, token: int, zero: GoldZero) -> ZeroLabel:
    names = {text[slice(*span)] for span in zero.antecedents}
    full = tuple(
        Span(start, start + len(name))
        for name in sorted(names)
        if not is_pro_form(name)
        for start in np.unique(tokens["start"][:token]).tolist()
        if start >= 0 and text.startswith(name, start)
    )
    right = [span for span in _token_spans(tokens, full) if span.end < token]
    others = [s for s in _token_spans(tokens, zero.antecedents) if s.end < token and s not in right]
    return ZeroLabel(token, zero, right, others) if right else ZeroLabel(token, zero, others, [])


def _nearest_full_mention(
    text: str, seen: list[Tokens], zero: GoldZero, widest: int
) -> Tokens | None:
    earlier = [
        s for s in zero.antecedents if s.end <= zero.offset and not is_pro_form(text[slice(*s)])
    ]
    if not earlier:
        return None
    start, end = max(earlier)
    body = next((body for body in reversed(seen) if body["start"][0] <= start), seen[0])
    mention = body[(body["start"] >= start) & (body["end"] <= end) & (body["kind"] != Kind.BREAK)]
    fits = 0 < len(mention) <= widest and (mention["kind"] <= Kind.MARK).all()
    return mention if fits else None


def _tag_gaps(sample: Sample, example: Example, shape: Architecture) -> None:
    sites = gap_sites(sample.tokens)
    covered = {"all": ["gap", "needed"], "needed": ["needed"], "copied": ["copied"], "some": []}
    for tag in covered[example.gap_coverage]:
        sample.tags[
            sites & (sample.tokens["start"] >= example.gaps_from), shape.tags.index(tag)
        ] = 0
    for label in sorted(sample.zeros, key=lambda label: bool(label.gold.needed)):
        if label.gold.position_is_exact and sites[label.token]:
            needed = UNLABELLED if label.gold.needed is None else label.gold.needed
            values = {"gap": 1, "needed": needed, "copied": 1}
            for tag in covered[example.gap_coverage] or ["gap"]:
                sample.tags[label.token, shape.tags.index(tag)] = values[tag]


def _label_bare_pair(sample: Sample, example: Example) -> None:
    relation, tokens = example.relations[0], sample.tokens
    middle = int(np.argmax(tokens["start"] >= relation.arg2.start))
    if middle > 1 and tokens["in_body"][middle]:
        end = int(np.flatnonzero(tokens["in_body"])[-1]) + 1
        sample.pairs.append(PairLabel(Pair(1, middle, end), relation, example.types_are_natural))


def _label_units(
    sample: Sample,
    example: Example,
    relations: dict[int, GoldRelation],
    shape: Architecture,
    random: Random,
) -> None:
    tokens = sample.tokens
    sites = boundary_sites(tokens)
    is_gold = sites & np.isin(tokens["start"], list(relations))
    is_false = np.zeros_like(sites)
    if example.has_all_relations:
        body = sites & tokens["in_body"]
        sample.tags[body, shape.tags.index("unit")] = is_gold[body]
        for token in np.flatnonzero(sites & ~is_gold & (np.roll(tokens["kind"], 1) == Kind.PAUSE)):
            is_false[token] = random.random() < _FALSE_UNIT_RATE
    false_junctions = set(tokens["start"][is_false].tolist())
    for pair in unit_pairs(tokens, is_gold | is_false):
        offset = junction(tokens, pair)
        if not tokens["in_body"][pair.middle]:
            continue
        if offset in false_junctions:
            nowhere = Span(offset, offset)
            sample.pairs.append(PairLabel(pair, GoldRelation(nowhere, nowhere, "none")))
        elif offset in relations:  # corpora leave many sentence boundaries unlabelled
            sample.pairs.append(PairLabel(pair, relations[offset]))
