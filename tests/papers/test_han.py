"""From files in OntoNotes' formats, written here with their traps, to the final report."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, GoldZero
from unstated.errors import CorpusError, InputError
from unstated.papers.han import ontonotes
from unstated.papers.han.batches import Batcher
from unstated.papers.han.model import BASELINE, FEATURES, FULL, VARIANTS
from unstated.papers.han.open_data import open_corpus, text_items
from unstated.papers.han.resolver import Resolver, f_score
from unstated.papers.han.settings import Settings
from unstated.papers.han.tagged import Tagged
from unstated.papers.han.trees import parse_trees
from unstated.papers.words import Vocabulary

TREES = [
    "(TOP (IP (NP-SBJ (-NONE- *pro*))\n    (VP (VV 听说)) (PU 。)))",
    "(TOP (IP (NP-PN-SBJ-1 (NR 小王)) (VP (VV 买) (NP-OBJ (CP (WHNP-2 (-NONE- *OP*))\n"
    "    (CP (IP (NP-SBJ (-NONE- *T*-2)) (VP (VA 新))) (DEC 的))) (NP (NN 书)))) (PU <)))",
    "(TOP (IP (NP-SBJ=3 (PN 他)) (VP (VV 笑)) (PU ，) (IP (NP-TPC (-NONE- *pro*))\n"
    "    (NP-SBJ (-NONE- *pro*)) (VP (VV 想) (IP (NP-SBJ (-NONE- *PRO*)) (VP (VV 看))))) (PU 。)))",
]
COREF = """\ufeff<DOC DOCNO="d">
<TEXT PARTNO="000">
<COREF ID="b" TYPE="IDENT">*pro*</COREF> 听说 。
</TEXT>
<TEXT PARTNO="001">
<COREF ID="a" TYPE="IDENT" SPEAKER="A B"><COREF ID="b" TYPE="APPOS">小王</COREF></COREF> \
买 <COREF ID="b" TYPE="IDENT">*OP* *T*-2 新 的 书</COREF> -LAB-
<COREF ID="a" TYPE="IDENT">他</COREF> 笑 ， <COREF ID="b" TYPE="IDENT">*pro*</COREF> \
<COREF ID="a" TYPE="IDENT">*pro*</COREF> 想 *PRO* 看 。
</TEXT>
</DOC>
"""
CHAINS = """
    Chain b (APPOS)
        HEAD   1.0-0      小王
        ATTRIB 2.3-3      *pro*

    Chain a (IDENT)
               1.0-0      小王
               2.0-0      他
               2.4-4      *pro*

    Chain b (IDENT)
               1.2-6      *OP* *T*-2 新
                          9.9-9 的 书
               2.3-3      *pro*
