"""The viewer and the page, in a real headless Chromium."""

import shutil
from pathlib import Path

import pytest
from builders import document, mention, relation, zero
from playwright.sync_api import expect, sync_playwright

from unstated.corpora import catalogue

STORY = "小王去了😀超市。买了两瓶水。"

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


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        pytest.skip("install Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """Fails its test on any error of a script or of the content policy."""
    page, problems = browser.new_page(viewport={"width": 700, "height": 1100}), []
    expect.set_options(timeout=20_000)
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda m: "422" in m.text or m.type != "error" or problems.append(m.text))
    yield page
    page.close()
    assert problems == []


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
    assert "".join(page.locator("[data-start]").all_text_contents()) == text.replace("\0", "\ufffd")
    page.locator("[data-item='zeros 0']").hover()
    expect(page.locator(".u-card")).to_contain_text(words)
    page.wait_for_selector(".u-lit")
    assert page.evaluate(LIT) == words
    assert (page.evaluate("window.hit"), "secret" in page.content()) == (None, False)


def test_the_keyboard_and_the_slider_work_in_each_notebook_cell(page):
    cell = document(STORY, [zero(8, mention(STORY, "小王"), score=0.6)])._repr_html_()
    page.set_content(cell + cell)
    second = page.locator(".unstated").nth(1)
    second.locator(".u-mark").focus()
    expect(second.locator(".u-card")).to_contain_text("Dropped subject 省略的主语")
    page.keyboard.press("Escape")
    expect(page.locator(".u-card")).to_have_count(0)
    second.locator("input").fill("0.7")
    assert [mark.is_visible() for mark in page.locator(".u-mark").all()] == [True, False]


def test_paste_analyse_hover_correct_and_download(page, serve, tmp_path):
    address, requests = serve(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.fill("#text", "東京へ行きました。")
    page.click("#analyze")
    expect(page.locator("#status")).to_contain_text("Japanese")
    page.fill("#text", STORY)
    page.click("#analyze")

    gap = page.locator("[data-item='zeros 0']")
    gap.hover()
    page.wait_for_selector(".u-lit")
    assert page.evaluate(LIT) == "小王"
    page.click("summary")
    expect(page.locator(".u-words")).to_have_text("小王")
    assert (
        len(
            set(
                page.locator(".u-heat tbody td").evaluate_all(
                    "all => all.map(c => c.style.cssText)"
                )
            )
        )
        > 1
    )
    page.select_option("[name=pronoun]", "她")
    expect(gap).to_have_text("她小王")

    def drag(stretch, first, last):
        """From before one UTF-16 unit to before another."""
        box = page.locator(f"[data-start='{stretch}']").evaluate(
            "(span, [a, b]) => { const r = new Range(); r.setStart(span.firstChild, a); "
            "r.setEnd(span.firstChild, b); return r.getBoundingClientRect().toJSON(); }",
            [first, last],
        )
        page.mouse.move(box["left"] + 1, box["top"] + 10)
        page.mouse.down()
        page.mouse.move(box["right"] + 1, box["top"] + 10)
        page.mouse.up()

    gap.click()
    page.select_option("[name=antecedent]", "select")
    drag(0, 6, 8)  # the emoji before it is two units
    expect(gap).to_have_text("她超市")
    page.click("#add")
    drag(8, 2, 2)
    expect(page.locator("[data-kind=zero].u-mark")).to_have_count(2)
    page.click("[data-item='relations 0']")
    page.select_option("[name=sense]", "Comparison.Contrast")
    expect(page.locator("[data-item='relations 0']")).to_have_text("Comparison")

    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "labelled.jsonl")
    (example,) = catalogue.read(str(tmp_path / "labelled.jsonl"), "train", Path()).examples
    first, added = example.zeros
    assert (example.text, first.offset, first.pronoun, first.antecedents) == (
        STORY,
        8,
        "她",
        ((5, 7),),
    )
    assert (added.offset, example.relations[0].subsense) == (10, "Contrast")
    assert all(url.startswith(address) for url in requests)
