"""From files in the PDTB's formats, written here with their traps, to the final report."""

import csv
import io
import json
from collections import Counter
from math import log
from random import Random

import numpy as np
import pytest
import spacy
import torch

from unstated.errors import CorpusError, InputError
from unstated.papers.tiasl.classifier import Classifier, scores, training_rows
from unstated.papers.tiasl.model import VARIANTS
from unstated.papers.tiasl.pairs import Pair, open_corpus
from unstated.papers.tiasl.readers import read_corpus
from unstated.papers.tiasl.settings import Settings, for_open_data
from unstated.papers.words import Vocabulary, load_vectors
from unstated.training.networks.tiasl import SparseTensorLayer

FIRST, CAUSE, CONTRAST = (
    '"The café, shut',
    "Contingency.Pragmatic cause.Justification",
    "Comparison",
)
ROWS = [
    ("Implicit", "it rained", [CAUSE, CONTRAST]),
    ("EntRel", "it is old", []),
    ("Explicit", "but so", [CONTRAST]),
]
SECTIONS = {"02": "train", "00": "dev", "21": "test"}


def fields(count, values):
    return [values.get(index, "") for index in range(count)]


def pipe(section, rows):
    lines = (
        fields(
            48,
            {
                0: k,
                1: section,
                2: "01",
                24: FIRST,
                34: second,
                **dict(zip((11, 13), senses, strict=False)),
            },
        )
        for k, second, senses in rows
    )
    return {f"{section}/wsj_{section}01.pipe": "\r\n".join(map("|".join, lines)).encode("latin-1")}


def table(section, rows):
    text = io.StringIO()
    lines = (
        fields(
            57,
            {
                0: k,
                1: section,
                5: "x\n" * 70_000,
                27: FIRST,
                39: second,
                **dict(enumerate(senses, 12)),
            },
        )
        for k, second, senses in rows
    )
    csv.writer(text).writerows([["Relation"], *lines])
    return {f"{section}.csv": text.getvalue().encode()}


def pdtb3(section, rows):
    raw = '.START\r\n\r\nit rained it is old but so "The X café, shut'
    spans = {
        second: f"{raw.index(second)}..{raw.index(second) + len(second)}" for _, second, _ in rows
    }
    lines = [
        fields(
            34,
            {
                0: k,
                14: "37..41;44..54",
                20: spans[second],
                **dict(zip((8, 11), senses, strict=False)),
            },
        )
        for k, second, senses in rows
    ]
    lines.append(fields(34, {0: "Implicit", 8: CONTRAST, 27: "Rejected"}))
    return {
        f"raw/{section}/wsj": raw.encode("latin-1"),
        f"gold/{section}/wsj": "\n".join(map("|".join, lines)).encode(),
    }


def conll(section, rows):
    relations = (
        {
            "DocID": "chtb_1",
            "Type": k,
            "Sense": senses,
            "Arg1": {"RawText": FIRST},
            "Arg2": {"RawText": second},
        }
        for k, second, senses in rows
    )
    return {
        f"conll16st-zh-{SECTIONS[section]}/relations.json": "\n".join(
            map(json.dumps, relations)
        ).encode()
    }


def rels(section, rows):
    lines = [
        f"d\t{FIRST}\t<*> {second}\t1>2\t{k.lower()}\t{';'.join(senses).lower()}"
        for k, second, senses in rows
    ]
    header = "doc\tunit1_txt\tunit2_txt\tdir\trel_type\torig_label"
    return {
        f"eng.pdtb.own_{SECTIONS[section]}.rels": "\n".join(
            [header, *lines, "d\t__\t_ _\t1<2\timplicit\tx"]
        ).encode()
    }


def write(folder, layout, rows=ROWS, spoil=lambda content: content):
    for section in SECTIONS:
        for name, content in layout(section, rows).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(spoil(content))
    return folder


@pytest.mark.parametrize("layout", [pipe, table, pdtb3, conll, rels])
def test_every_layout_gives_the_same_pairs(tmp_path, layout):
    corpus = read_corpus(write(tmp_path, layout), Settings())
    for (pair,) in corpus.splits.values():
        assert (pair.arg1, pair.arg2, pair.senses) == (
            FIRST,
            "it rained",
            ("Contingency", "Comparison"),
        )
        assert pair.document
    assert corpus.left_out.total() == (9 if layout in (pdtb3, rels) else 6)
    assert read_corpus(tmp_path, Settings(level=2)).splits["dev"][0].senses == (
        "Contingency.Pragmatic cause",
    )
    assert read_corpus(tmp_path, Settings(drop_two_classes=True)).splits["dev"] == []


