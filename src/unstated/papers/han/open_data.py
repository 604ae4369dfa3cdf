"""Items from the open corpora, which have no trees: their features are those that text gives."""

import re
from collections.abc import Sequence
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, GoldZero, Split
from unstated.papers.han.items import (
    SENTENCES_BACK,
    Candidate,
    Corpus,
    Item,
    is_punctuation,
    position_features,
)
from unstated.papers.han.proposals import proposals, stored_proposals
from unstated.papers.han.settings import Settings
from unstated.papers.han.tagged import Tagged, chunks_before, sentence_at, tagged_sentences
from unstated.text.pro_forms import is_pro_form

_FARTHEST_CLAUSE = 5


def open_corpus(data: Path, settings: Settings, splits: Sequence[Split]) -> Corpus:
    corpus = Corpus("the open corpora", has_trees=False)
    for source in settings.corpora:
        for split in splits:
            examples = catalogue.read(source, split, data).examples[: settings.most_documents]
            corpus.left_out["gaps with no antecedent before them"] += sum(
                not _is_anaphoric(zero) for example in examples for zero in example.zeros
            )
            examples = [e for e in examples if any(map(_is_anaphoric, e.zeros))]
            stored = stored_proposals(examples) if settings.candidates == "proposer" else None
            for index, example in enumerate(examples):
                sentences = tagged_sentences(example)
                spans = stored[index] if stored else _chunks(example, sentences)
                items = [
                    _item(example, source, sentences, zero, its)
                    for zero, its in zip(example.zeros, spans, strict=True)
                    if _is_anaphoric(zero)
                ]
                corpus.parts[split].add(items, [sentence.words for sentence in sentences])
    return corpus


def text_items(example: Example, source: str, settings: Settings) -> list[Item]:
    """One for each zero, anaphoric or not."""
    sentences = tagged_sentences(example)
    spans = proposals(example) if settings.candidates == "proposer" else _chunks(example, sentences)
    return [
        _item(example, source, sentences, zero, its)
        for zero, its in zip(example.zeros, spans, strict=True)
    ]


def _is_anaphoric(zero: GoldZero) -> bool:
    return any(span.end <= zero.offset for span in zero.antecedents)


def _chunks(example: Example, sentences: Sequence[Tagged]) -> list[list[Span]]:
    return [chunks_before(sentences, zero.offset) for zero in example.zeros]


def _item(
    example: Example, source: str, sentences: Sequence[Tagged], zero: GoldZero, spans: list[Span]
) -> Item:
    index = sentence_at(sentences, zero.offset)
    own, names = sentences[index], {example.text[slice(*span)] for span in zero.antecedents}
    gap, candidates = own.words_before(zero.offset), []
    for number, span in enumerate(sorted(spans, key=lambda span: (span.end, -span.start)), 1):
        place, words = sentence_at(sentences, span.start), example.text[slice(*span)]
        sentence, back = sentences[place].cut_at(span.start).cut_at(span.end), index - place
        start, end = map(sentence.words_before, span)
        zeros_own = own if back else sentence  # a cut word moves the gap
        clauses = len(re.findall("[，,。！？；\n]+", example.text[span.end : zero.offset]))
        features = [
            *position_features(
                zeros_own.words,
                zeros_own.words_before(zero.offset),
                min(back, SENTENCES_BACK + 1),
                end,
                number == len(spans),
            ),
            f"clauses {min(clauses, _FARTHEST_CLAUSE)}",
            *_phrase_features(sentence, start, end),
            *["zero opens clause"] * (gap == 0 or is_punctuation(own.words[gap - 1])),
        ]
        is_right = span in zero.antecedents or (words in names and not is_pro_form(words))
        candidates.append(Candidate(sentence.words, back, start, end, tuple(features), is_right))
    role = f"-{zero.role}" * (zero.role not in (None, "subject"))
    name = f"{source}/{example.id}@{zero.offset}{role}"
    return Item(name, example.id, source, own.words, gap, tuple(candidates))


def _phrase_features(sentence: Tagged, start: int, end: int) -> list[str]:
    def kind(index: int) -> str:
        is_inside = 0 <= index < len(sentence.words) and not is_punctuation(sentence.words[index])
        return sentence.tags[index][0] if is_inside else "edge"

    head = sentence.tags[end - 1]
    return [
        f"after {kind(start - 1)}",
        f"before {kind(end)}",
        f"head {head[:2]}",
        f"length {min(end - start, 4)}",
        *["candidate first"] * (start == 0),
    ]
