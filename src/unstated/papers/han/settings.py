"""HAN-PL's settings. The defaults are the paper's where it gives one."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from unstated.papers.settings import BaseSettings, Names, at_hand


class Settings(BaseSettings):
    newer = "patience", "corpora", "candidates", "most_documents"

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
    patience: PositiveInt | None = None  # stop after this many epochs with no gain on dev

    # For open data.
    corpora: Names = ("unstated-texts", "unstated-gcdt", "unstated-guofeng", "csrl", "cec")
    candidates: Literal["chunks", "proposer"] = "chunks"
    most_documents: PositiveInt | None = None  # of each corpus and split

    most_zeros: PositiveInt | None = None  # for training
    most_candidates: int | None = Field(default=None, ge=2)  # for training, drawn anew each epoch
    most_scored: PositiveInt | None = None  # zeros of dev and of test
    train_list: str | None = None  # a file of OntoNotes documents' names
    test_list: str | None = None


QUICK = {"epochs": 1, "most_documents": 40, "most_zeros": 400, "most_scored": 150}


def for_open_data(data: Path) -> dict[str, object]:
    """What a CPU can do for all rows and seeds. docs/han-pl.md has the dev scores behind it."""
    return {
        "corpora": [*Settings().corpora, *at_hand(["unstated-real-zh"], data)],
        "candidates": "proposer",
        "most_candidates": 6,
        "state_size": 128,
        "hidden_size": 256,
        "learning_rate": 1e-3,
        "batch_size": 64,
        "epochs": 40,
        "patience": 3,
    }