def test_outside_answers_are_right_when_they_match_any_sense(command, tmp_path):
    corpus = write(tmp_path / "pdtb", pipe)
    record = json.loads(command("data", "export", corpus).out)
    (tmp_path / "a").write_text(
        json.dumps({"id": record["id"], "relations": [{"sense": CONTRAST}]})
    )
    assert (
        "sense accuracy | 1 | 100.0"
        in command("evaluate", corpus, "--predictions", tmp_path / "a").out
    )


def test_a_named_split_moves_the_sections(tmp_path):
    corpus = read_corpus(write(tmp_path, pipe), Settings(split="lin"))
    assert [len(pairs) for pairs in corpus.splits.values()] == [2, 0, 0]


@pytest.mark.parametrize(
    ("layout", "old", "new", "problem"),
    [
        (pipe, b"it is old", b"a|b", "wsj_0001.pipe, line 2: expected 48"),
        (pdtb3, b"37..41", b"37..99", "wsj, line 1: .* no span"),
        (conll, b'"Type": "EntRel"', b"", "relations.json, line 2"),
        (rels, b"it is old", b"a\tb", "dev.rels, line 3"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, layout, old, new, problem):
    with pytest.raises(CorpusError, match=problem):
        read_corpus(
            write(tmp_path, layout, spoil=lambda content: content.replace(old, new)), Settings()
        )


def test_masked_and_native_files_say_what_to_do(tmp_path):
    with pytest.raises(CorpusError, match=r"dev\.rels, line 2: the text is masked"):
        read_corpus(write(tmp_path / "masked", rels, []), Settings())
    (tmp_path / "wsj_0001.pdtb").write_text("____Implicit____")
    with pytest.raises(CorpusError, match="convert them to pipe files"):
        read_corpus(tmp_path / "wsj_0001.pdtb", Settings())


def test_a_real_rels_file_is_read(corpora):
    corpus = read_corpus(corpora / "disrpt2025", Settings())
    assert len(corpus.splits["dev"]) > 500
    assert corpus.left_out["relations whose text is masked"] > 0


def test_several_senses_in_training_and_scoring():
    pairs = [Pair("", "", "", senses) for senses in [("A", "B"), ("B",), ("C",), ("C",)]]
    assert [sense for _, sense in training_rows(pairs, ["A", "B", "C"], Random(0))] == list("ABBCC")
    assert [sense for _, sense in training_rows(pairs, ["A", "Other"], Random(0))] == ["A", "Other"]
    assert scores(pairs, list("BBCB"), list("ABC")) == {"f1": 73.33, "accuracy": 75}  # 0.8 and 2/3


def test_the_tensor_over_every_pair_is_equation_12_for_each():
    torch.manual_seed(0)
    layer, first, second = (
        SparseTensorLayer(width=4, slices=3),
        torch.randn(1, 2, 4),
        torch.randn(1, 5, 4),
    )
    torch.testing.assert_close(
        layer.every_pair(first, second)[:, 1, 3], layer(first[:, 1], second[:, 3])
    )


@pytest.mark.parametrize("reading", ["pooled", "word-pair"])
@pytest.mark.parametrize("row", VARIANTS)
def test_padding_changes_no_score(row, reading):
    torch.manual_seed(0)
    model = Classifier(
        row, ["A", "B"], Vocabulary(list("abc")), Settings(reading=reading), torch.randn(5, 4)
    )
    model.network.eval()
    short, long = Pair("", "a b", "c"), Pair("", "a " * 60, "b c a")
    torch.testing.assert_close(model.read([short, long]).logits[:1], model.read([short]).logits)


def test_vectors_are_read_from_both_text_formats(tmp_path):
    for header in "", "3 2\n":
        (tmp_path / "v").write_text(f"{header}a 1 2\n. . . 5 5\nb 3 4 \n")
        vectors = load_vectors(["a", "b", "z"], 50, tmp_path / "v", None)
        assert vectors.table[vectors.vocabulary.encode("baz")].tolist() == [[3, 4], [1, 2], [2, 3]]
    (tmp_path / "v").write_text("a 1 2\nb 3\n")
    with pytest.raises(InputError, match="line 2: expected a word and 2 numbers"):
        load_vectors(["a", "b"], 50, tmp_path / "v", None)


def test_a_spacy_models_vectors_are_cut_to_their_principal_components(tmp_path):
    spacy_model = spacy.blank("en")
    spacy_model.to_disk(tmp_path)
    with pytest.raises(InputError, match="medium or large spaCy model"):
        load_vectors("abz", 1, tmp_path, None)
    for word, vector in {"a": [1, 1, 5], "b": [3, 3, 5], "c": [9, 0, 0]}.items():
        spacy_model.vocab.set_vector(word, np.array(vector, np.float32))
    spacy_model.to_disk(tmp_path)
    vectors = load_vectors("abz", 1, tmp_path, None)
    a, b, unknown = vectors.table[vectors.vocabulary.encode("abz"), 0].tolist()
    assert (abs(a), a + b, unknown) == pytest.approx((0.6, 0, 0), abs=1e-6)
    assert "2 of the corpus's 3 words" in vectors.origin


def test_balanced_classes_count_equally_in_the_loss():
    pairs = [Pair("", "a", "a", (sense,)) for sense in "AAAB"]

    def loss(**changes):
        settings = Settings(dropout=0, **changes)
        model = Classifier("lstm", ["A", "B"], Vocabulary(["a"]), settings, torch.zeros(3, 2))
        output = model.network.classifier[-1]
        output.weight.data.zero_()
        output.bias.data = torch.tensor([0.8, 0.2]).log()
        return model.plan(pairs, 1).losses(0)[0].item()

    assert loss() == pytest.approx(-log(0.8**3 * 0.2) / 4)
    assert loss(balance_classes=True) == pytest.approx(-log(0.8 * 0.2) / 2)


def test_the_open_pairs_are_scored_on_peoples_labels_alone(corpora):
    corpus = open_corpus(corpora, Settings(corpora="discogem, unstated-pairs-en"))
    assert [Counter(pair.source for pair in pairs) for pairs in corpus.splits.values()] == [
        {"discogem": 4385, "unstated-pairs-en": 750},
        {"discogem": 626},
        {"discogem": 1488},
    ]


def test_an_added_corpus_that_is_missing_is_left_out_aloud(tmp_path, caplog):
    assert for_open_data(tmp_path)["corpora"] == [
        "gum",
        "unstated-passages-en",
        "unstated-pairs-en",
    ]
    assert "run `unstated data download discogem`" in caplog.text


def test_from_files_to_report_and_a_saved_model(command, tmp_path):
    rows = [
        ("Implicit", word, [sense])
        for word, sense in (("so", CAUSE), ("but", CONTRAST), ("then", "Temporal"))
    ]
    (tmp_path / "vectors.txt").write_text("so 3 0 0\nbut 0 3 0\nthen 0 0 3\n")
    corpus, output = ["--corpus", write(tmp_path / "pdtb", pipe, rows)], tmp_path / "out"
    settings = [
        "optimiser=adam",
        "learning_rate=0.05",
        "reading=pooled",  # one score a word pair can hardly part three classes
        "epochs=20",
        "length=6",
        "state_size=8",
        "lambda_m=0.3",
        "binary_seeds=1",
    ]
    options = [part for setting in settings for part in ("--set", setting)]
    given = "reproduce", "tiasl", *corpus, "--vectors", tmp_path / "vectors.txt", *options
    four_way = command(*given, "--seeds", 2, "-o", output, "--set", "binary_seeds=0")
    assert four_way.err.count("on dev") == 12
    assert "| Baseline | 16.7 | 33.3 |" in (output / "report.md").read_text("utf-8")
    assert command(*given, "--seeds", 2, "-o", output).err.count("on dev") == 18
    report = (output / "report.md").read_text("utf-8")
    assert "| Baseline | 50.0 | 50.0 | 50.0 | 16.7 | 33.3 |" in report
    assert "| 100.0 ± 0.0 | 100.0 ± 0.0 |\n\nOf TIASL's" in report
    assert "| TIASL over Bi-LSTM | +0.0 (+0.0 to +0.0) |" in report
    runs = json.loads((output / "scores.json").read_bytes())["runs"]
    assert runs["k-max/all-classes"][0]["sparsity"] == 0 < runs["tiasl/all-classes"][0]["sparsity"]

    tuning = *given, "-o", tmp_path / "tuned", "--seeds", 1, "--row"
    assert "add --dev-only" in command(*tuning, "lstm").err
    assert "give one of lstm, " in command(*tuning, "rnn", "--dev-only").err
    assert command(*tuning, "lstm", "--dev-only").status == 0
    ((name, (result,)),) = json.loads((tmp_path / "tuned/scores.json").read_bytes())["runs"].items()
    assert (name, "f1" in result) == ("lstm/all-classes", False)

    model = output / "models" / "tiasl-1"
    assert json.loads(command("reproduce", "evaluate", model, *corpus).out)["f1"] == 100
    record = json.dumps({"arg1": FIRST, "arg2": "then"}).encode()
    assert json.loads(command("reproduce", "apply", model, stdin=record).out)["sense"] == "Temporal"
