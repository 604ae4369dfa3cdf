"""What a release may rely on in every later one. Add to the stored files, and never edit them."""

import json
from pathlib import Path

import pytest
from promises.surface import surface

import unstated
from unstated import Document
from unstated.corpora import catalogue

HERE = Path(__file__).parent


def lines(name):
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_every_promised_name_argument_flag_and_route_is_still_there(analyzer):
    assert set(lines("surface.txt")) - set(surface(analyzer)) == set()


def test_stored_results_open_whole():
    stored = [json.loads(line) for line in lines("format-1/results.jsonl")]
    story, chat, _ = documents = [Document.from_dict(result) for result in stored]
    assert is_within(stored, [document.to_dict() for document in documents])
    assert story.rewrite().text == "老李到家了。老李很累。"
    assert chat.rewrite(all=True, threshold=0).turns == ["这本书好吗", "没看过这本书"]


def test_stored_labels_open_whole():
    story, pair = catalogue.read(str(HERE / "format-1/labelled.jsonl"), "train", HERE).examples
    (zero,), (relation,) = story.zeros, pair.relations
    assert (story.genre, story.gap_coverage, zero.offset, zero.needed) == ("story", "all", 6, True)
    assert (zero.role, zero.pronoun, zero.antecedents) == ("subject", "他", ((0, 2),))
    assert (pair.text, relation.sense) == ("It rained.\nWe stayed in.", "Contingency")
    assert (relation.subsense, relation.connective) == ("Cause.Result", "so")


def nearly(value):
    """Another processor rounds int8 products a little differently."""
    if isinstance(value, dict):
        ranked = ("candidates", "pronouns")  # their tails are near ties
        return {key: nearly(item) for key, item in value.items() if key not in ranked}
    if isinstance(value, list):
        return [*map(nearly, value)]
    return pytest.approx(value, abs=0.03) if isinstance(value, float) else value


def test_a_stored_model_gives_what_it_gave():
    analyzer = unstated.load(HERE / "format-1/model", threads=1)
    for stored in map(json.loads, lines("format-1/model-results.jsonl")):
        assert is_within(nearly(stored["result"]), analyzer(stored["record"]).to_dict())


def test_a_stored_result_with_a_wrong_type_names_the_field():
    story = json.loads(lines("format-1/results.jsonl")[0])
    story["sentences"][0]["start"] = "x"
    with pytest.raises(unstated.InputError, match=r"sentences\.0\.start"):
        Document.from_dict(story)
