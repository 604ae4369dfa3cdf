"""The layers of TIASL (Guo et al. 2018), eq. 7-19, over any encoder.

Shapes: B pairs, arguments of n1 and n2 positions, width d, k tensor slices.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.training.networks.masking import masked_mean, masked_softmax, pool


class Attended(NamedTuple):
    arg1: Tensor  # [B, d]
    arg2: Tensor  # [B, d]
    alpha: Tensor  # [B, n1]
    beta: Tensor  # [B, n2]
    word_pairs: Tensor  # [B, n1, n2]


def interactive_attention(
    states1: Tensor, mask1: Tensor, states2: Tensor, mask2: Tensor, *, scale: float = 1.0
) -> Attended:
    """Each argument, [B, n, d], as one vector weighted by what the other attends to."""
    word_pairs = scale * (states1 @ states2.transpose(1, 2))  # eq. 7
    alphas = masked_softmax(word_pairs, mask1.unsqueeze(2), dim=1)  # eq. 8
    betas = masked_softmax(word_pairs, mask2.unsqueeze(1), dim=2)  # eq. 9
    alpha = masked_mean(alphas, mask2.unsqueeze(1), dim=2)  # eq. 10
    beta = masked_mean(betas, mask1.unsqueeze(2), dim=1)
    return Attended(pool(alpha, states1), pool(beta, states2), alpha, beta, word_pairs)  # eq. 11


class SparseTensorLayer(nn.Module):
    """Two vectors [B, d] to k features [B, k]. The `u` of eq. 12 is the next layer's weights."""

    def __init__(self, *, width: int, slices: int) -> None:
        super().__init__()
        self.tensor = nn.Parameter(torch.empty(width, slices * width).uniform_(-0.1, 0.1))
        self.linear = nn.Linear(2 * width, slices)
        self.shape = (slices, width)  # the slices lie side by side, so one product serves them all

    def forward(self, arg1: Tensor, arg2: Tensor) -> Tensor:
        bilinear = ((arg1 @ self.tensor).unflatten(-1, self.shape) * arg2.unsqueeze(-2)).sum(-1)
        return torch.tanh(bilinear + self.linear(torch.cat([arg1, arg2], -1)))  # eq. 12

    def every_pair(self, states1: Tensor, states2: Tensor) -> Tensor:
        """Eq. 12 for each pair of positions: [B, n1, d] and [B, n2, d] to [B, n1, n2, k]."""
        bilinear = torch.einsum(
            "bikd,bjd->bijk", (states1 @ self.tensor).unflatten(-1, self.shape), states2
        )
        left, right = self.linear.weight.T.chunk(2)
        linear = (states1 @ left).unsqueeze(2) + (states2 @ right).unsqueeze(1) + self.linear.bias
        return torch.tanh(bilinear + linear)

    @torch.no_grad()
    def shrink(self, amount: float) -> None:
        """The proximal step for the L1 term of eq. 15; `amount` is learning rate x lambda_M.

        It follows the optimiser's step on the smooth terms (eq. 16, 17) and leaves exact zeros.
        """
        self.tensor.copy_(nn.functional.softshrink(self.tensor, amount))  # eq. 18, 19

    @property
    def sparsity(self) -> float:
        return float((self.tensor == 0).float().mean())
