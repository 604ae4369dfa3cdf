"""The losses of the detector, the proposer and the ranker."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from unstated.analysis import Span
from unstated.corpora.examples import GoldReference, GoldZero
from unstated.references import candidates
from unstated.references.anaphors import Anaphors, likely_references
from unstated.references.finder import LEAST_REFERENCE
from unstated.references.labels import KINDS, OUTSIDE_REFERENTS, PRONOUNS, ROLES
from unstated.runtime.config import Labels
from unstated.text.tokens import Indices, Mask
from unstated.training.data.anaphor_labels import AnaphorLabel
from unstated.training.data.batch import IMPOSSIBLE, Batch, Resolved, Terms, binary
from unstated.training.data.samples import UNLABELLED
from unstated.training.networks.network import Network
from unstated.training.networks.pairwise_loss import PairwiseLoss, similarity_constraint
from unstated.training.networks.zero_heads import Detection, Ranking

# The ranker's scores are log-probabilities, on which the paper's margin of 0.1 would be no margin.
_PAIRWISE_LOSS = PairwiseLoss(margin=1.0)
_MOST_FALSE_REFERENCES = 8  # in a batch


class _Spans:
    """A batch's spans, and their rows."""

    def __init__(self, spans: Indices) -> None:
        self.array = spans
        self._keys = spans[:, 0] << 32 | spans[:, 1]  # rising

    def rows(self, wanted: Iterable[Span]) -> Indices:
        keys = np.array([first << 32 | last for first, last in wanted], np.int64)
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.asarray(rows[self._keys[rows] == keys])

    def mask(self, wanted: Iterable[Span]) -> Mask:
        mask = np.zeros(len(self.array), bool)
        mask[self.rows(wanted)] = True
        return mask


def anaphor_terms(network: Network, states: Tensor, batch: Batch, labels: Labels) -> Terms:
    placed = list(zip(batch.offsets, batch.samples, strict=True))
    gold = [_in_frame(label, offset) for offset, sample in placed for label in sample.anaphors]
    phrases = [span for offset, s in placed for span in _shifted(s.noun_phrases, offset)]
    is_covered = np.concatenate([sample.is_covered for sample in batch.samples])
    if network.ranker is None or not (gold or phrases or is_covered.any()):
        return {}
    spans = _Spans(candidates.all_spans(network.shape, batch.frame))
    if not len(spans.array):
        return {}
    terms: Terms = {}
    unlabelled_anaphors = np.zeros(len(spans.array), bool)
    if network.detector is not None:
        detection = batch.detect(network, states, spans.array)
        terms, false = _detector_terms(detection, spans, gold, is_covered[spans.array[:, 0]], batch)
        unlabelled_anaphors = detection.kinds.detach().argmax(1).cpu().numpy() > 0
        gold += false
    anaphors = Anaphors(
        *np.array([(a.first, a.last, a.kind) for a in gold], np.int64).reshape(-1, 3).T
    )
    resolved = batch.resolve(network, states, anaphors, spans.array)
    is_parsed = _by_span(batch, spans, [bool(sample.noun_phrases) for sample in batch.samples])
    target, where = map(batch.tensor, (spans.mask(phrases), is_parsed))
    terms["noun_phrase"] = binary(resolved.proposal.noun_phrases, target, where)
    # Where chains are not whole, an unmarked 他 or 该公司 may well be a right answer.
    is_partial = _by_span(batch, spans, [not s.example.has_whole_chains for s in batch.samples])
    return terms | _ranking_terms(
        resolved, spans, gold, unlabelled_anaphors & is_partial, batch, labels
    )


def _shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(offset + first, offset + last) for first, last in spans]


def _in_frame(label: AnaphorLabel, offset: int) -> AnaphorLabel:
    return replace(
        label,
        first=offset + label.first,
        last=offset + label.last,
        named=_shifted(label.named, offset),
        pro_forms=_shifted(label.pro_forms, offset),
        neutral=_shifted(label.neutral, offset),
    )


def _by_span(batch: Batch, spans: _Spans, by_sample: Sequence[bool]) -> Mask:
    return np.array(by_sample)[batch.frame.window[spans.array[:, 0]]]


