import json

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from unstated.corpora.catalogue import BUNDLED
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
