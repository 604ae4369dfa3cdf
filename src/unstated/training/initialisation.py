"""The network that a run starts from: a pretrained encoder with new heads, or a finished model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from unstated.corpora.examples import Example
from unstated.runtime.config import Architecture, Config
from unstated.runtime.locations import locate
from unstated.text.tokens import SentenceTokenizer
from unstated.training.data.inventory import build_labels, prepositions
from unstated.training.data.samples import Sample
from unstated.training.data.schedule import Data, schedule
from unstated.training.networks.adapters import add_adapters
from unstated.training.networks.network import Network
from unstated.training.pretrained import (
    load_pretrained,
    pretrained_file,
    public_name,
    transformer_settings,
)
from unstated.training.pruning import prune
from unstated.training.recipe import Recipe
from unstated.training.restoration import check_labels, restore, restore_adapters
from unstated.training.teacher import Teacher

_PRUNING_BATCHES = 36
_STUDENTS_OWN = ("encoder", "transformer", "window", "context", "heads")


@dataclass(frozen=True)
class Start:
    network: Network
    tokenizer: SentenceTokenizer
    config: Config
    batches: list[list[Sample]]
    teacher: Teacher | None


def some_windows(batches: Sequence[Sequence[Sample]], count: int) -> Iterator[torch.Tensor]:
    """The token ids of about `count` batches from all through a run."""
    some = (sample for batch in batches[:: len(batches) // count + 1] for sample in batch)
    return (torch.tensor(sample.tokens["id"].copy()) for sample in some)


def start(lang: str, recipe: Recipe, data: Data, checkpoints: Path) -> Start:
    teacher = None
    if recipe.teacher:
        teacher = Teacher(locate(recipe.teacher) / lang, checkpoints / "teacher.sqlite")
    torch.manual_seed(recipe.seed)
    examples = [example for _, its_examples in data for example in its_examples]
    if recipe.base:
        network, tokenizer, config = restore(locate(recipe.base) / lang, recipe.dropout)
        config = replace(config, pretrained=None)
        if teacher:
            network, config = _with_heads_of(teacher, network, config, recipe)
        elif not config.architecture.word_width and any(e.references for e in examples):
            network, config = _with_references(network, config, recipe, examples)
    else:
        network, tokenizer, config = _from_encoder(lang, recipe, data, examples, teacher)
    if recipe.base or teacher:
        check_labels(config, examples)
    tokenizer = SentenceTokenizer(
        tokenizer.tokenizer,
        tokenizer.special,
        lang,
        splits_clitics=config.architecture.has_references,
    )
    batches = schedule(data, tokenizer, config.architecture, recipe)
    if recipe.heads or recipe.feed_forward:
        config = _pruned(network, config, recipe, batches)
    if recipe.adapter_rank:
        transformer = network.encoder.transformer
        add_adapters(transformer, rank=recipe.adapter_rank, from_layer=recipe.frozen_layers)
        if recipe.base:
            _, pretrained = pretrained_file(recipe, lang)
            restore_adapters(transformer, locate(recipe.base) / lang, pretrained)
    return Start(network, tokenizer, config, batches, teacher)


def _from_encoder(
    lang: str, recipe: Recipe, data: Data, examples: Sequence[Example], teacher: Teacher | None
) -> tuple[Network, SentenceTokenizer, Config]:
    pretrained = load_pretrained(recipe, lang, (example.text for example in examples))
    has_references = any(example.references for example in examples)
    shape = Architecture(
        encoder=public_name(recipe.encoder or ""),
        transformer=transformer_settings(pretrained.transformer),
        width=recipe.width,
        slices=recipe.slices,
        has_zeros=any(example.zeros or example.references for example in examples),
        has_references=has_references,
        word_width=recipe.width // 2 * has_references,
        remembered_mentions=recipe.remembered_mentions,
        window=recipe.window,
        context=recipe.context,
    )
    if teacher:
        shape, labels = _student_shape(shape, teacher), teacher.config.labels
    else:
        whole = [e for source, its in data for e in its if source.view == "whole"]
        labels = replace(build_labels(whole or examples), prepositions=prepositions(examples))
    network = Network(pretrained.transformer, shape, labels, recipe.dropout)
    if teacher:
        teacher.lend_heads(network)
    return network, pretrained.tokenizer, Config(lang, pretrained.tokenizer.special, labels, shape)


def _student_shape(own: Architecture, teacher: Teacher) -> Architecture:
    kept: dict[str, Any] = {name: getattr(own, name) for name in _STUDENTS_OWN}
    return replace(teacher.config.architecture, **kept)


def _with_heads_of(
    teacher: Teacher, base: Network, config: Config, recipe: Recipe
) -> tuple[Network, Config]:
    """A finished model's encoder under the teacher's heads."""
    shape, labels = _student_shape(config.architecture, teacher), teacher.config.labels
    network = Network(base.encoder.transformer, shape, labels, recipe.dropout)
    if shape.width == config.architecture.width:
        network.encoder.tagger = base.encoder.tagger
    teacher.lend_heads(network)
    calibration = teacher.config.calibration
    return network, replace(config, architecture=shape, labels=labels, calibration=calibration)


def _with_references(
    base: Network, config: Config, recipe: Recipe, examples: Sequence[Example]
) -> tuple[Network, Config]:
    """A model that finds no references, with the heads that it needs to learn them."""
    shape = replace(
        config.architecture,
        has_zeros=True,
        has_references=True,
        word_width=config.architecture.width // 2,
        window=recipe.window,
        context=recipe.context,
        remembered_mentions=recipe.remembered_mentions,
    )
    labels = replace(
        config.labels, prepositions=config.labels.prepositions or prepositions(examples)
    )
    network = Network(base.encoder.transformer, shape, labels, recipe.dropout)
    weights = network.state_dict()
    for name, learned in base.state_dict().items():
        rows = min(len(learned), len(weights[name]))  # a larger memory adds distances
        weights[name][:rows] = learned[:rows]
    return network, replace(config, architecture=shape, labels=labels)


def _pruned(
    network: Network, config: Config, recipe: Recipe, batches: Sequence[Sequence[Sample]]
) -> Config:
    transformer, windows = network.encoder.transformer, some_windows(batches, _PRUNING_BATCHES)
    prune(transformer, windows, heads=recipe.heads, feed_forward=recipe.feed_forward)
    shape = replace(
        config.architecture, transformer=transformer_settings(transformer), heads=recipe.heads
    )
    return replace(config, architecture=shape)
