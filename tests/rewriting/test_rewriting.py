import pytest
from builders import document, mention, relation, undo, zero

from unstated import Document, InputError
from unstated.analysis import Span, Turn


def test_only_needed_and_sure_gaps_are_filled():
    text = "小王来了。坐下，喝茶，走了。"
    zeros = [
        zero(5, mention(text, "小王")),
        zero(8, mention(text, "小王"), needed=False),
        zero(11, mention(text, "小王", score=0.2)),
    ]
    assert document(text, zeros).rewrite().text == "小王来了。小王坐下，喝茶，走了。"
    assert document(text, zeros).rewrite(all=True).text == "小王来了。小王坐下，小王喝茶，走了。"
    assert document(text, zeros).rewrite(threshold=0.1).text == "小王来了。小王坐下，喝茶，走了。"


def test_a_possessive_gets_its_particle():
    text = "老李摔了。腿断了。"
    zeros = [zero(5, mention(text, "老李"), role="possessive")]
    assert document(text, zeros).rewrite().text == "老李摔了。老李的腿断了。"


@pytest.mark.parametrize(
    ("name", "pronoun", "inserted"),
    [("小王", "他", ""), ("妈妈", "她", "她"), ("妈妈", "他", ""), ("小猫", "它", "它")],
)
def test_no_pronoun_is_written_whose_gender_is_a_guess(name, pronoun, inserted):
    text = f"{name}来了。坐下了。"
    rewrite = document(text, [zero(5, mention(text, name), pronoun=pronoun)]).rewrite("pronoun")
    assert rewrite.text == f"{name}来了。{inserted}坐下了。"


def test_the_speaker_is_filled_only_as_a_pronoun():
    result = document("想回家。", [zero(0, pronoun="我", refers_to="speaker")])
    assert (result.rewrite().text, result.rewrite("pronoun").text) == ("想回家。", "我想回家。")


@pytest.mark.parametrize(
    ("second", "expected"),
    [("The pitch flooded.", "Because the pitch flooded."), ("Ann left.", "Because Ann left.")],
)
def test_a_connective_lowers_a_capital_unless_it_may_be_a_name(second, expected):
    text = f"We lost. {second}"
    result = document(text, relations=[relation((0, 8), (9, len(text)), "because")])
    rewrite = result.rewrite(connectives=True)
    assert (rewrite.text, undo(rewrite)) == (f"We lost. {expected}", text)


def test_a_connective_precedes_a_subject_and_turns_are_rewritten():
    text = "小王来了\n坐下了"
    result = document(
        text,
        [zero(5, mention(text, "小王"))],
        [relation((0, 4), (5, 8), "然后")],
        turns=[Turn(0, 4, "A"), Turn(5, 8, "B")],
    )
    assert result.rewrite(connectives=True).turns == ["小王来了", "然后小王坐下了"]


def test_markup_and_line_ends_are_not_copied_with_an_antecedent():
    text = "**小王**的\n妈妈来了。坐下了。"
    zeros = [zero(13, mention(text, "小王**的\n妈妈"))]
    (edit,) = document(text, zeros, markup=[Span(0, 2), Span(4, 6)]).rewrite().edits
    assert edit.new == "小王的妈妈"


def test_a_stored_result_tolerates_new_keys_and_refuses_a_newer_format():
    result = document("好。走。", [zero(2)], [relation((0, 2), (2, 4), None)])
    stored = result.to_dict()
    stored["zeros"][0]["later"] = stored["later"] = 1
    assert Document.from_dict(stored) == result
    with pytest.raises(InputError, match="upgrade"):
        Document.from_dict(stored | {"format": 2})


@pytest.mark.parametrize(
    ("last_turn", "gaps", "needed_only", "every_gap"),
    [
        ("不认识", {5: 0.8, 8: 0.9}, "不认识赵辉", "不认识赵辉"),
        ("不认识赵辉", {5: 0.9}, "不认识赵辉", "不认识赵辉"),
        ("来了，走了", {5: 0.8, 8: 0.9}, "赵辉来了，走了", "赵辉来了，赵辉走了"),
    ],
)
def test_a_clause_needs_a_name_only_once(last_turn, gaps, needed_only, every_gap):
    text = f"赵辉是谁\n{last_turn}"
    found = document(text, [zero(at, mention(text, "赵辉"), score=s) for at, s in gaps.items()])
    assert (found.rewrite().text[5:], found.rewrite(all=True).text[5:]) == (needed_only, every_gap)


def test_a_speakers_name_is_not_written_into_their_own_words():
    text = "阿敏说：“下班了。想吃面。”回家了。"
    zeros = [zero(offset, mention(text, "阿敏")) for offset in (9, 14)]
    rewrite = document(text, zeros).rewrite()
    assert rewrite.text == "阿敏说：“下班了。想吃面。”阿敏回家了。"
    assert [edit.reason for edit in rewrite.withheld] == ["quotation"]
