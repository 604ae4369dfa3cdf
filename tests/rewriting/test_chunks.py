from itertools import pairwise

import pytest
from builders import document, reference
from hypothesis import given
from hypothesis import strategies as st

from unstated import InputError
from unstated.rewriting.chunks import chunks

MANUAL = (
    "# 青禾滤芯\n\n先关水。再拧开。\n\n"
    "## 清洗\n\n每月一次。\n\n```\nrinse\n```\n\n"
    "## 更换\n\n每年一次。\n"
)


def cut(result, size):
    return chunks(result, size=size, skipped=0, threshold=None, keeps_markup=True)


def test_each_section_is_a_chunk_under_its_headings(analyzer):
    found = analyzer.chunks(MANUAL, threshold=1)
    assert [chunk.headings for chunk in found] == [
        ["青禾滤芯"],
        ["青禾滤芯", "清洗"],
        ["青禾滤芯", "更换"],
    ]
    assert found[1].text == "## 清洗\n\n每月一次。\n\n```\nrinse\n```\n\n"
    assert found[1].search_text.startswith("青禾滤芯\n")


def test_a_title_is_a_heading_and_moves_no_offset(analyzer):
    text = "先关水。再拧开。"
    found = analyzer.chunks({"id": 7, "text": text, "title": "滤芯"}, size=4, threshold=1)
    assert [(c.start, c.end, c.text, c.headings) for c in found] == [
        (0, 4, "先关水。", ["滤芯"]),
        (4, 8, "再拧开。", ["滤芯"]),
    ]
    assert found.to_dict()["id"] == 7


def test_a_chunk_prefers_a_paragraphs_end():
    text = "甲来了。乙来了。\n\n丙来了。丁来了。"
    assert [chunk.text for chunk in cut(document(text), 15)] == [
        "甲来了。乙来了。\n\n",
        "丙来了。丁来了。",
    ]


def test_a_chunk_names_what_it_points_back_to():
    text = "Nadia runs the shop. She opens early."
    result = document(text, references=[reference(text, "She", "Nadia")])
    assert [chunk.text for chunk in cut(result, 22)] == [
        "Nadia runs the shop. ",
        "Nadia opens early.",
    ]
    assert [chunk.text for chunk in cut(result, 400)] == [text]


@given(
    st.lists(
        st.sampled_from(["好。", "今天下雨了。", "\n", "\n\n", "# 题\n", " ", "It rained. "]),
        max_size=12,
    ),
    st.integers(12, 40),
)
def test_chunks_cover_the_text_and_keep_to_the_size(pieces, size):
    text = "".join(pieces)
    result = document(text)
    found = cut(result, size)
    assert "".join(chunk.text for chunk in found) == text
    assert all(a.end == b.start for a, b in pairwise(found))
    longest = max((s.end - s.start for s in result.sentences), default=0)
    assert all(len(chunk.text.strip()) <= max(size, longest) for chunk in found)


def test_a_size_must_be_positive(analyzer):
    with pytest.raises(InputError, match="at least 1"):
        analyzer.chunks("好。", size=0)
