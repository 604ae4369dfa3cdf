"""Results made by hand, so that no test depends on what a model finds."""

from dataclasses import replace

from builders import document, mention, reference, relation, zero

from unstated.analysis import Entity, Name, Span

STORY = "小王去了😀超市。买了iPhone。妈妈来了，他很高兴。店里人多，等了很久。"


def span(words, text=STORY):
    return Span(text.index(words), text.index(words) + len(words))


def at(words):
    return STORY.index(words)


def story():
    """小王 has a gap and a pronoun. One relation is worth showing, and the other is not."""
    wang, shop = mention(STORY, "小王"), mention(STORY, "超市", 0.05)
    sentences = [span(f"{words}。") for words in STORY.split("。")[:-1]]
    return document(
        STORY,
        [zero(at("买"), wang, score=0.6, candidates=[wang, shop], entity=0)],
        [
            relation(*sentences[0:2], "然后", sense="Temporal", subsense="Asynchronous.Precedence"),
            relation(*sentences[1:3], "并且", sense="Expansion", subsense="Conjunction", score=0.5),
        ],
        [replace(reference(STORY, "他", "小王"), entity=0)],
        entities=[Entity(Name(*span("小王"), "小王"), [span("小王"), span("他")])],
    )


def long_story(repeats):
    line = "小王去了超市。买了两瓶水。"
    text = line * repeats
    starts = range(0, len(text), len(line))
    wang = mention(text, "小王")
    return document(text, [zero(at + 7, replace(wang, start=at, end=at + 2)) for at in starts])
