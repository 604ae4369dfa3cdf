"""The product's heads for anaphors: a detector, a span proposer, and HAN to rank its shortlist.

Shapes: T tokens, G anaphors, S spans, C candidates, O referents outside the text. Integer inputs
come from `unstated.references.candidates`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstated.references.candidates import distance_buckets
from unstated.references.cues import CUES, FACTS
from unstated.references.labels import KINDS, OUTSIDE_REFERENTS, PRONOUNS, ROLES
from unstated.runtime.config import Architecture, Labels
from unstated.training.networks.han import Encoded, HierarchicalAttentionNetwork
from unstated.training.networks.masking import take

# "The pen" is probably the stylus. Pretraining knows that, so likeness counts from the first step.
_LIKENESS = 8.0


class Detection(NamedTuple):
    kinds: Tensor  # [S, kinds]; the gap's place means "no reference"
    mentions: Tensor  # [S]: whether it is in a chain
    names: Tensor  # [S]: whether it is its chain's best name


class Detector(nn.Module):
    """Tells of every span, from its two edges, whether it points back or names something."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        width, hidden = shape.width, shape.width // 2
        self.width = width
        self.echo = nn.Embedding(3, width)
        self.first = nn.Linear(2 * width, hidden)
        self.last = nn.Linear(2 * width, hidden)
        self.span_width = nn.Embedding(shape.widest_span, hidden)
        self.outputs = nn.Linear(hidden, len(KINDS) + 2)
        for embedding in self.echo, self.span_width:
            nn.init.normal_(embedding.weight, std=0.3)
        with torch.no_grad():  # start near the base rates
            self.outputs.bias.copy_(torch.tensor([0.0, -6, -6, -8, -5, 0]))

    def forward(self, states: Tensor, spans: Tensor, echoes: Tensor) -> Detection:
        """states [T, d], spans [S, 2], echoes [T]."""
        states = states[:, : self.width]
        first, last, edges = spans[:, 0], spans[:, 1], _edges(states + self.echo(echoes))
        hidden = take(self.first(edges), first)[0] + take(self.last(edges), last + 1)[0]
        logits = self.outputs((hidden + self.span_width(last - first)).relu())
        return Detection(logits[:, :-2], logits[:, -2], logits[:, -1])


def _edges(states: Tensor) -> Tensor:
    """[T, 2d]: what stands on both sides of the place before each token."""
    return torch.cat([torch.cat([states[:1], states[:-1]]), states], -1)


class Proposal(NamedTuple):
    scores: Tensor  # [G, S + O]
    queries: Tensor  # [G, d]
    noun_phrases: Tensor  # [S]


class SpanProposer(nn.Module):
    """Scores every span for every anaphor, cheaply: a span's own score, plus one for each end."""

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
        self.width, self.scale = width, width**-0.5
        nn.init.normal_(self.span_width.weight, std=0.1)
        if shape.has_references:
            self.kind = nn.Embedding(len(KINDS), 2 * width)
            self.noun = nn.Linear(width, 2 * width, bias=False)
            self.cue = nn.Linear(width, 2 * CUES)
            # At zero, a model that learned gaps alone goes on from where it was.
            for layer in self.kind, self.noun, self.cue:
                nn.init.zeros_(layer.weight)
        self.likeness = nn.Linear(width, 1) if shape.word_width else None

    def forward(
        self,
        states: Tensor,
        gaps: Tensor,
        spans: Tensor,
        distances: Tensor,
        lasts: Tensor | None = None,
        kinds: Tensor | None = None,
        cues: Tensor | None = None,
    ) -> Proposal:
        """states [T, d], spans [S, 2], distances and cues [G, T].

        `gaps` and `lasts` [G] are each anaphor's first and last tokens.
        """
        first, last = spans[:, 0], spans[:, 1]
        states, words = states[:, : self.width], states[:, self.width :]
        edges = _edges(states)
        hidden = take(self.span_first(edges), first)[0] + take(self.span_last(edges), last + 1)[0]
        salience, noun_phrases = self.span_scores(
            (hidden + self.span_width(last - first)).relu()
        ).unbind(-1)

        anaphors = take(edges, gaps)[0]
        if lasts is not None and kinds is not None:
            nouns = self.noun(take(states, lasts)[0]) * (kinds > 0).unsqueeze(1)
            anaphors = anaphors + self.kind(kinds) + nouns
        queries = self.query(anaphors)
        starts = self.scale * self.first_pointer(queries) @ states.T
        ends = self.scale * self.last_pointer(queries) @ states.T
        ends = ends + self.distance(queries).gather(1, distances)
        if cues is not None:
            for_starts, for_ends = self.cue(queries).chunk(2, 1)
            starts, ends = starts + for_starts.gather(1, cues), ends + for_ends.gather(1, cues)
        if self.likeness is not None and lasts is not None and kinds is not None:
            cosines = take(words, lasts)[0] @ words.T / words.size(1)
            ends = ends + (_LIKENESS + self.likeness(queries)) * (kinds > 0).unsqueeze(1) * cosines
        scores = starts.index_select(1, first) + ends.index_select(1, last)
        scores = scores + salience + noun_phrases / 2
        return Proposal(torch.cat([scores, self.outside(queries)], 1), queries, noun_phrases)


class Ranking(NamedTuple):
    scores: Tensor  # [G, C]
    pronouns: Tensor  # [G, pronouns], or in English [G, prepositions]
    roles: Tensor  # [G, roles]
    content_vectors: Tensor
    alignment: Tensor
    zero_weights: Tensor
    context_weights: Tensor
    content_weights: Tensor


class Ranker(nn.Module):
    """HAN over the shortlist. Learned features stand where the paper has ones from gold trees."""

    def __init__(self, shape: Architecture, labels: Labels) -> None:
        super().__init__()
        width, forms = shape.width, labels.prepositions or PRONOUNS
        narrow = width // 2
        self.outside = nn.Parameter(torch.randn(len(OUTSIDE_REFERENTS), width))
        self.narrow = nn.Sequential(nn.Linear(width, narrow), nn.Tanh())
        self.query = nn.Linear(width, narrow)
        self.mention = nn.Linear(2 * width, narrow)
        self.distance = nn.Embedding(distance_buckets(shape), 16)
        self.han = HierarchicalAttentionNetwork(width=narrow, features=narrow + 17, hidden=narrow)
        self.pronoun = nn.Sequential(
            nn.Linear(width + narrow, narrow), nn.GELU(), nn.Linear(narrow, len(forms))
        )
        self.role = nn.Linear(width, len(ROLES))
        if shape.has_references:
            self.facts = nn.Linear(FACTS, narrow, bias=False)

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
        facts: Tensor | None = None,
    ) -> Ranking:
        """`prior` [G, C] is the proposer's log-probability of each candidate."""
        states = torch.cat([states[:, : self.outside.size(1)], self.outside])
        narrow = self.narrow(states)
        mentions = self.mention(take(states, edges)[0].flatten(-2))
        described = mentions if facts is None else mentions + self.facts(facts)
        match = self.query(queries).unsqueeze(1) * described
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
