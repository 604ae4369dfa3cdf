"""HAN-PL's Figures 4 and 5. Each function draws a file, and gives the Markdown that shows it."""

from collections.abc import Mapping, Sequence
from statistics import stdev

import numpy as np
import torch
from matplotlib.axes import Axes
from torch import Tensor

from unstated.papers.folders import load_model
from unstated.papers.han.experiment import Experiment
from unstated.papers.han.items import Words
from unstated.papers.han.model import FULL
from unstated.papers.han.resolver import Resolver, is_hit
from unstated.papers.tables import drawing, literal


def by_size(
    experiment: Experiment, sizes: Sequence[str], lines: Mapping[str, Sequence[Sequence[float]]]
) -> str:
    with drawing(experiment.request.output / "candidates.png", 7, 4) as figure:
        axes = figure.subplots()
        for title, line in lines.items():
            means, deviations = (
                [float(measure(seeds)) for seeds in line] for measure in (np.mean, _deviation)
            )
            axes.errorbar(sizes, means, deviations, label=title, marker="o", capsize=3)
        axes.set(xlabel="Candidates (zeros with a right one among them)", ylabel="F")
        axes.legend()
    return "![F by number of candidates](candidates.png)"


@torch.no_grad()
def attention(experiment: Experiment, choices: Sequence[int | None]) -> str:
    answered = [
        (i, c) for i, c in zip(experiment.items["test"], choices, strict=True) if c is not None
    ]
    telling = (
        (i, c) for i, c in answered if is_hit(i, c) and len(i.candidates[c].words) > 1 and i.gap > 4
    )
    item, choice = next(telling, answered[0])
    model, chosen = (
        Resolver.restore(*load_model(experiment.model_folder(FULL, 1))),
        item.candidates[choice],
    )
    batcher = model.batcher
    batch = batcher([item])
    output = model.network(batch)

    def context(
        sentence: Words, start: int, end: int, weights: Tensor, width: int, middle: str
    ) -> list[tuple[str, float]]:
        """The right side was read backwards, and lies after the left side's padding."""
        left, right = batcher.left(sentence, start), batcher.right(sentence, end)
        before = zip(left, weights.tolist(), strict=False)
        after = reversed(list(zip(right, weights[width:].tolist(), strict=False)))
        return [*before, (middle, np.nan), *after]

    content = zip(
        chosen.words[-model.settings.content_words :],
        output.content_weights[0, choice].tolist(),
        strict=False,
    )
    strips = {
        "The zero's context (eq. 6)": context(
            item.sentence,
            item.gap,
            item.gap,
            output.zero_weights[0, choice],
            batch.zero_left.shape[-1],
            "∅",
        ),
        "The antecedent's context (eq. 6)": context(
            chosen.sentence,
            chosen.start,
            chosen.end,
            output.context_weights[0, choice],
            batch.left.shape[-1],
            "NP",
        ),
        "The antecedent (eq. 8)": list(content),
    }
    with drawing(experiment.request.output / "attention.png", 12, 3.4) as figure:
        for axes, (title, cells) in zip(figure.subplots(len(strips)), strips.items(), strict=True):
            _strip(axes, title, cells, max(map(len, strips.values())))
    return (
        "![Attention heat maps](attention.png)\n\n"
        f"The weights of seed 1 for the zero {literal(item.id)} and the candidate that it chose."
    )


def _deviation(scores: Sequence[float]) -> float:
    return stdev(scores) if len(scores) > 1 else 0


def _strip(axes: Axes, title: str, cells: Sequence[tuple[str, float]], width: int) -> None:
    weights = np.array([[weight for _, weight in cells]])
    axes.imshow(
        weights, cmap="Oranges", vmin=0, vmax=1.6 * np.nanmax([*weights[0], 1e-6]), aspect="auto"
    )
    for place, (word, weight) in enumerate(cells):
        label = word if np.isnan(weight) else f"{word}\n{weight:.2f}"
        axes.text(place, 0, label, ha="center", va="center", fontsize=9)
    axes.set_xlim(-0.5, width - 0.5)
    axes.set_title(title, loc="left", fontsize=10)
    axes.axis("off")
