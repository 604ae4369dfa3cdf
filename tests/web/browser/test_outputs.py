"""The rewritten text, the question and the chunks, and how texts come in."""

from builders import document
from playwright.sync_api import expect
from web.browser.samples import at, span, story

from unstated.analysis import Turn

CHAT = "小林：西安今天天气怎么样？\n助手：今天多云。\n小林：明天有雨吗？"
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def copied(user):
    user.press("#copy")
    return user.page.evaluate("navigator.clipboard.readText()")


def test_the_rewritten_text_and_the_chunks_follow_a_correction(user):
    user.open(story())
    expect(user.output.locator("ins")).to_have_text(["小王", "小王"])
    expect(user.output.locator("del")).to_have_text(["他"])
    user.press(user.mark("zero", at("买")))
    user.choose("Select in the text")
    user.select(span("妈妈"))
    user.page.keyboard.press("Escape")
    assert (
        copied(user) == "小王去了😀超市。妈妈买了iPhone。妈妈来了，小王很高兴。店里人多，等了很久。"
    )
    user.page.check("[name=connectives]")
    expect(user.output.locator("ins")).to_have_text(["然后", "妈妈", "并且", "小王"])

    user.press("[name=chunks]")
    user.page.fill("[name=size]", "18")
    user.page.keyboard.press("Enter")
    expect(user.output.locator(".chunk")).to_have_count(3)
    assert copied(user).split("\n\n")[1] == "妈妈来了，小王很高兴。"


def test_a_pasted_chat_has_its_speakers_and_the_librarys_question(user, analyzer):
    user.paste(CHAT)
    expect(user.page.locator(".u-speaker")).to_have_text(["小林", "助手", "小林"])
    assert copied(user) == analyzer.question(CHAT).text
    expect(user.output.locator("b")).to_have_text("小林")
    example = user.example()
    assert [example.text[t.start : t.end] for t in example.turns] == [
        line[3:] for line in CHAT.splitlines()
    ]


def test_the_question_follows_a_correction(user):
    text = "西安好玩吗\n好玩\n有雨吗"
    turns = [(0, 5, "甲"), (6, 8, "乙"), (9, 12, "甲")]
    user.page.route("**/page/gap", lambda route: route.abort())
    user.open(document(text, turns=[Turn(*turn) for turn in turns]))
    user.press("#add-gap")
    user.point_before(9)
    user.choose("Select in the text")
    user.select((0, 2))
    expect(user.output.locator(".passage")).to_have_text("甲西安有雨吗")


def test_a_dropped_file_is_read_as_the_commands_read_it(user):
    subtitles = "1\n00:00:01,000 --> 00:00:02,000\n<i>你今天吃饭了吗？</i>\n".encode("gb18030")
    user.page.evaluate(DROP, ["晚饭.srt", list(subtitles)])
    expect(user.page.locator("#texts a")).to_have_text("晚饭.srt: 你今天吃饭了吗？")
    user.open_file("rows.jsonl", b'{"text": "It rained."}\n{"text": 5}\n')
    expect(user.status).to_contain_text("“rows.jsonl” was not opened. Line 2:")
    user.open_file("rows.csv", b"id,body\n1,It rained.\n")
    expect(user.status).to_contain_text("a column or field named “text”")


def test_why_is_fetched_only_when_asked_for(user):
    requests = []
    user.page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    user.open(story())
    user.mark("zero", at("买")).hover()
    assert "why" not in requests
    user.press("summary")
    why = user.page.locator(".u-why")
    expect(why).to_contain_text("The model chose “小王” (90%) over “超市” (5%).")
    expect(why).to_contain_text("Reading just this passage, it gives “小王”")
    expect(why.locator(".u-key")).to_be_visible()
    user.press(user.mark("zero", at("买")))
    expect(user.card).to_contain_text("Delete the gap")
