import json
import pickle
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice
from multiprocessing import get_context

import numpy as np
import pytest
from builders import undo
from hypothesis import given, settings
from hypothesis import strategies as st

import unstated
from unstated import Document, Failure, InputError
from unstated.references.labels import ROLES
from unstated.references.ranking import WindowRanker

STORY = "小王去了超市。买了两瓶水。"
TEXTS = [
    STORY,
    "The match was cancelled. The pitch was flooded.",
    "老张退休了，每天在公园下棋。" * 30,
    "",
]


def test_a_carried_subject_is_found_and_rewritten():
    document = unstated.analyze(STORY)
    assert [(z.offset, z.sentence, z.antecedent.text) for z in document.zeros] == [(7, 1, "小王")]
    assert document.rewrite().text == "小王去了超市。小王买了两瓶水。"


@pytest.mark.parametrize("opening", ["😀", "★ ", "“", "（", "——"])
def test_no_candidate_has_a_stray_mark_at_its_edge(analyzer, opening):
    text = opening + "小王😀看了《活着》。哭了。"
    (zero,) = analyzer(text, gaps=[text.index("哭")]).zeros
    assert all(re.fullmatch(r"(\w+😀)?\w*(《\w+》)?(?<!😀)", c.text) for c in zero.candidates)


def test_complete_sentences_are_left_alone(analyzer):
    assert analyzer("我喜欢猫。我的妹妹喜欢狗。").zeros == []


@pytest.mark.parametrize(
    ("text", "sense", "words"),
    [
        ("We stayed at home because it was raining.", "Contingency", ["because"]),
        (
            "She not only wrote the script, but also directed it.",
            "Expansion",
            ["not only", "but also"],
        ),
    ],
)
def test_a_stated_connective_is_told_from_an_unspoken_one(analyzer, text, sense, words):
    (relation,) = analyzer(text).relations
    assert (relation.type, relation.sense) == ("explicit", sense)
    assert [text[slice(*span)] for span in relation.connective_spans] == words


def test_a_pair_has_exactly_one_relation(analyzer):
    document = analyzer.relate("It was late. Very late.", "We left.")
    (relation,) = document.relations
    assert document.text == "It was late. Very late.\nWe left."
    assert (relation.arg1, relation.arg2) == ((0, 23), (24, 32))
    assert sum(relation.senses.values()) == pytest.approx(1, abs=1e-3)


def test_every_form_of_turn_is_laid_out(analyzer):
    turns = ["你好", {"speaker": None, "text": ""}, {"role": "user", "content": "在吗"}]
    result = analyzer.dialogue(turns).to_dict()
    assert result["text"] == "你好\n\n在吗"
    assert [tuple(turn.values()) for turn in result["turns"]] == [
        (0, 2, "A"),
        (3, 3, None),
        (4, 6, "user"),
    ]


def test_given_gaps_are_exactly_the_zeros(analyzer):
    zeros = analyzer(STORY + "\n", gaps=[14, 7, 0, 7, 13]).zeros
    assert [(zero.offset, zero.sentence) for zero in zeros] == [
        (0, 0),
        (7, 1),
        (7, 1),
        (13, 1),
        (14, 1),
    ]


@pytest.mark.parametrize("ending", ["吗", "呢？", "了吧。", "。", ""])
def test_a_gap_with_no_noun_after_it_is_no_possessor(analyzer, ending, monkeypatch):
    rank = WindowRanker.rank

    def biased(*arguments, **options):
        for ranked in rank(*arguments, **options):
            yield replace(ranked, roles=ranked.roles + 99 * (np.array(ROLES) == "possessive"))

    monkeypatch.setattr(WindowRanker, "rank", biased)
    zeros = analyzer(f"小王病了。朋友来看{ending}", gaps=[5, 9]).zeros
    assert [zero.role == "possessive" for zero in zeros] == [True, False]


def test_a_long_document_is_covered_to_its_end(analyzer):
    text = STORY * 150
    document = analyzer(text, gaps=range(7, len(text), 13))
    assert len(document.sentences) == 300
    assert {zero.candidates[0].text for zero in document.zeros} == {"小王"}
    assert len(document.zeros) == 150


def test_one_endless_sentence_is_covered_to_its_end(analyzer):
    text = "走啊" * 1200
    assert "".join(text[s.start : s.end] for s in analyzer(text).sentences) == text


@pytest.mark.parametrize("text", ["", " \n", "。", "😀"])
def test_a_text_without_words_gives_an_empty_result(analyzer, text):
    document = analyzer(text)
    assert (document.text, document.zeros, document.relations) == (text, [], [])


def test_the_threshold_decides_what_is_reported(analyzer):
    assert len(analyzer(STORY, threshold=0).zeros) > 5
    with pytest.raises(InputError, match="between 0 and 1"):
        analyzer(STORY, threshold=2)


