"""Statistics over counts, with bootstrap intervals.

Every statistic is a function of counts summed over documents, so an interval comes from
resampling whole documents: the items of one document are not independent.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]  # [..., classes, 3]: right, predicted, gold
Statistic = Callable[[Counts], NDArray[np.float64]]

_RESAMPLES = 1000
_SMALLEST_GENRE = 10  # gold items; smaller ones are reported together


@dataclass(frozen=True)
class Score:
    """A percentage with its 95% interval, over `size` gold items."""

    name: str
    value: float
    low: float
    high: float
    size: int
    baselines: dict[str, float] = field(default_factory=dict)
    by_genre: dict[str, float] = field(default_factory=dict)
    by_class: dict[str, float] = field(default_factory=dict)
    p: float | None = None  # of a paired test against another system
    resamples: list[float] = field(default_factory=list, repr=False)  # the whole sample first


def paired_p(first: Score, second: Score) -> float:
    """A two-sided paired bootstrap test. Scores of the same documents share their resamples."""
    observed, *differences = np.subtract(first.resamples, second.resamples)
    as_far = np.abs(np.array(differences) - observed) >= abs(observed)
    return round(float((as_far.sum() + 1) / (len(as_far) + 1)), 4)


def f1(counts: Counts) -> NDArray[np.float64]:
    right, predicted, gold = np.moveaxis(counts.sum(-2), -1, 0)
    return np.asarray(2 * right / np.maximum(predicted + gold, 1))


def accuracy(counts: Counts) -> NDArray[np.float64]:
    right, _, gold = np.moveaxis(counts.sum(-2), -1, 0)
    return np.asarray(right / np.maximum(gold, 1))


def calibration_error(counts: Counts) -> NDArray[np.float64]:
    """Classes are bins of scores, and "predicted" is how many the scores say should be right."""
    right, expected, items = np.moveaxis(counts, -1, 0)
    return np.asarray(np.abs(right - expected).sum(-1) / np.maximum(items.sum(-1), 1))


def macro_f1(counts: Counts) -> NDArray[np.float64]:
    """The mean over the classes that occur, in the labels or in the predictions."""
    occurring = (counts[..., 1:].sum(-1) > 0).sum(-1)
    return np.asarray(f1(counts[..., None, :]).sum(-1) / np.maximum(occurring, 1))


class Tally:
    """Counts by document and class."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str, int], float] = defaultdict(float)
        self._genres: dict[str, str] = {}

    def add(
        self,
        document: str,
        genre: str,
        predicted: Iterable[tuple[str, Hashable]],
        gold: Iterable[tuple[str, Hashable]],
    ) -> None:
        """Items are a class and a key, and one is right when the other side has it too."""
        self._genres[document] = genre
        ours, theirs = Counter(predicted), Counter(gold)
        for column, items in enumerate((ours & theirs, ours, theirs)):
            for (name, _), count in items.items():
                self._counts[document, name, column] += count

    def add_item(self, document: str, genre: str, name: str, is_right: bool) -> None:
        """One gold item of class `name`, and whether the answer to it was right."""
        self.add(document, genre, [(name, is_right)], [(name, True)])

    def add_claim(self, document: str, genre: str, name: str, score: float, is_right: bool) -> None:
        self._genres[document] = genre
        for column, amount in enumerate((is_right, score, 1)):
            self._counts[document, name, column] += amount

    def value(self, statistic: Statistic) -> float:
        return _percent(statistic(self.counts()[0].sum(0)))

    def score(self, name: str, statistic: Statistic, baselines: Mapping[str, "Tally"]) -> Score:
        counts, classes = self.counts()
        total, size = counts.sum(0), len(counts)
        random = np.random.default_rng(0)
        draws = [counts[random.integers(size or 1, size=size)].sum(0) for _ in range(_RESAMPLES)]
        resamples = statistic(np.array([total, *draws]))
        low, high = np.percentile(resamples[1:], [2.5, 97.5])
        genres = np.array(list(self._genres.values()), object)
        for genre in set(genres):
            if counts[genres == genre, :, 2].sum() < _SMALLEST_GENRE:
                genres[genres == genre] = "other"
        by_genre = {g: _percent(statistic(counts[genres == g].sum(0))) for g in sorted({*genres})}
        by_class = {c: _percent(statistic(total[[index]])) for index, c in enumerate(classes)}
        return Score(
            name,
            _percent(statistic(total)),
            _percent(low),
            _percent(high),
            size=int(total[:, 2].sum()),
            baselines={label: tally.value(statistic) for label, tally in baselines.items()},
            by_genre=by_genre if len(by_genre) > 1 else {},
            by_class=by_class if len(by_class) > 1 else {},
            resamples=resamples.tolist(),
        )

    def counts(self) -> tuple[Counts, Sequence[str]]:
        """[documents, classes, 3], and the classes' names."""
        classes = sorted({name for _, name, _ in self._counts})
        rows = {document: row for row, document in enumerate(self._genres)}
        counts = np.zeros((len(rows), len(classes), 3))
        for (document, name, column), count in self._counts.items():
            counts[rows[document], classes.index(name), column] = count
        return counts, classes


def _percent(share: NDArray[np.float64] | float) -> float:
    return round(100 * float(share), 1)
