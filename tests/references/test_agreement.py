import pytest

from unstated.references.agreement import clashes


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
