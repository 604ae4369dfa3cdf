from dataclasses import replace

import pytest
from builders import document, mention, reference, relation, undo, zero

from unstated import InputError
from unstated.analysis import Entity, Name, Span


def rewritten(text, words, antecedent, kind="pronoun"):
    result = document(text, references=[reference(text, words, antecedent, kind)])
    rewrite = result.rewrite(references=True)
    assert undo(rewrite) == text
    assert result.rewrite().text == text
    return rewrite


@pytest.mark.parametrize(
    ("first", "name", "second", "words", "expected"),
    [
        ("Nadia came.", "Nadia", "Her bicycle broke.", "Her", "Nadia's bicycle broke."),
        ("Nadia came.", "Nadia", "We thanked her for it.", "her", "We thanked Nadia for it."),
        ("Omar came.", "Omar", "He's waiting.", "He", "Omar is waiting."),
        ("Omar came.", "Omar", "He's been ill.", "He", "Omar has been ill."),
        ("We got a heat pump.", "a heat pump", "It hums.", "It", "The heat pump hums."),
        ("A heat pump came.", "A heat pump", "We like it.", "it", "We like the heat pump."),
        ("The twins came.", "The twins", "We met their aunt.", "their", "We met the twins' aunt."),
        ("Lyon is big.", "Lyon", "We live there.", "there", "We live in Lyon."),
        ("Lyon is big.", "Lyon", "We moved there.", "there", "We moved to Lyon."),
        ("Lyon is big.", "Lyon", "We write from there.", "there", "We write from Lyon."),
        ("I use iTerm daily.", "iTerm", "It crashed.", "It", "iTerm crashed."),
        ("I tried Lidl.", "Lidl", "Do they deliver?", "they", "Does Lidl deliver?"),
        ("一位老人来了。", "一位老人", "他很累。", "他", "老人很累。"),
        ("门口有一条狗。", "一条狗", "它在叫。", "它", "那条狗在叫。"),
    ],
)
def test_a_name_takes_the_grammar_of_its_place(first, name, second, words, expected):
    assert rewritten(f"{first} {second}", words, name).text == f"{first} {expected}"


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("青禾成立了。\n\n## 它的产品\n\n滤芯很好。", "它", "heading"),
        ("青禾成立了。请运行`它`试试。", "它", "code"),
        ("青禾成立了。请看[它的网站](x.html)。", "它", "link"),
        ("青禾成立了。请读《它的故事》。", "它", "title"),
        ("青禾成立了。老板说：“我很爱它。”", "它", "quotation"),
        ("青禾成立了。青禾说它很好。", "它", "already_named"),
    ],
)
def test_an_edit_that_would_do_harm_is_withheld_with_its_reason(text, words, reason):
    rewrite = rewritten(text, words, "青禾")
    assert (rewrite.text, [edit.reason for edit in rewrite.withheld]) == (text, [reason])


@pytest.mark.parametrize(
    ("second", "fields", "reason"),
    [
        ("并开了分店。", {}, "before_conjunction"),
        ("我们都很高兴。", {}, "has_subject"),
        ("开了分店。", {"needed": False}, "not_needed"),
        ("开了分店。", {"score": 0.3}, "unsure"),
    ],
)
def test_a_gap_may_be_withheld_too(second, fields, reason):
    text = f"青禾成立了。{second}"
    rewrite = document(text, [zero(6, mention(text, "青禾"), **fields)]).rewrite()
    assert [(edit.new, edit.reason) for edit in rewrite.withheld] == [("青禾", reason)]


def test_a_place_does_not_own_a_time():
    text = "西安很热。明天有雨吗"
    zeros = [zero(5, mention(text, "西安"), role="possessive")]
    assert document(text, zeros).rewrite().text == "西安很热。西安明天有雨吗"


def test_a_stretch_gets_the_best_name_once():
    text = "青禾净水公司成立了。青禾很小。它做滤芯。该公司在苏州。"
    found = [reference(text, "它", "青禾"), reference(text, "该公司", "青禾", "nominal")]
    entity = Entity(Name(0, 6, "青禾净水公司"), [Span(0, 6)])
    result = document(text, references=[replace(r, entity=0) for r in found], entities=[entity])
    assert result.standalone(15, 27).text == "青禾净水公司做滤芯。该公司在苏州。"
    assert result.standalone(0, 27).text == text
    assert result.rewrite(references=True).text.endswith("青禾净水公司做滤芯。青禾净水公司在苏州。")
    with pytest.raises(InputError, match="no stretch"):
        result.standalone(20, 99)


def test_a_connective_and_a_name_share_a_sentences_first_word():
    text = "We got a pump. It hums."
    result = document(
        text, [], [relation((0, 14), (15, 23), "but")], [reference(text, "It", "a pump")]
    )
    rewrite = result.rewrite(references=True, connectives=True)
    assert (rewrite.text, undo(rewrite)) == ("We got a pump. But the pump hums.", text)


def test_an_argument_with_its_own_link_gets_no_second_one():
    text = "We lost. Admittedly, we were tired."
    result = document(text, relations=[relation((0, 8), (9, len(text)), "because")])
    assert result.rewrite(connectives=True).text == text
