"""Every kind of mark is added, changed and deleted, and training reads what comes of it."""

import pytest
from builders import document, mention, zero
from playwright.sync_api import expect
from web.browser.samples import STORY, at, span, story


@pytest.mark.parametrize("means", ["mouse", "touch", "keyboard"])
def test_each_kind_of_mark_is_added_where_the_user_points(visit, means):
    user = visit(means)
    user.page.route("**/page/gap", lambda route: route.abort())  # no suggestion from the model
    user.open(story())

    for words in "等", "人多":  # the second must not land at the first one's place
        user.press("#add-gap")
        user.point_before(at(words))
        expect(user.mark("zero", at(words))).to_be_visible()
    user.choose("Select in the text")
    user.select(span("超市"))
    expect(user.mark("zero", at("人多"))).to_have_text("它超市")

    user.press("#add-reference")
    user.select(span("店里"))
    user.select(span("超市"))
    user.press("#add-entity")
    user.select(span("iPhone"))
    user.press("#add-relation")
    user.point_before(at("等"))
    user.choose("Cause")
    user.choose("The second is the result")
    expect(user.mark("relation", at("等"))).to_have_text("所以")

    example = user.example()
    assert [(z.offset, z.pronoun, z.antecedents[:1]) for z in example.zeros] == [
        (at("买"), "他", (span("小王"),)),
        (at("人多"), "它", (span("超市"),)),
        (at("等"), None, ()),
    ]
    assert [(r.span, r.kind, r.antecedents) for r in example.references] == [
        (span("他"), "pronoun", (span("小王"),)),
        (span("店里"), "nominal", (span("超市"),)),
    ]
    assert [entity.spans for entity in example.entities] == [
        (span("小王"), span("他")),
        (span("超市"), span("店里")),
        (span("iPhone"),),
    ]
    added = example.relations[-1]
    assert (added.arg1, added.arg2) == (span("店里人多，"), span("等了很久。"))
    assert (added.subsense, added.connective) == ("Cause.Result", "所以")


@pytest.mark.parametrize("means", ["mouse", "touch", "keyboard"])
def test_each_kind_of_mark_is_deleted(visit, means):
    user = visit(means)
    user.open(story())
    for mark, label in [
        (user.mark("reference", *span("他")), "Delete the reference"),
        (user.mark("mention", *span("小王")), "Delete the entity"),
        (user.mark("relation", at("买")), "Delete the relation"),
        (user.mark("zero", at("买")), "Delete the gap"),
    ]:
        user.press(mark)
        user.choose(label)
        expect(mark).to_have_count(0)
    example = user.example()
    assert (example.zeros, example.references, example.entities) == ((), (), ())
    assert [relation.type for relation in example.relations] == ["none", "implicit"]


def test_a_tap_beside_a_mark_is_on_the_character(visit):
    user = visit("touch")
    user.open(story())
    user.press("#add-entity")
    for _ in range(2):
        user.touch(at("很高兴"), 0.15)
    expect(user.card).to_contain_text("Entity: 很")


def test_arrow_keys_save_nothing_and_a_choice_keeps_the_focus(visit):
    user = visit("keyboard")
    user.open(story())
    gap, keyboard = user.mark("zero", at("买")), user.page.keyboard
    user.press(gap)
    for key in "Tab", "Tab", "ArrowRight", "ArrowRight":  # to the pronouns, and from 他 to 它
        keyboard.press(key)
    expect(gap).to_have_text("他小王")
    keyboard.press("Enter")
    expect(gap).to_have_text("它小王")
    expect(user.card.locator(":focus")).to_have_text("它")
    keyboard.press("Escape")
    expect(gap).to_be_focused()
    keyboard.press("Control+z")
    expect(gap).to_have_text("他小王")
    expect(gap).to_be_focused()
    for key in "g", "ArrowRight", "ArrowRight", "Enter":  # the caret starts at the mark
        keyboard.press(key)
    expect(user.mark("zero", at("iPhone"))).to_be_visible()


