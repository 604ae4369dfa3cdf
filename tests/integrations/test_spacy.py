import json
import pickle
from dataclasses import replace

import pytest
import spacy
from builders import document, reference, zero
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore

from unstated import Entity, InputError
from unstated.analysis import Name, Span
from unstated.integrations.spacy import _annotated

TEXTS = ["小王去了超市。买了两瓶水。", "", "他来了。"]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("zh")
    nlp.add_pipe("unstated", config={"threads": 2})
    return nlp


@pytest.mark.filterwarnings("ignore:.*fork")
def test_call_pipe_and_processes_give_the_librarys_results(nlp, analyzer):
    expected = [analyzer(text) for text in TEXTS]
    assert [nlp(text)._.unstated for text in TEXTS] == expected
    assert [doc._.unstated for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected
    doc = nlp(TEXTS[0])
    assert [span.text for span in doc.spans["unstated"]] == ["小王"]


def test_all_that_a_spawned_worker_needs_can_be_pickled(nlp):
    component, _ = pickle.loads(pickle.dumps((nlp.get_pipe("unstated"), Underscore.get_state())))
    assert component(nlp.make_doc(TEXTS[0]))._.zeros == nlp(TEXTS[0])._.zeros


def test_two_zeros_at_one_offset_survive_docbin_and_disk(nlp, tmp_path):
    result = document("走了", [zero(0), zero(0, role="topic")])
    doc = _annotated(nlp.make_doc(result.text), result)
    DocBin(docs=[doc]).to_disk(tmp_path / "bin")
    doc.to_disk(tmp_path / "doc")
    (from_bin,) = DocBin().from_disk(tmp_path / "bin").get_docs(spacy.blank("zh").vocab)
    from_disk = Doc(nlp.vocab).from_disk(tmp_path / "doc")
    assert from_bin._.zeros == from_disk._.zeros == result.zeros


def with_references(nlp):
    text = "小王来了。他很累。"
    he = replace(reference(text, "他", "小王"), entity=0)
    entity = Entity(Name(0, 2, "小王"), [Span(0, 2), Span(5, 6)])
    result = document(text, references=[he], entities=[entity])
    return result, _annotated(nlp.make_doc(text), result)


def test_references_and_entities_are_spans_and_survive_docbin(nlp):
    result, doc = with_references(nlp)
    (doc,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("zh").vocab)
    assert (doc._.references, doc._.entities) == (result.references, result.entities)
    assert {
        key: [(s.text, s.label_, s.id_) for s in group] for key, group in doc.spans.items()
    } == {
        "unstated": [("小王", "ANTECEDENT", "")],
        "unstated_references": [("他", "PRONOUN", "0")],
        "unstated_entities": [("小王", "小王", "0"), ("他", "小王", "0")],
    }


def test_json_keeps_the_result_on_request_and_a_lost_one_is_reported(nlp):
    result, doc = with_references(nlp)
    saved = json.dumps(doc.to_json(underscore=["unstated_json"]))
    assert Doc(nlp.vocab).from_json(json.loads(saved))._.unstated == result
    for bare in Doc(nlp.vocab).from_json(doc.to_json()), Doc.from_docs([doc, doc]):
        with pytest.warns(UserWarning, match="lost its result"):
            assert bare._.zeros is None
        assert nlp(bare)._.unstated.text == bare.text


def test_a_trained_pipeline_is_saved_and_loaded_with_the_component(tmp_path, analyzer):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    words = nlp.make_doc("It rained")
    examples = [spacy.training.Example.from_dict(words, {"tags": ["PRP", "VBD"]})]
    nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    nlp.add_pipe("unstated")
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("It rained.  We stayed in.")
    assert doc.has_annotation("TAG")
    assert doc._.relations == analyzer(doc.text).relations != []


def test_a_bad_text_goes_to_spacys_error_handler(nlp):
    texts = ["好。", "東京へ行きました。", "走。"]
    with pytest.raises(InputError, match="Japanese"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(texts)] == ["好。", "走。"]
