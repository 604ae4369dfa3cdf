"""The product's head for relations: TIASL for arguments of any length, with several outputs.

Shapes: T tokens, P pairs, arguments of n1 and n2 tokens.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.relations.labels import TYPES
from unstated.runtime.config import Labels
from unstated.training.networks.masking import pool, take
from unstated.training.networks.tiasl import SparseTensorLayer, interactive_attention

TENSOR_RANK = 32


class RelationScores(NamedTuple):
    types: Tensor  # [P, types]
    senses: Tensor
    subsenses: Tensor
    connectives: Tensor
    cues1: Tensor  # [P, n1]: whether each token is part of this pair's explicit connective
    cues2: Tensor  # [P, n2]
    alpha: Tensor
    beta: Tensor
    word_pairs: Tensor


class RelationHead(nn.Module):
    """All slices share one projection of each argument, which bounds their rank."""

    def __init__(self, *, width: int, slices: int, labels: Labels, dropout: float) -> None:
        super().__init__()
        self.scale = 1 / width**0.5 / 2  # the dot products of normalised states grow with width
        self.tensor_layer = SparseTensorLayer(width=TENSOR_RANK, slices=slices) if slices else None
        if slices:
            self.low_rank1 = nn.Linear(width, TENSOR_RANK)
            self.low_rank2 = nn.Linear(width, TENSOR_RANK)
        self.hidden = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(slices + 4 * width, width), nn.GELU()
        )
        # An inventory may be empty, and a layer may not.
        inventories = (TYPES, labels.senses, labels.subsenses, labels.connectives)
        self.outputs = nn.ModuleList(nn.Linear(width, len(names) or 1) for names in inventories)
        self.cue_token = nn.Linear(width, width // 4)
        self.cue_pair = nn.Linear(width, width // 2)
        self.cue = nn.Linear(width // 4, 1)

    def forward(self, states: Tensor, arg1: Tensor, arg2: Tensor) -> RelationScores:
        """states [T, d]; arg1 [P, n1] and arg2 [P, n2] index them, with -1 as padding."""
        (states1, mask1), (states2, mask2) = take(states, arg1), take(states, arg2)
        attended = interactive_attention(states1, mask1, states2, mask2, scale=self.scale)
        # The skip connection: both vectors, the second's opening token, and the means' contrast.
        even1, even2 = (mask / mask.sum(1, keepdim=True) for mask in (mask1, mask2))
        contrast = pool(even2, states2) - pool(even1, states1)
        features = [attended.arg1, attended.arg2, states2[:, 0], contrast]
        if self.tensor_layer is not None:
            low1, low2 = self.low_rank1(attended.arg1), self.low_rank2(attended.arg2)
            features.append(self.tensor_layer(low1, low2))
        hidden = self.hidden(torch.cat(features, -1))

        tokens = self.cue_token(states)
        side1, side2 = self.cue_pair(hidden).unsqueeze(1).chunk(2, -1)
        types, senses, subsenses, connectives = (output(hidden) for output in self.outputs)
        return RelationScores(
            types,
            senses,
            subsenses,
            connectives,
            self.cue((take(tokens, arg1)[0] + side1).relu()).squeeze(-1),
            self.cue((take(tokens, arg2)[0] + side2).relu()).squeeze(-1),
            attended.alpha,
            attended.beta,
            attended.word_pairs,
        )
