"""Characters a second on real documents, beside spaCy's small pipelines and the bare encoder.

python benchmarks/throughput.py [MODEL [ROUNDS]]

It needs the `gcdt` and `gum` corpora, `zh_core_web_sm` and `en_core_web_sm`, and an idle machine.
"""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import spacy

import unstated
from unstated.corpora import catalogue
from unstated.runtime.hardware import Hardware, usable_cores
from unstated.runtime.model import Model
from unstated.text.segmentation import segment
from unstated.text.tokens import joined

ROUNDS = 3  # they take turns, so that a slow spell of the machine falls on each
DOCUMENTS = {"zh": ("gcdt", 10), "en": ("gum", 16)}

Run = Callable[[list[str]], Iterable[object]]


def bare_encoder(analyzer: unstated.Analyzer, lang: str, texts: list[str]) -> Run:
    """Each token once, in full windows, with the tokenising done beforehand."""
    model = Model(analyzer.folder, Hardware(threads=1))[lang]
    size, windows = model.config.architecture.window, []
    for text in texts:
        sentences = list(enumerate(segment(text, [], lang)[1]))
        ids = joined(list(model.tokenizer.sentences(text, sentences, ())))["id"]
        windows += np.split(ids, range(size, len(ids), size))
    return lambda _: map(model.encode, windows)


def measure(lang: str, model: str = "fast", rounds: int = ROUNDS) -> dict[str, float]:
    corpus, count = DOCUMENTS[lang]
    examples = catalogue.read(corpus, "train", catalogue.default_data_folder()).examples
    texts = [example.text for example in examples[:: len(examples) // count][:count]]
    nlp, cores = spacy.load(f"{lang}_core_web_sm"), usable_cores()
    single, shared = unstated.load(model, threads=1), unstated.load(model)
    runs: dict[str, Run] = {
        "spaCy, nlp.pipe": nlp.pipe,
        f"spaCy, {cores} processes": partial(nlp.pipe, n_process=cores, batch_size=2),
        "unstated, pipe": shared.pipe,
        f"unstated, {cores} jobs": partial(shared.pipe, jobs=cores),
        "unstated, one thread": single.pipe,
        "bare encoder, one thread": bare_encoder(single, lang, texts),
    }
    for warm in nlp, single, shared:
        warm(texts[0][:500])
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(rounds):
        for name, run in runs.items():
            started = time.perf_counter()
            deque(run(texts), maxlen=0)
            seconds[name].append(time.perf_counter() - started)
    characters = sum(map(len, texts))
    print(f"{lang}: {count} documents of {corpus}, {characters:,} characters")
    return {name: characters / float(np.median(times)) for name, times in seconds.items()}


if __name__ == "__main__":
    for language in DOCUMENTS:
        for title, rate in measure(language, *sys.argv[1:2], *map(int, sys.argv[2:])).items():
            print(f"  {title:28}{rate:8,.0f}", flush=True)
