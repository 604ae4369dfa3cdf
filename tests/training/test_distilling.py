import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from transformers import BertConfig, BertModel

import unstated
from unstated.corpora.examples import Example
from unstated.training import run
from unstated.training.data.samples import samples
from unstated.training.pruning import best_inputs, prune
from unstated.training.recipe import Source
from unstated.training.restoration import restore
from unstated.training.teacher import retold

FORMAT_1 = Path(__file__).parent.parent / "promises" / "format-1" / "model"


def test_pruning_drops_an_input_that_others_predict_and_refits_by_least_squares():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(500, 4))
    inputs[:, 1] = inputs[:, 0] - inputs[:, 3] + 0.01 * inputs[:, 1]
    weight = np.array([[3.0, 1, 0.5, 2]])  # by size alone, the third would go
    kept, refitted = best_inputs(torch.tensor(weight), torch.tensor(np.cov(inputs.T)), 1, 3)
    assert 2 in kept.tolist()
    expected, *_ = np.linalg.lstsq(inputs[:, kept], inputs @ weight.T)
    assert_allclose(refitted, expected.T, atol=0.15)


def test_pruning_idle_heads_and_units_changes_nothing():
    torch.manual_seed(0)
    shape = {"num_hidden_layers": 1, "num_attention_heads": 4, "intermediate_size": 12}
    bert = BertModel(BertConfig(vocab_size=50, hidden_size=16, **shape)).eval()
    layer, ids = bert.encoder.layer[0], torch.randint(50, (20, 30))
    with torch.no_grad():
        layer.attention.output.dense.weight[:, 4:12] = 0
        layer.output.dense.weight[:, ::2] = 0
        before = bert(ids).last_hidden_state
        prune(bert, ids, heads=2, feed_forward=6)
        assert (layer.attention.self.key.out_features, layer.output.dense.in_features) == (8, 6)
        assert_allclose(bert(ids).last_hidden_state, before, atol=1e-5)


def test_a_window_is_retold_piece_by_piece_in_another_vocabulary(analyzer):
    ours, theirs = analyzer._model["zh"], analyzer._model["en"].tokenizer
    text = "Unbelievably tall trees fell"
    example = Example("a", "zh", "story", text)
    (sample,) = samples(example, ours.tokenizer, ours.config.architecture, Random(0))
    ids, places = retold(sample, ours.tokenizer.special, theirs)
    words = theirs.tokenizer.encode(text, add_special_tokens=False)
    assert ids.tolist() == [theirs.special.start, *words.ids, theirs.special.separator]
    starts = [0, 13, 18, 24]
    met = [starts[words.word_ids[place - 1]] for place in places[1:-1]]
    assert (met, places[0], places[-1]) == (sample.tokens["start"][1:-1].tolist(), 0, len(ids) - 1)


@pytest.fixture(scope="module")
def texts(labelled):
    records = map(json.loads, labelled.read_text("utf-8").splitlines())
    return [record["text"] for record in records if "text" in record]


def test_a_pruned_student_learns_from_its_teacher_with_no_labels(trained, recipe, texts, tmp_path):
    bare = [{"text": text, "coverage": "some", "zeros": []} for text in texts]
    (tmp_path / "bare.json").write_text(json.dumps(bare))
    changes = {
        "teacher": str(trained[0]),
        "heads": 1,
        "feed_forward": 48,
        "encoder_rate": 3e-3,
        "head_rate": 5e-3,
        "train": [Source(corpus=str(tmp_path / "bare.json"), passes=60)],
    }
    run.train("zh", recipe.model_copy(update=changes), data=Path(), output=tmp_path)

    def gaps(model):
        documents = unstated.load(model, threshold=0.5).pipe(texts)
        return {
            (d.text, z.offset, z.antecedent and z.antecedent.text)
            for d in documents
            for z in d.zeros
        }

    theirs, ours = gaps(trained[0]), gaps(tmp_path)
    assert len(theirs & ours) > 0.7 * len(theirs | ours)
    attention = restore(tmp_path / "zh")[0].encoder.transformer.encoder.layer[0].attention
    assert attention.self.query.weight.shape == (32, 64)


def test_a_finished_student_keeps_its_encoder_and_takes_its_teachers_heads(trained, recipe, start):
    changes = {"encoder": None, "base": str(FORMAT_1), "teacher": str(trained[0])}
    student = start(recipe.model_copy(update=changes)).network
    base, teacher = restore(FORMAT_1 / "zh")[0], restore(trained[0] / "zh")[0]
    for ours, theirs in (
        (student.encoder.transformer, base.encoder.transformer),
        (student.ranker, teacher.ranker),
    ):
        torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
