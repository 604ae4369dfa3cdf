"""From logits to the probabilities that results show."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DIGITS = 4


def sigmoid(logits: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(logits.astype(np.float64) / 2)) / 2)


def log_softmax(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))


def softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(np.exp(log_softmax(logits.astype(np.float64))))


def rounded(probability: float) -> float:
    return round(float(probability), _DIGITS)


def likeliest(probabilities: Mapping[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)
