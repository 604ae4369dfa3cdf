"""The losses that bring a student near its teacher. They need no labels."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, kl_div

from unstated.references import candidates
from unstated.references.anaphors import Anaphors, gap_sites, likely_references
from unstated.references.finder import LEAST_REFERENCE
from unstated.relations.units import Pair, argument_indices, boundary_sites, unit_pairs
from unstated.runtime.config import Architecture
from unstated.training.data.batch import Batch, Terms
from unstated.training.networks.network import Encoding, Network
from unstated.training.networks.zero_heads import Detection

_TEMPERATURE = 2.0
_LEAST_LOGIT = -1.0  # a doubtful gap or unit still shows how the teacher reads one


def teacher_terms(
    student: Network, ours: Encoding, teacher: Network, theirs: Encoding, batch: Batch
) -> Terms:
    states = zip(ours[1:], theirs[1:], strict=True)
    terms = {
        "teacher_states": sum((a - b).square().mean(1).sum() for a, b in states) / torch.tensor(2),
        "teacher_tags": _tags(ours.tags, theirs.tags, batch, student.shape),
    }
    if pairs := _pairs(theirs.tags, batch, student.shape):
        indices = [batch.tensor(index) for index in argument_indices(pairs).values()]
        scores = student.relations(ours.relation_states, *indices)
        target = teacher.relations(theirs.relation_states, *indices)
        terms["teacher_relations"] = _divergence(
            *(
                (getattr(scores, name), getattr(target, name))
                for name in ("types", "senses", "subsenses", "connectives")
            )
        )
    if student.ranker is not None:
        terms |= _zeros(student, ours, teacher, theirs, batch)
    return terms


def _divergence(*logits: tuple[Tensor, Tensor]) -> Tensor:
    """Of the student's softened choices from the teacher's (Hinton et al. 2015)."""
    softened = ([(side / _TEMPERATURE).log_softmax(-1) for side in pair] for pair in logits)
    each = [kl_div(ours, theirs, reduction="sum", log_target=True) for ours, theirs in softened]
    return torch.stack(each).sum() * _TEMPERATURE**2


def _tags(ours: Tensor, theirs: Tensor, batch: Batch, shape: Architecture) -> Tensor:
    """A nested tag counts as much as the teacher believes the tags before it."""
    unit, tokens = shape.tags.index("unit"), [sample.tokens for sample in batch.samples]
    gaps = batch.tensor(np.concatenate([*map(gap_sites, tokens)]) & shape.has_zeros)
    unit_sites = batch.tensor(np.concatenate([*map(boundary_sites, tokens)]))
    belief = theirs[:, : unit - 1].sigmoid().cumprod(1) * gaps.unsqueeze(1)
    weights = torch.column_stack([gaps, belief, unit_sites])
    return binary_cross_entropy_with_logits(ours, theirs.sigmoid(), weights, reduction="sum")


def _pairs(tags: Tensor, batch: Batch, shape: Architecture) -> list[Pair]:
    is_likely = (tags[:, shape.tags.index("unit")] > _LEAST_LOGIT).cpu().numpy()
    pairs = []
    for offset, sample in zip(batch.offsets, batch.samples, strict=True):
        tokens = sample.tokens
        opens = boundary_sites(tokens) & is_likely[offset : offset + len(tokens)]
        own = {*unit_pairs(tokens, opens), *(label.pair for label in sample.pairs)}
        pairs += [Pair(*(offset + token for token in pair)) for pair in sorted(own)]
    return pairs


def _zeros(
    student: Network, ours: Encoding, teacher: Network, theirs: Encoding, batch: Batch
) -> Terms:
    is_likely = (theirs.tags[:, student.shape.tags.index("gap")] > _LEAST_LOGIT).cpu().numpy()
    sites = np.concatenate([gap_sites(sample.tokens) for sample in batch.samples])
    gaps, spans = (
        np.flatnonzero(sites & is_likely),
        candidates.all_spans(student.shape, batch.frame),
    )
    if not len(spans):
        return {}
    terms, rows, kinds = Terms(), np.zeros(0, np.int64), np.zeros(0, np.int64)
    if teacher.detector is not None:
        detected = batch.detect(teacher, theirs.zero_states, spans)
        terms["teacher_references"] = _detection(
            batch.detect(student, ours.zero_states, spans), detected
        )
        shares = detected.kinds.softmax(1).cpu().numpy()
        rows = likely_references(spans, shares, LEAST_REFERENCE)
        kinds = 1 + shares[rows, 1:].argmax(1)
    anaphors = Anaphors.of(gaps, spans[rows], kinds)
    target = batch.resolve(teacher, theirs.zero_states, anaphors, spans)
    if target.ranked is None:
        return terms
    found = batch.resolve(student, ours.zero_states, anaphors, spans, target.ranked[0])
    assert found.ranked is not None
    ranked = (
        (getattr(found.ranked[1], name), getattr(target.ranked[1], name))
        for name in ("scores", "pronouns", "roles")
    )
    return terms | {"teacher_zeros": _divergence((found.prior, target.prior), *ranked)}


def _detection(ours: Detection, theirs: Detection) -> Tensor:
    """Whether a span is a best name counts as much as the teacher takes it for a mention."""
    kinds = cross_entropy(ours.kinds, theirs.kinds.softmax(1), reduction="sum")
    belief = theirs.mentions.sigmoid()
    mentions = binary_cross_entropy_with_logits(ours.mentions, belief, reduction="sum")
    names = binary_cross_entropy_with_logits(
        ours.names, theirs.names.sigmoid(), belief, reduction="sum"
    )
    return kinds + (mentions + names) / 2
