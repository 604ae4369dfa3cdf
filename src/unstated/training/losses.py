"""The loss of a batch, term by term. Each is a sum over what the batch has labels for."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from unstated.analysis import Span
from unstated.references import candidates
from unstated.references.labels import OUTSIDE_REFERENTS, PRONOUNS, ROLES
from unstated.relations.labels import TYPES
from unstated.relations.units import Pair, argument_indices
from unstated.runtime.config import Labels
from unstated.text.tokens import Indices, Mask
from unstated.training.data.batch import IMPOSSIBLE, Batch, Terms
from unstated.training.data.inventory import full_subsense
from unstated.training.networks.network import Encoding, Network
from unstated.training.networks.pairwise_loss import PairwiseLoss

# The ranker's scores are log-probabilities, on which the paper's margin of 0.1 would be no margin.
_PAIRWISE_LOSS = PairwiseLoss(margin=1.0)


def loss_terms(network: Network, encoding: Encoding, batch: Batch, labels: Labels) -> Terms:
    terms = _tag_terms(encoding.tags, batch, network.shape.tags.index("unit"))
    if any(sample.pairs for sample in batch.samples):
        terms |= _relation_terms(network, encoding.relation_states, batch, labels)
    if any(sample.zeros or sample.noun_phrases for sample in batch.samples):
        terms |= _zero_terms(network, encoding.zero_states, batch)
    return terms


def _tag_terms(logits: Tensor, batch: Batch, unit: int) -> Terms:
    target = batch.tensor(np.concatenate([sample.tags for sample in batch.samples]))
    # A corpus that marks only needed gaps speaks of the product of two nested probabilities.
    log_yes = logsigmoid(logits[:, :unit]).cumsum(1).clamp(max=-1e-6)
    log_no = torch.log(-torch.expm1(log_yes))
    gap = -log_yes[target[:, :unit] == 1].sum() - log_no[target[:, :unit] == 0].sum()
    return {"gap": gap, "unit": _binary(logits[:, unit], target[:, unit], target[:, unit] >= 0)}


def _binary(logits: Tensor, target: Tensor, where: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits[where], target[where].float(), reduction="sum")


def _relation_terms(network: Network, states: Tensor, batch: Batch, labels: Labels) -> Terms:
    placed = [
        (Pair(*(offset + token for token in label.pair)), label)
        for offset, sample in zip(batch.offsets, batch.samples, strict=True)
        for label in sample.pairs
    ]
    gold = [label.gold for _, label in placed]
    indices = argument_indices([pair for pair, _ in placed])
    scores = network.relations(states, *map(batch.tensor, indices.values()))

    index = np.concatenate([indices["arg1"], indices["arg2"]], axis=1)
    starts, is_cue = batch.frame.tokens["start"][index], np.zeros(index.shape, bool)
    for row, relation in enumerate(gold):
        for start, end in relation.connective_spans:
            is_cue[row] |= (start <= starts[row]) & (starts[row] < end) & (index[row] >= 0)
    has_cues = batch.tensor((index >= 0) & is_cue.any(axis=1, keepdims=True))

    def senses(kind: str) -> Tensor:
        names = [relation.sense if relation.type == kind else None for relation in gold]
        return batch.classes(scores.senses, labels.senses, names)

    types = [label.gold.type if label.has_type else None for _, label in placed]
    connectives = [relation.connective for relation in gold]
    return {
        "type": batch.classes(scores.types, TYPES, types),
        "sense": senses("implicit"),
        "explicit_sense": senses("explicit"),
        "subsense": batch.classes(scores.subsenses, labels.subsenses, [*map(full_subsense, gold)]),
        "connective": batch.classes(scores.connectives, labels.connectives, connectives),
        "cue": _binary(torch.cat([scores.cues1, scores.cues2], 1), batch.tensor(is_cue), has_cues),
    }


def _zero_terms(network: Network, states: Tensor, batch: Batch) -> Terms:
    frame, spans = batch.frame, candidates.all_spans(network.shape, batch.frame)
    if network.ranker is None or not len(spans):
        return {}
    by_sample = list(zip(batch.offsets, batch.samples, strict=True))
    placed = [(offset, label) for offset, sample in by_sample for label in sample.zeros]
    gaps = np.array([offset + label.token for offset, label in placed], np.int64)
    proposal = batch.propose(network, states, gaps, spans)

    is_phrase = np.any([_among(spans, s.noun_phrases, offset) for offset, s in by_sample], axis=0)
    is_parsed = np.array([bool(s.noun_phrases) for s in batch.samples])[frame.window[spans[:, 0]]]
    terms = {
        "noun_phrase": _binary(proposal.noun_phrases, *map(batch.tensor, (is_phrase, is_parsed)))
    }
    if not placed:
        return terms

    gold = [label.gold for _, label in placed]
    possible, prior, shortlist, ranking = batch.resolve(network, states, gaps, spans, proposal)
    outside = np.array([[zero.refers_to == name for name in OUTSIDE_REFERENTS] for zero in gold])
    right = np.hstack([[_among(spans, z.right, at) for at, z in placed], outside])
    neutral = np.hstack([[_among(spans, z.neutral, at) for at, z in placed], outside & False])
    wrong = possible & ~right & ~neutral & right.any(axis=1, keepdims=True)
    listed = [
        batch.tensor(np.take_along_axis(mask, shortlist.columns, axis=1)) for mask in (right, wrong)
    ]
    return terms | {
        "proposer": _any_right(prior, batch.tensor(right), batch.tensor(wrong)),
        "ranker": _any_right(ranking.scores, *listed),
        "pairwise": _PAIRWISE_LOSS(ranking.scores, ranking.content_vectors, *listed),
        "pronoun": batch.classes(ranking.pronouns, PRONOUNS, [zero.pronoun for zero in gold]),
        "role": batch.classes(ranking.roles, ROLES, [zero.role for zero in gold]),
    }


def _among(spans: Indices, wanted: Sequence[Span], offset: int) -> Mask:
    keys = [(offset + first) << 32 | offset + last for first, last in wanted]
    return np.isin(spans[:, 0] << 32 | spans[:, 1], keys)


def _any_right(scores: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
    """Minus the log-probability of choosing any right candidate, where there is one."""
    chosen = scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    total = scores.masked_fill(~(right | wrong), IMPOSSIBLE).logsumexp(1)
    return (total - chosen)[right.any(1)].sum()
