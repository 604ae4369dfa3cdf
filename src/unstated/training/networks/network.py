"""One language's whole network: an encoder that is read once, and the heads that share it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from unstated.runtime.config import Architecture, Labels
from unstated.training.networks.relation_head import RelationHead
from unstated.training.networks.zero_heads import Detector, Ranker, SpanProposer


class Encoding(NamedTuple):
    tags: Tensor  # [B, T, tags]: what stands between each token and the one before it
    relation_states: Tensor  # [B, T, d]
    zero_states: Tensor  # [B, T, d]; the relations' states again where the language has no zeros


class Encoder(nn.Module):
    def __init__(self, transformer: PreTrainedModel, shape: Architecture) -> None:
        super().__init__()
        hidden, width = transformer.config.hidden_size, shape.width
        self.transformer = transformer
        self.tagger = nn.Sequential(
            nn.Linear(2 * hidden, width), nn.GELU(), nn.Linear(width, len(shape.tags))
        )
        self.for_relations = _projection(hidden, width)
        self.for_zeros = _projection(hidden, width) if shape.has_zeros else None
        with torch.no_grad():  # start near the tags' base rates, which spares the first updates
            self.tagger[-1].get_parameter("bias").copy_(torch.tensor([-3.0, 0.0, 0.0, -3.0]))

    def forward(self, ids: Tensor, mask: Tensor | None) -> Encoding:
        """ids and mask [B, T], padded on the right."""
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        return self.read(states, torch.cat([states[:, :1], states[:, :-1]], 1))

    def read(self, states: Tensor, before: Tensor) -> Encoding:
        """From the transformer's state of each token, and of the token before it."""
        relation_states = self.for_relations(states)
        return Encoding(
            self.tagger(torch.cat([before, states], -1)),
            relation_states,
            relation_states if self.for_zeros is None else self.for_zeros(states),
        )


class Network(nn.Module):
    def __init__(
        self, transformer: PreTrainedModel, shape: Architecture, labels: Labels, dropout: float = 0
    ) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(transformer, shape)
        self.relations = RelationHead(
            width=shape.width, slices=shape.slices, labels=labels, dropout=dropout
        )
        self.proposer = SpanProposer(shape) if shape.has_zeros else None
        self.ranker = Ranker(shape, labels) if shape.has_zeros else None
        self.detector = Detector(shape) if shape.has_references else None


def _projection(hidden: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(hidden, width), nn.LayerNorm(width))