"""
ONF = (
    "".join(
        f"{'-' * 120}\n\nPlain sentence:\n---------------\n    …\n\nTree:\n-----\n    {tree}\n\n"
        "Leaves:\n-------\n    0   x\n           coref: IDENT        a     0-0    x\n\n"
        for tree in TREES
    )
    + f"{'=' * 120}\nCoreference chains for section 0:\n---------------------------------\n{CHAINS}"
)
PARSE = "\n\n".join(TREES)
PUPPY = Example(
    "a",
    "zh",
    "",
    "老师的女儿买了一只小狗。很高兴。",
    zeros=(GoldZero(12, antecedents=(Span(0, 5),)),),
)


def release(tmp_path, **files):
    folder = tmp_path / "release" / "chinese" / "annotations" / "nw" / "own" / "00"
    folder.mkdir(parents=True, exist_ok=True)
    for number in (0, 1, 2, 3, 9):
        for suffix, text in (files or {"parse": PARSE, "coref": COREF}).items():
            (folder / f"doc_000{number}.{suffix}").write_text(text, encoding="utf-8")
    (folder / "doc_0004.parse").write_text(PARSE, encoding="utf-8")
    return tmp_path / "release"


@pytest.fixture
def items(tmp_path):
    return ontonotes.read_corpus(release(tmp_path), Settings()).parts["test"].items


@pytest.mark.parametrize("files", [{}, {"onf": ONF}], ids=["parse", "onf"])
def test_zeros_candidates_and_splits(tmp_path, files):
    corpus = ontonotes.read_corpus(release(tmp_path, **files), Settings())
    topic, subject = corpus.parts["test"].items
    assert [(part.documents, part.words) for part in corpus.parts.values()] == [
        (2, 28),
        (1, 14),
        (1, 14),
    ]
    assert corpus.left_out == {"documents outside the split": 1, "documents without coreference": 1}
    assert (topic.gap, subject.gap, subject.source) == (3, 3, "NW")
    assert ["".join(candidate.words) for candidate in subject.candidates] == [
        "小王",
        "新的书",
        "他",
    ]
    assert [[c.is_right for c in item.candidates] for item in (topic, subject)] == [
        [0, 1, 0],
        [1, 0, 1],
    ]


def test_the_corpus_is_exported_for_other_systems(command, tmp_path):
    record = json.loads(command("data", "export", release(tmp_path), "--labels").out)
    assert record["text"] == "听说。\n小王买新的书<\n他笑，想看。"
    assert record["gaps"] == [15, 15]
    assert [zero["antecedents"] for zero in record["zeros"]] == [[[7, 10]], [[4, 6], [12, 13]]]


def test_the_features_of_a_pair(items):
    assert set(items[1].candidates[0].features) == {
        "distance 1",
        "zero subject",
        "zero clause embedded",
        "both subjects",
        "different verb",
        "candidate role SBJ",
        "candidate PN",
        "candidate child of IP",
        "candidate clause main",
    }


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"parse": PARSE.replace("(PU 。)))", "(PU 。))", 1), "coref": COREF}, "parse, line 1"),
        ({"parse": PARSE.replace("VV 笑", "VV 笑 了"), "coref": COREF}, "parse, line 7"),
        ({"parse": PARSE, "coref": COREF.replace(" 笑", "")}, "coref, line 7"),
        ({"parse": PARSE, "coref": COREF.replace("他</COREF>", "他")}, "coref, line 7"),
        (
            {"onf": ONF.replace("2.4-4", "2.9-9")},
            f"onf, line {len(ONF[: ONF.index('2.4-4')].splitlines())}",
        ),
    ],
    ids=range(5),
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, files, place):
    with pytest.raises(CorpusError, match=f"doc_0000.{place}: "):
        ontonotes.read_corpus(release(tmp_path, **files), Settings())


@given(st.data())
def test_no_damage_crashes_a_reader(data):
    def damaged(text):
        start, end = (data.draw(st.integers(0, len(text))) for _ in range(2))
        return text[:start] + text[end if data.draw(st.booleans()) else start + 1 :]

    with suppress(InputError):
        assert all(tree.start == 0 for tree in parse_trees(damaged(PARSE)))
    with suppress(InputError):
        assert all(
            m.first <= m.last
            for chain in ontonotes._coref(damaged(COREF), parse_trees(PARSE))
            for m in chain
        )
    with suppress(InputError):
        assert ontonotes._onf(damaged(ONF))[0]


def test_equation_15_counts_a_zero_without_candidates_for_recall_alone(items):
    empty = replace(items[0], candidates=())
    assert f_score([*items, empty], [1, 1, None]) == 40  # precision 1/2, recall 1/3


def test_chunks_stand_in_for_trees():
    (item,) = text_items(PUPPY, "own", Settings())
    found = {"".join(candidate.words): candidate.is_right for candidate in item.candidates}
    assert found == {"老师": 0, "女儿": 0, "老师的女儿": 1, "小狗": 0, "一只小狗": 0}


def test_the_proposer_reaches_past_two_sentences_and_only_backwards():
    text = "王芳是一名医生。天黑了。雨很大。路很滑。还是赶到了医院，救了病人。"
    zero = GoldZero(text.index("还是"), antecedents=(Span(0, 2),))
    example = Example("a", "zh", "", text, zeros=(zero,))
    (item,) = text_items(example, "own", Settings(candidates="proposer"))
    (right,) = (candidate for candidate in item.candidates if candidate.is_right)
    assert ("".join(right.words), right.back) == ("王芳", 4)
    assert "distance 3" in right.features
    assert all(candidate.back for candidate in item.candidates)


def test_a_candidate_may_cut_a_word():
    sentence = Tagged(("其原", "素材"), ["r", "n"], [Span(3, 5), Span(6, 8)])
    assert sentence.cut_at(3) == sentence.cut_at(5) == sentence.cut_at(8) == sentence
    assert sentence.cut_at(4) == Tagged(
        ("其", "原", "素材"), ["r", "r", "n"], [Span(3, 4), Span(4, 5), Span(6, 8)]
    )


def test_stored_candidates_give_the_same_items(tmp_path):
    settings = Settings(corpora="unstated-texts", candidates="proposer", most_documents=3)
    first, again = (open_corpus(tmp_path, settings, ["dev"]).needed("dev") for _ in range(2))
    example = catalogue.read("unstated-texts", "dev", tmp_path).examples[0]
    assert first == again
    assert first[0] in text_items(example, "unstated-texts", settings)


@pytest.mark.parametrize(("row", "is_read"), [(FULL, True), (BASELINE, False)])
def test_only_the_baseline_ignores_a_candidates_context(items, row, is_read):
    item, name = items[1], items[1].candidates[0]
    moved = replace(item, candidates=(replace(name, sentence=("小王", "书", "新")),))
    vocabulary = Vocabulary(sorted(name.sentence))
    batcher = Batcher.fit(items, vocabulary, Settings(state_size=8, hidden_size=8))
    torch.manual_seed(0)
    model = Resolver(row, batcher, torch.randn(len(vocabulary), 4))
    model.network.eval()
    before, after = model.scores([item, moved])
    assert (abs(before[0] - after[0]) > 1e-5) == is_read


def test_each_ablation_changes_the_scores_and_company_does_not(items):
    items = [items[0], replace(items[1], gap=1, candidates=items[1].candidates[:2])]
    vocabulary = Vocabulary(sorted({word for c in items[0].candidates for word in c.sentence}))
    batcher = Batcher.fit(items, vocabulary, Settings(state_size=8, hidden_size=8))
    seen = set()
    for row in VARIANTS.keys() - {FEATURES, "no-margin", "no-similarity"}:
        torch.manual_seed(0)
        model = Resolver(row, batcher, torch.randn(len(vocabulary), 4))
        model.network.eval()
        together = model.scores(items)
        assert together == [pytest.approx(model.scores([item])[0], abs=1e-6) for item in items]
        seen.add(round(together[0][0], 5))
    assert len(seen) == 5


def test_from_files_to_report_and_a_saved_model(command, tmp_path):
    (tmp_path / "vectors.txt").write_text("2 3\n小王 1 0 0\n书 0 1 0\n", encoding="utf-8")
    settings = [
        "state_size=8",
        "hidden_size=8",
        "epochs=12",
        "learning_rate=0.05",
        "dropout=0",
        "estimate_boundaries=true",
    ]
    corpus, output = ["--corpus", release(tmp_path)], tmp_path / "out"
    arguments = [
        "reproduce",
        "han-pl",
        *corpus,
        "--vectors",
        tmp_path / "vectors.txt",
        "--seeds",
        2,
        "-o",
        output,
    ]
    arguments += [part for setting in settings for part in ("--set", setting)]
    assert command(*arguments).status == 0
    report = (output / "report.md").read_text("utf-8")
    assert "| Nearest candidate | 50.0 | 50.0 |" in report
    assert "| HAN-PL | 100.0 ± 0.0 | 100.0 ± 0.0 |" in report
    assert "| Without self-attention | 100.0 ± 0.0 | +0.0 (+0.0 to +0.0) |" in report
    assert all(
        (output / name).read_bytes()[1:4] == b"PNG" for name in re.findall(r"\((\S+png)\)", report)
    )
    assert json.loads((output / "scores.json").read_bytes())["runs"]["han-pl"][0]["boundaries"] != [
        0.3,
        0.4,
    ]

    (output / "runs" / "no-margin" / "seed-2" / "result.json").unlink()
    assert command(*arguments).err.count("on dev") == 1
    assert "other settings" in command(*arguments, "--set", "margin=1").err

    model = output / "models" / "han-pl-1"
    assert json.loads(command("reproduce", "evaluate", model, *corpus).out)["f"] == 100
    first, topic, _ = map(
        json.loads, command("reproduce", "apply", model, stdin=PARSE.encode()).out.splitlines()
    )
    assert (first["antecedent"], topic["antecedent"]["words"]) == (None, ["新", "的", "书"])
