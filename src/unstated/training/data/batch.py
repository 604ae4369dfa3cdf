"""A batch of samples, and the passes through a network that its losses share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from unstated.references import candidates
from unstated.references.anaphors import Anaphors
from unstated.references.cues import echoes
from unstated.references.labels import OUTSIDE_REFERENTS
from unstated.text.tokens import Indices, Mask
from unstated.text.windows import Frame
from unstated.training.data.packing import packed_rows
from unstated.training.data.samples import UNLABELLED, Sample
from unstated.training.networks.network import Encoding, Network
from unstated.training.networks.zero_heads import Detection, Proposal, Ranking

IMPOSSIBLE = -1e4

Terms = dict[str, Tensor]  # losses, keyed as `LossWeights` is


class Resolved(NamedTuple):
    proposal: Proposal
    possible: Mask  # [anaphors, spans and outside referents]
    prior: Tensor  # the proposer's log-probabilities of those
    ranked: tuple[candidates.Shortlist, Ranking] | None  # None where there is no anaphor


class Batch:
    def __init__(self, leaders: Sequence[Sample], device: torch.device) -> None:
        self._rows = packed_rows(leaders)
        self.samples = [sample for leader in leaders for sample in (leader, *leader.followers)]
        self.device = device
        self.frame = Frame([sample.tokens for sample in self.samples])
        self.offsets = np.searchsorted(self.frame.window, range(len(self.samples))).tolist()

    def tensor(self, values: object) -> Tensor:
        return torch.as_tensor(np.ascontiguousarray(values), device=self.device)

    def encode(self, network: Network, *, bfloat16: bool = False) -> Encoding:
        """The encoder's outputs with the padding taken out, so that they line up with the frame."""
        ids, positions, visible, before, places = map(self.tensor, self._rows)
        transformer = network.encoder.transformer
        # RoBERTa counts its positions from after the padding's id.
        first = getattr(getattr(transformer, "embeddings", None), "padding_idx", -1) + 1
        with torch.autocast(self.device.type, torch.bfloat16, enabled=bfloat16):
            layers = network.encoder.transform(
                input_ids=ids,
                attention_mask=torch.where(visible, 0.0, IMPOSSIBLE).unsqueeze(1),
                position_ids=positions + first,
            )
        states, words = (layer.float().flatten(0, 1) for layer in layers)
        encoding = network.encoder.read(states, states.index_select(0, before), words)
        return Encoding(*(output.index_select(0, places) for output in encoding))

    def detect(self, network: Network, states: Tensor, spans: Indices) -> Detection:
        assert network.detector is not None
        found: Detection = network.detector(states, *map(self.tensor, (spans, echoes(self.frame))))
        return found

    def resolve(
        self,
        network: Network,
        states: Tensor,
        anaphors: Anaphors,
        spans: Indices,
        shortlist: candidates.Shortlist | None = None,
    ) -> Resolved:
        """Propose antecedents, and rank the proposer's own shortlist unless one is given."""
        assert network.proposer is not None and network.ranker is not None
        shape, frame = network.shape, self.frame
        inputs = candidates.proposer_inputs(shape, frame, anaphors, spans)
        proposal: Proposal = network.proposer(states, *map(self.tensor, inputs.values()))
        reach = candidates.in_reach(frame, anaphors.first, spans)
        possible = np.hstack([reach, np.ones((len(reach), len(OUTSIDE_REFERENTS)), bool)])
        prior = proposal.scores.masked_fill(~self.tensor(possible), IMPOSSIBLE).log_softmax(1)
        if not len(reach):
            return Resolved(proposal, possible, prior, None)
        if shortlist is None:
            shortlist = candidates.shortlist(
                shape, frame, spans, prior.detach().cpu().numpy(), reach
            )
        listed = prior.gather(1, self.tensor(shortlist.columns))
        ranking = network.ranker(
            states,
            proposal.queries,
            listed.masked_fill(~self.tensor(shortlist.is_real), IMPOSSIBLE),
            *map(
                self.tensor,
                candidates.ranker_inputs(shape, frame, anaphors, shortlist, inputs).values(),
            ),
        )
        return Resolved(proposal, possible, prior, (shortlist, ranking))

    def classes(self, logits: Tensor, names: Sequence[str], gold: Sequence[str | None]) -> Tensor:
        """Cross-entropy, which is TIASL's eq. 13, over the labelled rows."""
        target = [names.index(name) if name in names else UNLABELLED for name in gold]
        return cross_entropy(
            logits, self.tensor(target).long(), ignore_index=UNLABELLED, reduction="sum"
        )


def binary(logits: Tensor, target: Tensor, where: Tensor) -> Tensor:
    """Binary cross-entropy, summed over the labelled places."""
    return binary_cross_entropy_with_logits(logits[where], target[where].float(), reduction="sum")
