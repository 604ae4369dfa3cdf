"""No correction is lost, and nothing but a correction changes a label."""

import json

from builders import document, relation, zero
from playwright.sync_api import expect
from web.browser.samples import at, long_story, story
from web.browser.user import User

from unstated.document import Document


def make_feminine(user, offset):
    user.press(user.mark("zero", offset))
    user.press("[name='pronoun 她']")


def test_corrections_outlive_a_reload_an_example_back_and_the_same_text_again(user):
    page, gap = user.page, user.mark("zero", at("买"))
    user.open(story())
    make_feminine(user, at("买"))
    page.fill("#text", "还没写完")
    page.reload()
    expect(gap).to_have_text("她小王")
    user.press(page.locator("#examples button").first)
    expect(page.locator("#texts li")).to_have_count(2)
    expect(page.locator("#text")).to_have_value("还没写完")
    page.go_back()
    expect(gap).to_have_text("她小王")
    user.paste(story().text)
    expect(user.status).to_contain_text("as you left it")
    expect(page.locator("#texts li").last).to_contain_text("Corrections: 1")
    _, (corrected, example) = user.download("#download-all")
    assert (corrected.zeros[0].pronoun, example.text[:2]) == ("她", "老陈")

    page.once("dialog", lambda dialog: dialog.dismiss())
    user.press(page.locator("#texts button").last)
    user.press(page.locator("#texts button").first)
    page.reload()
    expect(page.locator("#texts li")).to_contain_text(["Corrections: 1"])


def test_two_tabs_keep_each_others_corrections(user, tmp_path):
    user.open(story())
    other = User(user.page.context.new_page(), user.page.url, "mouse", tmp_path)
    make_feminine(other, at("买"))
    expect(user.mark("zero", at("买"))).to_have_text("她小王")
    user.press(user.mark("zero", at("买")))
    user.choose("Object")
    (gap,) = user.example().zeros
    assert (gap.pronoun, gap.role) == ("她", "object")


def test_a_long_text_is_corrected_with_no_server_and_the_tools_stay_in_view(user):
    user.open(long_story(800))
    requests = []
    user.page.on("request", lambda request: requests.append(request.url))
    user.page.context.set_offline(True)
    for offset in 13 * 400 + 7, 13 * 399 + 7:
        make_feminine(user, offset)
    user.press("#add-gap")
    for selector in "#status [name=cancel]", "#undo", "#download":
        expect(user.page.locator(selector)).to_be_in_viewport()
    zeros = user.example().zeros
    assert [number for number, gap in enumerate(zeros) if gap.pronoun == "她"] == [399, 400]
    assert requests == []


def test_viewing_changes_no_label_and_does_not_carry_over(user):
    user.open(story(), document("来了。", [zero(0, score=0.5)]))
    before, _ = user.download()
    user.page.check("text=Every relation")
    user.page.fill("[type=range]", "0.95")
    expect(user.page.locator(".u-mark")).to_have_count(0)
    assert user.download()[0] == before == [story().to_dict()]
    user.press("#texts >> text=来了。")
    expect(user.mark("zero", 0)).to_be_visible()


def test_undo_and_redo_take_the_tick_with_them(user):
    user.open(story())
    ticked = user.page.locator(".u-corrected")
    make_feminine(user, at("买"))
    expect(ticked).to_have_text(["她小王"])
    user.press("#undo")
    expect(ticked).to_have_count(0)
    assert user.download()[0] == [story().to_dict()]
    user.press("#redo")
    expect(ticked).to_have_text(["她小王"])
    expect(user.page.locator("#redo")).to_be_disabled()


def test_a_download_opens_again_with_its_ticks(visit):
    user, colleague = visit(), visit("touch")
    user.open(story())
    user.press(user.mark("relation", at("买")))
    user.choose("Addition")
    user.choose("adds a parallel fact")
    (record,), _ = user.download()
    assert Document.from_dict(record).relations[0].subsense == "Conjunction"
    colleague.open_file("labelled.jsonl", json.dumps(record).encode())
    expect(colleague.page.locator(".u-corrected")).to_have_text(["并且"])
    assert colleague.download()[0] == [record]


def test_what_the_first_release_downloaded_opens_whole(user):
    unrelated = relation((0, 3), (3, 6), "因为", type="none")
    stored = document("来了。走了。", [zero(3, score=1)], [unrelated], meta={"page": 2}).to_dict()
    del stored["references"], stored["entities"], stored["zeros"][0]["entity"]
    user.open_file("labelled.jsonl", f"{json.dumps(stored)}\n".encode() * 2)
    expect(user.page.locator(".u-mark")).to_have_text(["他"])
    (record,), (example,) = user.download("#download-all")
    assert Document.from_dict(record) == Document.from_dict(stored)
    assert (example.relations[0].type, example.has_all_references) == ("none", False)


def test_a_browser_that_cannot_save_says_so_and_still_downloads(user):
    user.page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new Error(); }; }")
    user.open(story())
    make_feminine(user, at("买"))
    expect(user.page.get_by_role("alert")).to_contain_text("Download it before you leave")
    assert user.download("#download-all")[1][0].zeros[0].pronoun == "她"
