"""Fitting a model's thresholds and temperatures on dev data, through the runtime itself."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np

from unstated.analysis import Span
from unstated.analyzer import Analyzer
from unstated.corpora.edits import punctuated
from unstated.corpora.examples import Example
from unstated.corpora.pairs import implicit_pairs
from unstated.document import Document
from unstated.evaluation import confidence, relations, rewrites, zeros
from unstated.evaluation.metrics import Tally, accuracy, f1, macro_f1
from unstated.evaluation.names import name_tallies
from unstated.evaluation.questions import is_completed, is_incomplete
from unstated.evaluation.references import is_right_entity, links_of, reference_tally
from unstated.evaluation.suite import analyses
from unstated.rewriting.questions import question
from unstated.runtime.config import Calibration
from unstated.runtime.hardware import Hardware
from unstated.runtime.model import Encoding, Model
from unstated.runtime.probabilities import softmax

logger = logging.getLogger(__name__)

_THRESHOLDS = [step / 20 for step in range(3, 19)]
_REWRITE_THRESHOLDS = [step / 100 for step in range(15, 91)]
_TEMPERATURES = [step / 10 for step in range(7, 31)]
_BIASES = [step / 10 for step in range(-15, 16)]
_LOWEST_GAP = 0.02
_REWRITE_PRECISION = 0.85
_NAMING_THRESHOLDS = [step / 20 for step in range(5, 19)]
_HARM = 2  # a wrong edit, where a right one is worth 1
_LEAST_CONTRAST = 0.2
_FEWEST_ITEMS = 50  # with fewer, the settings that the model came with are the safer ones


def remembering(folder: Path, lang: str, threads: int | None) -> Model:
    """A model that encodes a window only once, since fitting reads dev many times."""
    whole = Model(folder, Hardware(threads))
    model = whole[lang]
    encode = model.encode

    @cache
    def encoded(ids: bytes) -> Encoding:
        return encode(np.frombuffer(ids, np.int64))

    model.encode = lambda ids: encoded(ids.tobytes())  # type: ignore[method-assign]
    return whole


def calibrate(model: Model, lang: str, dev: Sequence[Example]) -> Calibration:
    """Fit the settings that `dev` has enough labels for. The loaded model keeps them too."""
    fitting = _Fitting(model, lang)
    chats = [example for example in dev if example.standalone is not None]
    texts = [example for example in dev if example.standalone is None]
    marked = [example for example in texts if example.gap_coverage in ("all", "needed")]
    if sum(len(example.zeros) for example in marked) >= _FEWEST_ITEMS:
        _fit_gaps(fitting, marked)
    linked = [example for example in texts if any(zero.antecedents for zero in example.zeros)]
    has_links = sum(len(example.zeros) for example in linked) >= _FEWEST_ITEMS
    chained = [example for example in texts if example.has_all_references]
    if (
        model[lang].config.architecture.has_references
        and sum(len(example.references) for example in chained) >= _FEWEST_ITEMS
    ):
        _fit_antecedents(fitting, chained)
        _fit_references(fitting, chained)
        _fit_naming(fitting, chained)
    elif has_links:
        _fit_antecedents(fitting, linked)
        _fit_rewriting(fitting, texts)
    if len(chats) >= _FEWEST_ITEMS:
        _fit_questions(fitting, chats)
    whole = [example for example in texts if example.has_all_relations]
    has_documents = sum(len(example.relations) for example in whole) >= _FEWEST_ITEMS
    if has_documents:
        _fit_units(fitting, whole)
    _fit_senses(fitting, whole if has_documents else [p for e in texts for p in implicit_pairs(e)])
    return fitting.calibration


class _Fitting:
    def __init__(self, model: Model, lang: str) -> None:
        self.analyzer = Analyzer(model)
        self._model = model[lang]

    @property
    def calibration(self) -> Calibration:
        return self._model.config.calibration

    def set(self, **values: Any) -> None:
        config = self._model.config
        self._model.config = replace(config, calibration=replace(config.calibration, **values))


def _temperature(logits: np.ndarray, is_right: Sequence[bool]) -> float:
    """The one at which each row's best score best tells whether that choice is right."""

    def log_likelihood(temperature: float) -> float:
        best = softmax(logits / temperature).max(1)
        return float(np.log(np.where(is_right, best, 1 - best).clip(1e-4)).sum())

    return max(_TEMPERATURES, key=log_likelihood)


