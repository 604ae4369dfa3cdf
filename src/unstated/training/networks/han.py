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


class Context(NamedTuple):
    """An encoded context with its linear maps, which are the same in every pair that it is in."""

    states: Tensor
    mask: Tensor
    keys: Tensor  # eq. 2's projection
    hidden: Tensor  # the linear part of eq. 6


class BidirectionalAttention(nn.Module):
    """What each position of two contexts takes from the other: [..., n, m] and [..., m, n]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, width, bias=False)

    def forward(self, zero: Context, context: Context) -> tuple[Tensor, Tensor]:
        attention = zero.keys @ context.keys.transpose(-1, -2)  # eq. 2
        # Eq. 3, normalised over the positions that eq. 4 sums.
        return (
            masked_softmax(attention, context.mask.unsqueeze(-2), dim=-1),
            masked_softmax(attention, zero.mask.unsqueeze(-1), dim=-2).transpose(-1, -2),
        )


class SelfAttention(nn.Module):
    """A context, enriched with another, to one vector [..., d] and its weights [..., n].

    Eq. 4 and 5 give the states `own + taken @ other`. They are never formed, since the linear
    steps of eq. 6 and 7 cost less on the two terms apart.
    """

    def __init__(self, width: int, *, is_even: bool) -> None:
        super().__init__()
        self.is_even = is_even
        self.hidden = nn.Linear(width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, own: Context, taken: Tensor, other: Context) -> tuple[Tensor, Tensor]:
        if self.is_even:
            scores = torch.zeros_like(taken[..., 0])
        else:
            scores = self.score((own.hidden + taken @ other.hidden).tanh()).squeeze(-1)
        weights = masked_softmax(scores, own.mask, dim=-1)  # eq. 6
        return pool(weights, own.states) + pool(pool(weights, taken), other.states), weights  # 7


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
        self.self_attention = SelfAttention(width, is_even="self-attention" in without)
        self.content_attention = ContentAttention(width, as_printed=content_as_printed)
        self.feed_forward = nn.Sequential(
            nn.Linear(3 * width + features, hidden), nn.Tanh(), nn.Linear(hidden, hidden), nn.Tanh()
        )
        self.score = nn.Linear(hidden, 1)

    def forward(
        self,
        zero: Encoded,
        context: Encoded,
        content: Encoded,
        features: Tensor,
        owner: Tensor | None = None,
    ) -> Resolution:
        """zero [Z, n, d], context [Z, C, m, d], content [Z, C, p, d], features [Z, C, f].

        With `owner` [rows], the other inputs have that many rows, and it names each one's zero.
        """
        of_zero, of_candidate = self._mapped(zero), self._mapped(context)
        if owner is not None:
            of_zero = Context(*(part.index_select(0, owner) for part in of_zero))
        of_zero = Context(*(part.unsqueeze(1) for part in of_zero))
        alignment, to_zero = self.bidirectional_attention(of_zero, of_candidate)
        to_context = torch.zeros_like(alignment) if "npc2zp" in self.without else alignment
        to_zero = torch.zeros_like(to_zero) if "zp2npc" in self.without else to_zero
        v_zp, zero_weights = self.self_attention(of_zero, to_context, of_candidate)
        v_npc, context_weights = self.self_attention(of_candidate, to_zero, of_zero)
        v_np, content_weights = self.content_attention(content, context, v_npc)
        hidden = self.feed_forward(torch.cat([v_zp, v_np, v_npc, features], -1))  # eq. 10
        scores = self.score(hidden).squeeze(-1)  # eq. 11
        return Resolution(scores, v_np, alignment, zero_weights, context_weights, content_weights)

    def _mapped(self, encoded: Encoded) -> Context:
        keys = self.bidirectional_attention.projection(encoded.states).relu()
        return Context(*encoded, keys, self.self_attention.hidden(encoded.states))
