import numpy as np
import pytest
from builders import document, mention, relation, zero
from sklearn.metrics import accuracy_score, f1_score

from unstated.analysis import Span, Turn
from unstated.corpora.examples import Example, GoldRelation, GoldZero
from unstated.evaluation import confidence, relations, rewrites, zeros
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


def test_a_connective_is_right_in_either_script():
    gold = GoldRelation(Span(0, 3), Span(4, 7), "implicit", "Contingency", connective="因为")
    pairs = [Example("a", "zh", "news", "不開了\n沒電了", relations=(gold,))] * 4
    ours = [relation((0, 3), (4, 7), word) for word in ("因為", "因为", "所以", None)]
    assert relations.pair_scores(pairs, ours)[-1].value == 50


def test_a_traditional_label_matches_itself():
    gold = GoldRelation(Span(0, 3), Span(4, 7), "implicit", "因果關係", connective="因為")
    pair = Example("a", "zh", "news", "不開了\n沒電了", relations=(gold,))
    ours = relation((0, 3), (4, 7), "因為", sense="因果關係")
    assert [score.value for score in relations.pair_scores([pair], [ours])] == [100, 100, 100]


def test_calibration_error_weighs_each_bin_by_its_size():
    gold = tuple(map(GoldZero, (1, 2, 3, 5)))
    example = Example("a", "zh", "story", "一二三四五六七", zeros=gold, gap_coverage="all")
    scores = {1: 0.92, 2: 0.94, 3: 0.96, 4: 0.98, 5: 0.55}  # 3 of 4 right at 0.95, and 1 of 1
    found = document(example.text, [zero(at, score=score) for at, score in scores.items()])
    (score,) = confidence.calibration_scores("", confidence.gap_claims, [example], [found])
    assert (score.value, score.baselines) == (25, {"always sure": 20})  # 0.8 x 20 + 0.2 x 45


def test_insertions_are_judged_at_the_models_threshold():
    text = "小王叫了老李。坐下。喝茶。走了。"
    gold = tuple(GoldZero(at, None, True, None, "text", (Span(0, 2),)) for at in (7, 10, 13))
    example = Example("a", "zh", "story", text, zeros=gold, gap_coverage="all")
    ours = [
        zero(7, mention(text, "小王")),
        zero(10, mention(text, "老李")),
        zero(13, mention(text, "小王", score=0.3)),
    ]
    precision, recall = rewrites.insertion_scores([example], [document(text, ours)])
    assert (precision.value, recall.value) == (50, 33.3)
    assert (precision.baselines, recall.baselines) == ({"no threshold": 66.7},) * 2


def test_filling_a_gap_that_is_not_needed_is_right_but_finds_no_needed_one():
    text, him = "小王来了。坐下，喝茶。", (Span(0, 2),)
    gold = tuple(GoldZero(at, None, at == 5, None, "text", him) for at in (5, 8))
    example = Example("a", "zh", "story", text, zeros=gold, gap_coverage="all")
    found = document(text, [zero(8, mention(text, "小王"))])
    precision, recall = rewrites.insertion_scores([example], [found])
    assert (precision.value, recall.value) == (100, 0)


def test_a_last_turn_must_match_the_gold_rewrite_whole():
    text, turns = "西安冷吗\n有雨吗", (Turn(0, 4, "A"), Turn(5, 8, "B"))
    gap = GoldZero(5, needed=True, refers_to="text", antecedents=(Span(0, 2),))
    chat = Example("a", "zh", "chat", text, turns, (gap,), "copied", gaps_from=5)
    assert rewrites.completed(chat).text == "西安冷吗\n西安有雨吗"

    def score(fillers):
        ours = [zero(at, mention(text, words)) for at, words in fillers.items()]
        found = document(text, ours, turns=turns)
        return rewrites.last_turn_score("", [chat], [found]).value

    assert (score({5: "西安"}), score({}), score({5: "西安", 7: "冷"})) == (100, 0, 0)


def test_relations_in_their_document_are_compared_with_the_same_pairs_alone():
    text = "It rained. We left. It ended."
    gold = (
        GoldRelation(Span(0, 9), Span(11, 18), "implicit", "Contingency"),
        GoldRelation(Span(11, 18), Span(20, 28), "implicit", "Temporal"),  # not found
    )
    example = Example("a", "en", "news", text, relations=gold, has_all_relations=True)
    found = document(text, relations=[relation((0, 10), (11, 19), "so")])
    alone = document("", relations=[relation((0, 1), (2, 3), "then", sense="Temporal")])
    score, _ = relations.in_context_scores([example], [found], {"a#0": alone, "a#1": alone})
    assert (score.size, score.value, *score.baselines.values()) == (1, 100, 0)
