"""HAN at the paper's sizes, for 16 zeros with 16 candidates each, beside one pair at a time.

PYTHONPATH=tests/training python benchmarks/han_pairs.py
"""

import timeit
from itertools import product

import numpy as np
import torch
from test_equations import han_by_hand, numbers

from unstated.training.networks.han import Encoded, HierarchicalAttentionNetwork

ZEROS = CANDIDATES = 16
WIDTH, CONTEXT, CONTENT, FEATURES = 256, 20, 8, 60

torch.manual_seed(0)
torch.set_num_threads(1)
torch.set_grad_enabled(False)
network = HierarchicalAttentionNetwork(
    width=WIDTH, features=FEATURES, hidden=512, content_as_printed=True
)
zero = torch.randn(ZEROS, CONTEXT, WIDTH).tanh()
context, content = (torch.randn(ZEROS, CANDIDATES, n, WIDTH).tanh() for n in (CONTEXT, CONTENT))
features = torch.rand(ZEROS, CANDIDATES, FEATURES)
pairs = list(product(range(ZEROS), range(CANDIDATES)))


def scores(zeros: slice, candidates: slice) -> np.ndarray:
    parts = (zero[zeros], context[zeros, candidates], content[zeros, candidates])
    encoded = (Encoded(part, torch.ones(part.shape[:-1], dtype=torch.bool)) for part in parts)
    return network(*encoded, features[zeros, candidates]).scores.numpy().ravel()


WAYS = {
    "all at once": lambda: scores(slice(None), slice(None)),
    "the same network, pair by pair": lambda: np.concatenate(
        [scores(slice(z, z + 1), slice(c, c + 1)) for z, c in pairs]
    ),
    "the tests' reference": lambda: [
        han_by_hand(network, *map(numbers, (zero[z], context[z, c], content[z, c], features[z, c])))
        for z, c in pairs
    ],
}

if __name__ == "__main__":
    expected = WAYS["all at once"]()
    for name, way in WAYS.items():
        difference = np.abs(way() - expected).max()
        seconds = min(timeit.repeat(way, number=1, repeat=3))
        print(f"{name:32}{1000 * seconds:8.0f} ms, scores within {difference:.0e}")