def _platt(claims: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """The temperature, and the bias after it, that make the outcomes likeliest."""
    scores = np.clip([score for score, _ in claims], 1e-4, 1 - 1e-4)
    logits, signs = np.log(scores / (1 - scores)), np.where([right for _, right in claims], 1, -1)
    return min(
        product(_TEMPERATURES, _BIASES),
        key=lambda fit: np.logaddexp(0, -signs * (logits / fit[0] + fit[1])).sum(),
    )


def _fit_gaps(fitting: _Fitting, dev: Sequence[Example]) -> None:
    fitting.set(gap_threshold=_LOWEST_GAP, gap_temperature=1.0, gap_bias=0.0)
    whole = [example for example in dev if example.gap_coverage == "all"]
    documents = analyses(fitting.analyzer, whole)
    if claims := [*chain.from_iterable(map(confidence.gap_claims, whole, documents))]:
        temperature, bias = _platt(claims)
        fitting.set(gap_temperature=temperature, gap_bias=bias)
    fitting.set(gap_threshold=_THRESHOLDS[0])
    groups = [
        (examples, analyses(fitting.analyzer, examples), needed)
        for coverage, needed in (("all", False), ("needed", True))
        if (examples := [example for example in dev if example.gap_coverage == coverage])
    ]
    groups += [(examples, documents, True) for examples, documents, needed in groups if not needed]

    def summed_f1(thresholds: tuple[float, float]) -> float:
        return sum(
            zeros.detection_tally(examples, _above(documents, *thresholds), needed=needed).value(f1)
            for examples, documents, needed in groups
        )

    gap, needed = max(product(_THRESHOLDS, _THRESHOLDS), key=summed_f1)
    fitting.set(gap_threshold=gap, needed_threshold=needed)


def _above(documents: Sequence[Document], gap: float, needed: float) -> zeros.Guesses:
    return [
        [zeros.Guess(z.offset, z.needed_score >= needed) for z in document.zeros if z.score >= gap]
        for document in documents
    ]


def _fit_antecedents(fitting: _Fitting, dev: Sequence[Example]) -> None:
    def brier_score(temperature: float) -> float:
        """The log-likelihood would let a few sure mistakes flatten every ranking."""
        fitting.set(antecedent_temperature=temperature)
        documents = analyses(fitting.analyzer, dev, given_gaps=True)
        claims = chain.from_iterable(map(_best_candidates, dev, documents))
        return sum((score - is_right) ** 2 for score, is_right in claims)

    fitting.set(antecedent_temperature=min((1.0, 1.2, 1.5, 2.0), key=brier_score))


def _best_candidates(example: Example, document: Document) -> Iterator[tuple[float, bool]]:
    """Each one's score, and whether it is right, which is what that score claims."""
    for gold, zero in zip(example.zeros, document.zeros, strict=True):
        if gold.refers_to and zero.candidates:
            yield zero.candidates[0].score, zeros.is_same_span(example, gold, zeros.Guess.of(zero))
    labelled = {reference.span: reference for reference in example.references}
    for found in document.references:
        if (label := labelled.get(Span(found.start, found.end))) and found.candidates:
            best = found.candidates[0]
            yield best.score, is_right_entity(example.text, label, Span(best.start, best.end))


def _fit_rewriting(fitting: _Fitting, dev: Sequence[Example]) -> None:
    """The rewrite corpus's chats all have a gap, so each comes again with none."""
    chats = [example for example in dev if example.gap_coverage == "copied"]
    examples = [example for example in dev if example.gap_coverage == "all"]
    examples += [*chats, *(punctuated(rewrites.completed(chat)) for chat in chats)]
    documents = analyses(fitting.analyzer, examples)
    insertions = [*chain.from_iterable(map(rewrites.insertions, examples, documents))]
    for threshold in _REWRITE_THRESHOLDS if insertions else []:
        fitting.set(rewrite_threshold=threshold)
        made = [one.is_right for one in insertions if one.confidence >= threshold]
        if sum(made) >= _REWRITE_PRECISION * len(made):
            return
    if insertions:
        logger.warning(
            "No threshold makes %.0f%% of dev's insertions right", 100 * _REWRITE_PRECISION
        )


def _fit_references(fitting: _Fitting, dev: Sequence[Example]) -> None:
    kinds = "pronoun", "nominal"
    fitting.set(reference_thresholds=dict.fromkeys(kinds, _THRESHOLDS[0]))
    links = [*map(links_of, analyses(fitting.analyzer, dev))]

    def score(kind: str, threshold: float) -> float:
        kept = [[link for link in its if link.score >= threshold] for its in links]
        return reference_tally(dev, kept, kind).value(f1)

    best = {kind: max(_THRESHOLDS, key=partial(score, kind)) for kind in kinds}
    # Contrasts are rare outside questions, whose own threshold decides what is written.
    fitting.set(reference_thresholds=best | {"contrast": _LEAST_CONTRAST})


def _fit_naming(fitting: _Fitting, dev: Sequence[Example]) -> None:
    documents = analyses(fitting.analyzer, dev)

    def gain(threshold: float) -> float:
        edits = name_tallies(dev, documents, threshold)[0].score("", accuracy, {})
        right = edits.value / 100
        return edits.size * (right - _HARM * (1 - right))

    fitting.set(rewrite_threshold=max(_NAMING_THRESHOLDS, key=gain))


def _fit_questions(fitting: _Fitting, chats: Sequence[Example]) -> None:
    """The threshold at which the edited questions do the most good."""
    documents = analyses(fitting.analyzer, chats)

    def worth(chat: Example, asked: str) -> float:
        if not is_incomplete(chat):
            return -_HARM
        return 1 if is_completed(chat, asked) else -1 / _HARM  # it was of little use anyway

    def gain(threshold: float) -> float:
        questions = zip(chats, (question(d, threshold) for d in documents), strict=True)
        return sum(worth(chat, asked.text) for chat, asked in questions if asked.edits)

    fitting.set(question_threshold=max(_NAMING_THRESHOLDS, key=gain))


def _fit_senses(fitting: _Fitting, dev: Sequence[Example]) -> None:
    """One number lifts the rare classes, and is chosen by macro-F1; then the temperature.

    Whole documents have the senses in their natural shares, and unrelated pairs too.
    """
    before = fitting.calibration
    fitting.set(sense_bias={}, sense_temperature=1.0)
    met = list(relations.met_in_documents(dev, analyses(fitting.analyzer, dev)))
    fitting.set(sense_bias=before.sense_bias, sense_temperature=before.sense_temperature)
    labels, found = [label for _, label, _ in met], [relation.senses for *_, relation in met]
    gold = [label.sense for label in labels if label.sense]
    if len(gold) < _FEWEST_ITEMS:
        return
    names, is_related = list(found[0]), np.array([bool(label.sense) for label in labels])
    if not set(gold) <= set(names):
        return
    logits = np.log(np.clip([list(senses.values()) for senses in found], 1e-4, None))
    counts = Counter(gold)
    rarity = -np.log([(counts[name] + 1) / len(gold) for name in names])

    def score(strength: float) -> float:
        tally, answers = Tally(), (logits[is_related] + strength * rarity).argmax(1)
        tally.add(
            "",
            "",
            [(names[a], i) for i, a in enumerate(answers)],
            [(g, i) for i, g in enumerate(gold)],
        )
        return tally.value(macro_f1)

    bias = max((0, 0.25, 0.5, 0.75), key=score) * rarity
    is_right = [
        label.sense_for(names[answer]) == names[answer]
        for label, answer in zip(labels, (logits + bias).argmax(1), strict=True)
    ]
    fitting.set(
        sense_bias={name: round(float(value), 3) for name, value in zip(names, bias, strict=True)},
        sense_temperature=_temperature(logits + bias, is_right),
    )


def _fit_units(fitting: _Fitting, dev: Sequence[Example]) -> None:
    for name in "unit_threshold", "relation_threshold":
        scores = {}
        for threshold in 0.5, 0.4, 0.6, 0.3:
            fitting.set(**{name: threshold})
            documents = analyses(fitting.analyzer, dev)
            scores[threshold] = relations.document_tally(dev, documents, relations.by_type).value(
                f1
            )
        fitting.set(**{name: max(scores, key=scores.__getitem__)})
