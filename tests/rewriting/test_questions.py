from dataclasses import replace

import pytest
from builders import chat, mention, reference, zero

from unstated.analysis import Turn
from unstated.document import Document
from unstated.references.agreement import pair_for
from unstated.rewriting.questions import question
from unstated.text.history import up_to_question


def contrasts(*pairs):
    return lambda text: [reference(text, new, old, "contrast") for new, old in pairs]


def test_edits_count_in_the_question():
    found = question(
        chat(
            "布洛芬是什么",
            "一种药。",
            "孕妇能吃它吗",
            references=lambda t: [reference(t, "它", "布洛芬")],
        )
    )
    assert found.to_dict() == {
        "format": 1,
        "id": None,
        "original": "孕妇能吃它吗",
        "question": "孕妇能吃布洛芬吗",
        "query": found.query,
        "edits": [{"start": 4, "end": 5, "old": "它", "new": "布洛芬", "kind": "reference"}],
        "withheld": [],
    }


def test_a_doubtful_name_goes_only_into_the_query():
    def gaps(text):
        return [zero(len(text) - 3, mention(text, "布洛芬", score=0.3))]

    found = question(chat("布洛芬是什么", "一种药。", "伤胃吗", zeros=gaps))
    assert (found.text, "布洛芬" in found.query, found.withheld[0].reason) == (
        "伤胃吗",
        True,
        "unsure",
    )


@pytest.mark.parametrize(
    ("last", "has_topic"),
    [
        ("Do floods reach the old town?", True),
        ("Why?", True),
        ("What time is sunset in Oslo?", False),
        ("Thanks", False),
    ],
)
def test_an_english_query_gains_the_last_topic_unless_it_is_on_a_new_one(last, has_topic):
    found = question(chat("Is Lyon safe?", "Yes, though there is flooding.", last))
    assert (found.text, "lyon" in found.query) == (last, has_topic)


def test_an_english_gap_gets_its_preposition():
    def gaps(text):
        return [zero(len(text) - 1, mention(text, "Lyon"), preposition="of")]

    found = question(chat("Where is Lyon?", "In France.", "What is the population?", zeros=gaps))
    assert found.text == "What is the population of Lyon?"


@pytest.mark.parametrize(
    ("lines", "pairs", "expected"),
    [
        (["Mac怎么截图", "按键。", "那Linux呢？"], [("Linux", "Mac")], "Linux怎么截图"),
        (
            ["Mac怎么截图", "按键。", "Linux呢", "用命令。", "安卓呢"],
            [("Linux", "Mac"), ("安卓", "Linux")],
            "安卓怎么截图",
        ),
        (
            ["Is the tram free?", "Yes.", "What about the bus?"],
            [("the bus", "tram")],
            "Is the bus free?",
        ),
        (
            ["Mac怎么截图", "按键。", "Linux下载很慢怎么办"],
            [("Linux", "Mac")],
            "Linux下载很慢怎么办",
        ),
    ],
)
def test_a_bare_contrast_takes_the_earlier_wording(lines, pairs, expected):
    assert question(chat(*lines, references=contrasts(*pairs))).text == expected


def test_a_contrast_repeats_the_latest_question_about_its_antecedent():
    def references(text):
        return [reference(text, "它", "Mac"), reference(text, "Linux", "Mac", "contrast")]

    lines = "Mac好用吗", "好用。", "它怎么截图", "按键。", "Linux呢"
    assert question(chat(*lines, references=references)).text == "Linux怎么截图"


@pytest.mark.parametrize(
    ("answer", "phrase", "expected"),
    [
        ("Try:\n1. **Oak**: hard\n   - dear\n2. **Ash:** light", "the second one", "Ash"),
        ("Try:\n- Oak (hard)\n- Ash - light\n- Scots pine", "the last one", "Scots pine"),
        ("Try:\nOak: hard\nAsh: light", "the 2nd", "Ash"),
        ("Try:\n- Oak\n- Ash", "the first two", "Oak"),
        ("Try:\n- Oak\n- Ash", "the fifth one", "Oak"),
        ("Try:\n- Oak\n- You could, if you like, use ash", "the second one", "the second one"),
    ],
)
def test_an_ordinal_counts_the_answers_items_and_else_keeps_the_models_choice(
    answer, phrase, expected
):
    lines = "Which wood?", answer, f"Is {phrase} cheap?"
    found = question(chat(*lines, references=lambda t: [reference(t, phrase, "Oak", "nominal")]))
    assert found.text == f"Is {expected} cheap?"


