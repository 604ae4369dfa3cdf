"""A finished model as a teacher: its view of each of the student's windows, and its heads."""

import sqlite3
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from unstated.runtime.hardware import Hardware
from unstated.runtime.model import LanguageModel
from unstated.text.tokens import Floats, Indices, Kind, SentenceTokenizer, SpecialIds
from unstated.training.data.batch import Batch
from unstated.training.data.samples import Sample
from unstated.training.networks.network import Encoding, Network
from unstated.training.restoration import restore

_MOST_TOKENS = 512


class Teacher:
    """It encodes through the int8 runtime, and each window only once: `store` keeps them."""

    def __init__(self, folder: Path, store: Path) -> None:
        self.heads, _, self.config = restore(folder)
        del self.heads.requires_grad_(False).encoder
        self.identity = sha256(repr(self.config.sha256).encode()).hexdigest()
        self._model = LanguageModel(folder, Hardware(torch.get_num_threads()))
        store.parent.mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(store, timeout=60)
        self._store.execute("CREATE TABLE IF NOT EXISTS windows (key BLOB PRIMARY KEY, rows BLOB)")

    def lend_heads(self, student: Network) -> None:
        """The student learns to give the states that these heads read."""
        learned = self.heads.state_dict().items()
        heads = {name: value for name, value in learned if not name.startswith("encoder.")}
        student.load_state_dict(heads, strict=False)

    def encode(self, batch: Batch, special: SpecialIds) -> Encoding:
        """Lined up with the student's tokens. `special` are the student's own."""
        windows = (retold(sample, special, self._model.tokenizer) for sample in batch.samples)
        rows = batch.tensor(np.concatenate([self._rows(ids)[places] for ids, places in windows]))
        tags, *states = rows.split([len(self.config.architecture.tags), *self._widths], dim=1)
        return Encoding(tags, states[0], states[-1])

    @property
    def _widths(self) -> list[int]:
        shape = self.config.architecture
        return [shape.width, shape.width + shape.word_width][: 1 + shape.has_zeros]

    def _rows(self, ids: Indices) -> Floats:
        key = sha256(self.identity.encode() + ids.tobytes()).digest()
        found = self._store.execute("SELECT rows FROM windows WHERE key = ?", [key]).fetchone()
        if found is None:
            encoding = self._model.encode(ids)
            states = [encoding.relation_states, encoding.zero_states][: len(self._widths)]
            found = [np.hstack([encoding.tags, *states]).astype(np.float16).tobytes()]
            with self._store:
                self._store.execute("INSERT OR IGNORE INTO windows VALUES (?, ?)", [key, *found])
        return np.frombuffer(found[0], np.float16).reshape(len(ids), -1).astype(np.float32)


def retold(
    sample: Sample, special: SpecialIds, other: SentenceTokenizer
) -> tuple[Indices, Indices]:
    """A window in another vocabulary, and the place there of each of its own tokens.

    Both cut the text into the same pieces. Within a piece, first meets first and last meets last.
    """
    tokens = sample.tokens
    specials = dict(zip(vars(special).values(), vars(other.special).values(), strict=True))
    opens = tokens["opens_piece"] | (tokens["kind"] == Kind.SPECIAL)
    ids: list[int] = []
    places: list[int] = []
    for first, end in pairwise([*np.flatnonzero(opens).tolist(), len(tokens)]):
        token = tokens[first]
        if token["kind"] >= Kind.BREAK:
            piece = [specials[int(token["id"])]]
        else:
            piece = other.piece(sample.example.text, int(token["start"]), int(token["end"]))[0]
        last = max(end - first - 1, 1)
        places += [len(ids) + (len(piece) - 1) * step // last for step in range(end - first)]
        ids += piece
    ids = ids[:_MOST_TOKENS]
    return np.array(ids, np.int64), np.array(places, np.int64).clip(0, len(ids) - 1)
