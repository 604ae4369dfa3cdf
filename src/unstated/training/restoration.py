"""A finished model as a network again, to fine-tune it or to learn from it."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from unstated.corpora.examples import Example
from unstated.errors import InputError, ModelError
from unstated.runtime.config import Config
from unstated.runtime.encoders import ADAPTERS
from unstated.runtime.model import load_tokenizer
from unstated.text.tokens import SentenceTokenizer
from unstated.training.data.inventory import full_subsense
from unstated.training.export.compression import load_weights
from unstated.training.networks.network import Network
from unstated.training.pretrained import empty_transformer, stored_name
from unstated.training.pruning import shape_attention

logger = logging.getLogger(__name__)

_OTHER_ADAPTERS = "these adapters have another shape; use the base's adapter_rank and frozen_layers"


def restore(folder: Path, dropout: float = 0) -> tuple[Network, SentenceTokenizer, Config]:
    if not folder.is_dir():
        raise ModelError(f"{folder.parent.name} has no {folder.name} part; choose another model")
    config = Config.load(folder)
    transformer = empty_transformer(config.architecture.transformer)
    if config.architecture.heads:
        shape_attention(transformer, config.architecture.heads)
    network = Network(transformer, config.architecture, config.labels, dropout)
    network.load_state_dict(load_weights(folder, config))
    return network.eval(), load_tokenizer(folder, config), config


@torch.no_grad()
def restore_adapters(transformer: nn.Module, folder: Path, pretrained: Path) -> None:
    """Give a transformer with new adapters its pretrained matrices, and the folder's adapters."""
    stored, learned = load_file(pretrained), load_file(folder / ADAPTERS)
    for name, weight in transformer.named_parameters():
        module, _, side = name.removesuffix(".weight").rpartition(".")
        if side in ("up", "down"):
            source = learned.pop(f"{stored_name(f'{module}.weight', stored)}.{side}", None)
            if source is None or source.shape != weight.shape:
                raise InputError(_OTHER_ADAPTERS, source=str(folder))
            weight.copy_(source)
        elif weight.ndim > 1 and (key := stored_name(name.replace(".frozen", ""), stored)):
            weight.copy_(stored[key])
    if learned:
        raise InputError(_OTHER_ADAPTERS, source=str(folder))


def check_labels(config: Config, examples: Sequence[Example]) -> None:
    """Fine-tuning keeps the base model's inventories, so say what falls outside them."""
    labels = config.labels
    unknown: Counter[str] = Counter()
    for example in examples:
        if example.zeros and not config.architecture.has_zeros:
            raise InputError("the base model was trained without zeros; train from an encoder")
        for relation in example.relations:
            if relation.sense and relation.sense not in labels.senses:
                raise InputError(
                    f"{example.id} has the sense {relation.sense!r}, and the base model knows "
                    f"{', '.join(labels.senses)}; correct it, or train from an encoder"
                )
            unknown["subsenses"] += full_subsense(relation) not in (None, *labels.subsenses)
            unknown["connectives"] += relation.connective not in (None, *labels.connectives)
    for kind, count in (+unknown).items():
        logger.warning("%d %s are unknown to the model, and are not learned", count, kind)
