import pytest

from unstated.text.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "他说：“走吧。”|大家都走了。",
        '他说:"走吧!"|大家都走了.',
        "我看了《摔跤吧！爸爸》，很感动。|你呢？",
        "他想了想……还是走了。",
        "Dr. Li paid $3.50 in the U.S. |The shop closed.",
        "He lives in the U.S. and works, e.g. at night.",
        '"Stop!" she said. |"Why?" |Nobody knew.',
        "Well... maybe not. |Fine.",
        "购物清单\n|1. 买菜\n|2. 做饭",
        "Shopping\n\n|- eggs\n|- milk",
        "他说得对。|的确，我们错了。|“走吧！”的意思很清楚。",
        "（他走了。）|小王来了（很晚。）才走。",
        "The answer was no. |John left room No. 5 today.",
        "今天下午我去了一趟超市买了好多好多东西回来\n|你吃饭了吗",
        "老师问他：\n“写完了吗？\n”|他笑了。",
        "在吗\n|在\n|吃了没",
        "见 https://example.com/a?b=1.2 这一页。|好的。",
        "The committee met on Monday to discuss the\r\nplan, and it failed. |We left.",
        "价格是3.5元。|太贵了！！|真的？！",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [text[start:end] for start, end in split_sentences(text)] == expected
