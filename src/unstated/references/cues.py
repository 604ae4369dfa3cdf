"""What the heads are told because the encoder cannot see it, or sees it poorly."""

import numpy as np

from unstated.references.anaphors import Anaphors
from unstated.text.tokens import Floats, Indices, Kind
from unstated.text.windows import Frame

CUES = 16  # four bits
FACTS = 8
_COMPARED_TOKENS = 8  # the last ones of a phrase, where its noun is


def echoes(frame: Frame) -> Indices:
    """[tokens]: 1 where a token has come before in its window, and 2 if with the same neighbour."""
    ids = frame.tokens["id"] + (frame.window << 20)
    return sum(
        map(_is_repeat, (ids, ids << 20 | np.roll(frame.tokens["id"], 1))), np.zeros_like(ids)
    )


def _is_repeat(keys: Indices) -> Indices:
    repeats = np.ones(len(keys), np.int64)
    repeats[np.unique(keys, return_index=True)[1]] = 0
    return repeats


def token_cues(frame: Frame, anaphors: Anaphors) -> Indices:
    """[anaphors, tokens]: whether a token is in the anaphor too, is its last, has the same
    speaker, and lies in the first sentence or an unpunctuated line, as a heading does."""
    tokens, own = frame.tokens, _ids(frame, anaphors.first, anaphors.last)
    is_shared = (own[:, :, None] == tokens["id"]).any(1)
    is_noun = own[:, -1:] == tokens["id"]
    speaker = tokens["speaker"][anaphors.first][:, None]
    same_speaker = (speaker == tokens["speaker"]) & (speaker > 0)
    cues = is_shared + 2 * is_noun + 4 * same_speaker + 8 * _is_prominent(frame)
    return np.asarray(cues, np.int64)


def _is_prominent(frame: Frame) -> Indices:
    kind, sentence = frame.tokens["kind"], frame.tokens["sentence"]
    keys = frame.window << 32 | (sentence + 1)
    bare = keys[(kind == Kind.BREAK) & (np.roll(kind, 1) == Kind.WORD)]
    return np.asarray(np.isin(keys, bare) | (sentence == 0), np.int64)


def facts(frame: Frame, anaphors: Anaphors, spans: Indices, cues: Indices) -> Floats:
    """[anaphors, candidates, facts] for `spans` [anaphors, candidates, 2] inside the frame."""
    first, last = spans[..., 0], spans[..., 1]
    own, theirs = _ids(frame, anaphors.first, anaphors.last)[:, None], _ids(frame, first, last)
    same = (own[..., :, None] == theirs[..., None, :]) & (own[..., :, None] >= 0)
    bits = np.take_along_axis(cues, last, axis=1)
    columns = [
        same.any(-1).sum(-1) / np.maximum((own >= 0).sum(-1), 1),
        same.any(-2).sum(-1) / np.maximum((theirs >= 0).sum(-1), 1),
        *(bits >> bit & 1 for bit in (1, 2, 3)),
        np.log(_occurrences(frame, first, last)),
        np.log(last - first + 1) / 2,
        frame.tokens["in_memory"][first],
    ]
    return np.stack(columns, -1).astype(np.float32)


def _occurrences(frame: Frame, first: Indices, last: Indices) -> Indices:
    """How often a run of the same length, with the same ends, stands in the window."""
    ids, places = frame.tokens["id"] + (frame.window << 20), np.arange(len(frame))
    ends = np.minimum(places + (last - first)[..., None], len(frame) - 1)
    matches = (ids == ids[first][..., None]) & (ids[ends] == ids[last][..., None])
    return np.asarray(matches.sum(-1))


def _ids(frame: Frame, first: Indices, last: Indices) -> Indices:
    """[..., tokens]: the last few ids of each run, padded on the left with -1."""
    index = last[..., None] - np.arange(_COMPARED_TOKENS)[::-1]
    return np.where(index >= first[..., None], frame.tokens["id"][index.clip(0)], -1)
