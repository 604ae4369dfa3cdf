from itertools import cycle

from builders import SPECIAL, tokenised

from unstated.text.history import excerpt
from unstated.text.turns import laid_out


def test_a_long_chat_keeps_its_questions_and_the_openings_of_the_last_answers_lines():
    filler = "，这一点以后再慢慢说" * 20
    answer = "".join(f"{name}是一种选择{filler}。\n" for name in ("甲药", "乙药", "丙药"))
    lines = ["痛风吃什么药", answer, "有便宜的吗", answer.replace("药", "片"), "第三个呢"]
    text, turns = laid_out(zip(cycle(["user", "assistant"]), lines))
    chosen = excerpt(text, tokenised(text, turns=turns), turns, SPECIAL.separator)
    read = "".join(text[token["start"] : token["end"]] for tokens in chosen for token in tokens)
    assert all(words in read for words in ("痛风吃什么药", "有便宜的吗", "甲药", "丙片是一种选择"))
    assert read.endswith("第三个呢") and len(read) < 360
