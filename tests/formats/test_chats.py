"""Chat logs and pasted chats."""

import json
from types import SimpleNamespace

import pytest
from builders import document, mention, zero

from unstated import InputError
from unstated.analysis import Span
from unstated.formats.records import parse_record
from unstated.formats.transcripts import pasted_turns

PROMPT, ASKED, ANSWER, FOLLOW_UP = "你是导游。要简短。", "黄山在哪里？", "黄山在安徽。", "有多高？"
FOUND = '{"note": "小王去了超市。买了两瓶水。"}'
CALL = {"id": "c1", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}
IMAGE = {"type": "image_url", "image_url": {"url": "data:,"}}
SAID = [PROMPT, ASKED, "", FOUND, ANSWER, FOLLOW_UP]
LANGCHAIN = list(zip(["system", "human", "ai", "tool", "ai", "human"], SAID, strict=True))
SHAREGPT = ["system", "human", "function_call", "observation", "gpt", "human"]

LOGS = {
    "chat completions": [
        {"role": "developer", "content": PROMPT},
        {"role": "user", "content": [{"type": "text", "text": ASKED}, IMAGE]},
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": FOUND},
        {"role": "assistant", "content": ANSWER, "refusal": None},
        {"role": "user", "content": FOLLOW_UP},
    ],
    "responses": [
        {"role": "system", "content": PROMPT},
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKED}]},
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "查一下。"}]},
        {"type": "function_call_output", "call_id": "c1", "output": FOUND},
        {"role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]},
        {"role": "user", "content": FOLLOW_UP},
    ],
    "anthropic": [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": ASKED},
        {"role": "assistant", "content": [{"type": "thinking"}, {"type": "tool_use", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": FOUND}]},
        {
            "role": "assistant",
            "content": [
                {"type": "text", "text": "黄山"},
                {"type": "text", "text": "在安徽。", "citations": [{"cited_text": "安徽"}]},
            ],
        },
        {"role": "user", "content": FOLLOW_UP},
    ],
    "sharegpt": [{"from": who, "value": what} for who, what in zip(SHAREGPT, SAID, strict=True)],
    "langchain tuples": LANGCHAIN,
    "langchain dicts": [{"type": who, "data": {"content": what}} for who, what in LANGCHAIN],
    "objects": [SimpleNamespace(type=who, content=what) for who, what in LANGCHAIN],
}


def read(result):
    return [result.text[sentence.start : sentence.end] for sentence in result.sentences]


def answered(answer):
    said = [("user", "痛风是什么？"), ("assistant", answer), ("user", "会遗传吗？")]
    return [{"role": role, "content": content} for role, content in said]


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_system_and_tool_messages_keep_their_place_and_are_not_read(analyzer, log):
    result = analyzer({"messages": log, "model": "m"})
    assert (result.text, result.meta) == ("\n".join(SAID), {"model": "m"})
    assert [result.text[turn.start : turn.end] for turn in result.turns] == SAID
    assert read(result) == [ASKED, ANSWER, FOLLOW_UP]
    turns = result.rewrite(all=True, connectives=True, threshold=0).turns
    assert (len(turns), turns[0], turns[2:4]) == (6, PROMPT, ["", FOUND])


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_a_question_is_that_of_the_bare_chat(analyzer, log):
    bare = analyzer.question([ASKED, ANSWER, FOLLOW_UP], threshold=0)
    assert bare.original == FOLLOW_UP
    assert analyzer.question(log, threshold=0) == bare
    assert analyzer.question([*log, *log[2:5]], threshold=0) == bare  # it is being answered


def test_every_door_takes_a_log(analyzer, command):
    log = LOGS["sharegpt"]
    expected = analyzer.dialogue(log)
    records = [{"conversations": log}, {"messages": log}, {"input": log}, log]
    assert list(analyzer.pipe(records)) == [expected] * 4
    run = command("rewrite", "--all", stdin=json.dumps(records[0]).encode())
    assert json.loads(run.out)["rewritten_turns"] == expected.rewrite(all=True).turns


def test_a_log_beside_a_text_is_only_meta():
    record = parse_record({"text": "好", "messages": [1]})
    assert (record.turns, record.meta) == (None, {"messages": [1]})


def test_a_speaker_who_is_called_system_is_read(analyzer):
    turns = [{"speaker": "USER", "text": ASKED}, {"speaker": "SYSTEM", "text": ANSWER}]
    assert read(analyzer.dialogue(turns)) == [ASKED, ANSWER]


@pytest.mark.parametrize(
    ("answer", "sentences"),
    [
        ("## 症状\n\n- 关节疼。\n\n```\n查了。吃了。\n```", ["症状", "关节疼。"]),
        ("<think>\n想一想。\n\n再想。</think>是病。", ["是病。"]),
        ("想一想。</think>\n\n是病。", ["是病。"]),
        ("是病。<think>还没想完", ["是病。"]),
        ("别写`<think>`了。", ["别写`<think>`了。"]),
        ("```\n只有代码。\n```", []),
    ],
)
def test_an_answers_markup_is_not_read_and_comes_back(analyzer, answer, sentences):
    result = analyzer.dialogue(answered(answer))
    assert read(result)[1:-1] == sentences
    result.zeros = []
    assert result.rewrite().turns[1] == answer


def test_a_name_is_copied_without_its_markup_into_a_turn_that_keeps_its_own():
    record = parse_record(answered("**痛风**是病。**很**疼。"))
    text, stars = record.text, [Span(at, at + 2) for at in (7, 11, 16, 19)]
    gap = zero(16, mention(text, "**痛风**"))
    result = document(text, [gap], turns=record.turns, markup=stars)
    assert result.rewrite(all=True).turns[1] == "**痛风**是病。痛风**很**疼。"


def test_long_reasoning_does_not_push_an_answer_out_of_reach(analyzer):
    thinking = answered(f"<think>{'想。' * 3000}</think>{ANSWER}")
    assert analyzer.question(thinking, threshold=0) == analyzer.question(
        answered(ANSWER), threshold=0
    )


def test_given_gaps_keep_their_offsets(analyzer):
    log = [{"role": "system", "content": PROMPT}, *answered("**很**疼。")]
    gaps = [10, 17, 24, 29]
    assert [found.offset for found in analyzer.dialogue(log, gaps=gaps).zeros] == gaps


def test_a_log_with_nothing_to_read_gives_nothing(analyzer):
    log = [{"role": "system", "content": PROMPT}]
    assert analyzer.dialogue(log).rewrite().turns == [PROMPT]
    assert analyzer.question(log).text == ""


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"messages": "好"}, '"messages" must be a list'),
        ({"messages": [{"role": "user", "message": "好"}]}, "turn 1 must be"),
        ({"messages": ["好", {"role": "user", "content": 3}]}, '"content" of turn 2'),
        ({"messages": [{"role": "user", "content": [{"type": "text"}]}]}, '"content" of turn 1'),
        ({"messages": [["好吗", "好"]]}, "turn 1 must be"),
        ({"role": "user", "content": "好"}, "one message"),
        ({"input": "好"}, "exactly one"),
        ([{"text": "好"}], "not list"),
    ],
)
def test_a_bad_log_names_its_fault(record, cause):
    with pytest.raises(InputError, match=cause):
        parse_record(record)


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("小王：吃了吗\r\n小李:吃了\r\n很饱", [("小王", "吃了吗"), ("小李", "吃了\r\n很饱")]),
        ("Ann Lee: Hi\nBo:\nAnn Lee: Bye", [("Ann Lee", "Hi"), ("Bo", ""), ("Ann Lee", "Bye")]),
        ("[10:02] 甲：你好\n[10:03] 乙：好", [("甲", "你好"), ("乙", "好")]),
        ("**User:** Hi\n\n**AI**: Yes\nNote: no", [("User", "Hi"), ("AI", "Yes\nNote: no")]),
        ("问：好\n答：**对**\n```\nQ: a\n```", [("问", "好"), ("答", "**对**\n```\nQ: a\n```")]),
        ("时间：明天\n地点：北京", None),
        ("小王说：你好。\n小李说：你好。", None),
        ("注意：你要小心。\n别摔倒。", None),
        ("http://a.example/?\nftp://b.example/?", None),
        ("A prompt looks like this.\nUser: Hi\nAssistant: Hello", None),
    ],
)
def test_labels_name_the_speakers_of_a_chat_and_of_nothing_else(text, turns):
    found = pasted_turns(text, is_expected=False)
    assert (found and [(turn.speaker, text[turn.start : turn.end]) for turn in found]) == turns


def test_a_pasted_chat_is_read_as_its_turns(analyzer):
    pasted = f"系统：{PROMPT}\n用户：{ASKED}\n助手：{ANSWER}\n用户：{FOLLOW_UP}\n"
    result = analyzer(pasted)
    assert (result.text, read(result)) == (pasted, [ASKED, ANSWER, FOLLOW_UP])
    bare = analyzer.question([ASKED, ANSWER, FOLLOW_UP], threshold=0)
    for text in pasted, f"{pasted}助手：很高。", f"{ASKED}\n{ANSWER}\n{FOLLOW_UP}":
        assert analyzer.question(text, threshold=0) == bare
    assert analyzer.question("Python: how to sort?").original == "Python: how to sort?"
