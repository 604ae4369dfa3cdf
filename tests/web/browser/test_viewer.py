"""The viewer by itself, as in a file or a notebook."""

import re
from dataclasses import replace

from builders import document, mention, relation, zero
from playwright.sync_api import expect
from web.browser.samples import STORY, at, story

from unstated.analysis import Attention, Sentence
from unstated.document import Document

# The characters under the highlight, found from the screen and not from the viewer's offsets.
LIT = """() => Array.from(document.querySelectorAll("[data-start]"), ({ firstChild: node }) => {
    let at = 0;
    return Array.from(node.data).filter((character) => {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, (at += character.length));
      const { x, y, width, height } = range.getBoundingClientRect();
      return width && [...document.querySelectorAll(".u-lit")].some((lit) => {
        const box = lit.getBoundingClientRect();
        const [across, down] = [x + width / 2, y + height / 2];
        return box.left < across && across < box.right && box.top < down && down < box.bottom;
      });
    }).join("");
  }).join("")"""


def lit(page):
    page.wait_for_selector(".u-lit")
    return page.evaluate(LIT)


def test_hostile_text_stays_text_and_highlights_stay_on_their_characters(page):
    words = "<b>\"𠮷'👨‍👩‍👧"
    text = f"\0😀\r\n</script><script>window.hit=1</script>&amp;<!--{words}来了。坐下了。"
    gap = text.index("坐")
    result = document(
        text,
        [zero(gap, mention(text, words), pronoun="<img src=x onerror='window.hit=1'>")],
        [relation((0, gap), (gap, len(text)), '"><script>window.hit=1</script>', sense='"<')],
        id="<script>window.hit=1</script>",
        meta={"private": "secret"},
    )
    page.set_content(result.to_html())
    assert "".join(page.locator("[data-start]").all_text_contents()) == text
    page.locator("[data-type=zero]").hover()
    expect(page.locator(".u-card")).to_contain_text(words)
    assert lit(page) == words
    assert (page.evaluate("window.hit"), "secret" in page.content()) == (None, False)


def test_a_chain_has_one_colour_and_only_a_telling_connective_shows(page):
    result = story()
    result.zeros.append(zero(at("等"), mention(STORY, "妈妈"), pronoun="她"))
    page.set_content(result.to_html())
    marks = page.locator(".u-mark")
    assert marks.all_text_contents() == ["然后", "他小王", "小王", "她妈妈"]
    colours = page.locator(".u-mention, .u-mark:has(small)").evaluate_all(
        "all => all.map(node => getComputedStyle(node).getPropertyValue('--hue'))"
    )
    wang, wangs_gap, mother, pronoun, pronouns_name, mothers_gap = colours
    assert wang == wangs_gap == pronoun == pronouns_name != mother == mothers_gap
    page.click(".u-entities >> text=小王")
    assert lit(page) == "小王他"
    page.check("text=Every relation")
    assert marks.all_text_contents() == ["然后", "他小王", "", "小王", "她妈妈"]


def test_the_keyboard_and_the_slider_work_in_each_notebook_cell(page):
    cell = story()._repr_html_()
    page.set_content(cell + cell)
    second = page.locator(".unstated").nth(1)
    second.locator("[data-type=relation]").focus()
    page.keyboard.press("Tab")
    expect(second.locator(".u-card")).to_contain_text("Dropped subject")
    page.keyboard.press("Escape")
    expect(page.locator(".u-card")).to_have_count(0)
    second.locator("[type=range]").fill("0.7")
    assert [root.locator("[data-type=zero]").count() for root in (page, second)] == [1, 0]


def test_why_gives_the_scores_and_a_grid_without_punctuation(page):
    weights = [[0.0, 0.1, 0.9], [0.2, 0.1, 0.7], [0.0, 0.0, 1.0]]
    attention = Attention(
        rows=[*"买了。"], columns=[*"去了。"], weights=weights, row_weights=[], column_weights=[]
    )
    result = story()
    result.zeros[0] = replace(result.zeros[0], attention=attention)
    page.set_content(result.to_html())
    page.click("[data-type=zero]")
    page.click("summary")
    expect(page.locator(".u-why p").first).to_have_text(
        "The model chose “小王” (90%) over “超市” (5%)."
    )
    expect(page.locator(".u-heat th")).to_have_text([*"去了买了"])
    shares = page.locator(".u-heat tbody td").evaluate_all(
        "all => all.map(cell => Math.round(2 * cell.style.getPropertyValue('--share')))"
    )
    assert shares == [0, 1, 2, 1]
    expect(page.locator(".u-key")).to_contain_text("Less attention")


def test_every_sense_has_plain_words_in_the_browsers_language(new_page, analyzer):
    senses = {s for lang in ("zh", "en") for s in analyzer._model.configs[lang].labels.subsenses}
    text = "来了。" * (len(senses) + 1)
    relations = [
        relation((start, start + 3), (start + 3, start + 6), None, sense=sense, subsense=finer)
        for start, (sense, _, finer) in zip(
            range(0, len(text), 3), (name.partition(".") for name in senses), strict=False
        )
    ]
    page = new_page(locale="zh-CN")
    page.set_content(document(text, relations=relations).to_html())
    page.check("[type=checkbox]")
    said = page.locator(".u-mark").evaluate_all(
        "all => all.map(mark => { mark.click(); return mark.ariaLabel + "
        "document.querySelector('.u-card').textContent; })"
    )
    assert len(said) == len(senses)
    assert not re.search("[A-Za-z]", "".join(said) + page.inner_text(".unstated"))


def test_a_skipped_sentence_is_struck_through_and_counted(page):
    sentences = [Sentence(0, 3, "zh"), Sentence(3, 10, "other")]
    page.set_content(Document(text="来了。Привет.", lang="zh", sentences=sentences).to_html())
    expect(page.locator(".u-skipped")).to_have_text("Привет.")
    expect(page.locator(".u-notice")).to_contain_text("skipped, and are struck through: 1")


def test_without_scripts_the_findings_are_in_brackets(new_page):
    page = new_page(java_script_enabled=False)
    page.set_content(story().to_html())
    assert page.inner_text(".unstated") == (
        "小王去了😀超市。[然后][他→小王]买了iPhone。妈妈来了，他[→小王]很高兴。店里人多，等了很久。"
    )