def _detector_terms(
    detection: Detection,
    spans: _Spans,
    gold: Sequence[AnaphorLabel],
    is_covered: Mask,
    batch: Batch,
) -> tuple[Terms, list[AnaphorLabel]]:
    """Its losses, and its false references, for the ranker to refuse."""
    kinds = np.where(is_covered, 0, UNLABELLED)
    for label in gold:
        kinds[spans.rows([Span(label.first, label.last)] if label.kind else [])] = label.kind
    mentions = {
        Span(offset + first, offset + last): is_name
        for offset, sample in zip(batch.offsets, batch.samples, strict=True)
        for (first, last), is_name in sample.mentions.items()
    }
    is_mention, is_name = spans.mask(mentions), spans.mask(s for s in mentions if mentions[s])
    is_whole = is_covered & _by_span(batch, spans, [not s.example.gaps_from for s in batch.samples])
    terms = {
        "reference": cross_entropy(
            detection.kinds, batch.tensor(kinds), ignore_index=UNLABELLED, reduction="sum"
        ),
        "mention": binary(detection.mentions, *map(batch.tensor, (is_mention, is_whole))),
        "name": binary(detection.names, *map(batch.tensor, (is_name, is_mention))),
    }
    is_marked = np.zeros(len(batch.frame), bool)
    for first, last in spans.array[is_mention | (kinds > 0)]:
        is_marked[first : last + 1] = True
    rows = np.flatnonzero((kinds == 0) & ~is_marked[spans.array].any(1))
    shares = detection.kinds.detach().softmax(1).cpu().numpy()[rows]
    likely = likely_references(spans.array[rows], shares, LEAST_REFERENCE)[:_MOST_FALSE_REFERENCES]
    return terms, [
        _false_reference(spans.array[rows[n]], 1 + int(shares[n, 1:].argmax())) for n in likely
    ]


def _false_reference(span: Indices, kind: int) -> AnaphorLabel:
    gold = GoldReference(Span(0, 0), KINDS[kind], "none")
    return AnaphorLabel(span[0], span[1], kind, gold, "none", named=[], pro_forms=[], neutral=[])


def _ranking_terms(
    resolved: Resolved,
    spans: _Spans,
    gold: Sequence[AnaphorLabel],
    is_doubtful: Mask,
    batch: Batch,
    labels: Labels,
) -> Terms:
    if resolved.ranked is None:
        return {}
    (shortlist, ranking), prior = resolved.ranked, resolved.prior
    outside = np.array([[label.refers_to == name for name in OUTSIDE_REFERENTS] for label in gold])
    named = np.hstack([[spans.mask(label.named) for label in gold], outside])
    right = named | np.hstack([[spans.mask(label.pro_forms) for label in gold], outside])
    doubtful = [spans.mask(a.neutral) | (is_doubtful & (a.refers_to == "text")) for a in gold]
    wrong = (
        resolved.possible & ~right & ~np.hstack([doubtful, outside]) & right.any(1, keepdims=True)
    )
    listed = [
        batch.tensor(np.take_along_axis(mask, shortlist.columns, axis=1) & shortlist.is_real)
        for mask in (right, wrong)
    ]
    zeros = [label.gold for label in gold if isinstance(label.gold, GoldZero)]
    is_gap = batch.tensor([label.kind == 0 for label in gold])
    forms = [(zero.preposition or "") if labels.prepositions else zero.pronoun for zero in zeros]
    # Half of the proposer's loss asks for a name, so that a chain does not hang on pronouns alone.
    halves = [_any_right(prior, *map(batch.tensor, (mask, wrong))) for mask in (right, named)]
    return {
        "proposer": (halves[0] + halves[1]) / 2,
        "ranker": _any_right(ranking.scores, *listed),
        "pairwise": _pairwise(ranking, *listed),
        "pronoun": batch.classes(ranking.pronouns[is_gap], labels.prepositions or PRONOUNS, forms),
        "role": batch.classes(ranking.roles[is_gap], ROLES, [zero.role for zero in zeros]),
    }


def _pairwise(ranking: Ranking, right: Tensor, wrong: Tensor) -> Tensor:
    """The best right mention stands for its chain, since their probabilities are summed."""
    best = ranking.scores.detach().masked_fill(~right, 2 * IMPOSSIBLE).argmax(1, keepdim=True)
    chosen = right & torch.zeros_like(right).scatter(1, best, True)
    similarity = similarity_constraint(ranking.content_vectors, right) / right.size(1)
    margins = _PAIRWISE_LOSS.margin_loss(ranking.scores, chosen, wrong)
    return margins + _PAIRWISE_LOSS.similarity_weight * similarity  # eq. 14


def _any_right(scores: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
    """Minus the log-probability of choosing any right candidate, where there is one."""
    chosen = scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    total = scores.masked_fill(~(right | wrong), IMPOSSIBLE).logsumexp(1)
    return (total - chosen)[right.any(1)].sum()
