"""From a recipe to a finished model folder."""

import hashlib
import logging
import shutil
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from unstated.analyzer import Analyzer
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, Reading
from unstated.errors import InputError
from unstated.evaluation.calibration import calibrate, remembering
from unstated.evaluation.card import write_card
from unstated.evaluation.suite import evaluate
from unstated.runtime.config import Config
from unstated.runtime.encoders import encoder_graph
from unstated.runtime.hardware import Hardware
from unstated.runtime.locations import locate
from unstated.text.language import LANGUAGES
from unstated.training.data.schedule import Data, in_view, share_of
from unstated.training.export.compression import compress_encoder, compress_heads
from unstated.training.export.graphs import export_graphs
from unstated.training.export.skeleton import thin
from unstated.training.export.smoothing import add_smoothing
from unstated.training.initialisation import Start, some_windows, start
from unstated.training.loop import run_plan
from unstated.training.networks.adapters import merge_adapters
from unstated.training.optimisation import training_plan
from unstated.training.precision import in_bfloat16
from unstated.training.pretrained import pretrained_file, public_name
from unstated.training.recipe import Recipe

logger = logging.getLogger(__name__)

_SMOOTHING_BATCHES = 8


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
    if Hardware(device=device).gpu is not None and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device; use --device cpu")
    sources = _read_training_data(lang, recipe, data)
    dev = _read_dev_data(lang, recipe, data)  # a fault in it should not wait for the end
    checkpoints = output / "checkpoints" / lang
    run = start(lang, recipe, sources, checkpoints)
    if not run.batches:
        raise InputError(f"the data has no {lang} labels to train on; see docs/labelled-format.md")
    pin, pretrained = pretrained_file(recipe, lang) if recipe.adapter_rank else (None, None)
    tokens = sum(sample.size for batch in run.batches for sample in batch)
    logger.info("%s: %d steps over %d tokens", lang, len(run.batches), tokens)

    digest = hashlib.sha256(recipe.model_dump_json(exclude={"dev"}).encode())
    digest.update(repr([examples for _, examples in sources]).encode())
    for batch in run.batches:
        digest.update(b"".join(sample.tokens["id"].tobytes() for sample in batch))
    digest.update(run.teacher.identity.encode() if run.teacher else b"")
    plan = training_plan(run, recipe, torch.device(device))
    with in_bfloat16(run.network.encoder.transformer) if recipe.bfloat16 else nullcontext():
        run_plan(plan, checkpoints, digest.hexdigest())

    # A failure in what follows must spoil no model.
    staging = checkpoints / "model"
    shutil.rmtree(staging, ignore_errors=True)
    config = replace(run.config, pretrained=pin, provenance=_provenance(recipe, run, tokens))
    _save(run, config, pretrained, staging / lang)
    _calibrate_and_score(staging, lang, dev, recipe)
    if (output / lang).exists():
        (output / lang).rename(staging / "replaced")
    (staging / lang).rename(output / lang)
    shutil.rmtree(staging)


def _save(run: Start, config: Config, pretrained: Path | None, folder: Path) -> None:
    logger.info("%s: exporting", config.lang)
    folder.mkdir(parents=True)
    adapters = merge_adapters(run.network.cpu().encoder.transformer)
    export_graphs(run.network, folder)
    places = compress_heads(run.network, folder)
    add_smoothing(run.network, some_windows(run.batches, _SMOOTHING_BATCHES), places, folder)
    if pretrained:
        thin(folder, places, adapters, pretrained)
    else:
        compress_encoder(folder)
    run.tokenizer.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = config.with_checksums(folder)
    config.save(folder)
    encoder_graph(folder, config, pretrained)  # caches it while the pretrained file is at hand


def _calibrate_and_score(
    model: Path, lang: str, dev: dict[str, list[Example]], recipe: Recipe
) -> None:
    logger.info("%s: calibrating and scoring on dev", lang)
    loaded = remembering(model, lang, torch.get_num_threads())
    seen = [e for its in dev.values() for e in its if e.genre not in recipe.without_genres]
    replace(Config.load(model / lang), calibration=calibrate(loaded, lang, seen)).save(model / lang)
    write_card(
        model / lang,
        [evaluate(Analyzer(loaded), name, "dev", Reading(its)) for name, its in dev.items()],
    )


def _read_dev_data(lang: str, recipe: Recipe, data: Path) -> dict[str, list[Example]]:
    read = {name: catalogue.read(name, "dev", data).examples for name in recipe.dev}
    own = {name: [e for e in examples if e.lang == lang] for name, examples in read.items()}
    return {name: examples for name, examples in own.items() if examples}


def _read_training_data(lang: str, recipe: Recipe, data: Path) -> Data:
    sources, absent = [], set(recipe.without_genres)
    for source in recipe.train:
        reading = catalogue.read_for_training(source.corpus, data)
        absent -= {example.genre for example in reading.examples}
        own = [
            e for e in reading.examples if e.lang == lang and e.genre not in recipe.without_genres
        ]
        examples = in_view(share_of(own, source.share), source.view)
        logger.info("%s: %d examples from %s (%s)", lang, len(examples), source.corpus, source.view)
        for reason, count in reading.left_out.items():
            logger.info("  left out: %d %s", count, reason)
        sources.append((source, examples))
    if absent:
        problem = f"no training text has the genre {min(absent)!r}"
        raise InputError(f"{problem}; take the names from `unstated evaluate`")
    return sources


def _provenance(recipe: Recipe, run: Start, tokens: int) -> dict[str, Any]:
    corpora = [
        public_name(s.corpus) if catalogue.is_labelled_file(s.corpus) else s.corpus
        for s in recipe.train
    ]
    sources = [run.config, run.teacher.config] if run.teacher else [run.config]
    before = [name for source in sources for name in source.provenance.get("corpora", [])]
    tensor = run.network.relations.tensor_layer
    return {
        "corpora": list(dict.fromkeys([*before, *corpora])),
        "settings": recipe.model_dump(exclude={"train", "dev", "encoder", "base", "teacher"}),
        "teacher": recipe.teacher and public_name(recipe.teacher),
        "tokens": tokens,
        "tensor_sparsity": round(tensor.sparsity, 4) if tensor else None,
    }
