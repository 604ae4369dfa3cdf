"""The difference between two systems that were each trained with several seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unstated.evaluation.metrics import Statistic, Tally

_RESAMPLES = 2000


class Difference(NamedTuple):
    """In points, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:+z.1f} ({self.low:+z.1f} to {self.high:+z.1f})"


def paired_difference(
    first: Sequence[Tally], second: Sequence[Tally], statistic: Statistic
) -> Difference:
    """Each side has a tally a seed, all of the same documents in the same order.

    A resample draws documents and seeds with replacement, the same ones for both sides.
    """
    sides = [[tally.counts()[0] for tally in side] for side in (first, second)]
    random = np.random.default_rng(0)
    documents, seeds = (
        np.vstack([np.ones(size), random.multinomial(size, [1 / size] * size, _RESAMPLES)])
        for size in (len(sides[0][0]), len(first))
    )
    ours, theirs = (
        np.array([statistic(np.tensordot(documents, counts, 1)) for counts in side])
        for side in sides
    )
    observed, *resampled = 100 * np.average((ours - theirs).T, axis=1, weights=seeds)
    return Difference(float(observed), *np.percentile(resampled, [2.5, 97.5]).tolist())
