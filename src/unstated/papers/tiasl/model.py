"""TIASL as printed, and the five other rows of its Table 4.

Shapes: B pairs, arguments of n1 and n2 words, states of width d.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.papers.tiasl.settings import Settings
from unstated.papers.words import padded
from unstated.training.networks.masking import pool
from unstated.training.networks.recurrent import BiLstm, Dropout
from unstated.training.networks.tiasl import SparseTensorLayer, interactive_attention

_SHORT = 0.7  # the share of the arguments that count as short


@dataclass(frozen=True)
class Variant:
    title: str
    both_ways: bool = True
    attention: bool = False
    tensor: bool = False
    k_max: bool = False
    sparse: bool = False


VARIANTS = {
    "lstm": Variant("LSTM", both_ways=False),
    "bi-lstm": Variant("Bi-LSTM"),
    "attention": Variant("Bi-LSTM + interactive attention", attention=True),
    "tensor": Variant("Bi-LSTM + tensor layer", tensor=True),
    "k-max": Variant("TIA with k-max pooling", attention=True, tensor=True, k_max=True),
    "tiasl": Variant("TIASL", attention=True, tensor=True, sparse=True),
}


class Output(NamedTuple):
    logits: Tensor  # [B, classes]
    word_pairs: Tensor  # [B, n1, n2], eq. 7
    alpha: Tensor  # [B, n1]; even without attention
    beta: Tensor


class Tiasl(nn.Module):
    def __init__(self, vectors: Tensor, classes: int, variant: Variant, settings: Settings) -> None:
        super().__init__()
        self.variant, self.settings = variant, settings
        self.vectors = nn.Embedding.from_pretrained(vectors, freeze=True)
        self.dropout = Dropout(settings.dropout)
        self.encoder = BiLstm(
            inputs=vectors.shape[1], width=settings.state_size, both_ways=variant.both_ways
        )
        width = settings.state_size * (1 + variant.both_ways)
        self.tensor_layer, features = None, 2 * width
        if variant.tensor:
            self.tensor_layer = SparseTensorLayer(width=width, slices=settings.slices)
            self.u = nn.Linear(settings.slices, 1, bias=False)
            features = settings.slices if settings.reading == "pooled" else settings.length**2
        # The pooled reading has only as many features as slices, and k-max must still drop one.
        self.features = min(max(features - 1, 1), settings.k_max) if variant.k_max else features
        self.classifier = nn.Sequential(
            nn.Linear(self.features, settings.hidden_size),
            nn.Tanh(),
            self.dropout,
            nn.Linear(settings.hidden_size, classes),
        )
        for parameter in self.parameters():
            if parameter.requires_grad:
                nn.init.uniform_(parameter, -0.1, 0.1)
        if self.tensor_layer:
            self.tensor_layer.tensor.data *= settings.tensor_range / 0.1

    def forward(self, words1: Tensor, words2: Tensor) -> Output:
        """Word ids [B, n1] and [B, n2], padded with zeros."""
        width1, width2 = words1.shape[1], words2.shape[1]
        both = self._encoded(padded([*words1, *words2]))
        states1, states2 = both[: len(words1), :width1], both[len(words1) :, :width2]
        mask1, mask2 = words1 > 0, words2 > 0
        attended = interactive_attention(states1, mask1, states2, mask2)
        alpha, beta = attended.alpha, attended.beta
        if not self.variant.attention:
            alpha, beta = (mask / mask.sum(1, keepdim=True) for mask in (mask1, mask2))
        if self.tensor_layer is None:
            features = torch.cat([pool(alpha, states1), pool(beta, states2)], -1)
        elif self.settings.reading == "pooled":
            features = self._selected(self.tensor_layer(pool(alpha, states1), pool(beta, states2)))
        else:
            every = self.tensor_layer.every_pair(
                _scaled(states1, alpha, mask1), _scaled(states2, beta, mask2)
            )
            features = self._flattened(
                self.u(every).squeeze(-1), mask1.unsqueeze(2) & mask2.unsqueeze(1)
            )
        return Output(self.classifier(features), attended.word_pairs, alpha, beta)

    def _encoded(self, words: Tensor) -> Tensor:
        """Most arguments are short, and are read apart from the long ones to spare the padding."""
        lengths, order = (words > 0).sum(1).sort()
        groups = []
        for rows in torch.arange(len(words)).split(math.ceil(_SHORT * len(words))):
            its = words[order[rows], : max(int(lengths[rows[-1]]), 1)]
            states = self.encoder(self.dropout(self.vectors(its)), its > 0).states
            groups.append(nn.functional.pad(states, (0, 0, 0, words.shape[1] - its.shape[1])))
        return torch.cat(groups).index_select(0, order.argsort())

    def _flattened(self, scores: Tensor, mask: Tensor) -> Tensor:
        """[B, n1, n2] as one row a pair, laid out for arguments of the full length."""
        room = (
            0,
            self.settings.length - scores.shape[2],
            0,
            self.settings.length - scores.shape[1],
        )
        scores = nn.functional.pad(scores.masked_fill(~mask, -torch.inf), room, value=-torch.inf)
        return self._selected(scores.flatten(1)).nan_to_num(neginf=0)

    def _selected(self, features: Tensor) -> Tensor:
        if not self.variant.k_max:
            return features
        return features.gather(1, features.topk(self.features).indices.sort().values)


def _scaled(states: Tensor, weights: Tensor, mask: Tensor) -> Tensor:
    """Even weights leave the states as they are, whatever the argument's length."""
    return states * (weights * mask.sum(1, keepdim=True)).unsqueeze(-1)
