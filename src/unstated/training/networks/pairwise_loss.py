"""The Pairwise Loss of Lin and Yang (2020), eq. 12-14. The defaults are the paper's.

Shapes: Z zeros and C candidates. Padding is neither `right` nor `wrong`. The L2 term of eq. 14
is the optimiser's weight decay.
"""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, kw_only=True)
class PairwiseLoss:
    margin: float = 0.1
    right_boundary: float = 0.3
    wrong_boundary: float = 0.4
    similarity_weight: float = 0.5

    def __call__(self, scores: Tensor, vectors: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
        """scores, right and wrong [Z, C]; vectors [Z, C, d]."""
        similarity = similarity_constraint(vectors, right)
        return (
            self.margin_loss(scores, right, wrong) + self.similarity_weight * similarity
        )  # eq. 14

    def margin_loss(self, scores: Tensor, right: Tensor, wrong: Tensor) -> Tensor:
        """Eq. 12. A zero with no candidate (case 3) is in none of the three masks."""
        pairs = right.unsqueeze(2) & wrong.unsqueeze(1)
        only_right = right & ~wrong.any(1, keepdim=True)
        only_wrong = wrong & ~right.any(1, keepdim=True)
        shortfall = (scores.unsqueeze(1) - scores.unsqueeze(2) + self.margin).relu()
        return (
            shortfall[pairs].sum()  # case 1
            + (self.right_boundary - scores).relu()[only_right].sum()  # case 2a
            + (scores - self.wrong_boundary).relu()[only_wrong].sum()  # case 2b
        )


def similarity_constraint(vectors: Tensor, right: Tensor) -> Tensor:
    """Eq. 13, over ordered pairs of right candidates."""
    unit = torch.nn.functional.normalize(vectors, dim=-1)
    return (1 - unit @ unit.transpose(1, 2))[right.unsqueeze(2) & right.unsqueeze(1)].sum()
