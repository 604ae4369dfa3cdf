import re

import pytest

import unstated
from unstated import InputError
from unstated.formats.markup.markdown import markdown_prose
from unstated.formats.markup.subtitles import subtitle_prose
from unstated.text.prose import BLOCK_BREAK

MARKDOWN = """\
---
title: 去了。买了。
---
# 小王的**笔记** #

> 小王装了 `pip 好。装了` ，看了[文档。很好](http://a.b/c "说了。走了")。
> 回家了![图。好](a.png)。

```python
print("来了。走了。")
```

    缩进。代码。

| 人 | 事 |
|---|---|
| 小李 | 吃了\\|喝了 |

1. [ ] 买水 <b title="好。了">快</b> &amp; snake_case

[注]: http://a.b "定义。好"
"""

SRT = """\
1
00:00:01,000 --> 00:00:02,000
<i>小王昨天去了</i>

2
00:00:02,000 --> 00:00:03,000
{\\an8}超市。

3
00:00:03,000 --> 00:00:04,000
- 买了什么？
- 42
"""


def test_markdown_is_read_as_its_prose():
    assert markdown_prose(MARKDOWN).text.split(BLOCK_BREAK) == [
        "小王的笔记",
        "小王装了 pip ，看了文档。很好。\n回家了。",
        "人",
        "事",
        "小李",
        "吃了|喝了",
        " 买水 快 & snake_case",
        "",
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_nothing_is_found_inside_code_links_or_tags(analyzer, tmp_path, end):
    text = MARKDOWN.replace("\n", end)
    (tmp_path / "a.md").write_bytes(text.encode())
    (document,) = analyzer.pipe(unstated.read(tmp_path / "a.md"), threshold=0)
    closed = r"^---.*?---|```.*?```|`.*?`|!?\[[^\]]*\]\(.*?\)|<.*?>"
    closed += r"|    缩进。代码。|\[注\].*|\[ \]|&amp;"
    inside = {at for m in re.finditer(closed, text, re.S) for at in range(m.start() + 1, m.end())}
    places = {zero.offset for zero in document.zeros} | {r.arg2.start for r in document.relations}
    assert document.text == text
    assert {text.index("回家"), text.index("[文档")} <= places
    assert not places & inside


def test_deep_nesting_is_refused_and_not_dropped():
    with pytest.raises(InputError, match="nesting"):
        markdown_prose(">" * 100 + " 好")


def test_a_sentence_crosses_cues_and_a_dash_opens_a_turn(analyzer, tmp_path):
    (tmp_path / "a.srt").write_text(SRT, encoding="utf-8")
    (document,) = analyzer.pipe(unstated.read(tmp_path / "a.srt"), threshold=0)
    assert subtitle_prose(SRT).text == "小王昨天去了超市。\n\n\n买了什么？\n\n\n42"
    assert [turn.speaker for turn in document.turns] == [None] * 3
    assert document.rewrite(threshold=1).turns == ["小王昨天去了超市。", "买了什么？", "42"]
    rewritten = document.rewrite(all=True, threshold=0).text
    markup = r"^\d$|.*-->.*|</?i>|\{.*\}|^- "
    assert re.findall(markup, rewritten, re.M) == re.findall(markup, SRT, re.M)


def test_webvtt_voices_notes_and_cue_names():
    prose = subtitle_prose(
        "WEBVTT\nKind: captions\n\nNOTE not\nspoken\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
        "<v Ann>Fish &amp; chips\n\n00:02.000 --> 00:03.000\nare good.\n<v.loud Bo>No!"
    )
    turns = [(turn.speaker, prose.text[turn.start : turn.end]) for turn in prose.turns]
    assert turns == [("Ann", "Fish & chips are good."), ("Bo", "No!")]


def test_cues_without_stops_are_sentences():
    cues = "".join(
        f"00:0{n}.000 --> 00:0{n}.500\n{words}\n\n" for n, words in enumerate(["你好", "吃了吗"])
    )
    assert subtitle_prose(cues).text == "你好\n\n\n吃了吗"


@pytest.mark.parametrize("blank", ["", " "])
def test_a_stray_blank_line_loses_no_text(blank):
    text = f"00:01.000 --> 00:02.000\n{blank}\nthe<00:00:00.400><c> match</c>\n{blank}\nended\n\x1a"
    assert subtitle_prose(text).text == "the match ended"


@pytest.mark.parametrize(
    ("text", "line"), [("丢了\n\n" + SRT, 1), (SRT.replace("2,000 -->", "2,000 ->"), 6)]
)
def test_a_line_outside_any_cue_is_an_error(text, line):
    with pytest.raises(InputError, match=f"line {line}: this is in no cue"):
        subtitle_prose(text)


@pytest.mark.parametrize(
    "text",
    [
        "---\n# note\n\ntitle: 好\n---\n",
        "<div>\n<pre>好</pre><a href=x>好</a>\n</div>",
        "$$\n好\n\n好\n$$",
    ],
)
def test_front_matter_html_and_mathematics_are_no_prose(text):
    assert "好" not in markdown_prose(text).text
