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
    ("reference", "best", "scores", "expected"),
    [
        ("both", "ash", (0.5, 0.4), 0.8),
        ("他俩", "ash", (0.25, 0.15), 0.1),
        ("both", "ash and elm", (0.9, 0.1), None),
        ("这两个孩子", "孩子", (0.6, 0.3), None),
        ("the drug", "ash", (0.5, 0.4), None),
        ("那十两银子", "ash", (0.5, 0.4), None),
    ],
)
def test_a_phrase_for_two_takes_the_two_best_candidates(reference, best, scores, expected):
    pair = pair_for(reference, [Mention(4, 7, best, scores[0]), Mention(0, 3, "oak", scores[1])])
    parts = Name(0, 3, "oak"), Name(4, 7, best)
    assert pair == (expected and Mention(0, 3, "oak", expected, parts))


def test_a_pair_never_has_one_part_inside_the_other():
    candidates = (
        Mention(7, 10, "ash", 0.5),
        Mention(0, 10, "oak or ash", 0.3),
        Mention(0, 3, "oak", 0.2),
    )
    assert [part.text for part in pair_for("both", candidates).parts] == ["oak", "ash"]
