"""What the page says when it cannot do as it was asked."""

import re

from playwright.sync_api import expect
from web.browser.samples import at, span, story


def test_each_failure_has_a_message_and_a_way_on(user):
    user.paste(" \n")
    expect(user.status).to_contain_text("The box is empty")
    user.paste("a" * 200_001)
    expect(user.status).to_contain_text("Give it in parts")
    user.paste("東京へ行きました。")
    expect(user.status).to_contain_text("neither Chinese nor English")
    user.press("[name=asChinese]")
    expect(user.page.locator("#texts a")).to_have_text("東京へ行きました。")

    user.page.context.set_offline(True)
    user.page.check("[name=all]")
    expect(user.output).to_contain_text("The server did not answer")
    user.paste("小王今天去了超市，买了两瓶水，然后回家做饭了。東京へ行きました。")
    expect(user.status).to_contain_text("The server did not answer")
    user.page.context.set_offline(False)
    user.press("#status [name=retry]")
    expect(user.page.locator(".u-skipped")).to_have_text("東京へ行きました。")


def test_a_chinese_browser_sees_no_english(visit):
    user = visit(locale="zh-CN")
    user.paste("")
    expect(user.status).to_contain_text("输入框是空的")
    user.open(story())
    expect(user.output).to_contain_text("小王")
    marks = [("zero", at("买")), ("relation", at("买")), ("reference", *span("他"))]
    for mark in [*marks, ("mention", *span("小王"))]:
        user.press(user.mark(*mark))
        latin = set(re.findall("[A-Za-z]+", user.page.inner_text("body")))
        assert latin == {"unstated", "iPhone", "OpenAPI"}
        user.page.keyboard.press("Escape")
