import numpy as np
from builders import SPECIAL, tokenised, words_of
from hypothesis import given
from hypothesis import strategies as st

from unstated.text.windows import LONGEST_SEGMENT, windows

STORY = "甲来了。乙走了。丙哭了。丁笑了。"


def test_a_window_repeats_as_many_sentences_as_fit_in_the_overlap():
    first, second = windows(tokenised(STORY), size=13, overlap=8)
    assert words_of(STORY, first.body) == "甲来了。乙走了。丙哭了。"
    assert words_of(STORY, second.context) == "乙走了。丙哭了。"
    assert words_of(STORY, second.body) == "丁笑了。"


def test_a_long_sentence_is_cut_after_a_pause():
    text = "甲" * 99 + "，" + "乙" * 99 + "。"
    first, second = windows(tokenised(text), size=150, overlap=0)
    assert (len(first.body), first.ends_sentence, second.ends_sentence) == (100, False, True)


def test_the_memory_holds_only_what_the_context_does_not_show():
    sentences = tokenised(STORY)
    _, window = windows(sentences, size=13, overlap=4)
    tokens = window.tokens(SPECIAL, [sentences[0][:1], sentences[2][:1]])
    assert words_of(STORY, tokens[tokens["in_memory"]]) == "甲"
    assert tokens["id"][:4].tolist() == [SPECIAL.start, ord("甲"), SPECIAL.memory, ord("丙")]


@given(st.lists(st.integers(1, 300), min_size=1, max_size=8), st.integers(0, LONGEST_SEGMENT))
def test_every_token_is_in_one_body_and_no_window_is_too_long(lengths, overlap):
    sentences = tokenised("".join("字" * length + "。" for length in lengths))
    cut = list(windows(sentences, 2 * LONGEST_SEGMENT, overlap))
    assert np.array_equal(np.concatenate([w.body for w in cut]), np.concatenate(sentences))
    assert all(len(w.context) + len(w.body) <= 2 * LONGEST_SEGMENT for w in cut)
