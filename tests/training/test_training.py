import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import unstated
from unstated import InputError
from unstated.corpora.examples import Example
from unstated.runtime.graphs import Graph
from unstated.runtime.hardware import Hardware
from unstated.training import loop, optimisation, run
from unstated.training.data.batch import Batch
from unstated.training.data.schedule import share_of
from unstated.training.losses import loss_terms
from unstated.training.precision import in_bfloat16
from unstated.training.recipe import load_recipes
from unstated.training.restoration import restore

CPU = torch.device("cpu")


def total_loss(network, samples, labels):
    batch = Batch(samples, CPU)
    terms = loss_terms(network.eval(), batch.encode(network), batch, labels)
    return sum(term.item() for term in terms.values())


def test_a_tiny_model_learns_its_data_and_works_in_the_runtime(trained, labelled, command):
    (report,) = command(
        "evaluate", labelled, "--model", trained[0], "--format", "jsonl"
    ).out.splitlines()
    scores = {score["name"]: score["value"] for score in json.loads(report)["scores"]}
    assert scores["End to end: gap F1"] > 80
    assert scores["Gap given: referent"] > 60
    assert scores["Implicit pairs: sense accuracy"] > 80
    assert "labelled.jsonl, all: 24 texts" in (trained[0] / "zh" / "README.md").read_text("utf-8")


def test_onnx_agrees_with_pytorch(trained, recipe, start):
    _, network, graphs = trained
    begun = start(recipe)
    calls = {}
    heads = {name: getattr(network, name) for name in ("relations", "proposer", "ranker")}
    for name, head in heads.items():
        head.register_forward_hook(
            lambda *call, name=name: calls.update({name: call[1:]}), with_kwargs=True
        )
    samples = [sample for batch in begun.batches for sample in batch]
    total_loss(network, samples, begun.config.labels)
    ids = torch.tensor(samples[0].tokens["id"].copy())
    calls["encoder"] = (ids,), {}, network.encoder(ids[None], None)
    assert len(calls) == 4
    for name, (positional, named, outputs) in calls.items():
        graph = Graph(graphs, (graphs / f"{name}.onnx").read_bytes(), Hardware(1))
        names = [node.name for node in graph._session.get_inputs()]
        inputs = dict(zip(names, positional, strict=False)) | named
        found = graph(
            outputs._fields, {key: value.detach().numpy() for key, value in inputs.items()}
        )
        for ours, theirs in zip(found, outputs, strict=True):
            assert_allclose(ours, theirs.detach().numpy().reshape(ours.shape), atol=2e-4, rtol=1e-4)


def test_a_finished_model_gives_its_weights_back_for_fine_tuning(trained):
    restored = restore(trained[0] / "zh")[0].state_dict()
    for name, weight in trained[1].state_dict().items():
        assert_allclose(restored[name], weight, atol=float(weight.abs().max()) / 50, err_msg=name)
    assert unstated.load(trained[0])("好").lang == "zh"


def test_padding_and_batch_composition_change_no_score(recipe, start):
    begun = start(recipe)
    samples = [sample for batch in begun.batches for sample in batch]

    def loss(group):
        return total_loss(begun.network, group, begun.config.labels)

    assert loss(samples) == pytest.approx(sum(loss([sample]) for sample in samples), rel=1e-5)


def test_tiasl_equation_13_is_cross_entropy_over_the_labelled_rows(recipe, start):
    batch = Batch(start(recipe).batches[0], CPU)
    loss = batch.classes(torch.tensor([[0.25, 0.75], [0.5, 0.5]]).log(), ["a", "b"], ["b", None])
    assert loss.item() == pytest.approx(-np.log(0.75))


def test_a_resumed_run_ends_with_the_same_weights(recipe, start, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)

    def fit(folder, fingerprint="same", stop_at=None):
        plan, taken = optimisation.training_plan(start(recipe), recipe, CPU), []

        def losses(step):
            if step == stop_at:
                raise KeyboardInterrupt
            taken.append(step)
            return plan.losses(step)

        loop.run_plan(replace(plan, losses=losses), tmp_path / folder, fingerprint)
        return plan.network.state_dict(), taken[0]

    with pytest.raises(KeyboardInterrupt):
        fit("cut", stop_at=2)
    resumed, first_step = fit("cut")
    torch.testing.assert_close(resumed, fit("whole")[0], atol=0, rtol=0)
    assert first_step == 2
    with pytest.raises(InputError, match="another recipe"):
        fit("cut", "other")


def test_settings_change_a_recipe_and_slips_are_named():
    recipes = load_recipes("fast", ["seed=7", "zh.losses.gap=2"])
    assert [(r.seed, r.losses.gap) for r in recipes.values()] == [(7, 2), (7, 1)]
    assert not any(recipe.teacher for recipe in load_recipes("fast", ["teacher="]).values())
    with pytest.raises(InputError, match="sede"):
        load_recipes("fast", ["sede=7"])
    with pytest.raises(InputError, match="adapters need a whole encoder"):
        load_recipes("fast", ["adapter_rank=4"])


def test_a_genre_can_be_left_out(recipe):
    def genres(**changes):
        ((_, examples),) = run._read_training_data("zh", recipe.model_copy(update=changes), Path())
        return {example.genre for example in examples}

    assert genres() - genres(without_genres=["story"]) == {"story"}
    with pytest.raises(InputError, match="no training text has the genre 'stroy'"):
        genres(without_genres=["stroy"])


def test_a_share_of_a_corpus_keeps_chats_whole_and_lies_in_any_larger_share():
    turns = [Example(f"chat{n}#{turn}", "zh", "chat", "") for n in range(8) for turn in range(3)]
    quarter, half, whole = (share_of(turns, share) for share in (0.25, 0.5, 1))
    assert (len(quarter), len(half), whole) == (6, 12, turns)
    assert set(quarter) < set(half)


def test_bfloat16_changes_the_loss_little_and_leaves_the_frozen_weights_exact(recipe, start):
    def first_loss(plan):
        plan.network.eval()
        return plan.losses(0)[0].item()

    exact = recipe.model_copy(update={"adapter_rank": 2})
    rounding = exact.model_copy(update={"bfloat16": True})
    plan = optimisation.training_plan(start(rounding), rounding, CPU)
    before = deepcopy(plan.network.state_dict())
    with in_bfloat16(plan.network.encoder.transformer):
        loss = first_loss(plan)
    assert loss == pytest.approx(
        first_loss(optimisation.training_plan(start(exact), exact, CPU)), 0.01
    )
    torch.testing.assert_close(plan.network.state_dict(), before, atol=0, rtol=0)
