"""An example as windows of tokens, each with the labels that fall in its body."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

import numpy as np

from unstated.analysis import Span
from unstated.corpora import pairs
from unstated.corpora.examples import Example, GoldRelation, GoldZero
from unstated.references.anaphors import gap_sites
from unstated.relations.units import Pair, boundary_sites, junction, unit_pairs
from unstated.runtime.config import Architecture
from unstated.text.history import QUESTION_WINDOW, excerpt
from unstated.text.segmentation import segment
from unstated.text.tokens import Floats, Kind, Mask, SentenceTokenizer, Tokens
from unstated.text.windows import Window, windows
from unstated.training.data.anaphor_labels import AnaphorLabel, AnaphorLabeller, TokenSpans

UNLABELLED = -1
_FALSE_UNIT_RATE = 0.2  # the relation head must learn to turn down the unit tagger's mistakes


@dataclass(frozen=True)
class PairLabel:
    pair: Pair
    gold: GoldRelation
    has_type: bool = True


@dataclass
class Sample:
    example: Example
    tokens: Tokens
    tags: Floats  # [tokens, tags]: 0, 1 or UNLABELLED
    anaphors: list[AnaphorLabel] = field(default_factory=list)
    pairs: list[PairLabel] = field(default_factory=list)
    noun_phrases: list[Span] = field(default_factory=list)
    mentions: dict[Span, bool] = field(default_factory=dict)  # and whether each is a best name
    # Other last turns after the same history, which is then encoded only once.
    followers: list["Sample"] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        has_labels = self.anaphors or self.pairs or self.noun_phrases or (self.tags >= 0).any()
        return bool(has_labels or self.is_covered.any())

    @property
    def is_covered(self) -> Mask:
        """The tokens at which a reference would have been marked."""
        covered = self.tokens["in_body"] & (self.tokens["start"] >= self.example.gaps_from)
        return np.asarray(covered & self.example.has_all_references)

    @cached_property
    def history(self) -> int:
        """How many tokens precede the chat's last turn."""
        return int(np.argmax(self.tokens["start"] >= self.example.gaps_from))

    @property
    def size(self) -> int:
        """The tokens that the encoder reads for it and its followers."""
        return len(self.tokens) + sum(len(f.tokens) - f.history for f in self.followers)


def samples(
    example: Example, tokenizer: SentenceTokenizer, shape: Architecture, random: Random
) -> Iterator[Sample]:
    relations, labeller = pairs.by_junction(example), AnaphorLabeller(example, shape, random)
    for window in _windows(example, tokenizer, shape):
        tokens = window.tokens(tokenizer.special, labeller.memory.names())
        spans_of = TokenSpans(tokens)
        tags = np.full((len(tokens), len(shape.tags)), UNLABELLED, np.float32)
        sample = Sample(example, tokens, tags, labeller.labels(tokens, spans_of))
        _tag_gaps(sample, example, shape)
        sample.noun_phrases = spans_of(example.noun_phrases)
        sample.mentions = _mentions(example, spans_of)
        if example.is_pair:
            _label_bare_pair(sample, example)
        elif example.relations or example.has_all_relations:
            _label_units(sample, example, relations, shape, random)
        yield sample


def _windows(
    example: Example, tokenizer: SentenceTokenizer, shape: Architecture
) -> Iterator[Window]:
    """As the pipeline cuts them: a question's history is read as an excerpt."""
    _, sentences = segment(example.text, pairs.parts(example), example.lang)
    encoded = tokenizer.sentences(example.text, list(enumerate(sentences)), example.turns)
    if example.standalone is None:
        return windows(encoded, shape.window, shape.context)
    chosen = excerpt(example.text, encoded, example.turns, tokenizer.special.separator)
    return windows(chosen, QUESTION_WINDOW, shape.context)


def _mentions(example: Example, spans_of: TokenSpans) -> dict[Span, bool]:
    text = example.text
    return {
        place: text[slice(*span)] == text[slice(*entity.name)]
        for entity in example.entities
        for span in entity.spans
        for place in spans_of([span])
    }


def _tag_gaps(sample: Sample, example: Example, shape: Architecture) -> None:
    sites = gap_sites(sample.tokens)
    covered = {"all": ["gap", "needed"], "needed": ["needed"], "copied": ["copied"], "some": []}
    for tag in covered[example.gap_coverage]:
        sample.tags[
            sites & (sample.tokens["start"] >= example.gaps_from), shape.tags.index(tag)
        ] = 0
    gaps = [(a.first, a.gold) for a in sample.anaphors if isinstance(a.gold, GoldZero)]
    for token, gold in sorted(gaps, key=lambda gap: bool(gap[1].needed)):
        if gold.position_is_exact and sites[token]:
            needed = UNLABELLED if gold.needed is None else gold.needed
            values = {"gap": 1, "needed": needed, "copied": 1}
            for tag in covered[example.gap_coverage] or ["gap"]:
                sample.tags[token, shape.tags.index(tag)] = values[tag]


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
