import pickle

import pytest
import spacy
from builders import document, zero
from spacy.tokens import DocBin
from spacy.tokens.underscore import Underscore

from unstated import InputError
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
    from_disk = spacy.tokens.Doc(nlp.vocab).from_disk(tmp_path / "doc")
    assert from_bin._.zeros == from_disk._.zeros == result.zeros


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
