import json
from pathlib import Path

import pytest

from unstated.corpora import catalogue
from unstated.errors import CorpusError


def read(tmp_path, *records, data=Path()):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    return catalogue.read(str(tmp_path / "a.jsonl"), "train", data).examples


def test_a_result_is_a_labelled_record(analyzer, tmp_path):
    result = analyzer.dialogue(["小王去了超市。", "买了两瓶水。"], gaps=[8])
    (example,) = read(tmp_path, result.to_dict())
    (zero,) = example.zeros
    assert (example.text, list(example.turns)) == (result.text, result.turns)
    assert (zero.offset, zero.pronoun, zero.antecedents) == (8, result.zeros[0].pronoun, ((0, 2),))


def test_a_pasted_chats_labels_stay_on_their_words(tmp_path):
    turns = [{"start": 2, "end": 7, "speaker": "甲"}, {"start": 10, "end": 13, "speaker": "乙"}]
    zeros = [{"offset": 10, "antecedents": [[2, 4]]}]
    (example,) = read(
        tmp_path, {"text": "甲：小王来了吗\n乙：来了。", "turns": turns, "zeros": zeros}
    )
    (zero,) = example.zeros
    assert example.text[slice(*zero.antecedents[0])] == "小王"
    assert example.text[zero.offset : example.turns[1].end] == "来了。"


def test_traditional_labels_are_read_as_the_models_own(tmp_path):
    cause = {"arg1": [0, 4], "arg2": [4, 8], "sense": "Contingency", "connective": "因為"}
    zeros = [{"offset": 0, "pronoun": "我們"}]
    (example,) = read(tmp_path, {"text": "不開了，沒電了。", "zeros": zeros, "relations": [cause]})
    assert (example.zeros[0].pronoun, example.relations[0].connective) == ("我们", "因为")


def test_a_mostly_english_result_with_a_zero_is_read(tmp_path):
    (example,) = read(
        tmp_path, {"lang": "en", "text": "He came home. 走了。", "zeros": [{"offset": 14}]}
    )
    assert (example.lang, len(example.zeros)) == ("zh", 1)


@pytest.mark.parametrize(
    ("labels", "problem"),
    [
        ({}, "neither zeros nor relations"),
        ({"zeros": [{"offset": 9}]}, "outside the text"),
        ({"zeros": [{"offset": 1, "role": "agent"}]}, "zeros.0.role"),
        ({"zeros": [{"offset": 1, "antecedents": [[1, 1]]}]}, "empty or outside"),
        ({"zeros": [{"offset": 1, "refers_to": "text"}]}, "must have antecedents"),
        ({"relations": [{"arg1": [2, 4], "arg2": [0, 2], "sense": "Temporal"}]}, "must come first"),
        ({"format": 2, "zeros": []}, "upgrade"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, labels, problem):
    with pytest.raises(CorpusError, match=f"a.jsonl, line 2: .*{problem}"):
        read(tmp_path, {"text": "好。", "zeros": []}, {"text": "来。走。", **labels})


def test_stand_off_labels_refuse_another_text(tmp_path, corpora):
    source = {"corpus": "guofeng", "document": "Baidu_knows-1", "sha256": "0"}
    with pytest.raises(CorpusError, match="not the one that was labelled"):
        read(tmp_path, {"source": source, "zeros": []}, data=corpora)
