"""A model folder, which holds a folder for each of its languages."""

import os
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from unstated.errors import ModelError
from unstated.runtime.config import Config, damaged
from unstated.runtime.graphs import Graph
from unstated.text.language import LANGUAGES
from unstated.text.tokens import Floats, SentenceTokenizer, Tokens


@dataclass(frozen=True)
class Encoding:
    tags: Floats  # [tokens, tags]
    relation_states: Floats
    zero_states: Floats


class LanguageModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.config = Config.load(folder)
        self.tokenizer = load_tokenizer(folder, self.config)

        def graph(name: str) -> Graph:
            return Graph(folder / name, self.config.read(folder / name), threads)

        self._encoder = graph("encoder.onnx")
        self.relations = graph("relations.onnx")
        if self.config.architecture.has_zeros:
            self.proposer = graph("proposer.onnx")
            self.ranker = graph("ranker.onnx")

    def encode(self, tokens: Tokens) -> Encoding:
        """One window a call: int8 scales are set per call, so company would change its scores."""
        ids = np.ascontiguousarray(tokens["id"])
        return Encoding(*self._encoder(["tags", "relation_states", "zero_states"], {"ids": ids}))


class Model:
    """Loads each language when it is first needed."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        self.folder = folder
        self.threads = threads
        self.configs = {
            lang: Config.load(folder / lang) for lang in LANGUAGES if (folder / lang).is_dir()
        }
        if not self.configs:
            raise ModelError(
                "this is no model folder; give one that holds a zh or en folder", source=str(folder)
            )
        # By process: a forked one has lost the graphs' threads, and may neither use nor free them.
        self._loaded: dict[int, tuple[threading.Lock, dict[str, LanguageModel]]] = {}

    def __getitem__(self, lang: str) -> LanguageModel:
        if lang not in self.configs:
            raise ModelError(
                f"the model has no {lang} part; use another model, or set the language",
                source=str(self.folder),
            )
        lock, loaded = self._loaded.setdefault(os.getpid(), (threading.Lock(), {}))
        with lock:
            if lang not in loaded:
                loaded[lang] = LanguageModel(self.folder / lang, self.threads)
            return loaded[lang]

    def __reduce__(self) -> tuple[type["Model"], tuple[Path, int | None]]:
        return Model, (self.folder, self.threads)


def load_tokenizer(folder: Path, config: Config) -> SentenceTokenizer:
    path = folder / "tokenizer.json"
    content = config.read(path)
    try:
        tokenizer = Tokenizer.from_buffer(content)
    except Exception as error:  # the library raises plain Exception
        raise damaged(path, error) from None
    return SentenceTokenizer(tokenizer, config.special_ids, config.lang)
