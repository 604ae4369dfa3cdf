"""The routes behind the page."""

import base64
import json
from dataclasses import replace

import httpx
import pytest
from builders import chat, document, mention, reference, relation, zero

from unstated.analysis import Span
from unstated.formats.records import parse_record
from unstated.web.explanations import explanation
from unstated.web.passages import Passage

STORY = "小王口渴，去了超市。买了两瓶水。"
WORDS = ["小王", "口渴", "去了", "超市", "买了", "两瓶", "水"]


def spans(words):
    return [Span(STORY.index(word), STORY.index(word) + len(word)) for word in words]


def by_rule(record, **options):
    """Stands in for a model: 口渴 is worth 0.5, 水 0.1 and 两瓶 0.01, and 买了 is essential."""
    text = record["text"]
    score = 0.2 + 0.5 * ("口渴" in text) + 0.1 * ("水" in text) + 0.01 * ("两瓶" in text)
    if "买了" not in text:
        return document(text)
    gap = text.index("买了")
    return document(
        text,
        [zero(offset, mention(text, "小王", score)) for offset in record.get("gaps", [])],
        [relation((0, gap), (gap, len(text)), "所以", senses={"Contingency": score})],
    )


@pytest.mark.parametrize(
    "mark", [zero(10, mention(STORY, "小王")), relation((0, 10), (10, 16), "所以")]
)
def test_the_words_that_change_the_score_most_come_first(mark):
    answer = explanation(by_rule, document(STORY), mark, spans(WORDS), lambda: None)
    assert answer["score"] == pytest.approx(0.81)
    assert [(one["word"], one["score"]) for one in answer["removals"]] == [
        ("买了", None),
        ("口渴", pytest.approx(0.31)),
        ("水", pytest.approx(0.71)),
    ]


def test_a_reference_is_followed_as_the_words_before_it_go():
    text = "小王口渴，去了超市。他买了水。"

    def resolve(record, **options):
        found = reference(record["text"], "他", "小王", score=0.9)
        best = replace(found.antecedent, score=0.9 if "超市" in record["text"] else 0.4)
        return document(record["text"], references=[replace(found, candidates=[best])])

    mark = reference(text, "他", "小王")
    answer = explanation(resolve, document(text), mark, spans(WORDS[:4]), lambda: None)
    assert answer["removals"] == [{"word": "超市", "score": 0.4}]


def test_a_passage_is_short_and_holds_a_far_antecedent():
    text = "老陈开了店。" + "天气很好。" * 2000 + "回家了。" + "天黑了。" * 2000
    passage = Passage.around(document(text), text.index("回"), Span(0, 2))
    read = passage.record()["text"]
    assert (read[:11], len(read) < 400) == ("老陈开了店。天气很好。", True)
    assert passage.inward(text.index("回")) == read.index("回")


@pytest.mark.parametrize("gone", [Span(0, 0), Span(0, 2), Span(6, 8), Span(10, 12)])
def test_a_chats_passage_keeps_its_speakers_and_its_offsets(gone):
    source = chat("西安好玩吗", "好玩", "", "有雨吗")
    passage = Passage.around(source, 10).without(gone)
    record = parse_record(passage.record())
    assert record.text == source.text[: gone.start] + source.text[gone.end :]
    assert [turn.speaker for turn in record.turns] == ["user", "assistant"] * 2


def test_a_bad_request_or_file_gets_its_cause(serve):
    def file(name, *records):
        content = "\n".join(map(json.dumps, records)).encode()
        return {"name": name, "content": base64.b64encode(content).decode()}

    result = document(STORY).to_dict()
    cases = [
        ("analyze", [], 422, "dictionary"),
        ("analyze", {"text": "好" * 1000}, 413, "2,000 bytes"),
        ("rewrite", {"result": {}}, 422, "not a result"),
        ("question", {"result": result, "is_corrected": True}, 422, "only a chat"),
        ("why", {"result": result, "mark": {}, "words": []}, 422, "mark"),
        ("open", file("a.jsonl", *[{"text": "a"}] * 201), 413, "200 records"),
        ("open", file("a.jsonl", result, {"text": STORY, "zeros": []}), 422, "no analysis"),
        ("open", file("a", document(STORY, [zero(99)]).to_dict()), 422, "outside the text"),
    ]
    with httpx.Client(base_url=serve(max_bytes=2000)) as client:
        for action, body, status, cause in cases:
            response = client.post(f"/page/{action}", json=body)
            assert response.status_code == status
            assert cause in response.json()["error"]["message"]
