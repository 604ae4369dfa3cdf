"""TIASL's settings. The defaults are the paper's where it gives one; docs/tiasl.md has the rest."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from unstated.papers.settings import BaseSettings


class Settings(BaseSettings):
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
    decay: NonNegativeFloat = 0.05  # the rate is divided by 1 + decay x epoch
    epochs: PositiveInt = 100

    split: Literal["ji", "ji-wide-dev", "lin", "patterson-kehler"] = "ji"
    level: int = Field(default=1, ge=1, le=2)
    drop_two_classes: bool = False
    binary_seeds: PositiveInt | None = None  # fewer than the four-way task has
    most_pairs: PositiveInt | None = None  # for training


# GDTB has a quarter of the PDTB's pairs. Plain gradient descent is too slow on it at the paper's
# rate and unsteady at a higher one. Adam's steps are larger, and so must the L1 term be.
OPEN_DATA = {
    "optimiser": "adam",
    "learning_rate": 0.001,
    "decay": 0,
    "lambda_m": 0.25,
    "epochs": 20,
}
QUICK = {"epochs": 1, "most_pairs": 600}
