"""HAN-PL's settings. The defaults are the paper's where it gives one."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from unstated.papers.settings import BaseSettings


class Settings(BaseSettings):
    vector_size: PositiveInt = 100
    state_size: PositiveInt = 256
    context_words: PositiveInt = 10
    content_words: PositiveInt = 8
    learning_rate: PositiveFloat = 5e-5
    weight_decay: NonNegativeFloat = 1e-4
    dropout: float = Field(default=0.5, ge=0, lt=1)
    margin: NonNegativeFloat = 0.1
    right_boundary: float = 0.3
    wrong_boundary: float = 0.4
    estimate_boundaries: bool = False  # from a preliminary run, as in the paper's footnote
    similarity_weight: NonNegativeFloat = 0.5

    # Not given in the paper; docs/han-pl.md says where each comes from.
    content_attention: Literal["printed", "contextual"] = "printed"
    hidden_size: PositiveInt = 512
    batch_size: PositiveInt = 16
    epochs: PositiveInt = 20

    most_zeros: PositiveInt | None = None  # for training
    most_candidates: int | None = Field(default=None, ge=2)  # for training, drawn anew each epoch
    most_scored: PositiveInt | None = None  # zeros of dev and of test
    train_list: str | None = None  # a file of OntoNotes documents' names
    test_list: str | None = None


# What a CPU can do for all rows and seeds. So few steps need a higher learning rate.
OPEN_DATA = {"learning_rate": 5e-4, "epochs": 6, "most_candidates": 6}
QUICK = {"epochs": 1, "most_zeros": 400, "most_scored": 150}
