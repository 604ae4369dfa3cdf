import pytest

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import SPLITS, Example, GoldRelation, Reading
from unstated.corpora.pairs import by_junction, stripped_pairs
from unstated.corpora.readers import guofeng, pdtb3
from unstated.errors import CorpusError


@pytest.mark.parametrize(
    ("name", "expected"),
    [("guofeng", [2941, 226, 1427]), ("csrl", [630, 165, 795]), ("cec", [233, 25, 81])],
)
def test_gap_counts_are_the_documented_ones(corpora, name, expected):
    splits = [catalogue.read(name, split, corpora).examples for split in SPLITS]
    assert [sum(len(example.zeros) for example in split) for split in splits] == expected


@pytest.mark.parametrize(("name", "expected"), [("gum", 571), ("ted-cdb", 593)])
def test_implicit_test_counts_are_the_documented_ones(corpora, name, expected):
    examples = catalogue.read(name, "test", corpora).examples
    assert sum(r.type == "implicit" for example in examples for r in example.relations) == expected


def test_discogem_is_split_by_source_and_cut_to_the_labelled_sentences(corpora):
    readings = [catalogue.read("discogem", split, corpora) for split in SPLITS]
    assert sum(len(r.examples) + r.left_out.total() for r in readings) == 6505
    sources = [{e.id.partition("#")[0] for e in reading.examples} for reading in readings]
    assert sum(map(len, sources)) == len(set.union(*sources))
    pairs = (example for reading in readings for example in reading.examples)
    pair = next(e for e in pairs if e.id.endswith("#cs_en_batch_01_item_02"))
    assert [line[:7] for line in pair.text.split("\n")] == ["In 2002", "It was "]
    assert (pair.text.count("."), pair.relations[0].subsense) == (2, "Cause.Result")


def test_every_rewrite_row_is_read_or_counted(corpora):
    reading = catalogue.read("rewrite", "test", corpora)
    assert (len(reading.examples), reading.left_out.total()) == (574, 2000 - 574)


def test_guofeng_marks_become_offsets():
    example = guofeng._example("a", "fiction", ["<我>_S看了<书>。", "<他们的>_Pa车坏了。"])
    assert example.text == "看了<书>。\n车坏了。"
    assert [(z.offset, z.role, z.pronoun) for z in example.zeros] == [
        (0, "subject", "我"),
        (7, "possessive", "他们"),
    ]


def test_a_relation_whose_second_argument_comes_first_is_flipped(tmp_path):
    fields = {0: "Implicit", 7: "because", 8: "Contingency.Cause.Reason", 14: "11..18", 20: "0..9"}
    (tmp_path / "a").write_text("|".join(fields.get(n, "") for n in range(34)) + "\nbroken\n")
    left_out = Reading().left_out
    (relation,) = pdtb3.read_relations(tmp_path / "a", "It rained. We left.", left_out)
    assert (relation.arg1, relation.subsense, relation.connective) == ((0, 9), "Cause.Result", None)
    assert left_out == {"malformed rows": 1}


def test_a_missing_corpus_says_how_to_get_it(tmp_path):
    with pytest.raises(CorpusError, match="unstated data download gcdt"):
        catalogue.read("unstated-gcdt", "dev", tmp_path)


@pytest.mark.parametrize("second", [Span(3, 8), Span(6, 8)])
def test_a_connective_is_stripped_whether_or_not_its_argument_holds_it(second):
    cue = (Span(3, 5),)
    relation = GoldRelation(Span(0, 2), second, "explicit", "Comparison", connective_spans=cue)
    (pair,) = stripped_pairs(
        Example("a", "zh", "talk", "下雨。但是，出门。", relations=(relation,))
    )
    assert (pair.text, pair.relations[0].connective) == ("下雨\n出门", "但是")


@pytest.mark.parametrize(
    ("stated", "sense"),
    [(("Expansion", "Conjunction"), "Temporal"), (("Contingency", "Cause.Result"), "Contingency")],
)
def test_only_a_mere_and_takes_the_sense_of_the_implicit_relation_beside_it(stated, sense):
    first, cue = Span(0, 6), (Span(7, 10),)
    relations = (
        GoldRelation(first, Span(11, 16), "explicit", *stated, connective_spans=cue),
        GoldRelation(first, Span(7, 16), "implicit", "Temporal", "Asynchronous.Precedence"),
    )
    (one,) = by_junction(
        Example("a", "en", "story", "I came and slept.", relations=relations)
    ).values()
    assert (one.type, one.sense, one.connective_spans) == ("explicit", sense, cue)
