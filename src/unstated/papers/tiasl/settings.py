"""TIASL's settings. The defaults are the paper's where it gives one; docs/tiasl.md has the rest."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from unstated.papers.settings import BaseSettings, Names, at_hand


class Settings(BaseSettings):
    newer = "patience", "balance_classes", "tensor_range", "corpora"

    vector_size: PositiveInt = 50
    state_size: PositiveInt = 50
    length: PositiveInt = 50
    slices: PositiveInt = 3
    optimiser: Literal["sgd", "adam"] = "sgd"
    learning_rate: PositiveFloat = 0.01
    batch_size: PositiveInt = 30
    dropout: float = Field(default=0.1, ge=0, lt=1)

    # Not given in the paper, and chosen on GDTB's dev split.
    reading: Literal["pooled", "word-pair"] = "word-pair"
    lambda_m: NonNegativeFloat = 1e-4
    lambda_o: NonNegativeFloat = 1e-4
    hidden_size: PositiveInt = 50
    k_max: PositiveInt = 10

    # Not given in the paper, and never tuned.
    decay: NonNegativeFloat = 0.05  # the rate is divided by 1 + decay x epoch
    epochs: PositiveInt = 100
    patience: PositiveInt | None = None  # stop after this many epochs with no gain on dev

    # Departures from the paper.
    balance_classes: bool = False  # four-way, weigh each pair by its class's rarity
    tensor_range: NonNegativeFloat = 0.1  # of its first weights

    corpora: Names = ("gum",)  # for open data
    split: Literal["ji", "ji-wide-dev", "lin", "patterson-kehler"] = "ji"
    level: int = Field(default=1, ge=1, le=2)
    drop_two_classes: bool = False
    binary_seeds: NonNegativeInt | None = None  # fewer than the four-way task has; 0 skips them
    most_pairs: PositiveInt | None = None  # for training


QUICK = {"epochs": 1, "most_pairs": 600}


def for_open_data(data: Path) -> dict[str, object]:
    """docs/tiasl.md has the dev scores behind these."""
    added = at_hand(["discogem", "unstated-passages-en", "unstated-pairs-en"], data)
    return {
        "corpora": ["gum", *added],
        "reading": "pooled",
        # Plain gradient descent is too slow at the paper's rate and unsteady at a higher one.
        # Adam's steps are larger, and so must the L1 term be.
        "optimiser": "adam",
        "learning_rate": 0.001,
        "decay": 0,
        "lambda_m": 0.25,
        "epochs": 25,
        "patience": 10,  # dev can stay level for five epochs, and then gain four points
    }
