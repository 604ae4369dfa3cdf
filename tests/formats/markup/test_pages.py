import re
from dataclasses import replace

import pytest
from builders import document, mention, zero

import unstated
from unstated import InputError
from unstated.analysis import Entity, Name, Reference, Span
from unstated.formats.markup.pages import page_prose
from unstated.text.prose import BLOCK_BREAK

PAGE = """\
<!DOCTYPE html>
<html><head><title>日记</title><style>p { color: red; }</style>
<script>if (a<b) alert("来了。走了。");</script></head>
<body><h2>周<i>一</i></h2><!-- 来了。走了。 --><p>小王去了<b>超市</b>。
  买了两瓶水。<p><a href="x.html" title="来了。走了。">The match   was
cancelled.</a> The pitch &amp; the <code>x<i>.y</i></code> were flooded.<br>1 < 2
<pre>来了。
走了。</pre><svg><title>图</title></svg><ruby>汉<rt>hàn</ruby>字</body></html>
"""


def blocks(page):
    return [block.strip() for block in page_prose(page).text.split(BLOCK_BREAK) if block.strip()]


def test_a_page_is_read_as_a_browser_shows_it():
    assert blocks(PAGE) == [
        "日记",
        "周一",
        "小王去了超市。买了两瓶水。",
        "The match was cancelled. The pitch & the xy were flooded.\n1 < 2",
        "汉字",
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_the_text_is_edited_and_headings_are_kept(analyzer, tmp_path, end):
    page = PAGE.replace("\n", end)
    (tmp_path / "a.html").write_bytes(page.encode())
    (result,) = analyzer.pipe(unstated.read(tmp_path / "a.html"), threshold=0)
    assert [(page[h.start : h.end], h.level) for h in result.headings] == [
        ("日记", 1),
        ("周<i>一", 2),
    ]
    rewritten = result.rewrite(all=True, connectives=True, threshold=0).text
    closed = r"(?s)<(script|style|pre|a|code|title)\b.*?</\1>|<!--.*?-->|</?\w[^<>]*>|&amp;"
    assert [m[0] for m in re.finditer(closed, rewritten)] == [
        m[0] for m in re.finditer(closed, page)
    ]
    assert "小王买了" in rewritten


def test_zeros_references_and_entities_map_back_through_the_tags():
    page = "<p>A&amp;<b>B</b>开业了。</p><p><i>它</i>很大。卖水。</p>"
    prose = page_prose(page)
    text, name = prose.text, mention(prose.text, "A&B")
    at, fields = text.index("它"), {"antecedent": name, "candidates": [name], "entity": 0}
    it = Reference(
        start=at,
        end=at + 1,
        text="它",
        kind="pronoun",
        sentence=0,
        score=1,
        refers_to="text",
        **fields,
    )
    read = document(text, [zero(text.index("卖"), name, entity=0)], references=[it])
    entity = Entity(Name(0, 3, "A&B"), [Span(0, 3), Span(at, at + 1)])
    result = prose.restore(replace(read, entities=[entity]))
    assert [page[slice(*span)] for span in result.entities[0].spans] == ["A&amp;<b>B", "它"]
    assert result.rewrite(references=True).text == (
        "<p>A&amp;<b>B</b>开业了。</p><p><i>A&amp;B</i>很大。A&amp;B卖水。</p>"
    )
    assert [(row["start"], row["sentence"], row["entity"]) for row in result.to_rows()] == [
        (page.index("它"), "它很大。", "A&B"),
        (page.index("卖"), "卖水。", "A&B"),
    ]


def test_chunks_hold_the_words_alone_under_their_headings(analyzer, tmp_path):
    script = "<script>\n" + "run();\n" * 40 + "</script>"
    page = (
        f"{script}<h1>Tea</h1><p>Cups &amp; pots.</p><h2>Use</h2><pre>pour()</pre><p>Sip.{script}"
    )
    (tmp_path / "a.html").write_text(page)
    chunks = analyzer.chunks(next(unstated.read(tmp_path / "a.html")), size=60)
    assert [(chunk.headings, chunk.text) for chunk in chunks] == [
        (["Tea"], "Tea\nCups & pots."),
        (["Tea", "Use"], "Use\npour()\nSip."),
    ]
    assert "".join(page[chunk.start : chunk.end] for chunk in chunks) == page


@pytest.mark.parametrize("opening", ["<script>", "<!-- ", "<svg>", "<a href='x"])
def test_markup_that_would_swallow_the_rest_is_refused(opening):
    with pytest.raises(InputError, match=r"line 2: .*never closed"):
        page_prose(f"<p>One.\n{opening}\nTwo.")


def test_forgotten_end_tags_and_words_conditions_cost_no_text():
    page = "<![if !x]><h1>One<p><code>a.b<p>Two. <a href=x>Three<p><![what]>Four &c"
    assert blocks(page) == ["One", "ab", "Two. Three", "Four &c"]


def test_a_copy_of_a_page_in_gbk_tells_browsers_that_it_is_utf8(command):
    page = '<html><meta charset="gbk"><p>小王去了超市。{}买了两瓶水。</p>'
    assert command("rewrite", stdin=page.format("").encode("gbk")).out == (
        "\ufeff" + page.format("小王")
    )
