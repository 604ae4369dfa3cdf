"""The batches of a whole run, in order. The seed alone decides them, so a run can be resumed."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from random import Random

from unstated.corpora.examples import Example
from unstated.corpora.pairs import implicit_pairs, stripped_pairs
from unstated.runtime.config import Architecture
from unstated.text.tokens import SentenceTokenizer
from unstated.training.data.augmentation import varied
from unstated.training.data.samples import Sample, samples
from unstated.training.data.short_chats import short_chats
from unstated.training.recipe import Recipe, Source

Data = Sequence[tuple[Source, list[Example]]]

_BATCHES_SORTED_TOGETHER = 40  # more saves padding, and mixes the corpora less within a batch


def share_of(examples: Sequence[Example], share: float) -> list[Example]:
    """A share of the documents, with a chat's last turns as one. A larger share holds a smaller."""
    documents = list(dict.fromkeys(example.id.partition("#")[0] for example in examples))
    Random(0).shuffle(documents)
    kept = set(documents[: math.ceil(share * len(documents))])
    return [example for example in examples if example.id.partition("#")[0] in kept]


def in_view(examples: Sequence[Example], view: str) -> list[Example]:
    if view == "whole":
        return list(examples)
    if view == "short-chats":
        return list(short_chats(examples))
    pairs_of = implicit_pairs if view == "implicit-pairs" else stripped_pairs
    return [pair for example in examples for pair in pairs_of(example)]


def schedule(
    data: Data, tokenizer: SentenceTokenizer, shape: Architecture, recipe: Recipe
) -> list[list[Sample]]:
    random = Random(recipe.seed)

    def samples_of(example: Example) -> Iterator[Sample]:
        """A teacher has something to say of every window."""
        every = samples(example, tokenizer, shape, random)
        return (sample for sample in every if sample.is_labelled or recipe.teacher)

    timed = [
        entry for source, examples in data for entry in _timed(source, examples, samples_of, random)
    ]
    batches: list[list[Sample]] = []
    pool: list[Sample] = []
    pooled = 0
    for _, sample in sorted(timed, key=lambda entry: entry[0]):
        pool.append(sample)
        pooled += sample.size
        if pooled >= _BATCHES_SORTED_TOGETHER * recipe.batch_tokens:
            batches += _batched(pool, recipe, random)
            pool, pooled = [], 0
    return batches + _batched(pool, recipe, random)


def _timed(
    source: Source,
    examples: list[Example],
    samples_of: Callable[[Example], Iterator[Sample]],
    random: Random,
) -> Iterator[tuple[float, Sample]]:
    """Each sample with the moment of the run, from 0 to 1, at which it is seen."""
    for done in range(math.ceil(source.passes)):
        for _, group in groupby(examples, key=_history):
            its = [s for e in group for s in samples_of(varied(e, examples, random))]
            for sample in _packed(its, random):
                if (moment := (done + random.random()) / source.passes) < 1:
                    yield moment * source.until, sample


def _history(example: Example) -> object:
    return id(example) if example.standalone is None else example.text[: example.gaps_from]


def _packed(samples: list[Sample], random: Random) -> list[Sample]:
    """Last turns with the same history follow one of them, which is drawn anew in each pass."""
    leaders: dict[object, Sample] = {}
    for sample in random.sample(samples, len(samples)):
        is_question = sample.example.standalone is not None and sample.history > 1
        key = sample.tokens["id"][: sample.history].tobytes() if is_question else id(sample)
        if (leader := leaders.setdefault(key, sample)) is not sample:
            leader.followers.append(sample)
    return list(leaders.values())


def _batched(pool: list[Sample], recipe: Recipe, random: Random) -> list[list[Sample]]:
    """A teacher reads no batch with a shared history, so those are kept apart."""
    kinds: dict[bool, list[Sample]] = defaultdict(list)
    for sample in pool:
        kinds[bool(recipe.teacher and sample.followers)].append(sample)
    batches = [batch for its in kinds.values() for batch in _by_length(its, recipe.batch_tokens)]
    random.shuffle(batches)
    return batches


def _by_length(pool: list[Sample], budget: int) -> list[list[Sample]]:
    batches: list[list[Sample]] = []
    for sample in sorted(pool, key=lambda sample: sample.size):
        if not batches or (len(batches[-1]) + 1) * sample.size > budget:
            batches.append([])
        batches[-1].append(sample)
    return batches