def test_only_what_is_in_reach_of_the_last_user_turn_is_read():
    turns = [Turn(n * 5000, n * 5000 + 4000, ("user", "assistant")[n % 2]) for n in range(30)]
    *history, last = up_to_question("", turns)
    assert (last, len(history)) == (turns[28], 20)
    assert {turn.end - turn.start for turn in history} == {2000}


@pytest.mark.parametrize(
    ("topic", "answer", "expected"),
    [("兰州", "甘肃的省会。", "兰州后天会下雨吗"), ("围棋", "一种棋。", "后天会下雨吗")],
)
def test_only_a_place_is_given_weather(topic, answer, expected):
    def gaps(text):
        return [zero(len(text) - 6, mention(text, topic))]

    assert question(chat(f"{topic}是什么", answer, "后天会下雨吗", zeros=gaps)).text == expected


@pytest.mark.parametrize("last", ["What day is it?", "Will it snow later?"])
def test_the_it_of_time_and_weather_stays(last):
    lines = "Where is Lyon?", "In France.", last
    found = question(chat(*lines, references=lambda t: [reference(t, "it", "Lyon")]))
    assert (found.text, found.withheld[0].reason) == (last, "empty_it")


def test_the_it_of_do_it_stays():
    lines = "Why descale a kettle?", "It boils faster.", "How often should I do it?"
    found = question(chat(*lines, references=lambda t: [reference(t, "it", "a kettle")]))
    assert (found.text, found.withheld[0].reason) == (lines[-1], "action")
    assert "kettle" in found.query


@pytest.mark.parametrize(
    ("lines", "scores", "expected"),
    [
        # The answer's words were never asked about.
        (("Mac怎么截图", "按Shift。", "Linux呢"), {"Shift": 0.6, "Mac": 0.3}, "Linux怎么截图"),
        (
            ("唐朝有多久", "很久。", "李白是谁", "诗人。", "杜甫呢"),
            {"唐朝": 0.6, "李白": 0.3},
            "杜甫是谁",
        ),
        (("李白是谁", "诗人。", "谢谢", "不客气。", "杜甫呢"), {"李白": 0.99}, "杜甫是谁"),
    ],
)
def test_a_contrast_prefers_what_its_speaker_last_asked(lines, scores, expected):
    def references(text):
        candidates = [mention(text, words, score) for words, score in scores.items()]
        found = reference(text, lines[-1][:-1], candidates[0].text, "contrast")
        return [replace(found, antecedent=candidates[0], candidates=candidates)]

    assert question(chat(*lines, references=references)).text == expected


@pytest.mark.parametrize(
    ("lines", "phrase", "names", "expected"),
    [
        (("Oak or ash?", "Hm.", "Are both hard?"), "both", ("Oak", "ash"), "Are Oak and ash hard?"),
        (
            ("Vim or Zed?", "Hm.", "Is either free?"),
            "either",
            ("Vim", "Zed"),
            "Is Vim or Zed free?",
        ),
        (("橡木还是白蜡", "都行。", "这两种贵吗"), "这两种", ("橡木", "白蜡"), "橡木和白蜡贵吗"),
    ],
)
def test_a_phrase_for_two_becomes_both_names(lines, phrase, names, expected):
    def references(text):
        pair = pair_for(phrase, [mention(text, name, 0.45) for name in reversed(names)])
        return [replace(reference(text, phrase, names[0], "nominal"), antecedent=pair)]

    document = chat(*lines, references=references)
    assert question(document).text == expected
    assert Document.from_dict(document.to_dict()) == document
