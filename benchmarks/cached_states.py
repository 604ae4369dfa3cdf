"""A corpus's labelled windows, each with the states that a model's frozen encoder gives it."""

from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from unstated.corpora import catalogue
from unstated.corpora.examples import Split
from unstated.runtime.model import LanguageModel
from unstated.support.files import replacing
from unstated.text.tokens import Floats
from unstated.training.data.samples import Sample, samples


class Window(NamedTuple):
    sample: Sample
    relation_states: Floats
    zero_states: Floats


def cached_windows(model: LanguageModel, corpus: str, split: Split, folder: Path) -> list[Window]:
    shape, random = model.config.architecture, Random(0)
    examples = catalogue.read(corpus, split, catalogue.default_data_folder()).examples
    every = [s for e in examples for s in samples(e, model.tokenizer, shape, random)]
    path = folder / f"{corpus}-{split}.npy"
    if not path.exists():
        encodings = (model.encode(sample.tokens["id"]) for sample in every)
        rows = [np.hstack([e.relation_states, e.zero_states]).astype(np.float16) for e in encodings]
        with replacing(path) as file:
            np.save(file, np.concatenate(rows))
    *parts, rest = np.split(np.load(path), np.cumsum([len(sample.tokens) for sample in every]))
    assert not len(rest), f"{path} is of other windows; delete it"
    return [
        Window(sample, *np.hsplit(states, [shape.width]))
        for sample, states in zip(every, parts, strict=True)
    ]
