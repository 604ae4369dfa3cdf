from collections import Counter

import pytest

from unstated.corpora import catalogue
from unstated.corpora.examples import SPLITS
from unstated.corpora.readers import gap, gum_dep, litbank
from unstated.corpora.readers.follow_ups import follow_up
from unstated.errors import CorpusError

TREES = """# newpar
1 Ada PROPN NNP 3 nsubj Entity=(1-person-n-n-c-1-coref
2 Okafor PROPN NNP 1 flat Entity=1)
3 bought VERB VBD 0 root _
4 a DET DT 5 det Entity=(2-object-n-n-c-2-coref
5 pump NOUN NN 3 obj _
6 that PRON WDT 7 nsubj _
7 hums VERB VBZ 5 acl:relcl Entity=2)|SpaceAfter=No
8 . PUNCT . 3 punct _

# newpar
1-2 It's _ _ _ _ _
1 It PRON PRP 4 nsubj Entity=(2-object-g-n-c-1-ana)
2 's AUX VBZ 4 cop _
3 her PRON PRP$ 4 nmod:poss Entity=(2-object-g-n-c-2-pred(1-person-g-n-c-1-ana)
4 pride NOUN NN 0 root Entity=2)|SpaceAfter=No
5 . PUNCT . 4 punct _

1 Okafor PROPN NNP 2 nsubj Entity=(1-person-g-n-c-1-coref)
2 says VERB VBZ 0 root _
3 it PRON PRP 4 expl _
4 rains VERB VBZ 2 ccomp _
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def words(example, spans):
    return [example.text[start:end] for start, end in spans]


def references(example):
    return [(*words(example, [r.span]), words(example, r.antecedents)) for r in example.references]


def conllu_row(line):
    if not line[:1].isdigit():
        return line
    number, form, upos, xpos, head, relation, misc = line.split()
    return "\t".join([number, form, "_", upos, xpos, "_", head, relation, "_", misc])


def test_gum_mentions_follow_the_guidelines(tmp_path):
    write(tmp_path / "dep/GUM_news_pump.conllu", "\n".join(map(conllu_row, TREES.split("\n"))))
    reading = gum_dep.read(tmp_path, "train")
    (example,) = reading.examples
    assert (
        example.text
        == "Ada Okafor bought a pump that hums.\n\nIt's her pride. Okafor says it rains"
    )
    assert references(example) == [
        ("It", ["a pump"]),
        ("her", ["Ada Okafor", "Okafor"]),
        ("Okafor", ["Ada Okafor", "her"]),
        ("it", []),
    ]
    assert example.references[-1].refers_to == "none"
    assert words(example, [entity.name for entity in example.entities]) == ["Ada Okafor", "a pump"]
    assert reading.left_out == {"predicates": 1}


def test_a_broken_tree_is_reported(tmp_path):
    write(tmp_path / "dep/GUM_news_pump.conllu", "1\tAda\n")
    with pytest.raises(CorpusError, match="not CoNLL-U"):
        gum_dep.read(tmp_path, "train")


def test_litbank_is_detokenised_and_trimmed(tmp_path):
    write(tmp_path / "coref/tsv/1_brat.txt", "A cook , who sang , left .\nI miss her .\n")
    rows = [
        "MENTION T0 0 0 0 4 _ PER NOM",
        "MENTION T1 1 0 1 0 _ PER PRON",
        "MENTION T2 1 2 1 2 _ PER PRON",
        "COREF T0 cook",
        "COREF T1 me",
        "COREF T2 cook",
    ]
    write(tmp_path / "coref/tsv/1_brat.ann", "\n".join(rows).replace(" ", "\t"))
    (example,) = litbank.read(tmp_path, "test").examples
    assert example.text == "A cook, who sang, left. I miss her."
    assert references(example) == [("her", ["A cook"])]


@pytest.mark.parametrize(
    ("label", "refers_to", "rivals"), [("TRUE", "text", ["Bea"]), ("FALSE", None, ["Ada", "Bea"])]
)
def test_gap_keeps_wrong_names_as_rivals(tmp_path, label, refers_to, rivals):
    row = f"t-1|Ada told Bea she won.|she|13|Ada|0|{label}|Bea|9|FALSE|url"
    write(tmp_path / "gap-test.tsv", "header\n" + row.replace("|", "\t"))
    (example,) = gap.read(tmp_path, "test").examples
    (reference,) = example.references
    assert (reference.refers_to, words(example, reference.rivals)) == (refers_to, rivals)


def chat(question, rewrite):
    return follow_up("1#2", [("user", "Describe Lyon."), ("user", question)], rewrite, Counter())


def test_a_replaced_pronoun_is_a_reference():
    assert references(chat("What is its size?", "What is Lyon's size?")) == [("its", ["Lyon"])]


def test_an_inserted_phrase_is_a_gap():
    example = chat("What is the size?", "What is the size of Lyon?")
    (zero,) = example.zeros
    assert (example.gaps_from, zero.offset, zero.preposition) == (15, 31, "of")
    assert zero.antecedents == ((9, 13),)


def test_words_from_outside_the_history_label_nothing():
    example = chat("Is it big?", "Is the city big?")
    assert (example.references, example.standalone) == ((), "Is the city big?")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gum-dep", [177, 30, 30]),
        ("litbank", [80, 10, 10]),
        ("gap", [2000, 454, 2000]),
        ("canard", [2400, 343, 687]),
        ("cast", [684, 0, 216]),
        ("mtrag", [617, 160, 507]),
    ],
)
def test_real_counts_and_spans(corpora, name, expected):
    splits = [catalogue.read(name, split, corpora).examples for split in SPLITS]
    assert [len(split) for split in splits] == expected
    examples = [example for split in splits for example in split]
    assert len({example.id for example in examples}) == len(examples)
    for example in examples:
        spans = [span for entity in example.entities for span in entity.spans]
        assert len(spans) == len(set(spans))
        spans += [reference.span for reference in example.references]
        assert all(phrase and phrase == phrase.strip() for phrase in words(example, spans))
