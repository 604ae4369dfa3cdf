"""The validator of the project's corpus. Reading it already checks offsets and checksums."""

from functools import cache
from itertools import chain, combinations
from pathlib import Path

import pytest

from unstated.corpora import catalogue
from unstated.corpora.duplicates import near_duplicates
from unstated.corpora.examples import SPLITS, Example
from unstated.corpora.readers.pdtb3 import SENSES
from unstated.references.labels import PRONOUNS_OF, ROLES
from unstated.text.pro_forms import is_pro_form

NAMES = [name for name, corpus in catalogue.CORPORA.items() if corpus.is_bundled]
WITH_CHAINS = [
    name for name in NAMES if name.split("-")[1] in ("real", "questions", "follow", "gcdt")
]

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
    "unstated-real-zh": [482, 42, 51],
    "unstated-real-en": [96, 12, 15],
    "unstated-questions-zh": [8209, 657, 594],
    "unstated-questions-en": [6309, 396, 351],
    "unstated-follow-ups-zh": [7506, 0, 0],
    "unstated-follow-ups-en": [12069, 0, 0],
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
    assert len({(example.source, example.id) for example in examples}) == len(examples)
    for example in examples:
        for zero in example.zeros:
            assert zero.refers_to in PRONOUNS_OF
            assert not any(start < zero.offset < end for start, end in zero.parts), example.id
            if example.gap_coverage == "all":
                assert zero.role in ROLES and zero.needed is not None
                forms = PRONOUNS_OF[zero.refers_to]
                assert zero.refers_to == "none" or zero.pronoun in (None, *forms)
        assert all(r.sense in SENSES for r in example.relations if r.type != "none")
        if example.is_pair:
            assert example.relations[0].subsense and example.relations[0].connective


@pytest.mark.parametrize("name", WITH_CHAINS)
def test_chains_are_whole_and_have_names(name, splits):
    for example in chain(*splits):
        text, chains = example.text, [set(entity.spans) for entity in example.entities]
        for entity in example.entities:
            assert not is_pro_form(text[slice(*entity.name)]), example.id
        for anaphor in (*example.zeros, *example.references):
            within_turn = any(span.start >= example.gaps_from > 0 for span in anaphor.antecedents)
            own = {getattr(anaphor, "span", None)}
            if anaphor.antecedents and not within_turn:
                assert {*anaphor.antecedents} in [spans - own for spans in chains], example.id


@pytest.mark.parametrize("name", ["unstated-real-zh", "unstated-real-en"])
def test_the_held_out_sources_are_in_dev_and_test_alone(name, splits):
    train, dev, test = ({e.source for e in split} & {*catalogue.HELD_OUT} for split in splits)
    assert not train and dev == test != set()


def test_a_translation_is_in_the_split_of_its_original(corpora):
    places = {
        (example.id.partition("/")[2], split)
        for name in ("unstated-real-zh", "unstated-real-en")
        for split, examples in enumerate(read(name, corpora))
        for example in examples
        if example.source == "text-ntrex"
    }
    assert len(places) == len(dict(places))


def test_labels_of_every_gap_replace_a_corpus_own_and_keep_its_relations(corpora):
    def count(name, kind):
        return sum(len(getattr(example, kind)) for example in read(name, corpora)[0])

    assert count("unstated-cec", "zeros") == 870
    assert count("unstated-ted", "relations") == count("ted-cdb", "relations")


@pytest.mark.parametrize("name", NAMES)
def test_no_text_nearly_repeats_one_of_another_split(name, splits):
    splits = [
        [*{e.id.partition("#")[0]: e for e in split}.values()] for split in splits
    ]  # histories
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
