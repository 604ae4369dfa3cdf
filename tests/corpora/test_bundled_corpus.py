"""The validator of the project's corpus. Reading it already checks offsets and checksums."""

from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

from unstated.corpora import catalogue
from unstated.corpora.duplicates import near_duplicates
from unstated.corpora.examples import SPLITS, Example
from unstated.corpora.readers.pdtb3 import SENSES
from unstated.references.labels import PRONOUNS_OF, ROLES

NAMES = [name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled]

# These lie in GuoFeng's own texts, whose split is fixed. docs/corpus.md lists them.
GUOFENG_OVERLAPS = {
    ("Baidu_knows-2", "Baidu_knows-5"),
    ("Baidu_knows-3", "Baidu_knows-5"),
    ("Government_Report-6", "Government_Report-5"),
    ("Movie_Subtitle_valid-12", "Movie_Subtitle_test-0"),
}


@cache
def read(name, data):
    return [catalogue.read(name, split, data).examples for split in SPLITS]


@pytest.fixture
def splits(request, name):
    return read(
        name, request.getfixturevalue("corpora") if catalogue.lookup(name).text_from else Path()
    )


SIZES = {
    "unstated-texts": [1602, 201, 200],
    "unstated-gcdt": [40, 5, 5],
    "unstated-guofeng": [273, 41, 103],
    "unstated-pairs-zh": [750, 100, 150],
    "unstated-pairs-en": [750, 100, 150],
    "unstated-passages-zh": [711, 49, 49],
    "unstated-passages-en": [782, 53, 53],
    "unstated-cec": [231, 0, 0],
    "unstated-csrl": [240, 0, 0],
    "unstated-ted": [56, 0, 0],
}


@pytest.mark.parametrize("name", NAMES)
def test_every_document_is_in_one_split_and_fully_labelled(name, splits):
    examples = [example for split in splits for example in split]
    assert [len(split) for split in splits] == SIZES[name]
    assert len({example.id for example in examples}) == len(examples)
    for example in examples:
        for zero in example.zeros:
            assert zero.refers_to in PRONOUNS_OF
            assert not any(start < zero.offset < end for start, end in zero.parts), example.id
            if example.gap_coverage == "all":
                assert zero.role in ROLES and zero.needed is not None
                assert zero.refers_to == "none" or zero.pronoun in (
                    None,
                    *PRONOUNS_OF[zero.refers_to],
                )
        assert all(r.sense in SENSES for r in example.relations if r.type != "none")
        if example.is_pair:
            assert example.relations[0].subsense and example.relations[0].connective


def test_labels_of_every_gap_replace_a_corpus_own_and_keep_its_relations(corpora):
    def count(name, kind):
        return sum(len(getattr(example, kind)) for example in read(name, corpora)[0])

    assert count("unstated-cec", "zeros") == 870
    assert count("unstated-ted", "relations") == count("ted-cdb", "relations")


@pytest.mark.parametrize("name", NAMES)
def test_no_text_nearly_repeats_one_of_another_split(name, splits):
    found = {(a.id, b.id) for pair in combinations(splits, 2) for a, b in near_duplicates(*pair)}
    assert found == (GUOFENG_OVERLAPS if name == "unstated-guofeng" else set())


def test_near_duplicates_are_found_across_script_and_punctuation():
    texts = [
        "小王昨天去超市买了两瓶水。",
        "小王昨天去超市，買了兩瓶水和麵包",
        "老李今天在公园里下棋。",
    ]
    first, *others = (Example(str(n), "zh", "story", text) for n, text in enumerate(texts))
    assert [other.id for _, other in near_duplicates([first], others)] == ["1"]
