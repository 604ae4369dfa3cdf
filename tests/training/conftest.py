import json
import shutil
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from unstated.corpora.catalogue import BUNDLED
from unstated.training import initialisation, run
from unstated.training.recipe import Recipe, Source


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """A few texts and pairs of the bundled corpus, as a user's own file."""
    records = [
        record
        for corpus in ("unstated-texts", "unstated-pairs-zh")
        for record in json.loads((BUNDLED / corpus / "train.json").read_bytes())[:12]
    ]
    path = tmp_path_factory.mktemp("data") / "labelled.jsonl"
    path.write_text("\n".join(json.dumps(r, ensure_ascii=False) for r in records), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def encoder(tmp_path_factory, labelled):
    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*labelled.read_text("utf-8")})]
    BertTokenizer({token: id_ for id_, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {
        "hidden_size": 64,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 64,
    }
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def recipe(encoder, labelled):
    source = Source(corpus=str(labelled), passes=1)
    return Recipe(encoder=str(encoder), width=32, slices=2, batch_tokens=400, train=[source])


@pytest.fixture
def start(tmp_path):
    def started(recipe):
        sources = run._read_training_data("zh", recipe, Path())
        return initialisation.start("zh", recipe, sources, tmp_path)

    return started


@pytest.fixture(scope="session")
def trained(recipe, labelled, tmp_path_factory):
    """A tiny model's folder, its network, and its graphs as they were before compression."""
    output, kept, compress = tmp_path_factory.mktemp("model"), [], run.compress_heads

    def keeping(network, folder):
        kept.append(network)
        shutil.copytree(folder, output / "fp32")
        return compress(network, folder)

    longer = {
        "train": [Source(corpus=str(labelled), passes=60)],
        "encoder_rate": 3e-3,
        "head_rate": 5e-3,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "compress_heads", keeping)
        run.train(
            "zh",
            recipe.model_copy(update=longer | {"dev": [str(labelled)]}),
            data=Path(),
            output=output,
        )
    return output, kept[0], output / "fp32"
