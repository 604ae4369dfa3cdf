"""Sentences as files, papers and chats write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from unstated.analysis import Sentence
from unstated.text.sentences import split_sentences
from unstated.text.tokens import Kind, SentenceTokenizer, SpecialIds

CITATIONS = [
    "The abbey was founded in 1140.[2] |It burned down twice.[3][4] |Only the gate remains.",
    "The lake froze in 1963.¹ |It has not frozen since.",
    "云岭水库建于1958年。[1]|主要用于灌溉。[2][3]",
    'He called it "a mess." [12, 14] |Few agreed.[citation needed] |It closed.[a]',
    "We tried. |[1](https://example.com) has more.",
    "该桥于去年通车。【注1】|全长三公里。[4-6]",
]
EMPHASIS = [
    "**The plan failed.** |Nobody was surprised.",
    "**请先备份。**|然后再升级。",
    "请先备份。|**然后**再升级。",
    "It was _very late._ |*Nobody* came.",
    "**先备份。|再升级。**|然后**重启**。",
]
INNER_DOTS = [
    "请打开报告.docx查看结果。",
    "请把.env文件放到根目录。",
    "作者是卡尔.马丁，他住在柏林。",
    "一.总体要求",
    "步骤如下：1. 打开设置。|2. 点击网络。",
    "他在Yahoo!奇摩工作。|附件是合同.PDF",
    "我到家了.|你也早点回去。",
    "今天下雨.|我们在家.",
    "The score was 3:1. |We left. |Final count: 10. |Then it ended.",
]
ABBREVIATIONS = [
    "See Fig. 4 and Eq. 2 for details. |Both use the same scale.",
    "She studied at the Univ. of Leeds under Assoc. Prof. Nair. |She now teaches.",
    "The results appear in Proc. Natl. Acad. Sci. this month. |They are striking.",
    "The shop shuts at 6 p.m. |Customers must leave by then.",
    "The patient lacks vitamin D. |Supplements were prescribed.",
    "We sell pens, ink, etc. |Delivery is free.",
    "See Sec. 3, Ch. 5, Ref. 12 and Art. 9 of the govt. report. |It is short.",
    "It is on Elm Blvd. near the bank. |Ask Tim. |Mary knows too.",
    "It opens at 9 a.m. Monday and is run by J. K. Rowling and John F. Kennedy.",
    "The U.S. Supreme Court met. |The U.S. Army left. |We chose plan B. |Costs were lower.",
    "Add 8 oz. of milk and wait 2 hrs. or so. |Hmm. |that is long.",
    "He moved to Calif. and joined the Bar Assn. in May.",
    "She joined Acme Inc. |Profits rose at once.",
    "we went home. |then we slept. |it was 1990. |20 people came.",
]
SPEECH = [
    '"Is it far?" Mina asked. |Nobody knew.',
    "“还远吗？”米娜问。|没有人知道。",
    "“Run!” the old man shouted. |“Where?” Mr. Gray asked quietly.",
    '"Is it far?" |Mina said, "No." |"Good!" |Tom asked for a map.',
    "“快走！”他大声喊道。|“去哪？”|没有人知道。",
    "“还远吗？”|老王说：“不远了。”",
]
EMOTICONS = [
    "That was fun :( but short. |We went home. |Everyone slept :)",
    "We won! :-) |They lost (again). |So it goes.",
    "好累:(明天再说。|晚安:)",
]
BLANK_LINES = [
    "The committee reviewed the proposal and found that\n\nits costs were far too high. "
    "|It was withdrawn.",
    "沈若兰早年在杭州学习国画，后来又到巴黎进\n\n修了三年油画，回国以后一直在美术学院里担\n\n任教授。",
    "The delegation travelled by train to the\r\n\r\nHague, where it stayed.",
    "A Long Heading That Is Wider Than the Text Below\n\n|The text is short.",
    "关于进一步加强城市地下管网建设管理工作的通知\n\n|各单位请注意。",
    "今天下午我去了一趟超市，买了好多好多东西回来\n\n|你吃饭了吗",
]


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked", CITATIONS + EMPHASIS + INNER_DOTS + ABBREVIATIONS + SPEECH + EMOTICONS + BLANK_LINES
)
def test_sentences_end_at_the_bars(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "1\t小王来了。\n2 小李走了。\n[10:32] 小刘笑了。",
            ["小王来了。", "小李走了。", "小刘笑了。"],
        ),
        ("2024-05-01 10:32:07 Ann left.\n7\t09:15\tBo came.", ["Ann left.", "Bo came."]),
        ("10:32 小王来了\n10:35 小李走了", ["小王来了", "小李走了"]),
        ("41: Ann left.\n42: Bo came.", ["Ann left.", "Bo came."]),
        ("10:30 开会。", ["10:30 开会。"]),
        ("2019 年他来了。\n2020 年他走了。", ["2019 年他来了。", "2020 年他走了。"]),
        ("1 egg broke.\n2 eggs are left.", ["1 egg broke.", "2 eggs are left."]),
        ("\x1b[32m小王来了。买了水。\x1b[0m\n", ["小王来了。", "买了水。"]),
        ("It \x1b[1;31mfailed.\x1b[0m We left.", ["It \x1b[1;31mfailed.", "We left."]),
    ],
)
def test_numbers_times_and_colours_lie_outside_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("It \x1b[1;31mfailed\x1b[0m.", ["It", "failed", "."]),
        ("\x1b[1m1.\x1b[0m Go \x1b]8;;http://a.b\x07on\x1b]8;;\x07.", ["Go", "on", "."]),
        ("老周走了。[3]", [*"老周走了。"]),
    ],
)
def test_colour_codes_and_final_citations_are_no_tokens(text, pieces):
    vocabulary = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer = SentenceTokenizer(vocabulary, SpecialIds(1, 2, 3), "en")
    (span,) = split_sentences(text)
    tokens = tokenizer(text, Sentence(*span, "en"), 0, ())
    assert [text[t["start"] : t["end"]] for t in tokens if t["kind"] != Kind.BREAK] == pieces


@given(st.lists(st.sampled_from([*'.。?!"“”()*_: \n好A', "[1]", "Eq", ":)", "\n\n", "¹"])))
def test_sentences_are_in_order_and_lose_no_words(pieces):
    text = "".join(pieces)
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
