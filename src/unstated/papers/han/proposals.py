"""Candidates from the product's span proposer, in place of a treebank's noun phrases."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from unstated.analysis import Span
from unstated.corpora import pairs
from unstated.corpora.examples import Example
from unstated.papers.runs import fingerprint, write_json
from unstated.references.anaphors import Anaphors
from unstated.references.gaps import GapFinder
from unstated.references.ranking import WindowRanker
from unstated.runtime.hardware import Hardware
from unstated.runtime.locations import locate
from unstated.runtime.model import LanguageModel
from unstated.runtime.probabilities import softmax
from unstated.support.cache import cache_folder
from unstated.support.progress import progress
from unstated.text.segmentation import segment
from unstated.text.tokens import Floats, Indices, Mask
from unstated.text.windows import windows

_CONTEXT = 128  # tokens, so that a window's first gap has the sentences before it in reach
_LEAST = 1e-4  # of the proposer's belief
_LEAST_OVERLAPPING = 0.05  # for a span that overlaps a likelier one


def stored_proposals(examples: Sequence[Example]) -> list[list[list[Span]]]:
    """By example and zero. They take minutes, so the cache keeps them."""
    key = fingerprint(_model().config.sha256, _CONTEXT, _LEAST, _LEAST_OVERLAPPING, examples)
    path = cache_folder() / "candidates" / f"{key}.json"
    if not path.exists():
        found = []
        with progress("Proposing candidates", total=len(examples)) as advance:
            for example in examples:
                found.append(proposals(example))
                advance(1)
        write_json(path, found)
    stored = json.loads(path.read_bytes())
    return [[[Span(*span) for span in zero] for zero in example] for example in stored]


def proposals(example: Example) -> list[list[Span]]:
    """For each zero. Nothing of the proposer's scores or order goes with them."""
    model, text = _model(), example.text
    offsets = [zero.offset for zero in example.zeros]
    finder = GapFinder(model.config, text, given=offsets, threshold=None, within=None)
    numbered = list(enumerate(segment(text, pairs.parts(example), "zh")[1]))
    encoded = model.tokenizer.sentences(text, numbered, example.turns)
    every = list(windows(encoded, model.config.architecture.window, _CONTEXT))
    found: dict[int, list[Span]] = {}
    for window in every:
        tokens = window.tokens(model.tokenizer.special)
        encoding = model.encode(tokens["id"])
        if gaps := finder.find(tokens, encoding.tags, is_last=window is every[-1]):
            ranker = WindowRanker(model, text, tokens, encoding.zero_states)
            after = np.array([gap.token for gap in gaps])
            proposed = ranker.proposed(Anaphors(after, after - 1, np.zeros_like(after)))
            first, last = ranker.spans.T
            spans = np.stack([tokens["start"][first], tokens["end"][last]], axis=1)
            for gap, prior, reach in zip(gaps, proposed.prior, proposed.reach, strict=True):
                found[gap.offset] = _plausible(spans, prior[: len(spans)], reach)
    return [found.get(offset, []) for offset in offsets]


def _plausible(spans: Indices, prior: Floats, reach: Mask) -> list[Span]:
    belief, kept = softmax(prior) * reach, list[Span]()
    for row in np.argsort(-belief, kind="stable")[: np.count_nonzero(belief >= _LEAST)]:
        start, end = spans[row].tolist()
        overlaps = any(start < other.end and other.start < end for other in kept)
        if not overlaps or belief[row] >= _LEAST_OVERLAPPING:
            kept.append(Span(start, end))
    return sorted(kept)


@cache
def _model() -> LanguageModel:
    return LanguageModel(locate("fast") / "zh", Hardware(torch.get_num_threads()))
