"""The loss of a batch, term by term. Each is a sum over what the batch has labels for."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from unstated.relations.labels import TYPES
from unstated.relations.units import Pair, argument_indices
from unstated.runtime.config import Labels
from unstated.training.anaphor_losses import anaphor_terms
from unstated.training.data.batch import Batch, Terms, binary
from unstated.training.data.inventory import full_subsense
from unstated.training.networks.network import Encoding, Network


def loss_terms(network: Network, encoding: Encoding, batch: Batch, labels: Labels) -> Terms:
    terms = _tag_terms(encoding.tags, batch, network.shape.tags.index("unit"))
    if any(sample.pairs for sample in batch.samples):
        terms |= relation_terms(network, encoding.relation_states, batch, labels)
    return terms | anaphor_terms(network, encoding.zero_states, batch, labels)


def _tag_terms(logits: Tensor, batch: Batch, unit: int) -> Terms:
    target = batch.tensor(np.concatenate([sample.tags for sample in batch.samples]))
    # A corpus that marks only needed gaps speaks of the product of two nested probabilities.
    log_yes = logsigmoid(logits[:, :unit]).cumsum(1).clamp(max=-1e-6)
    log_no = torch.log(-torch.expm1(log_yes))
    gap = -log_yes[target[:, :unit] == 1].sum() - log_no[target[:, :unit] == 0].sum()
    return {"gap": gap, "unit": binary(logits[:, unit], target[:, unit], target[:, unit] >= 0)}


def relation_terms(network: Network, states: Tensor, batch: Batch, labels: Labels) -> Terms:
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
        "cue": binary(torch.cat([scores.cues1, scores.cues2], 1), batch.tensor(is_cue), has_cues),
    }
