"""The papers' own encoders over word vectors, which fit the same layers as a transformer does.

Words come as vectors [B, n, e] with a mask [B, n], padded on the right.
"""

import torch
from torch import Tensor, nn

from unstated.training.networks.han import Encoded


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
    """TIASL's encoder, eq. 1-6, with states [B, n, 2 x width]."""

    def __init__(self, *, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, batch_first=True, bidirectional=True)

    def forward(self, words: Tensor, mask: Tensor) -> Encoded:
        packed = nn.utils.rnn.pack_padded_sequence(
            words, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        states, _ = nn.utils.rnn.pad_packed_sequence(
            self.lstm(packed)[0], batch_first=True, total_length=words.shape[1]
        )
        return Encoded(states, mask)
