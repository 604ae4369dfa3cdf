import pytest

from unstated.analysis import Mention, Name
from unstated.references.agreement import clashes, pair_for


@pytest.mark.parametrize(
    ("reference", "mentions", "expected"),
    [
        ("She", ["Omar", "he"], True),
        ("her", ["Nadia", "She"], False),
        ("he", ["Omar"], False),
        ("they", ["the firm", "it"], False),
        ("它們", ["老王", "他"], True),
        ("Okafor", ["Nadia Okafor"], False),
        ("Okafor", ["Omar Reyes", "he"], True),
        ("the WHO", ["the World Health Organization"], False),
        ("The company", ["Brightwell"], False),
        ("这台 Kindle", ["iPad"], True),
    ],
)
def test_a_reference_clashes_by_gender_or_by_a_name_of_its_own(reference, mentions, expected):
    assert clashes(reference, mentions) is expected


@pytest.mark.parametrize(
    ("reference", "scores", "expected"),
    [
        ("both", (0.5, 0.4), 0.8),
        ("他俩", (0.5, 0.25), 0.5),
        ("both", (0.9, 0.1), None),  # one phrase names the two
        ("the drug", (0.5, 0.4), None),
        ("那十两银子", (0.5, 0.4), None),
    ],
)
def test_a_phrase_for_two_takes_the_two_candidates_that_share_its_belief(
    reference, scores, expected
):
    pair = pair_for(reference, [Mention(4, 7, "ash", scores[0]), Mention(0, 3, "oak", scores[1])])
    parts = Name(0, 3, "oak"), Name(4, 7, "ash")
    assert pair == (expected and Mention(0, 3, "oak", expected, parts))
