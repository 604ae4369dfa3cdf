"""Narrowing a BERT-like encoder to fewer attention heads and feed-forward units.

Both feed a linear layer. Those whose loss that layer can best make up for are dropped, and it is
refitted by least squares, as in Optimal Brain Surgeon (Hassibi and Stork 1993).
"""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from unstated.errors import InputError

_RIDGE = 0.01  # of the mean variance; rare units would otherwise seem free to drop
_ROUNDS = 32  # at most one in this many is dropped before the costs are worked out again


class Moments:
    """The mean and covariance of a layer's inputs."""

    def __init__(self, width: int) -> None:
        self._count, self._sum, self._products = 0, torch.zeros(width), torch.zeros(width, width)

    def add(self, inputs: Tensor) -> None:
        rows = inputs.flatten(0, -2)
        self._count += len(rows)
        self._sum += rows.sum(0)
        self._products.addmm_(rows.T, rows)

    @property
    def mean(self) -> Tensor:
        return self._sum / self._count

    @property
    def covariance(self) -> Tensor:
        return self._products / self._count - self.mean.outer(self.mean)


@torch.no_grad()
def prune(transformer: Any, windows: Iterable[Tensor], *, heads: int, feed_forward: int) -> None:
    """`windows` are token ids. A size of 0 leaves that part whole."""
    config = transformer.config
    if heads > config.num_attention_heads or feed_forward > config.intermediate_size:
        raise InputError("heads and feed_forward cannot exceed the encoder's own; lower them")
    parts = [(part, _head_size(config), heads) for part in _attention_parts(transformer) if heads]
    if feed_forward:
        parts += [
            (([layer.intermediate.dense], layer.output.dense), 1, feed_forward)
            for layer in _layers(transformer)
        ]
        config.intermediate_size = feed_forward
    moments = {reader: Moments(reader.in_features) for (_, reader), _, _ in parts}
    hooks = [
        reader.register_forward_pre_hook(lambda layer, inputs: moments[layer].add(inputs[0]))
        for reader in moments
    ]
    for ids in windows:
        transformer.eval()(input_ids=ids.unsqueeze(0))
    for hook in hooks:
        hook.remove()
    for (writers, reader), size, count in parts:
        kept, weight = best_inputs(reader.weight, moments[reader].covariance, size, count)
        mean = moments[reader].mean
        reader.bias.add_(reader.weight @ mean - weight @ mean[kept])
        _narrow(writers, reader, kept, weight)


def shape_attention(transformer: Any, heads: int) -> None:
    """Make room for pruned weights. A configuration has no way to say that heads are missing."""
    kept = torch.arange(heads * _head_size(transformer.config))
    for writers, reader in _attention_parts(transformer):
        _narrow(writers, reader, kept, reader.weight[:, kept])


def best_inputs(weight: Tensor, covariance: Tensor, size: int, count: int) -> tuple[Tensor, Tensor]:
    """The inputs of the best `count` groups of `size`, and the refitted `weight` for them."""
    kept = torch.arange(len(covariance))
    ridge = _RIDGE * covariance.diagonal().mean() * torch.eye(len(kept))
    inverse, weight = (covariance + ridge).double().inverse(), weight.double()
    while (groups := len(kept) // size) > count:
        blocks = inverse.view(groups, size, groups, size).diagonal(0, 0, 2).permute(2, 0, 1)
        columns = weight.view(-1, groups, size).transpose(0, 1)
        cost = (columns @ blocks.inverse() * columns).sum((1, 2))
        cheapest = cost.argsort()[: min(groups - count, max(groups // _ROUNDS, 1))]
        goes = torch.isin(torch.arange(len(kept)) // size, cheapest)
        remedy = torch.linalg.solve(inverse[goes][:, goes], inverse[goes][:, ~goes])
        weight = weight[:, ~goes] - weight[:, goes] @ remedy
        inverse = inverse[~goes][:, ~goes] - inverse[~goes][:, goes] @ remedy
        kept = kept[~goes]
    return kept, weight.float()


def _layers(transformer: Any) -> list[Any]:
    layers = list(getattr(getattr(transformer, "encoder", None), "layer", []))
    if not layers or not hasattr(layers[0].attention, "self"):
        raise InputError("only encoders laid out as BERT can be pruned; unset heads, feed_forward")
    return layers


def _head_size(config: Any) -> int:
    return int(config.hidden_size // config.num_attention_heads)


def _attention_parts(transformer: Any) -> list[tuple[list[nn.Linear], nn.Linear]]:
    blocks = [layer.attention for layer in _layers(transformer)]
    return [([b.self.query, b.self.key, b.self.value], b.output.dense) for b in blocks]


def _narrow(writers: Sequence[nn.Linear], reader: nn.Linear, kept: Tensor, weight: Tensor) -> None:
    for writer in writers:
        writer.weight = nn.Parameter(writer.weight[kept].detach())
        writer.bias = nn.Parameter(writer.bias[kept].detach())
        writer.out_features = len(kept)
    reader.weight, reader.in_features = nn.Parameter(weight.detach().contiguous()), len(kept)
