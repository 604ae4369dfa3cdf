"""A model folder, which holds a folder for each of its languages."""

import os
import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from unstated.errors import ModelError
from unstated.runtime.config import Config, damaged
from unstated.runtime.encoders import ENCODER, encoder_graph
from unstated.runtime.graphs import Graph, SharedGraph, check_device
from unstated.runtime.hardware import Hardware
from unstated.support.extras import require
from unstated.support.threads import Checkpoint, abandonable
from unstated.text.language import LANGUAGES
from unstated.text.tokens import Floats, Indices, SentenceTokenizer


@dataclass(frozen=True)
class Encoding:
    tags: Floats  # [tokens, tags]
    relation_states: Floats
    zero_states: Floats


class LanguageModel:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.config = Config.load(folder)
        self.tokenizer = load_tokenizer(folder, self.config)

        def graph(name: str) -> Graph:
            """The heads are small, and mostly look things up, so one CPU thread serves them."""
            return Graph(folder / name, self.config.read(folder / name), Hardware(threads=1))

        encoder = encoder_graph(folder, self.config)
        if hardware.gpu is not None:
            require("cuda")
            from unstated.runtime.precision import as_float

            encoder = as_float(encoder)
        self._encoder = SharedGraph(partial(Graph, folder / ENCODER, encoder), hardware)
        self.relations = graph("relations.onnx")
        if self.config.architecture.has_zeros:
            self.proposer = graph("proposer.onnx")
            self.ranker = graph("ranker.onnx")
        if self.config.architecture.has_references:
            self.detector = graph("detector.onnx")

    def reading(self) -> AbstractContextManager[None]:
        """Around a record's windows, so that records can share the threads."""
        return self._encoder.in_use()

    def encode(self, ids: Indices) -> Encoding:
        """One window a call: int8 scales are set per call, so company would change its scores."""
        ids = np.ascontiguousarray(ids)
        return Encoding(*self._encoder(["tags", "relation_states", "zero_states"], {"ids": ids}))


class Model:
    """Loads each language when it is first needed."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        check_device(hardware)
        self.folder = folder
        self.hardware = hardware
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
                loaded[lang] = LanguageModel(self.folder / lang, self.hardware)
            return loaded[lang]

    def ready(self, lang: str, checkpoint: Checkpoint) -> LanguageModel:
        """As `self[lang]`, but a first use that may take minutes to download can be given up."""
        _, loaded = self._loaded.get(os.getpid(), (None, ()))
        may_download = lang in self.configs and self.configs[lang].pretrained and lang not in loaded
        return abandonable(lambda: self[lang], checkpoint) if may_download else self[lang]

    @property
    def digest(self) -> str:
        """The same for every copy of a model, since each config holds its files' checksums."""
        return sha256(ascii(self.configs).encode()).hexdigest()

    def __reduce__(self) -> tuple[type["Model"], tuple[Path, Hardware]]:
        return Model, (self.folder, self.hardware)


def load_tokenizer(folder: Path, config: Config) -> SentenceTokenizer:
    path = folder / "tokenizer.json"
    content = config.read(path)
    try:
        tokenizer = Tokenizer.from_buffer(content)
    except Exception as error:  # the library raises plain Exception
        raise damaged(path, error) from None
    return SentenceTokenizer(
        tokenizer,
        config.special_ids,
        config.lang,
        splits_clitics=config.architecture.has_references,
    )
