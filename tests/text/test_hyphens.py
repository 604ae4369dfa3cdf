import pytest
from builders import tokenised

from unstated.text.hyphens import unbroken


@pytest.mark.parametrize(
    ("broken", "expected"),
    [
        ("the govern-\nment", "the government"),
        ("be-\r\n  cause", "because"),
        ("a dog-\nowner", "a dog-owner"),
        ("pros -\nand cons", "pros -\nand cons"),
        ("anti-\nRoman", "anti-\nRoman"),
    ],
)
def test_a_word_is_joined_across_a_line_end(broken, expected):
    assert unbroken(broken) == expected


def test_the_model_reads_a_broken_word_whole():
    (tokens,) = tokenised("Left be-\ncause of rain.", "en")
    word = tokens[tokens["start"] == 5]
    assert ("".join(map(chr, word["id"])), word["end"][0]) == ("because", 14)
