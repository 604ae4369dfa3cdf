"""HAN-PL as printed, its ablations and its baselines.

Shapes: Z zeros, C candidates, n words, f features. Word ids are padded with zeros.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.papers.han.settings import Settings
from unstated.training.networks.han import Encoded, HierarchicalAttentionNetwork, Part, Resolution
from unstated.training.networks.recurrent import ContextRnn, Dropout


@dataclass(frozen=True)
class Variant:
    title: str
    without: tuple[Part, ...] = ()
    pairwise: bool = True  # or else cross-entropy
    similarity: bool = True
    reads_context: bool = True  # the candidate's


FULL, BASELINE, FEATURES = "han-pl", "self-attention", "features"
VARIANTS = {
    FULL: Variant("HAN-PL"),
    BASELINE: Variant(
        "Self-attention, cross-entropy",
        ("npc2zp", "zp2npc"),
        pairwise=False,
        similarity=False,
        reads_context=False,
    ),
    FEATURES: Variant("Features alone", pairwise=False, similarity=False),
    "no-self-attention": Variant("Without self-attention", ("self-attention",)),
    "no-npc2zp": Variant("Without npc2zp attention", ("npc2zp",)),
    "no-zp2npc": Variant("Without zp2npc attention", ("zp2npc",)),
    "no-margin": Variant("Without the pairwise-margin loss", pairwise=False),
    "no-similarity": Variant("Without the similarity constraint", similarity=False),
}


class Batch(NamedTuple):
    """Each side of a context starts with its farthest word."""

    zero_left: Tensor  # [Z, n]
    zero_right: Tensor
    left: Tensor  # [Z, C, n]
    right: Tensor
    content: Tensor
    features: Tensor  # [Z, C, f]
    is_real: Tensor  # [Z, C]


class HanPl(nn.Module):
    def __init__(self, vectors: Tensor, features: int, row: str, settings: Settings) -> None:
        super().__init__()
        self.reads_context = VARIANTS[row].reads_context
        self.vectors = nn.Embedding.from_pretrained(vectors.clone(), freeze=False, padding_idx=0)
        self.dropout = Dropout(settings.dropout)
        self.context = ContextRnn(inputs=vectors.shape[1], width=settings.state_size)
        self.content = nn.RNN(vectors.shape[1], settings.state_size, batch_first=True)
        self.han = HierarchicalAttentionNetwork(
            width=settings.state_size,
            features=features,
            hidden=settings.hidden_size,
            content_as_printed=settings.content_attention == "printed" or row == BASELINE,
            without=VARIANTS[row].without,
        )

    def forward(self, batch: Batch) -> Resolution:
        left, right, content = (
            ids[batch.is_real] for ids in (batch.left, batch.right, batch.content)
        )
        if not self.reads_context:  # with no word to attend to, eq. 10 gets zeros for v_npc
            left = right = torch.zeros_like(left[:, :1])
        zero = self.context(self._words(batch.zero_left), self._words(batch.zero_right))
        context = self.context(self._words(left), self._words(right))
        words = Encoded(self.content(self._words(content).states)[0], content > 0)
        # Each real candidate has a row of its own, so that padded ones cost nothing.
        resolution = self.han(
            Encoded(self.dropout(zero.states), zero.mask),
            *(
                Encoded(self.dropout(states).unsqueeze(1), mask.unsqueeze(1))
                for states, mask in (context, words)
            ),
            batch.features[batch.is_real].unsqueeze(1),
            owner=batch.is_real.nonzero()[:, 0],
        )
        return Resolution(*(by_zero(output.squeeze(1), batch.is_real) for output in resolution))

    def _words(self, ids: Tensor) -> Encoded:
        return Encoded(self.dropout(self.vectors(ids)), ids > 0)


class FeatureScorer(nn.Module):
    """Logistic regression on the hand-crafted features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.linear = nn.Linear(features, 1)

    def forward(self, batch: Batch) -> Resolution:
        return Resolution(self.linear(batch.features).squeeze(-1), *[torch.empty(0)] * 5)


def by_zero(values: Tensor, is_real: Tensor) -> Tensor:
    """[candidates, ...] to [Z, C, ...], with zeros as padding."""
    return values.new_zeros(*is_real.shape, *values.shape[1:]).index_put((is_real,), values)
