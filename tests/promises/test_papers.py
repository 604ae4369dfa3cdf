"""The papers' models and runs, as the first release stored them."""

import shutil
from pathlib import Path

import pytest

from unstated.corpora.examples import Example, GoldZero
from unstated.papers.folders import load_model
from unstated.papers.han.open_data import text_items
from unstated.papers.han.resolver import Resolver
from unstated.papers.tiasl.classifier import Classifier
from unstated.papers.tiasl.pairs import Pair

STORED = Path(__file__).parent / "format-1/papers"


def test_a_stored_baseline_keeps_its_chunks_and_their_contexts():
    model = Resolver.restore(*load_model(STORED / "self-attention-1"))
    example = Example("a", "zh", "", "老师的女儿买了一只小狗。很高兴。", zeros=(GoldZero(12),))
    (scores,) = model.scores(text_items(example, "own", model.settings))
    assert scores == pytest.approx([0.5178, 0.4813, 0.4345, 0.5199, 0.4908], abs=1e-4)


def test_a_stored_tiasl_gives_what_it_gave():
    model = Classifier.restore(*load_model(STORED / "tiasl-1"))
    pairs = [Pair("", "It rained.", "We left."), Pair("", "We left.", "It rained.")]
    assert model.probabilities(pairs)[:, 0].tolist() == pytest.approx([0.1742, 0.5732], abs=1e-4)


@pytest.mark.parametrize(("paper", "corpus"), [("han-pl", "ontonotes"), ("tiasl", "pdtb")])
def test_a_stored_run_is_not_trained_again(command, tmp_path, paper, corpus):
    output = shutil.copytree(STORED / "run", tmp_path / "run")
    given = "--corpus", STORED / corpus, "--vectors", STORED / "vectors.txt", "--set", "epochs=1"
    arguments = "reproduce", paper, *given, "--dev-only", "--seeds", 1, "-o", output
    run = command(*arguments)
    assert (run.status, run.err.count("on dev")) == (0, 0)
    assert "other settings" in command(*arguments, "--set", "patience=1").err
