import json
import shutil

import pytest

import unstated
from unstated import ModelError
from unstated.corpora.catalogue import CORPORA
from unstated.runtime.config import Config
from unstated.runtime.encoders import PRETRAINED
from unstated.runtime.locations import BUNDLED_MODELS


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(BUNDLED_MODELS / "fast" / "en", tmp_path / "en")
    return tmp_path


@pytest.mark.parametrize(
    "name", ["config.json", "encoder.onnx", "relations.onnx", "tokenizer.json"]
)
@pytest.mark.parametrize("damage", ["missing", "cut", "changed"])
def test_a_damaged_file_is_named(folder, name, damage):
    path = folder / "en" / name
    content = path.read_bytes()
    path.unlink()
    if damage != "missing":
        middle = len(content) // 2
        path.write_bytes(
            content[:middle] + (damage == "changed") * (b"\0" * 64 + content[middle + 64 :])
        )
    with pytest.raises(ModelError, match=f"{name}: the model is damaged"):
        unstated.load(folder)("It rained. We left.")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "upgrade"),
        ({"calibration": {"gap_threshold": "high"}}, "damaged"),
        ({"labels": 3}, "damaged"),
    ],
)
def test_a_newer_or_malformed_config_is_refused(folder, change, message):
    path = folder / "en" / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ModelError, match=message):
        unstated.load(folder)


def test_a_missing_model_or_language_says_what_to_give(folder):
    with pytest.raises(ModelError, match="give accurate, fast, open, a folder or a hub repository"):
        unstated.load(str(folder / "typo"))
    with pytest.raises(ModelError, match="no zh part"):
        unstated.load(folder)("你好。")


def test_the_bundled_models_fit_their_budget_and_hold_no_pickle():
    files = [path for path in (BUNDLED_MODELS / "fast").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 60_000_000
    assert {path.suffix for path in files} == {".json", ".md", ".onnx", ".safetensors"}


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_the_open_model_has_no_data_that_forbids_commercial_use(lang):
    folder = BUNDLED_MODELS / "open" / lang
    provenance = Config.load(folder).provenance
    names = {*provenance["corpora"]}
    names |= {source for name in names for source in CORPORA[name].text_from}
    allowed = "Apache-2.0", "CC BY", "CC0", "MIT", "Unlicense", "public domain"
    assert all(CORPORA[name].licence.startswith(allowed) for name in names)
    assert provenance["teacher"] is None
    assert "allows commercial use" in (folder / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize("model", ["accurate", "open"])
def test_a_model_with_adapters_ships_whole_and_without_its_encoder(model, lang):
    folder = BUNDLED_MODELS / model / lang
    config = Config.load(folder)
    assert config.with_checksums(folder) == config
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 11_000_000
    assert len(config.pretrained.revision) == 40  # a commit, and no branch


def test_the_accurate_model_runs_where_its_encoders_are_at_hand():
    hub = pytest.importorskip("huggingface_hub")
    analyzer = unstated.load("accurate")
    for pin in (config.pretrained for config in analyzer._model.configs.values()):
        if not hub.try_to_load_from_cache(pin.name, PRETRAINED, revision=pin.revision):
            pytest.skip(f"{pin.name} has not been fetched")
    assert analyzer("小王去了超市。买了两瓶水。").zeros[0].antecedent.text == "小王"
    assert analyzer("It rained, but we left.").relations[0].connective == "but"
