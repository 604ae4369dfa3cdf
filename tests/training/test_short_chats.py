from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldZero
from unstated.text.turns import laid_out
from unstated.training.data.short_chats import short_chats

TEA = "龙井贵吗", "龙井分很多等级，价格不一。也可以试试毛峰。"
RAIL = "高铁几点开", "最早六点。"


def chat(history, last, about=None):
    text, turns = laid_out(zip("ABA", (*history, last), strict=True))
    start = turns[-1].start
    spans = (Span(text.index(about), text.index(about) + 2),) if about else ()
    labels = {"zeros": (GoldZero(start, antecedents=spans),), "gaps_from": start}
    return Example(
        last, "zh", "chat", text, tuple(turns), standalone=(about or "") + last, **labels
    )


def test_a_history_is_cut_and_keeps_only_the_turns_that_it_can_answer_for():
    given = [chat(TEA, "怎么泡", "龙井"), chat(TEA, "产自哪里", "毛峰"), chat(RAIL, "怎么办签证")]
    own, borrowed = (found for found in short_chats(given) if found.text.startswith("龙井"))
    history = "龙井贵吗\n龙井分很多等级，价格不一。\n"
    assert (own.text, borrowed.text) == (history + "怎么泡", history + "怎么办签证")
    assert (own.zeros[0].offset, own.zeros[0].antecedents) == (19, ((0, 2),))
    assert (borrowed.gaps_from, borrowed.turns[-1].start, borrowed.zeros[0].offset) == (19, 19, 19)
