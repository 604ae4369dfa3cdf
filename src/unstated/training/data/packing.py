"""Windows as the transformer's rows. Last turns that share a history share a row.

Each such turn sees the history and itself, at the positions that it would have alone. The history
sees the first of them, so that this one is encoded exactly as at run time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unstated.text.tokens import Indices, Mask
from unstated.training.data.samples import Sample

_PADDING, _HISTORY, _LEADER = -1, 0, 1
_WIDTH_STEP = 8  # the CPU's kernels are compiled anew for each shape


class Rows(NamedTuple):
    ids: Indices  # [rows, width]
    positions: Indices
    visible: Mask  # [rows, width, width]
    before: Indices  # [rows * width]: the place of the token before each
    places: Indices  # of each token of each sample, leaders before their followers


def packed_rows(leaders: Sequence[Sample]) -> Rows:
    width = -(-max(leader.size for leader in leaders) // _WIDTH_STEP) * _WIDTH_STEP
    ids, positions = np.zeros((2, len(leaders), width), np.int64)
    branch, before = np.full(ids.shape, _PADDING), np.arange(ids.size)
    places = []
    for row, leader in enumerate(leaders):
        history, end = (leader.history if leader.followers else 0), 0
        for number, sample in enumerate([leader, *leader.followers], _LEADER):
            skipped = history if end else 0
            own = np.arange(end, end := end + len(sample.tokens) - skipped)
            ids[row, own], branch[row, own] = sample.tokens["id"][skipped:], number
            positions[row, own] = np.arange(skipped, len(sample.tokens))
            places.append(row * width + np.concatenate([np.arange(skipped), own]))
            before[places[-1][1:]] = places[-1][:-1]
        branch[row, :history] = _HISTORY
    reader, read = branch[:, :, None], branch[:, None, :]
    visible = (read == _HISTORY) | (read == reader) | ((reader == _HISTORY) & (read == _LEADER))
    return Rows(ids, positions, visible, before, np.concatenate(places))
