import pytest

from unstated.evaluation.differences import paired_difference
from unstated.evaluation.metrics import Tally, accuracy


def run(*documents):
    """Each document is a string of its items: 1 is right, and 0 wrong."""
    tally = Tally()
    for name, items in enumerate(documents):
        for item in items:
            tally.add_item(str(name), "", "", item == "1")
    return tally


def test_a_lead_that_is_the_same_everywhere_is_certain_however_the_scores_vary():
    first = [run("11", "10"), run("10", "10")]
    second = [run("10", "00"), run("00", "00")]
    assert str(paired_difference(first, second, accuracy)) == "+50.0 (+50.0 to +50.0)"


def test_a_lead_in_one_document_of_two_may_be_none_however_many_its_items():
    first, second = run("1" * 50, "0" * 50), run("0" * 50, "0" * 50)
    assert paired_difference([first], [second], accuracy) == (50, 0, 100)


def test_a_lead_at_one_seed_of_two_may_be_none_however_many_the_documents():
    right, wrong = run(*"1" * 50), run(*"0" * 50)
    assert paired_difference([wrong, wrong], [right, wrong], accuracy) == (-50, -100, 0)


def test_independent_items_get_the_binomial_interval():
    first, second = run(*"10" * 200), run(*"0" * 400)
    expected = 50, 50 - 1.96 * 2.5, 50 + 1.96 * 2.5
    assert paired_difference([first], [second], accuracy) == pytest.approx(expected, abs=0.4)
