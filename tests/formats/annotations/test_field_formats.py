"""brat, DISRPT and CorefUD."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
import udapi
from builders import document, mention, reference, relation, zero

import unstated
from unstated.analysis import Entity, Name, Span
from unstated.formats.annotations import brat, corefud
from unstated.formats.outcomes import Outcome

TREES = [
    "小王 PROPN 3 nmod|的 PART 1 case|妈妈 NOUN 4 nsubj|来 VERB 0 root|。 PUNCT 4 punct",
    "昨天 NOUN 2 obl|吃 VERB 0 root|了 AUX 2 aux|， PUNCT 2 punct|腿 NOUN 6 nsubj|疼 VERB 2 conj",
]


def conllu(trees):
    rows = ([word.split() for word in tree.split("|")] for tree in trees)
    return "".join(
        f"# sent_id = own-{number}\n"
        + "".join(
            f"{n}\t{w}\t{w}\t{tag}\t_\t_\t{head}\t{rel}\t_\tSpaceAfter=No\n"
            for n, (w, tag, head, rel) in enumerate(words, 1)
        )
        + "\n"
        for number, words in enumerate(rows)
    )


def validate(path):
    command = [
        sys.executable,
        "-c",
        "import sys, udtools.cli; sys.exit(udtools.cli.main())",
        "--lang",
        "zh",
        "--level",
        "2",
        "--coref",
        path,
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "PASSED" in run.stderr) == (0, True), run.stderr[:2000]


def test_brat_has_empty_spans_for_zeros_and_fragments_across_lines():
    text = "小王\n来了。坐下。"
    result = document(text, [zero(6, mention(text, "小王"))], [relation((0, 6), (6, 9), "因为")])
    assert [line for line in brat.annotations(result).split("\n") if line[:1] in ("T", "R")] == [
        "T1\tZero 6 6\t",
        "T2\tMention 0 2\t小王",
        "T3\tUnit 0 2;3 6\t小王 来了。",
        "T4\tUnit 6 9\t坐下。",
        "R1\tAntecedent Arg1:T1 Arg2:T2",
        "R2\tContingency Arg1:T3 Arg2:T4",
    ]


def test_brat_links_references_and_gathers_entities():
    text = "小王来了。他累了。睡了。小李呢？"
    result = document(
        text,
        [zero(9, mention(text, "他"), entity=0)],
        references=[reference(text, "他", "小王"), reference(text, "小李", "小王", "contrast")],
        entities=[Entity(Name(0, 2, "小王"), [Span(0, 2), Span(5, 6)])],
    )
    lines = brat.annotations(result).splitlines()
    assert [line for line in lines if line[0] in "TR*"] == [
        "T1\tZero 9 9\t",
        "T2\tReference 5 6\t他",
        "T3\tMention 0 2\t小王",
        "T4\tReference 12 14\t小李",
        "R1\tAntecedent Arg1:T1 Arg2:T2",
        "R2\tAntecedent Arg1:T2 Arg2:T3",
        "R3\tReplaces Arg1:T4 Arg2:T3",
        "*\tCoreference T3 T2 T1",
    ]
    declared = {line.split("\t")[0] for line in brat.configuration([]).splitlines()}
    assert {line.split()[1] for line in lines if line[0] != "#"} <= declared


def test_brat_files_stay_in_their_folder_and_never_share_a_name(command, tmp_path):
    records = b'{"id": "../a", "text": "One."}\n{"id": "../A", "text": "Two."}'
    assert command("analyze", "--format", "brat", "-o", tmp_path / "out", stdin=records).status == 0
    texts = {path.name: path.read_text() for path in tmp_path.rglob("*.txt")}
    assert texts == {"___a.txt": "One.", "___A-2.txt": "Two."}
    assert (tmp_path / "out" / "annotation.conf").exists()


def test_a_rels_file_comes_back_with_predictions_and_no_label_of_its_own(command, tmp_path):
    header = "doc\tunit1_txt\tunit2_txt\tdir\trel_type\torig_label\tlabel"
    rows = [
        'd\t"We stayed <*> in\tbecause it rained\t1>2\texplicit\tgold\tcontrast',
        "d\t__ _\t___\t1<2\timplicit\tgold\tcontrast",
    ]
    (tmp_path / "a.rels").write_text("\n".join([header, *rows]))
    run = command("analyze", tmp_path / "a.rels")
    assert run.out.splitlines() == [
        header,
        rows[0].replace("gold\tcontrast", "contingency.cause.reason\tcausal"),
        rows[1].replace("gold\tcontrast", "_\t_"),
    ]
    assert (run.status, "line 3: the text is masked" in run.err) == (1, True)


@pytest.mark.parametrize(
    ("labels", "predicted", "warns"),
    [
        (["hypophora", "expansion.conjunction"], "contingency.cause", False),
        (["query", "conjunction"], "causal", False),
        (["_", "_"], "causal", True),
        (["joint", "elaboration"], "causal", True),
    ],
)
def test_a_rels_files_labels_choose_the_scheme(command, tmp_path, labels, predicted, warns):
    rows = [f"d\tWe stayed in\tbecause it rained\texplicit\t{label}" for label in labels]
    (tmp_path / "a.rels").write_text(
        "\n".join(["doc\tunit1_txt\tunit2_txt\trel_type\tlabel", *rows])
    )
    run = command("analyze", tmp_path / "a.rels")
    assert [row.split("\t")[-1] for row in run.out.splitlines()] == ["label", predicted, predicted]
    assert ("neither" in run.err) == warns


def annotated(path, source, found):
    """`found` makes the result from the text. The output replaces the input at `path`."""
    path.write_text(source, encoding="utf-8")
    outcomes = [Outcome(record, found(record.text)) for record in unstated.read(path)]
    path.write_text(output := "".join(corefud.with_zeros(outcomes)), encoding="utf-8")
    return output


def test_entities_become_valid_corefud_even_where_their_mentions_collide(tmp_path):
    trees = [TREES[0], "她 PRON 2 nsubj|买 VERB 0 root|它 PRON 2 obj|。 PUNCT 2 punct"]

    def found(text):
        return document(
            text,
            [zero(10, mention(text, "她"), role="object", entity=0)],
            references=[
                replace(reference(text, "她", "小王的妈妈"), entity=0),
                reference(text, "它", "小王"),  # with no entity
                reference(text, "买", "来", "contrast"),
            ],
            entities=[
                Entity(Name(0, 5, "小王的妈妈"), [Span(0, 5), Span(8, 9)]),
                Entity(Name(1, 4, "王的妈"), [Span(1, 4)]),  # the same words, once widened
                Entity(Name(3, 6, "妈妈来"), [Span(3, 6)]),  # crosses the first
            ],
        )

    annotated(tmp_path / "a.conllu", conllu(trees), found)
    validate(tmp_path / "a.conllu")
    entities = udapi.Document(str(tmp_path / "a.conllu")).coref_entities
    chains = {tuple("".join(w.form for w in m.words) for m in e.mentions) for e in entities}
    assert chains == {("小王的妈妈", "她", "他"), ("小王", "它"), ("妈妈",)}


def test_running_on_our_own_output_changes_nothing_and_elided_words_stay(tmp_path):
    pronoun = "0.1\t我\t我\tPRON\t_\t_\t_\t_\t0.2:nsubj\t_\n"
    verb = "0.2\t说\t说\tVERB\t_\t_\t_\t_\t2:parataxis\t_\n"
    source = conllu(TREES).replace("1\t昨天", f"{pronoun}{verb}1\t昨天")
    source = source.replace("2\tobl\t_", "2\tobl\t0.2:obl")

    def found(text):
        return document(text, [zero(8, mention(text, "妈妈"))])

    once = annotated(tmp_path / "a.conllu", source, found)
    assert annotated(tmp_path / "a.conllu", once, found) == once
    validate(tmp_path / "a.conllu")
    empty = [line.split("\t")[:2] for line in once.splitlines() if line.startswith("0.")]
    assert (empty, "\t0.1:obl\t" in once) == ([["0.1", "说"], ["0.2", "他"]], True)


@pytest.mark.parametrize("header", ["", "# newdoc\n", "# newdoc id = 7\n"])
def test_documents_and_sentences_align_as_the_corefud_scorer_demands(tmp_path, header):
    def labels():
        trees = udapi.Document(str(tmp_path / "a.conllu")).trees
        return [(tree.newdoc, tree.sent_id) for tree in trees]

    source = header + re.sub("# sent_id.*\n", "", conllu(TREES))
    (tmp_path / "a.conllu").write_text(source, encoding="utf-8")
    key = labels()
    annotated(tmp_path / "a.conllu", source, lambda text: document(text, [zero(8)]))
    assert labels() == key


def test_zeros_become_empty_nodes_with_their_governors_and_entities(tmp_path):
    (tmp_path / "in.conllu").write_text(conllu(TREES), encoding="utf-8")
    (record,) = unstated.read(tmp_path / "in.conllu")
    text = record.text
    zeros = [
        zero(8, mention(text, "妈妈"), role="topic"),
        zero(8, mention(text, "小王的妈妈")),
        zero(12, role="object"),
        zero(13, mention(text, "小王"), role="possessive"),
        zero(15, mention(text, "小王"), role="object"),
    ]
    output = "".join(corefud.with_zeros([Outcome(record, document(text, zeros))]))
    (tmp_path / "out.conllu").write_text(output, encoding="utf-8")
    validate(tmp_path / "out.conllu")
    loaded = udapi.Document(str(tmp_path / "out.conllu"))
    found = {
        (
            str(entity.mentions[-1].head.ord),
            entity.mentions[-1].head.raw_deps,
            "".join(w.form for w in entity.mentions[0].words),
        )
        for entity in loaded.coref_entities
    }
    assert [tree.sent_id for tree in loaded.trees] == ["own-0", "own-1"]
    assert found == {
        ("0.1", "2:dislocated", "妈妈"),
        ("0.2", "2:nsubj", "小王的妈妈"),
        ("3.1", "2:obj", "他"),
        ("6.1", "6:obj", "小王"),
    }
    assert "4.1\t他\t他\tPRON\t_\t_\t_\t_\t5:nmod\t" in output


@pytest.mark.parametrize("name", ["ud-gsdsimp", "ud-hk"])
def test_real_trees_pass_the_validator_with_many_zeros(command, corpora, tmp_path, name):
    sentences = sorted((corpora / name).glob("*.conllu"))[0].read_text("utf-8").split("\n\n")[:30]
    (tmp_path / "in.conllu").write_text("\n\n".join([*sentences, ""]), encoding="utf-8")
    assert (
        command(
            "analyze", tmp_path / "in.conllu", "--threshold", 0.005, "-o", tmp_path / "out.conllu"
        ).status
        == 0
    )
    validate(tmp_path / "out.conllu")
    assert len(udapi.Document(str(tmp_path / "out.conllu")).coref_mentions) > 20


def test_conllu_output_needs_a_parse(command, tmp_path):
    (tmp_path / "a.conllu").write_text("1\t好\t_\t_\t_\t_\t_\t_\t_\t_\n", encoding="utf-8")
    assert "line 1: the word's ID or HEAD" in command("analyze", tmp_path / "a.conllu").err
    assert "added to conllu input" in command("analyze", "--text", "好", "--format", "conllu").err
