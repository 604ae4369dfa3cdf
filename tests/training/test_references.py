import json
from pathlib import Path

import pytest
import torch

import unstated
from unstated.training import run
from unstated.training.data.batch import Batch
from unstated.training.recipe import Recipe, Source

FORMAT_1 = Path(__file__).parent.parent / "promises" / "format-1" / "model"
STORY = {
    "text": "老人在家。他很好。",
    "entities": [{"name": [0, 2], "spans": [[0, 2], [5, 6]]}],
    "references": [{"start": 5, "end": 6, "kind": "pronoun", "entity": 0}],
    "zeros": [],
}
CHAT = {
    "turns": ["老人在家吗", "在"],
    "entities": [{"name": [0, 2], "spans": [[0, 2]]}],
    "last_turns": [
        {"text": "他好吗", "references": [{"start": 8, "end": 9, "kind": "pronoun", "entity": 0}]},
        {"text": "今天几点下班"},
        {"text": "好的"},
    ],
}


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, [STORY, CHAT])))
    return str(path)


def test_last_turns_share_a_row_and_cannot_see_each_other(recipe, start, source):
    started = start(recipe.model_copy(update={"train": [Source(corpus=source)]}))
    (leader,) = (sample for batch in started.batches for sample in batch if sample.followers)
    assert leader.size == 1 + 6 + 2 + 4 + 7 + 3  # the start, and each turn with its break

    def states(*leaders):
        return Batch(leaders, torch.device("cpu")).encode(started.network.eval()).zero_states

    packed, (first, second) = states(leader), leader.followers
    leader.followers = [second]
    assert torch.allclose(
        packed[-len(second.tokens) :], states(leader)[-len(second.tokens) :], atol=1e-4
    )
    leader.followers = []
    assert torch.allclose(packed[: len(leader.tokens)], states(leader), atol=1e-4)
    assert first.history == second.history == 9


def test_a_format_1_model_learns_references(source, tmp_path):
    train = [Source(corpus=source, passes=100)]
    recipe = Recipe(
        base=str(FORMAT_1),
        train=train,
        batch_tokens=40,
        encoder_rate=2e-3,
        head_rate=5e-3,
        dropout=0,
    )
    run.train("zh", recipe, data=tmp_path, output=tmp_path / "model")
    assert json.loads((tmp_path / "model/zh/config.json").read_bytes())["format"] == 2
    analyzer = unstated.load(tmp_path / "model", threads=1)
    document = analyzer(STORY["text"])
    assert [(entity.name.text, entity.spans) for entity in document.entities] == [
        ("老人", [(0, 2), (5, 6)])
    ]
    assert analyzer.question([*CHAT["turns"], "他好吗"]).text == "老人好吗"