def test_pipe_is_lazy_and_keeps_order_ids_and_meta(analyzer):
    records = ({"id": n, "text": STORY, "page": -n} for n in count())
    documents = list(islice(analyzer.pipe(records), 3))
    assert [(d.id, d.meta) for d in documents] == [(n, {"page": -n}) for n in range(3)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": 5}, "must be a string"),
        ({"text": "a", "turns": []}, "exactly one"),
        ({"arg1": "a"}, "must be a string"),
        ({"turns": "ab"}, "must be a list"),
        ({"text": "好", "gaps": [2]}, "outside the text"),
        ({"text": "a", "lang": "fr"}, "not supported"),
        ({"text": "a" * 5_000_001}, "5,000,000 characters"),
    ],
    ids=range(7),
)
def test_a_bad_record_raises_or_yields_a_failure(analyzer, record, cause):
    batch = ["好", {"id": "x", **record}, "好"]
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        list(analyzer.pipe(batch))
    results = list(analyzer.pipe(batch, on_error="yield"))
    assert [type(result) for result in results] == [Document, Failure, Document]
    assert (results[1].id, results[1].line) == ("x", 2)


def test_results_before_a_failing_iterator_are_not_lost(analyzer):
    def records():
        yield from ["好", "好"]
        raise KeyError

    results = analyzer.pipe(records())
    assert [next(results).text, next(results).text] == ["好", "好"]
    with pytest.raises(KeyError):
        next(results)


def test_neighbours_threads_and_processes_change_no_result(analyzer):
    alone = [analyzer(text) for text in TEXTS]
    assert list(unstated.load().pipe(TEXTS[::-1])) == alone[::-1]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(unstated.load(), TEXTS * 4)) == alone * 4
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(pool.map(analyzer, TEXTS)) == alone


def test_errors_cross_processes():
    error = pickle.loads(pickle.dumps(InputError("bad", source="a.txt", line=3)))
    assert (type(error), str(error)) == (InputError, "a.txt, line 3: bad")


def test_explaining_adds_attention_and_changes_nothing_else(analyzer):
    explained = unstated.load(explain=True, threads=1).relate(STORY, "回家了。")
    assert Document.from_dict(json.loads(json.dumps(explained.to_dict()))) == explained
    zero, relation = explained.zeros[0].attention, explained.relations[0].attention
    assert zero.words == ["小", "王"]
    assert relation.columns == ["回", "家", "了", "。", "¶"]
    for row in (*zero.weights, zero.word_weights, *relation.weights, relation.row_weights):
        assert sum(row) == pytest.approx(1, abs=0.02)
    assert explained.zeros[0].candidates == analyzer.relate(STORY, "回家了。").zeros[0].candidates


PIECES = st.sampled_from(
    [*"小王买了水。，？\n\r “”《》…😀\u200d\ud800", "回家了", " The end. ", "http://a.b/c"]
)


@settings(max_examples=60)
@given(
    st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join), st.sampled_from(["zh", "en"])
)
def test_any_text_has_exact_offsets_and_survives_json_and_rewriting(analyzer, text, lang):
    document = analyzer(text, lang, threshold=0.01)
    covered = "".join(text[sentence.start : sentence.end] for sentence in document.sentences)
    assert "".join(covered.split()) == "".join(text.split())
    for zero in document.zeros:
        sentence = document.sentences[zero.sentence]
        assert sentence.start <= zero.offset <= sentence.end
        assert all(text[mention.start : mention.end] == mention.text for mention in zero.candidates)
    assert all(r.arg1.start < r.arg1.end <= r.arg2.start < r.arg2.end for r in document.relations)
    stored = Document.from_dict(json.loads(json.dumps(document.to_dict(), ensure_ascii=False)))
    assert stored == document
    for insert in "antecedent", "pronoun":
        assert undo(stored.rewrite(insert, all=True, connectives=True, threshold=0)) == text


def test_importing_and_help_load_nothing_heavy():
    script = "import sys, unstated.cli; print({'numpy', 'onnxruntime', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_scoring_needs_no_extra():
    script = "import sys, unstated.evaluation.suite; print({'torch', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_analysing_needs_neither_torch_nor_the_network():
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "def refuse(event, _): assert not event.startswith('socket.'), event\n"
        "sys.addaudithook(refuse)\n"
        f"import unstated; print(len(unstated.analyze({STORY!a}).zeros))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"


@pytest.mark.parametrize("text", ["**", "。", "，，", "😀"])
def test_a_text_with_no_word_has_no_antecedent_for_its_gap(analyzer, text):
    (zero,) = analyzer(text, "zh", gaps=[0]).zeros
    assert (zero.antecedent, zero.candidates) == (None, [])
    assert analyzer(text, "en").references == []


def test_a_document_that_is_all_code_is_not_read(analyzer):
    code = "```\n小王去了超市。\n买了两瓶水。\n```\n"
    assert "".join(chunk.text for chunk in analyzer.chunks(code, size=10, threshold=0)) == code
