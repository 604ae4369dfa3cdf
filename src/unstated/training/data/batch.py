"""A batch of samples, and the passes through a network that its losses share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from unstated.references import candidates
from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.text.tokens import Indices, Mask
from unstated.text.windows import Frame
from unstated.training.data.samples import UNLABELLED, Sample
from unstated.training.networks.network import Encoding, Network
from unstated.training.networks.zero_heads import Proposal, Ranking

IMPOSSIBLE = -1e4

Terms = dict[str, Tensor]  # losses, keyed as `LossWeights` is


class Resolved(NamedTuple):
    possible: Mask  # [gaps, spans and outside referents]
    prior: Tensor  # the proposer's log-probabilities of those
    shortlist: candidates.Shortlist
    ranking: Ranking


class Batch:
    def __init__(self, samples: Sequence[Sample], device: torch.device) -> None:
        self.samples = samples
        self.device = device
        self.frame = Frame([sample.tokens for sample in samples])
        self.offsets = np.searchsorted(self.frame.window, range(len(samples))).tolist()

    def tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.ascontiguousarray(values), device=self.device)

    def encode(self, network: Network) -> Encoding:
        """The encoder's outputs with the padding taken out, so that they line up with the frame."""
        rows = [self.tensor(sample.tokens["id"].copy()) for sample in self.samples]
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        encoding = network.encoder(pad_sequence(rows, batch_first=True), mask)
        return Encoding(*(output[mask.bool()] for output in encoding))

    def propose(self, network: Network, states: Tensor, gaps: Indices, spans: Indices) -> Proposal:
        assert network.proposer is not None
        inputs = candidates.proposer_inputs(network.shape, self.frame, gaps, spans)
        proposal: Proposal = network.proposer(states, *map(self.tensor, inputs.values()))
        return proposal

    def resolve(
        self,
        network: Network,
        states: Tensor,
        gaps: Indices,
        spans: Indices,
        proposal: Proposal,
        shortlist: candidates.Shortlist | None = None,
    ) -> Resolved:
        """Rank the proposer's own shortlist, unless one is given."""
        assert network.ranker is not None
        reach = candidates.in_reach(self.frame, gaps, spans)
        possible = np.hstack([reach, np.ones((len(gaps), len(OUTSIDE_REFERENTS)), bool)])
        prior = proposal.scores.masked_fill(~self.tensor(possible), IMPOSSIBLE).log_softmax(1)
        if shortlist is None:
            shortlist = candidates.shortlist(
                network.shape, self.frame, spans, prior.detach().cpu().numpy(), reach
            )
        ranking = network.ranker(
            states,
            proposal.queries,
            prior.gather(1, self.tensor(shortlist.columns)),
            *map(
                self.tensor,
                candidates.ranker_inputs(network.shape, self.frame, gaps, shortlist).values(),
            ),
        )
        return Resolved(possible, prior, shortlist, ranking)

    def classes(self, logits: Tensor, names: Sequence[str], gold: Sequence[str | None]) -> Tensor:
        """Cross-entropy, which is TIASL's eq. 13, over the labelled rows."""
        target = [names.index(name) if name in names else UNLABELLED for name in gold]
        return cross_entropy(logits, self.tensor(target), ignore_index=UNLABELLED, reduction="sum")
