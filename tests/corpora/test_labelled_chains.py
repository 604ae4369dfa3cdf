import json

import pytest

from unstated.corpora import catalogue
from unstated.errors import CorpusError

STORY = {
    "text": "# 青禾\n\n**青禾**很小。它做滤芯，卖水。",
    "markdown": True,
    "entities": [{"name": [8, 10], "spans": [[2, 4], [8, 10], [15, 16]]}],
    "references": [{"start": 15, "end": 16, "kind": "pronoun", "entity": 0}],
    "zeros": [{"offset": 20, "entity": 0}],
}


@pytest.fixture
def read(tmp_path):
    def examples(record):
        (path := tmp_path / "labels.jsonl").write_text(json.dumps(record))
        return catalogue.read(str(path), "train", tmp_path).examples

    return examples


def test_labels_stay_on_their_words_when_the_markdown_goes(read):
    (story,) = read(STORY)
    (pronoun,), (gap,) = story.references, story.zeros
    assert story.text.split() == ["青禾", "青禾很小。它做滤芯，卖水。"]
    assert [story.text[slice(*span)] for span in gap.antecedents] == ["青禾", "青禾", "它"]
    assert (story.text[slice(*pronoun.span)], len(pronoun.antecedents)) == ("它", 2)
    assert story.text[gap.offset :].startswith("卖水") and story.has_whole_chains


def test_each_last_turn_is_a_chat_of_its_own(read):
    pronoun = {"start": 28, "end": 30, "kind": "pronoun", "entity": 0}
    asked = {"text": "is it big", "references": [pronoun], "standalone": [[3, 5, "Lyon"]]}
    history = {
        "turns": ["Where is Lyon?", "In France"],
        "entities": [{"name": [9, 13], "spans": [[9, 13]]}],
    }
    first, second = read(history | {"last_turns": [asked, {"text": "thanks", "tempting": True}]})
    assert (first.standalone, first.text[slice(*first.references[0].span)]) == ("is Lyon big", "it")
    assert (second.standalone, second.gaps_from, second.turns[-1].speaker) == ("thanks", 25, "A")


def test_a_result_of_a_model_that_finds_no_references_says_nothing_of_them(read):
    (story,) = read({"text": "他来了。", "zeros": [], "references": [], "entities": []})
    assert not story.has_all_references


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"zeros": [{"offset": 20, "entity": 3}]}, "no entity 3"),
        ({"entities": STORY["entities"] * 2}, "listed twice"),
        ({"entities": [{"name": [0, 1], "spans": [[2, 4]]}]}, "none of its entity's spans"),
        ({"entities": [{"name": [15, 16], "spans": [[15, 16]]}]}, "its own antecedent"),
        ({"entities": [{"name": [2, 99], "spans": [[2, 99]]}]}, "outside 0 to 23"),
    ],
)
def test_a_broken_chain_is_refused_with_its_line(read, change, message):
    with pytest.raises(CorpusError, match=f"line 1: .*{message}"):
        read(STORY | change)


def test_a_results_antecedent_in_parts_is_read_as_parts(read):
    first, second = {"start": 0, "end": 2}, {"start": 3, "end": 5}
    both = {
        "start": 8,
        "end": 10,
        "kind": "pronoun",
        "antecedent": first | {"parts": [first, second]},
    }
    (example,) = read({"text": "小王和小李来了。他俩很累。", "references": [both]})
    assert (example.references[0].antecedents, example.references[0].parts) == (
        (),
        ((0, 2), (3, 5)),
    )


def test_unlabelled_text_is_trained_on_without_the_scored_documents(corpora):
    name = "text-wikipedia-en"
    every = {example.text[:40] for example in catalogue.read(name, "train", corpora).examples}
    kept = {example.text[:40] for example in catalogue.read_for_training(name, corpora).examples}
    labelled = (catalogue.read("unstated-real-en", split, corpora) for split in ("dev", "test"))
    scored = {e.text[:40] for reading in labelled for e in reading.examples if e.source == name}
    assert scored
    assert every - kept == scored
