"""The product's heads for zeros: a span proposer, and HAN as the ranker of its shortlist.

Shapes: T tokens, G gaps, S spans, C candidates, O referents outside the text. The integer inputs
come from `unstated.references.candidates`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.references.candidates import distance_buckets
from unstated.references.labels import OUTSIDE_REFERENTS, PRONOUNS, ROLES
from unstated.runtime.config import Architecture
from unstated.training.networks.han import Encoded, HierarchicalAttentionNetwork
from unstated.training.networks.masking import take


class Proposal(NamedTuple):
    scores: Tensor  # [G, S + O]
    queries: Tensor  # [G, d]
    noun_phrases: Tensor  # [S]


class SpanProposer(nn.Module):
    """Scores every span for every gap, cheaply: a span's own score, plus one for each end."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        width = shape.width
        self.query = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.LayerNorm(width))
        self.first_pointer = nn.Linear(width, width, bias=False)
        self.last_pointer = nn.Linear(width, width, bias=False)
        self.distance = nn.Linear(width, distance_buckets(shape))
        self.outside = nn.Linear(width, len(OUTSIDE_REFERENTS))
        self.span_first = nn.Linear(2 * width, width // 4)
        self.span_last = nn.Linear(2 * width, width // 4)
        self.span_width = nn.Embedding(shape.widest_span, width // 4)
        self.span_scores = nn.Linear(width // 4, 2)
        self.scale = width**-0.5
        nn.init.normal_(self.span_width.weight, std=0.1)

    def forward(self, states: Tensor, gaps: Tensor, spans: Tensor, distances: Tensor) -> Proposal:
        """states [T, d], gaps [G], spans [S, 2], distances [G, T]."""
        first, last = spans[:, 0], spans[:, 1]
        edges = torch.cat([torch.cat([states[:1], states[:-1]]), states], -1)  # before each token
        hidden = take(self.span_first(edges), first)[0] + take(self.span_last(edges), last + 1)[0]
        salience, noun_phrases = self.span_scores(
            (hidden + self.span_width(last - first)).relu()
        ).unbind(-1)

        queries = self.query(take(edges, gaps)[0])
        starts = self.scale * self.first_pointer(queries) @ states.T
        ends = self.scale * self.last_pointer(queries) @ states.T
        ends = ends + self.distance(queries).gather(1, distances)
        scores = starts.index_select(1, first) + ends.index_select(1, last)
        scores = scores + salience + noun_phrases / 2
        return Proposal(torch.cat([scores, self.outside(queries)], 1), queries, noun_phrases)


class Ranking(NamedTuple):
    scores: Tensor  # [G, C]
    pronouns: Tensor  # [G, pronouns]
    roles: Tensor  # [G, roles]
    content_vectors: Tensor
    alignment: Tensor
    zero_weights: Tensor
    context_weights: Tensor
    content_weights: Tensor


class Ranker(nn.Module):
    """HAN over the shortlist. Learned features stand where the paper has ones from gold trees."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        width = shape.width
        narrow = width // 2
        self.outside = nn.Parameter(torch.randn(len(OUTSIDE_REFERENTS), width))
        self.narrow = nn.Sequential(nn.Linear(width, narrow), nn.Tanh())
        self.query = nn.Linear(width, narrow)
        self.mention = nn.Linear(2 * width, narrow)
        self.distance = nn.Embedding(distance_buckets(shape), 16)
        self.han = HierarchicalAttentionNetwork(width=narrow, features=narrow + 17, hidden=narrow)
        self.pronoun = nn.Sequential(
            nn.Linear(width + narrow, narrow), nn.GELU(), nn.Linear(narrow, len(PRONOUNS))
        )
        self.role = nn.Linear(width, len(ROLES))

    def forward(
        self,
        states: Tensor,
        queries: Tensor,
        prior: Tensor,
        gap_context: Tensor,
        context: Tensor,
        content: Tensor,
        edges: Tensor,
        distance: Tensor,
    ) -> Ranking:
        """`prior` [G, C] is the proposer's log-probability of each candidate."""
        states = torch.cat([states, self.outside])
        narrow = self.narrow(states)
        mentions = self.mention(take(states, edges)[0].flatten(-2))
        match = self.query(queries).unsqueeze(1) * mentions
        belief = prior.detach().exp().unsqueeze(-1)
        resolution = self.han(
            Encoded(*take(narrow, gap_context)),
            Encoded(*take(narrow, context)),
            Encoded(*take(narrow, content)),
            torch.cat([match, self.distance(distance), belief], -1),
        )
        # The likely antecedent tells the pronoun's gender and number.
        pronouns = self.pronoun(torch.cat([queries, (belief * mentions).sum(1)], -1))
        return Ranking(prior + resolution.scores, pronouns, self.role(queries), *resolution[1:])
