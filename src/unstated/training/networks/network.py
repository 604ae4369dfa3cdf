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
    zero_states: Tensor  # [B, T, d + words]; the relations' states where there are no zeros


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
        self.for_words = _projection(hidden, shape.word_width) if shape.word_width else None
        self.word_layer = min(shape.word_layer, transformer.config.num_hidden_layers)
        with torch.no_grad():  # start near the tags' base rates, which spares the first updates
            self.tagger[-1].get_parameter("bias").copy_(torch.tensor([-3.0, 0.0, 0.0, -3.0]))

    def forward(self, ids: Tensor, mask: Tensor | None) -> Encoding:
        """ids and mask [B, T], padded on the right."""
        states, words = self.transform(input_ids=ids, attention_mask=mask)
        return self.read(states, torch.cat([states[:, :1], states[:, :-1]], 1), words)

    def transform(self, **inputs: Tensor | None) -> tuple[Tensor, Tensor]:
        """The transformer's last states, and those of a low layer, where like words are alike."""
        output = self.transformer(**inputs, output_hidden_states=True)
        return output.last_hidden_state, output.hidden_states[self.word_layer]

    def read(self, states: Tensor, before: Tensor, words: Tensor) -> Encoding:
        """From the transformer's states of each token, and the last of the token before it."""
        relation_states = self.for_relations(states)
        zero_states = relation_states if self.for_zeros is None else self.for_zeros(states)
        if self.for_words is not None:
            zero_states = torch.cat([zero_states, self.for_words(words)], -1)
        return Encoding(self.tagger(torch.cat([before, states], -1)), relation_states, zero_states)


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
