import numpy as np
from builders import frame_of, tokenised, words_of

from unstated.references.anaphors import Anaphors, likely_references
from unstated.references.cues import echoes, token_cues
from unstated.references.entities import Chains, Phrase
from unstated.references.memory import Memory

TEXT = "青禾公司见了李梅。它很大。该公司很好。"
TOKENS = np.concatenate(tokenised(TEXT))


def phrase(words, naming=0.0):
    start = TEXT.index(words)
    return Phrase.of(TEXT, TOKENS[start : start + len(words)], naming)


def join(chains, reference, **candidates):
    ranking = chains.ranking((phrase(words), score) for words, score in candidates.items())
    return chains.join(reference, ranking, 1, 1)


def shares(chains, words, score):
    return {m.text: m.score for m in chains.ranking([(phrase(words), score)])}


def test_probability_is_summed_over_a_chain_and_the_name_stands_for_it():
    chains = Chains(3)
    assert join(chains, phrase("它"), 青禾公司=1) == 0
    ranking = chains.ranking(
        [(phrase("李梅"), 0.4), (phrase("它"), 0.35), (phrase("青禾公司"), 0.2)]
    )
    assert [(mention.text, mention.score) for mention in ranking] == [
        ("青禾公司", 0.55),
        ("李梅", 0.4),
    ]


def test_a_doubtful_link_passes_its_doubt_on_and_tells_nothing_of_its_entity():
    chains = Chains(3)
    join(chains, phrase("它"), 李梅=0.4, 青禾公司=0.3)
    assert shares(chains, "它", 0.9) == {"李梅": 0.36, "青禾公司": 0.27}
    assert chains.wordings(phrase("李梅")) == {"李梅"}


def test_a_doubtful_nominal_joins_no_entity_and_keeps_the_rest_of_its_share():
    chains = Chains(3)
    assert join(chains, phrase("该公司"), 李梅=0.3) is None
    assert shares(chains, "该公司", 0.5) == {"该公司": 0.35, "李梅": 0.15}
    assert chains.entities() == []


def test_only_what_is_pointed_back_to_is_an_entity():
    chains = Chains(3)
    chains.mention(phrase("李梅"))
    join(chains, phrase("该公司", naming=9), 青禾公司=1)
    (entity,) = chains.entities()
    assert (entity.name.text, entity.spans) == ("青禾公司", [(0, 4), (13, 16)])


def test_a_pronoun_that_was_not_resolved_starts_no_entity():
    assert Chains(3).link(phrase("它"), 2) is None


def test_the_memory_keeps_a_titles_subject_and_the_latest():
    memory = Memory(2)
    for sentence, words in (0, "青禾公司"), (10, "李梅"), (40, "很好"):
        memory.note(words, phrase(words).tokens, sentence)
    assert [words_of(TEXT, name) for name in memory.names()] == ["很好", "青禾公司"]


def test_only_a_pronoun_may_lie_inside_another_reference():
    spans = np.array([[1, 1], [1, 4], [2, 4], [6, 6]])
    kinds = np.array([[0.1, 0.9, 0, 0], [0.3, 0, 0.7, 0], [0.5, 0, 0.5, 0], [0.9, 0.1, 0, 0]])
    assert likely_references(spans, kinds, 0.2).tolist() == [0, 1]


def test_cues_show_shared_words():
    frame = frame_of("好。市医院，该医院。")
    nominal = Anaphors(*np.array([[7], [9], [2]]))
    assert token_cues(frame, nominal)[0, 3:6].tolist() == [0, 1, 3]
    assert echoes(frame)[7:10].tolist() == [0, 1, 2]
