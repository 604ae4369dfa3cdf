"""The Hierarchical Attention Network of Lin and Yang (2020), eq. 2-11, over any encoder.

Shapes: Z zeros, C candidates of each, n and m context positions, p content positions, width d.
"""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from unstated.training.networks.masking import masked_mean, masked_softmax, pool

# What an ablation leaves out. "npc2zp" enriches the zero with the candidate's context.
Part = Literal["self-attention", "npc2zp", "zp2npc"]


class Encoded(NamedTuple):
    states: Tensor  # [..., positions, d]
    mask: Tensor  # [..., positions]


class BidirectionalAttention(nn.Module):
    """Two contexts, [..., n, d] and [..., m, d], each enriched with the other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, width, bias=False)

    def forward(self, zero: Encoded, context: Encoded) -> tuple[Tensor, Tensor, Tensor]:
        keys = self.projection(context.states).relu()
        attention = self.projection(zero.states).relu() @ keys.transpose(-1, -2)  # eq. 2
        # Eq. 3, normalised over the positions that eq. 4 sums.
        to_context = masked_softmax(attention, context.mask.unsqueeze(-2), dim=-1)
        to_zero = masked_softmax(attention, zero.mask.unsqueeze(-1), dim=-2).transpose(-1, -2)
        return (
            zero.states + to_context @ context.states,  # eq. 4, 5
            context.states + to_zero @ zero.states,
            to_context,
        )


class SelfAttention(nn.Module):
    """States [..., n, d] to one vector [..., d] and its weights [..., n]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.score(self.hidden(states).tanh()).squeeze(-1)
        weights = masked_softmax(scores, mask, dim=-1)  # eq. 6
        return pool(weights, states), weights  # eq. 7


def _mean_pooling(states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    weights = masked_softmax(torch.zeros_like(states[..., 0]), mask, dim=-1)
    return pool(weights, states), weights


class ContentAttention(nn.Module):
    """A candidate's words [..., p, d] to one vector [..., d] and its weights [..., p].

    In eq. 8 as printed, the context's term is the same for every word and cancels in the softmax.
    The other form scores each word against the context's positions, as eq. 2 does.
    """

    def __init__(self, width: int, *, as_printed: bool) -> None:
        super().__init__()
        self.as_printed = as_printed
        self.linear = nn.Linear(2 * width, 1) if as_printed else nn.Linear(width, width, bias=False)

    def forward(self, content: Encoded, context: Encoded, summary: Tensor) -> tuple[Tensor, Tensor]:
        if self.as_printed:
            joined = torch.cat(
                [content.states, summary.unsqueeze(-2).expand_as(content.states)], -1
            )
            scores = self.linear(joined).squeeze(-1)
        else:
            keys = masked_mean(self.linear(context.states).relu(), context.mask.unsqueeze(-1), -2)
            scores = (self.linear(content.states).relu() * keys.unsqueeze(-2)).sum(-1)
        weights = masked_softmax(scores, content.mask, dim=-1)  # eq. 8
        return pool(weights, content.states), weights  # eq. 9


class Resolution(NamedTuple):
    scores: Tensor  # [Z, C]
    content_vectors: Tensor  # [Z, C, d], which the similarity constraint compares
    alignment: Tensor  # [Z, C, n, m]
    zero_weights: Tensor  # [Z, C, n]
    context_weights: Tensor  # [Z, C, m]
    content_weights: Tensor  # [Z, C, p]


class HierarchicalAttentionNetwork(nn.Module):
    def __init__(
        self,
        *,
        width: int,
        features: int,
        hidden: int,
        content_as_printed: bool = False,
        without: tuple[Part, ...] = (),
    ) -> None:
        super().__init__()
        self.without = without
        self.bidirectional_attention = BidirectionalAttention(width)
        self.self_attention = SelfAttention(width)
        self.content_attention = ContentAttention(width, as_printed=content_as_printed)
        self.feed_forward = nn.Sequential(
            nn.Linear(3 * width + features, hidden), nn.Tanh(), nn.Linear(hidden, hidden), nn.Tanh()
        )
        self.score = nn.Linear(hidden, 1)

    def forward(
        self, zero: Encoded, context: Encoded, content: Encoded, features: Tensor
    ) -> Resolution:
        """zero [Z, n, d], context [Z, C, m, d], content [Z, C, p, d], features [Z, C, f]."""
        zero = Encoded(zero.states.unsqueeze(1), zero.mask.unsqueeze(1))
        zero_states, context_states, alignment = self.bidirectional_attention(zero, context)
        if "npc2zp" in self.without:
            zero_states = zero.states.expand_as(zero_states)
        if "zp2npc" in self.without:
            context_states = context.states
        summarise = _mean_pooling if "self-attention" in self.without else self.self_attention
        v_zp, zero_weights = summarise(zero_states, zero.mask)
        v_npc, context_weights = summarise(context_states, context.mask)
        v_np, content_weights = self.content_attention(content, context, v_npc)
        hidden = self.feed_forward(torch.cat([v_zp, v_np, v_npc, features], -1))  # eq. 10
        scores = self.score(hidden).squeeze(-1)  # eq. 11
        return Resolution(scores, v_np, alignment, zero_weights, context_weights, content_weights)