def test_the_model_fills_in_an_added_gap(user):
    text = "小王去了超市。买了两瓶水。"
    user.open(document(text))
    user.press("#add-gap")
    user.point_before(7)
    expect(user.mark("zero", 7)).to_contain_text("小王")
    (record,), _ = user.download()
    assert (record["entities"], record["corrections"]) == ([], 1)


def test_what_would_be_a_wrong_label_is_refused(user):
    user.open(story())
    user.press("#add-gap")
    for words, reason in ("买", "already a gap"), ("hone", "inside a word"):
        user.point_before(at(words))
        expect(user.status).to_contain_text(reason)
    user.press("#add-relation")
    for words, reason in ("买", "already a relation"), ("小王", "needs words before"):
        user.point_before(at(words))
        expect(user.status).to_contain_text(reason)
    user.press("#add-reference")
    user.select(span("他"))
    expect(user.status).to_contain_text("already a reference")
    user.press("[name=cancel]")
    for mark, words, reason in [
        (user.mark("zero", at("买")), "超市。买了", "cannot span its own gap"),
        (user.mark("reference", *span("他")), "他很", "cannot overlap"),
    ]:
        user.press(mark)
        user.choose("Select in the text")
        user.select(span(words))
        expect(user.status).to_contain_text(reason)
        user.press("[name=cancel]")
        user.page.keyboard.press("Escape")
    expect(user.page.locator("#undo")).to_be_disabled()


def test_the_pronoun_follows_the_antecedent(user):
    text = "妈妈、孩子们、老师和桌子都在。来了。"
    gap = text.index("来")
    user.open(document(text, [zero(gap, mention(text, "老师"))]))
    user.press(user.mark("zero", gap))
    for words, pronoun in ("妈妈", "她"), ("桌子", "它"), ("老师", "他"), ("孩子们", "他们"):
        user.choose("Select in the text")
        user.select(span(words, text))
        expect(user.mark("zero", gap)).to_have_text(pronoun + words)
    user.choose("The speaker")
    expect(user.mark("zero", gap)).to_have_text("我们")


def test_entities_are_joined_renamed_and_parted(user):
    def chains():
        example = user.example()
        (gap,), (pronoun,) = example.zeros, example.references
        named = [[STORY[slice(*s)] for s in (e.name, *e.spans)] for e in example.entities]
        return named, gap.antecedents[0], pronoun.antecedents[0]

    user.open(story())
    user.press(user.mark("reference", *span("他")))
    user.choose("Select in the text")
    user.select(span("妈妈"))
    assert chains() == ([["小王", "小王"], ["妈妈", "妈妈", "他"]], span("小王"), span("妈妈"))

    user.press(user.mark("mention", *span("妈妈")))
    user.choose("Merge with")
    user.point_before(at("王"))
    user.choose("Add a mention")
    user.select(span("店里人"))
    user.choose("店里人")
    user.choose("Use as the name")
    assert chains()[0] == [["店里人", "小王", "妈妈", "他", "店里人"]]

    user.press(user.mark("mention", *span("妈妈")))
    user.choose("A different entity")
    user.page.keyboard.press("Escape")
    user.press(user.mark("mention", *span("小王")))
    user.choose("Not a mention")
    parted = [["店里人", "店里人"], ["妈妈", "妈妈", "他"]]
    assert chains() == (parted, span("店里人"), span("妈妈"))


def test_a_connective_is_typed_or_shown_in_the_text(user):
    user.open(story())
    mark = user.mark("relation", at("买"))
    user.press(mark)
    user.card.locator("input").fill("")
    user.card.locator("input").press_sequentially("接着")
    user.page.keyboard.press("Escape")
    assert user.example().relations[0].connective == "接着"
    user.press("#undo")
    expect(mark).to_have_text("然后")

    user.press(mark)
    user.choose("It is in the text")
    user.select(span("买了"))
    user.choose("Select the first")
    user.select(span("去了😀超市"))
    first = user.example().relations[0]
    assert (first.type, first.connective_spans) == ("explicit", (span("买了"),))
    assert first.arg1 == span("去了😀超市")
