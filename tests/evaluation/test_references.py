from builders import document, reference

from unstated.analysis import Span
from unstated.corpora.examples import Example, GoldEntity, GoldReference
from unstated.evaluation.metrics import accuracy, f1
from unstated.evaluation.names import name_tallies
from unstated.evaluation.questions import is_completed, question_tallies
from unstated.evaluation.references import Link, reference_scores, reference_tally

TEXT = "Ann met Bo. She smiled. He left."
ANN, BO, SHE, HE = Span(0, 3), Span(8, 10), Span(12, 15), Span(24, 26)
STORY = Example(
    "a",
    "en",
    "story",
    TEXT,
    references=(
        GoldReference(SHE, "pronoun", "text", (ANN,)),
        GoldReference(HE, "pronoun", "text", (BO,)),
    ),
    has_all_references=True,
    entities=(GoldEntity(ANN, (ANN, SHE)), GoldEntity(BO, (BO, HE))),
)


def test_a_pronoun_needs_its_span_and_its_entity():
    links = [[Link(SHE, "pronoun", ANN), Link(HE, "pronoun", ANN), Link(BO, "pronoun", ANN)]]
    assert reference_tally([STORY], links, "pronoun").value(f1) == 40  # 2 x 1 / (3 + 2)
    assert reference_tally([STORY], links, "pronoun", resolved=False).value(f1) == 80


def test_gap_scores_pairs_of_a_pronoun_and_a_name():
    labels = [
        GoldReference(SHE, "pronoun", "text", (ANN,), rivals=(BO,)),
        GoldReference(SHE, "pronoun", rivals=(ANN, BO)),
    ]
    examples = [
        Example(str(n), "en", "", TEXT, references=(label,)) for n, label in enumerate(labels)
    ]
    (score,) = reference_scores(examples, [[Link(SHE, "pronoun", ANN)]] * 2, {})
    assert score.value == 66.7


def test_a_wrong_name_is_a_wrong_edit_and_supplies_nothing():
    found = document(TEXT, references=[reference(TEXT, "She", "Ann"), reference(TEXT, "He", "Ann")])
    assert [tally.value(accuracy) for tally in name_tallies([STORY], [found])] == [50, 50]


def asking(last, standalone):
    history = "Is Lyon near Turin?\nYes.\n"
    return Example("q", "en", "", history + last, gaps_from=len(history), standalone=standalone)


def test_a_question_must_gain_the_right_name_and_no_other():
    chat = asking("how big is it", "how big is Lyon")
    answers = ["How big is Lyon?", "how big is it", "how big is Lyon Turin"]
    assert [is_completed(chat, answer) for answer in answers] == [True, False, False]
    _, left_alone = question_tallies([asking("thanks", "thanks")] * 2, ["thanks", "Lyon thanks"])
    assert left_alone.value(accuracy) == 50
