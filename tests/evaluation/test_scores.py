import numpy as np
import pytest
from builders import document, relation
from sklearn.metrics import accuracy_score, f1_score

from unstated.corpora.examples import Example, GoldRelation, GoldZero
from unstated.document import Span
from unstated.evaluation import relations, zeros
from unstated.evaluation.metrics import Tally, accuracy, f1, macro_f1
from unstated.evaluation.zeros import Guess


def test_statistics_agree_with_scikit_learn_and_intervals_with_the_normal_law():
    random, tally = np.random.default_rng(0), Tally()
    gold, ours = random.choice(list("aabc"), 400), random.choice(list("abbc"), 400)
    for index, (truth, answer) in enumerate(zip(gold, ours, strict=True)):
        tally.add(str(index), "news", [(answer, 0)], [(truth, 0)])
    assert tally.value(macro_f1) == pytest.approx(
        100 * f1_score(gold, ours, average="macro"), abs=0.051
    )
    score, share = tally.score("", accuracy, {}), accuracy_score(gold, ours)
    assert (score.value, score.size) == (pytest.approx(100 * share, abs=0.051), 400)
    assert score.high - score.low == pytest.approx(
        392 * (share * (1 - share) / 400) ** 0.5, rel=0.1
    )


def test_gaps_match_by_offset_and_then_by_pronoun_or_referent():
    gold = (
        GoldZero(5, "subject", True, "他", "text", (Span(0, 2),)),
        GoldZero(8, "subject", False, "他", "text", (Span(0, 2),)),
    )
    example = Example("a", "zh", "story", "小王来了。坐下，喝茶。", zeros=gold, gap_coverage="all")
    guesses = [
        Guess(5, pronoun="她", refers_to="text", antecedent=Span(0, 2)),
        Guess(8, pronoun="他", refers_to="text", antecedent=Span(0, 2)),
        Guess(9),
    ]

    def score(**options):
        return zeros.detection_tally([example], [guesses], **options).value(f1)

    assert (score(needed=False), score(needed=True)) == (80, 50)
    assert (score(needed=False, also="pronoun"), score(needed=False, also="referent")) == (40, 80)


def test_relations_match_at_their_junction():
    text = "It rained. We left. So it ended."
    gold = (
        GoldRelation(Span(0, 9), Span(11, 18), "implicit", "Contingency"),
        GoldRelation(
            Span(11, 18), Span(23, 31), "explicit", "Contingency", connective_spans=(Span(20, 22),)
        ),
    )
    found = document(
        text, relations=[relation((0, 10), (11, 19), "so"), relation((11, 19), (20, 32), "so")]
    )
    example = Example("a", "en", "news", text, relations=gold, has_all_relations=True)
    assert relations.document_tally([example], [found], relations.by_type).value(f1) == 50
