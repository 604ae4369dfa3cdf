"""A hub encoder, cut to the recipe's depth and vocabulary."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from unstated.analysis import Sentence
from unstated.errors import InputError, ModelError, first_line
from unstated.runtime import hub
from unstated.runtime.config import Config, Pin, checksum
from unstated.runtime.encoders import PRETRAINED, pinned_file
from unstated.runtime.locations import locate
from unstated.text.script import HAN
from unstated.text.tokens import SentenceTokenizer, SpecialIds, fold
from unstated.training.recipe import Recipe

_UNREACHABLE = re.compile(rf"\[unused\d+\]|##[{HAN}]")


@dataclass(frozen=True)
class Pretrained:
    transformer: PreTrainedModel
    tokenizer: SentenceTokenizer


def load_pretrained(recipe: Recipe, lang: str, texts: Iterable[str]) -> Pretrained:
    if recipe.encoder is None:
        raise InputError(f"the [{lang}] recipe needs an encoder or a base model")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(recipe.encoder, revision=recipe.revision)
        config.num_hidden_layers = min(config.num_hidden_layers, recipe.layers or 1_000)
        transformer = AutoModel.from_pretrained(
            recipe.encoder, revision=recipe.revision, config=config, dtype=torch.float32
        )
        theirs: Any = AutoTokenizer.from_pretrained(recipe.encoder, revision=recipe.revision)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the encoder {recipe.encoder} ({first_line(error)}); check its name"
        ) from None
    ids = [theirs.cls_token_id, theirs.sep_token_id, theirs.mask_token_id]
    if None in ids:
        raise ModelError(
            f"{recipe.encoder} lacks a start, separator or mask token; use a BERT-like one"
        )
    backend = Tokenizer.from_str(theirs.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    loaded = Pretrained(
        _without_pooler(transformer), SentenceTokenizer(backend, SpecialIds(*ids), lang)
    )
    return _pruned(loaded, recipe.vocabulary, texts) if recipe.vocabulary else loaded


def pretrained_file(recipe: Recipe, lang: str) -> tuple[Pin, Path]:
    """The weights that a model with adapters will need wherever it runs."""
    if recipe.base:
        pin = Config.load(locate(recipe.base) / lang).pretrained
        if pin is None:
            raise InputError(f"{recipe.base} has no adapters to go on from; set adapter_rank=0")
        return pin, pinned_file(pin)
    name = recipe.encoder or ""
    if Path(name).is_dir():
        path, revision = Path(name, PRETRAINED), ""
    else:
        path = hub.download_file(name, recipe.revision or "main", PRETRAINED, "choose another")
        revision = path.parent.name  # the cache names a snapshot by its commit
    if not path.is_file():
        raise InputError("adapters need this file; save the encoder in it", source=str(path))
    return Pin(public_name(name), revision, checksum(path)), path


def stored_name(name: str, stored: Iterable[str]) -> str | None:
    """A weight's name in a pretrained file, which may have the model's type before it."""
    return next((key for key in stored if name in (key, key.partition(".")[2])), None)


def public_name(name: str) -> str:
    """A hub name as it is, and a local path without its folders, since models get shared."""
    return Path(name).name if Path(name).exists() else name


def empty_transformer(settings: dict[str, Any]) -> PreTrainedModel:
    config = AutoConfig.for_model(**settings)
    return _without_pooler(AutoModel.from_config(config))


def transformer_settings(transformer: PreTrainedModel) -> dict[str, Any]:
    settings = transformer.config.to_diff_dict()
    return {key: value for key, value in settings.items() if not key.startswith("_")}


def _without_pooler(transformer: Any) -> PreTrainedModel:
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    model: PreTrainedModel = transformer
    return model


def _pruned(loaded: Pretrained, size: int, texts: Iterable[str]) -> Pretrained:
    """Keep every character and every token of the training text, then fill up by frequency.

    Only WordPiece can lose tokens and still spell every word; other vocabularies stay whole.
    """
    old = loaded.tokenizer
    spec = json.loads(old.tokenizer.to_str())
    if spec["model"]["type"] != "WordPiece":
        return loaded
    vocabulary: dict[str, int] = spec["model"]["vocab"]
    reachable = {
        id_: token
        for token, id_ in vocabulary.items()
        if not _UNREACHABLE.match(token) and (len(token) > 1 or fold(token, old.lang) == token)
    }
    kept = {added["id"] for added in spec["added_tokens"]}
    kept |= {id_ for id_, token in reachable.items() if len(token.removeprefix("##")) == 1}
    for text in texts:
        kept.update(old(text, Sentence(0, len(text), old.lang), 0, ())["id"].tolist())
    kept.update(sorted(reachable.keys() - kept)[: max(size - len(kept), 0)])

    new_id = {id_: index for index, id_ in enumerate(sorted(kept))}
    spec["model"]["vocab"] = {
        token: new_id[id_] for token, id_ in vocabulary.items() if id_ in kept
    }
    spec["added_tokens"] = [{**added, "id": new_id[added["id"]]} for added in spec["added_tokens"]]
    spec["post_processor"] = None
    transformer = loaded.transformer
    rows = transformer.get_input_embeddings().get_parameter("weight").detach()[sorted(kept)]
    transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, freeze=False))
    transformer.config.vocab_size = len(kept)
    special = SpecialIds(*(new_id[id_] for id_ in vars(old.special).values()))
    tokenizer = SentenceTokenizer(Tokenizer.from_str(json.dumps(spec)), special, old.lang)
    return Pretrained(transformer, tokenizer)
