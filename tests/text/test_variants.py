"""Ways of typing a text that must not change its analysis."""

import re
import textwrap

import pytest

from unstated import InputError

WORDS = (
    "老张 去年 退休 了 ， 每天 在 公园 下棋 。 女儿 问 他 ： “ 想 去 北京 吗 ？ ” 老张 摇摇头 ， "
    "说 舍不得 老朋友 。 后来 还是 去 了 ， 住 了 三个 月 。"
)
CHINESE = WORDS.replace(" ", "")
ENGLISH = (
    "The council met on Monday to discuss the new bridge. Nobody could agree on the cost. "
    'One member called it "a waste of money" and left early. The vote wasn\'t held.'
)


def essence(document):
    """A result with offsets counted in letters, which every variant shares."""

    def at(offset):
        return sum(map(str.isalnum, document.text[:offset]))

    zeros = [
        (at(z.offset), z.score, z.role, z.antecedent and at(z.antecedent.end))
        for z in document.zeros
    ]
    return zeros, [(at(r.arg2.start), r.type, r.senses) for r in document.relations]


def wrapped(text, width, end="\n"):
    return end.join(text[start : start + width] for start in range(0, len(text), width))


@pytest.mark.parametrize(
    "variant",
    [
        WORDS,
        wrapped(CHINESE, 12),
        wrapped(CHINESE, 20),
        wrapped(CHINESE, 25, "\r\n"),
        "\u3000\u3000" + CHINESE.replace("。", "。\r\n    "),
        CHINESE.translate(str.maketrans("，。：？“”", ',.:?""')),
        CHINESE.translate(
            str.maketrans("“”张园儿问吗摇头说后来还个", "「」張園兒問嗎搖頭說後來還個")
        ),
    ],
    ids=["spaced", "narrow", "wrapped", "crlf", "indented", "half-width", "traditional"],
)
def test_chinese_variants(analyzer, variant):
    assert essence(analyzer(CHINESE))[0]
    assert essence(analyzer(variant)) == essence(analyzer(CHINESE))


@pytest.mark.parametrize(
    "variant",
    [
        textwrap.fill(ENGLISH, 30),
        textwrap.fill(ENGLISH, 60, subsequent_indent="  ").replace("\n", "\r\n"),
        ENGLISH.replace('"', "“", 1).replace('"', "”").replace("'", "’"),
    ],
    ids=["narrow", "crlf", "curly"],
)
def test_english_variants(analyzer, variant):
    assert essence(analyzer(ENGLISH))[1]
    assert essence(analyzer(variant)) == essence(analyzer(ENGLISH))


def test_traditional_text_gets_traditional_words(analyzer):
    document = analyzer({"arg1": "孩子們放學了。", "arg2": "都回家寫作業。"}, threshold=0)
    words = "".join(pronoun for zero in document.zeros for pronoun in zero.pronouns)
    assert "們" in words
    assert not re.search("[们后为说来时]", words + document.relations[0].connective)


@pytest.mark.parametrize(
    "unit",
    [
        "iPhone15",
        "$3.50",
        "50%",
        "1/2",
        "https://a.org/wiki/北京_大学/1",
        "1,234.56",
        "https://example.com/wiki/北京?q=1",
        "👨‍👩‍👧",
        "🇨🇳",
        "a@b.cn",
        "1️⃣",
        "e\u0301t\u00e9",
    ],
)
def test_no_gap_falls_inside_a_unit(analyzer, unit):
    offsets = {zero.offset for zero in analyzer(f"看了{unit}，很好。", "zh", threshold=0).zeros}
    assert 2 in offsets
    assert not offsets & set(range(3, 2 + len(unit)))


@pytest.mark.parametrize("mark", ["- ", "（2）", "2. ", "二、"])
def test_nothing_is_put_before_or_into_a_list_mark(analyzer, mark):
    document = analyzer(f"小王去了超市。\n{mark}买了两瓶水。")
    assert f"\n{mark}" in document.rewrite(connectives=True, threshold=0).text
    assert document.zeros[0].offset == document.text.index("买")


def test_short_sentences_and_terms_get_their_language(analyzer):
    assert [s.lang for s in analyzer("他来了。It rained. 他走了。iPhone X").sentences] == [
        "zh",
        "en",
        "zh",
        "zh",
    ]
    assert analyzer("他用C++和Node.js写了a/b test。").lang == "zh"


def test_mixed_text_goes_sentence_by_sentence(analyzer, caplog):
    text = "小王买了iPhone X。It was far too expensive for him. "
    text += "これはとても高いですね。他退了货，又买了别的。"
    assert [sentence.lang for sentence in analyzer(text).sentences] == ["zh", "en", "other", "zh"]
    assert "1 sentence(s) are neither Chinese nor English" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "田中さんは東京へ行きました。",
        "경기가 취소되었습니다.",
        "Матч отменили.",
        "Le match a été annulé. Le terrain était inondé.",
        "Das Spiel wurde abgesagt. Der Platz war nass.",
        "El partido fue cancelado. Llovía mucho.",
    ],
)
def test_another_language_is_refused(analyzer, text):
    with pytest.raises(InputError, match="only Chinese and English"):
        analyzer(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ludwig van Beethoven died.",
        "A naïve café owner left.",
        "Rio de Janeiro",
        "El Niño hit Los Angeles again.",
        "Smith et al. studied de novo mutations.",
        "Dan drove a van.",
        "好耶ヽ(✿ﾟ▽ﾟ)ノ",
        "她叫さくら。",
        "奈雪の茶很好喝。",
    ],
)
def test_foreign_names_and_loans_are_no_other_language(analyzer, text):
    assert analyzer(text).sentences[0].lang in ("zh", "en")
