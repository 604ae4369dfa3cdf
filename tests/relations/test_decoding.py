from unstated.relations.decoder import batches
from unstated.relations.units import Pair


def test_short_pairs_are_not_padded_to_a_long_one():
    short, long = Pair(0, 10, 20), Pair(0, 1000, 2000)
    assert list(batches([short, short, long, short])) == [[short, short], [long], [short]]
