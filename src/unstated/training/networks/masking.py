"""Operations that ignore padding. A mask is true at real positions."""

import torch
from torch import Tensor


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    # A finite floor keeps an all-padding row at zero, where minus infinity would give NaN.
    return scores.masked_fill(~mask, -1e9).softmax(dim) * mask


def masked_mean(values: Tensor, mask: Tensor, dim: int) -> Tensor:
    weights = mask.to(values.dtype)
    return (values * weights).sum(dim) / weights.sum(dim).clamp(min=1)


def pool(weights: Tensor, states: Tensor) -> Tensor:
    """[..., n] and [..., n, d] to their weighted sum [..., d]."""
    return (weights.unsqueeze(-2) @ states).squeeze(-2)


def take(states: Tensor, index: Tensor) -> tuple[Tensor, Tensor]:
    """The rows of `states` [tokens, d] at `index` [...], where -1 is padding, and their mask."""
    return torch.nn.functional.embedding(index.clamp(min=0), states), index >= 0
