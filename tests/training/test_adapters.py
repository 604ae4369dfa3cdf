"""A model that ships adapters alone, from training to its first use."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from numpy.testing import assert_allclose
from safetensors.torch import load_file
from stand_in_hub import COMMIT

import unstated
from unstated import InputError, ModelError
from unstated.runtime.config import Config
from unstated.training import run
from unstated.training.networks.adapters import merge_adapters
from unstated.training.recipe import Source
from unstated.training.restoration import restore

PAIR = {"arg1": "我定了三个闹钟。", "arg2": "一觉睡到了中午。"}
QUERY = "encoder.layer.0.attention.self.query.weight"


@pytest.fixture(scope="module")
def adapted(recipe, labelled, tmp_path_factory):
    """The model's folder, the network that was trained, and the model's answer."""
    output, kept, export = tmp_path_factory.mktemp("adapted"), [], run.export_graphs
    source = Source(corpus=str(labelled), view="implicit-pairs", passes=10)
    changes = {"adapter_rank": 2, "encoder_rate": 0.02, "train": [source]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "export_graphs", lambda *given: kept.append(given[0]) or export(*given))
        run.train("zh", recipe.model_copy(update=changes), data=Path(), output=output)
    return output, kept[0], unstated.load(output)(PAIR).to_dict()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "unstated" / "encoders"


@pytest.fixture
def published(adapted, encoder, hub, tmp_path, cache):
    """Starts the command on a copy of the model whose encoder is on the hub."""
    folder = shutil.copytree(adapted[0] / "zh", tmp_path / "model" / "zh")
    config = Config.load(folder)
    pin = replace(config.pretrained, name="me/model", revision=COMMIT)
    replace(config, pretrained=pin).save(folder)
    hub.files["model.safetensors"] = (encoder / "model.safetensors").read_bytes()
    (tmp_path / "pair.jsonl").write_text(json.dumps(PAIR))
    without_torch = "import sys; sys.modules['torch'] = None; from unstated.cli import main; main()"

    def launch(**settings):
        return subprocess.Popen(
            [sys.executable, "-c", without_torch, "analyze", "pair.jsonl", "--model", "model"],
            env=hub.environment | {"XDG_CACHE_HOME": str(tmp_path / "cache")} | settings,
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return launch


def test_training_changes_a_matrix_by_the_adapters_rank_alone(adapted, encoder):
    trained = adapted[1].encoder.transformer.state_dict()
    change = trained[QUERY] - load_file(encoder / "model.safetensors")[QUERY]
    assert torch.linalg.matrix_rank(change, atol=1e-5) == 2


def test_merging_gives_the_trained_weights_from_a_folder_that_lacks_them(adapted, encoder):
    folder = adapted[0] / "zh"
    assert not (folder / "encoder.onnx").exists()
    embeddings = load_file(encoder / "model.safetensors")["embeddings.word_embeddings.weight"]
    assert not any(embeddings[9].numpy().tobytes() in f.read_bytes() for f in folder.iterdir())
    restored = restore(folder)[0].state_dict()
    for name, weight in adapted[1].state_dict().items():
        assert_allclose(restored[name], weight, atol=float(weight.abs().max()) / 50, err_msg=name)


def test_a_second_stage_starts_from_the_first_stages_adapters(
    adapted, recipe, encoder, start, monkeypatch
):
    monkeypatch.setenv("UNSTATED_ENCODERS", str(encoder.parent))
    pairs = recipe.train[0].model_copy(update={"view": "implicit-pairs"})
    changes = {"base": str(adapted[0]), "adapter_rank": 2, "train": [pairs]}
    second = recipe.model_copy(update=changes)
    transformer = start(second).network.encoder.transformer
    frozen = transformer.get_parameter(QUERY.replace(".weight", ".frozen.weight"))
    assert torch.equal(frozen, load_file(encoder / "model.safetensors")[QUERY])
    merge_adapters(transformer)
    first = adapted[1].encoder.transformer.get_parameter(QUERY)
    assert torch.equal(transformer.get_parameter(QUERY), first)
    with pytest.raises(InputError, match="use the base's adapter_rank"):
        start(second.model_copy(update={"adapter_rank": 3}))


def test_first_runs_at_once_share_one_download_and_later_ones_need_no_hub(published, adapted, hub):
    for process in [published(), published()]:
        assert json.loads(process.communicate()[0]) == adapted[2]
    fetched = [path for method, path in hub.requests if method == "GET"]
    assert fetched == [f"/me/model/resolve/{COMMIT}/model.safetensors"]
    hub.requests.clear()
    shutil.rmtree(hub.environment["HF_HOME"])
    assert (json.loads(published().communicate()[0]), hub.requests) == (adapted[2], [])


def test_offline_with_nothing_fetched_says_what_to_do(published, hub):
    _, errors = published(HF_HUB_OFFLINE="1").communicate()
    assert "go online once, or set UNSTATED_ENCODERS" in errors.splitlines()[-1]
    assert hub.requests == []


def test_a_local_encoder_serves_and_a_damaged_cache_is_made_again(
    adapted, encoder, cache, monkeypatch
):
    with pytest.raises(ModelError, match="set UNSTATED_ENCODERS"):
        unstated.load(adapted[0])(PAIR)
    monkeypatch.setenv("UNSTATED_ENCODERS", str(encoder.parent))
    assert unstated.load(adapted[0])(PAIR).to_dict() == adapted[2]
    (graph,) = cache.glob("*/*.onnx")
    whole = graph.read_bytes()
    graph.write_bytes(whole[:1000])
    graph.with_name("partial").write_bytes(b"left by a killed run")
    assert unstated.load(adapted[0])(PAIR).to_dict() == adapted[2]
    assert graph.read_bytes() == whole


def test_other_pretrained_weights_are_refused(adapted, cache, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    monkeypatch.setenv("UNSTATED_ENCODERS", str(tmp_path))
    with pytest.raises(ModelError, match="not the weights"):
        unstated.load(adapted[0])(PAIR)
