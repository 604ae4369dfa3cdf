"""Words and their vectors, from a GloVe or word2vec text file, a spaCy model or a hub encoder."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import rjieba
import torch
from sklearn.decomposition import PCA
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from unstated.errors import InputError
from unstated.support.extras import require
from unstated.text.script import HAN
from unstated.text.tokens import Floats
from unstated.training.pretrained import load_pretrained
from unstated.training.recipe import Recipe, load_recipes

_ENGLISH_WORD = re.compile(r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+(?:[.,]\d+)*|\S")
_SPREAD = 0.6  # about that of GloVe's values
_RESERVED = 2  # padding, and the unknown word


def split_words(text: str) -> list[str]:
    if re.search(f"[{HAN}]", text):
        return [word for word in rjieba.cut(text) if word.strip()]
    return _ENGLISH_WORD.findall(text.lower().replace("’", "'"))


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]

    def __len__(self) -> int:
        return len(self.words) + _RESERVED

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, _RESERVED)}

    def encode(self, words: Iterable[str]) -> Tensor:
        return torch.tensor([self._ids.get(word, 1) for word in words], dtype=torch.int64)


def padded(rows: Sequence[Tensor]) -> Tensor:
    """[rows, longest], with zeros, and never of no width."""
    return pad_sequence([*rows, torch.zeros(1, dtype=torch.int64)], batch_first=True)[:-1]


@dataclass(frozen=True)
class Vectors:
    vocabulary: Vocabulary
    table: Tensor  # [vocabulary, size]
    origin: str  # for the report

    @classmethod
    def of(cls, words: list[str], rows: Floats, origin: str) -> "Vectors":
        table = np.concatenate([np.zeros((1, rows.shape[1])), rows.mean(0, keepdims=True), rows])
        return cls(Vocabulary(words), torch.tensor(table, dtype=torch.float32).contiguous(), origin)


def load_vectors(
    words: Iterable[str], size: int, path: Path | None, encoder: str | None
) -> Vectors:
    """A text file's vectors keep their own size. A folder is a spaCy model."""
    wanted = sorted(set(words))
    if path is None:
        return _from_encoder(wanted, size, encoder)
    return _from_spacy(wanted, size, path) if path.is_dir() else _from_file(wanted, path)


def _from_spacy(words: list[str], size: int, folder: Path) -> Vectors:
    require("spacy")
    from spacy.vocab import Vocab

    stores = (Vocab().from_disk(its.parent) for its in folder.rglob("vocab/key2row"))
    store = next(stores, Vocab())
    if not store.vectors_length:
        problem = "no vectors are here; give the folder of a medium or large spaCy model"
        raise InputError(problem, source=str(folder))
    found = [word for word in words if store.has_vector(word)]
    origin = f"{_coverage(folder, len(found), len(words))}, cut to {size} principal components"
    rows = np.array([store.get_vector(word) for word in found])
    return Vectors.of(found, _reduced(rows, size), origin)


def _coverage(path: Path, found: int, wanted: int) -> str:
    if not found:
        raise InputError("none of the corpus's words is here; check the language", source=str(path))
    return f"`{path.name}`, which has {found:,} of the corpus's {wanted:,} words"


def _reduced(rows: Floats, size: int) -> Floats:
    rows = PCA(min(size, *rows.shape), svd_solver="full").fit_transform(rows)
    return np.pad(rows * _SPREAD / rows.std(), ((0, 0), (0, size - rows.shape[1])))


def _from_file(words: list[str], path: Path) -> Vectors:
    wanted, found, size = set(words), {}, 0
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="\n") as file:
            for number, line in enumerate(file, 1):
                fields = line.rstrip().replace("\t", " ").split(" ")
                if not line.strip() or (number == 1 and re.fullmatch(r"\d+ \d+\s*", line)):
                    continue  # word2vec opens with its counts
                size = size or len(fields) - 1
                word = " ".join(fields[:-size])  # some of GloVe's words hold spaces
                if not size or len(fields) <= size or word in wanted:
                    found[word] = _vector(fields, size, path, number)
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path", source=str(path)) from None
    origin = _coverage(path, len(found), len(words))
    return Vectors.of(list(found), np.array(list(found.values())), origin)


def _vector(fields: list[str], size: int, path: Path, line: int) -> Floats:
    try:
        if size and len(fields) > size:
            return np.array(fields[-size:], np.float32)
    except ValueError:
        pass
    problem = f"expected a word and {size or 'some'} numbers; give vectors in the text format"
    raise InputError(problem, source=str(path), line=line)


def _from_encoder(words: list[str], size: int, encoder: str | None) -> Vectors:
    lang = (
        "zh" if 2 * sum(bool(re.match(f"[{HAN}]", word)) for word in words) > len(words) else "en"
    )
    usual = load_recipes("fast")[lang]
    revision = None if encoder else usual.revision
    recipe = Recipe(encoder=encoder or usual.encoder, revision=revision, layers=1)
    pretrained = load_pretrained(recipe, lang, ())
    pieces = pretrained.transformer.get_input_embeddings().get_parameter("weight").detach().numpy()
    encodings = pretrained.tokenizer.tokenizer.encode_batch(words, add_special_tokens=False)
    means = np.array([pieces[encoding.ids or [0]].mean(0) for encoding in encodings])
    origin = (
        f"derived from `{Path(recipe.encoder or '').name}`, since no file was given: the mean "
        f"embedding of each word's pieces, cut to {size} principal components"
    )
    return Vectors.of(words, _reduced(means, size), origin)
