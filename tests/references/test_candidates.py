from dataclasses import replace

import numpy as np
from builders import SHAPE, frame_of, tokenised, words_of

from unstated.references import candidates
from unstated.references.anaphors import gap_sites
from unstated.references.memory import remember


def spelled(text, frame, spans):
    return [words_of(text, frame.tokens[first : last + 1]) for first, last in spans]


def test_a_gap_never_stands_between_two_marks():
    text = "好，“走！”"
    tokens = frame_of(text).tokens
    assert tokens["start"][gap_sites(tokens)].tolist() == [0, 1, 2, 3, 4]


def test_spans_stay_inside_a_clause_and_under_the_widest():
    text = "甲乙丙，丁。"
    frame = frame_of(text)
    spans = candidates.all_spans(replace(SHAPE, widest_span=2), frame)
    assert spelled(text, frame, spans) == ["甲", "甲乙", "乙", "乙丙", "丙", "丁"]


def test_a_span_keeps_its_brackets_paired():
    text = "看《书》"
    frame = frame_of(text)
    spans = candidates.all_spans(SHAPE, frame)
    kept = spans[candidates.well_formed(text, frame.tokens, spans)]
    assert spelled(text, frame, kept) == ["看", "看《书》", "《书》", "书"]


def test_distances_count_clauses_and_sentences():
    # Five sentence buckets to each clause bucket. Token 0 opens the window.
    found = candidates.distances(SHAPE, frame_of("甲，乙。丙丁"), np.array([6]))[0]
    assert found[[1, 3, 5]].tolist() == [2 * 5 + 1, 1 * 5 + 1, 0]


def test_the_shortlist_has_the_best_spans_in_reach_and_then_the_outside_referents():
    frame, spans = frame_of("甲乙丙丁"), np.array([[1, 1], [2, 2], [4, 4]])
    reach = candidates.in_reach(frame, np.array([3]), spans)
    scores = np.array([[0.1, 0.5, 0.9, 0, 0, 0]], np.float32)
    found = candidates.shortlist(SHAPE, frame, spans, scores, reach)
    assert found.columns[found.is_real].tolist() == [1, 0, 3, 4, 5]


def test_the_memory_keeps_the_latest_mentions_once_each():
    (tokens,), memory = tokenised(text := "甲乙丙乙丁"), []
    for place in range(5):
        memory = remember(memory, tokens[place : place + 1], 3)
    assert [words_of(text, mention) for mention in memory] == ["丁", "乙", "丙"]
