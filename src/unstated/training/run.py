"""From a recipe to a finished model folder."""

import hashlib
import logging
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.corpora.examples import Example
from unstated.errors import InputError
from unstated.evaluation.calibration import calibrate
from unstated.evaluation.card import write_card
from unstated.evaluation.suite import as_system, evaluate
from unstated.runtime.config import Architecture, Config
from unstated.runtime.locating import locate
from unstated.text.language import LANGUAGES
from unstated.text.tokens import SentenceTokenizer
from unstated.training.compressing import compress
from unstated.training.export import export_graphs
from unstated.training.fitting import course
from unstated.training.inventory import build_labels
from unstated.training.loop import follow
from unstated.training.networks.network import Network
from unstated.training.pretrained import load_pretrained, transformer_settings
from unstated.training.recipe import Recipe, Source
from unstated.training.restore import check_labels, restore
from unstated.training.schedule import in_view, schedule

logger = logging.getLogger(__name__)

Data = list[tuple[Source, list[Example]]]


def train_model(recipes: Mapping[str, Recipe], *, data: Path, output: Path, device: str) -> None:
    """Train each language. A base model's other languages are copied, so that none is lost."""
    for lang, recipe in recipes.items():
        train(lang, recipe, data=data, output=output, device=device)
    for base in {locate(recipe.base) for recipe in recipes.values() if recipe.base}:
        for lang in LANGUAGES:
            if (base / lang).is_dir() and not (output / lang).exists():
                shutil.copytree(base / lang, output / lang)


def train(lang: str, recipe: Recipe, *, data: Path, output: Path, device: str = "cpu") -> None:
    """Write `output/lang`. Checkpoints go beside it, to `output/checkpoints/lang`."""
    if (output / lang).exists() and not (output / lang / "config.json").exists():
        raise InputError(
            "this is no model, and would be replaced; choose another output folder",
            source=str(output / lang),
        )
    if not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise InputError(f"there is no device {device!r}; use cpu, cuda or cuda:N")
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device; use --device cpu")
    sources = _read_training_data(lang, recipe, data)
    dev = _read_dev_data(lang, recipe, data)  # a fault in it should not wait for the end
    torch.manual_seed(recipe.seed)
    network, tokenizer, config = _start(lang, recipe, sources)
    batches = schedule(sources, tokenizer, recipe)
    if not batches:
        raise InputError(f"the data has no {lang} labels to train on; see docs/labelled-format.md")
    tokens = sum(len(sample.tokens) for batch in batches for sample in batch)
    logger.info("%s: %d steps over %d tokens", lang, len(batches), tokens)

    digest = hashlib.sha256(recipe.model_dump_json(exclude={"dev"}).encode())
    digest.update(repr([examples for _, examples in sources]).encode())
    steps = course(
        network, batches, labels=config.labels, recipe=recipe, device=torch.device(device)
    )
    follow(steps, output / "checkpoints" / lang, digest.hexdigest())
    network.cpu()
    config = replace(config, provenance=_provenance(recipe, config, network, tokens))
    _finish(network, tokenizer, config, dev, data, output)


def _finish(
    network: Network,
    tokenizer: SentenceTokenizer,
    config: Config,
    dev: dict[str, list[Example]],
    data: Path,
    output: Path,
) -> None:
    """Export, calibrate and score in a staging folder, so that a failure spoils no model."""
    staging = output / "checkpoints" / config.lang / "model"
    folder = staging / config.lang
    shutil.rmtree(staging, ignore_errors=True)
    folder.mkdir(parents=True)
    logger.info("%s: exporting", config.lang)
    export_graphs(network, config.architecture.width, folder)
    compress(network, folder)
    tokenizer.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = config.with_checksums(folder)
    config.save(folder)
    logger.info("%s: calibrating and scoring on dev", config.lang)
    calibration = calibrate(staging, config.lang, [e for its in dev.values() for e in its])
    replace(config, calibration=calibration).save(folder)
    system = as_system(Analyzer(staging))
    write_card(folder, [evaluate(system, name, "dev", data, config.lang) for name in dev])
    shutil.rmtree(output / config.lang, ignore_errors=True)
    folder.rename(output / config.lang)
    staging.rmdir()


def _read_dev_data(lang: str, recipe: Recipe, data: Path) -> dict[str, list[Example]]:
    read = {name: catalogue.read(name, "dev", data).examples for name in recipe.dev}
    own = {name: [e for e in examples if e.lang == lang] for name, examples in read.items()}
    return {name: examples for name, examples in own.items() if examples}


def _read_training_data(lang: str, recipe: Recipe, data: Path) -> Data:
    sources: Data = []
    for source in recipe.train:
        reading = catalogue.read(source.corpus, "train", data)
        examples = in_view([e for e in reading.examples if e.lang == lang], source.view)
        logger.info("%s: %d examples from %s (%s)", lang, len(examples), source.corpus, source.view)
        for reason, count in reading.left_out.items():
            logger.info("  left out: %d %s", count, reason)
        sources.append((source, examples))
    return sources


def _start(lang: str, recipe: Recipe, sources: Data) -> tuple[Network, SentenceTokenizer, Config]:
    examples = [example for _, its_examples in sources for example in its_examples]
    if recipe.base:
        network, tokenizer, config = restore(locate(recipe.base) / lang, recipe.dropout)
        check_labels(config, examples)
        return network, tokenizer, config
    pretrained = load_pretrained(recipe, lang, (example.text for example in examples))
    architecture = Architecture(
        encoder=_public_name(recipe.encoder or ""),
        transformer=transformer_settings(pretrained.transformer),
        width=recipe.width,
        slices=recipe.slices,
        has_zeros=any(example.zeros for example in examples),
    )
    whole = (e for source, its in sources for e in its if source.view == "whole")
    labels = build_labels(whole if any(s.view == "whole" for s, _ in sources) else examples)
    network = Network(pretrained.transformer, architecture, labels, recipe.dropout)
    return (
        network,
        pretrained.tokenizer,
        Config(lang, pretrained.tokenizer.special, labels, architecture),
    )


def _public_name(name: str) -> str:
    """A hub name as it is, and a local path without its folders, since models get shared."""
    return Path(name).name if Path(name).exists() else name


def _provenance(recipe: Recipe, start: Config, network: Network, tokens: int) -> dict[str, Any]:
    corpora = [
        _public_name(s.corpus) if catalogue.is_labelled_file(s.corpus) else s.corpus
        for s in recipe.train
    ]
    tensor = network.relations.tensor_layer
    return {
        "corpora": list(dict.fromkeys([*start.provenance.get("corpora", []), *corpora])),
        "settings": recipe.model_dump(exclude={"train", "dev", "encoder", "base"}),
        "tokens": tokens,
        "tensor_sparsity": round(tensor.sparsity, 4) if tensor else None,
    }
