import pytest
import torch

from unstated.papers.runs import train_to_best
from unstated.training import loop


def train(folder, scores, patience):
    """The one weight counts the steps, of which an epoch has two."""
    network = torch.nn.Linear(1, 1, bias=False)
    network.weight.data.zero_()
    plan = loop.TrainingPlan(
        network=network,
        optimiser=torch.optim.SGD([{"params": network.parameters(), "peak": 1}]),
        steps=12,
        seed=1,
        rate_schedule=lambda step: 1,
        losses=lambda step: (-network.weight.sum(), {}),
        after_update=lambda step, terms: None,
    )

    def dev_score():
        return scores[int(network.weight.item()) // 2 - 1]

    result = train_to_best(plan, dev_score, folder, "", epochs=6, patience=patience)
    return result, network.weight.item()


SCORES = [3, 5, 4, 5, 9, 1]


@pytest.mark.parametrize(("patience", "best", "last"), [(2, 2, 4), (3, 5, 6), (None, 5, 6)])
def test_training_stops_when_dev_does_and_keeps_the_best_epoch(tmp_path, patience, best, last):
    result = {"dev": SCORES[best - 1], "epoch": best, "dev_by_epoch": SCORES[:last]}
    assert train(tmp_path, SCORES, patience) == (result, 2 * best)


@pytest.mark.parametrize("seconds", [-1, 1000], ids=["a checkpoint a step", "none"])
def test_an_interrupted_run_ends_as_a_whole_one(tmp_path, monkeypatch, seconds):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", seconds)
    with pytest.raises(IndexError):
        train(tmp_path / "cut", SCORES[:3], 2)
    assert train(tmp_path / "cut", SCORES, 2) == train(tmp_path / "whole", SCORES, 2)
