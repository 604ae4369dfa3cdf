"""The papers' own encoders over word vectors, which fit the same layers as a transformer does.

Words come as vectors [B, n, e] with a mask [B, n], padded on the right.
"""

import torch
from torch import Tensor, nn

from unstated.training.networks.han import Encoded
from unstated.training.networks.masking import take


class Dropout(nn.Dropout):
    """On a CPU, PyTorch's own draws take a fifth of a training step."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        return values * torch.rand_like(values).ge_(self.p).div_(1 - self.p)


class ContextRnn(nn.Module):
    """HAN-PL's encoder: two Elman RNNs that read towards a gap or candidate, joined in time."""

    def __init__(self, *, inputs: int, width: int) -> None:
        super().__init__()
        self.left = nn.RNN(inputs, width, batch_first=True)
        self.right = nn.RNN(inputs, width, batch_first=True)

    def forward(self, left: Encoded, right: Encoded) -> Encoded:
        """Each side starts with its farthest word."""
        states = torch.cat([self.left(left.states)[0], self.right(right.states)[0]], dim=1)
        return Encoded(states, torch.cat([left.mask, right.mask], dim=1))


class BiLstm(nn.Module):
    """TIASL's encoder, eq. 1-6, with states [B, n, 2 x width]; one way only, half that."""

    def __init__(self, *, inputs: int, width: int, both_ways: bool = True) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(
            nn.LSTM(inputs, width, batch_first=True) for _ in range(1 + both_ways)
        )

    def forward(self, words: Tensor, mask: Tensor) -> Encoded:
        states = [self.lstms[0](words)[0]]
        if len(self.lstms) == 2:
            # Turning each row round within its length is several times faster than packing.
            places = torch.arange(words.shape[1], device=words.device)
            mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
            mirror += len(places) * torch.arange(len(words), device=words.device).unsqueeze(1)
            backward = self.lstms[1](take(words.flatten(0, 1), mirror)[0])[0]
            states.append(take(backward.flatten(0, 1), mirror)[0])
        return Encoded(torch.cat(states, -1), mask)
