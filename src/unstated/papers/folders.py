"""A paper's trained model as a folder: `config.json` and `weights.safetensors`."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from unstated.errors import ModelError
from unstated.papers.runs import write_json
from unstated.runtime.config import damaged

PAPER_MODEL_FORMAT = 2  # in 1, HAN-PL's baseline read the candidate's context


def save_model(folder: Path, paper: str, config: dict[str, Any], network: nn.Module) -> None:
    write_json(folder / "config.json", {"format": PAPER_MODEL_FORMAT, "paper": paper, **config})
    (folder / "weights.safetensors").write_bytes(save(network.state_dict()))


def load_model(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    if not (folder / "config.json").is_file():
        raise ModelError(
            "no model is here; give one from a run's models folder", source=str(folder)
        )
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if config["format"] > PAPER_MODEL_FORMAT or config["paper"] not in ("han-pl", "tiasl"):
            raise ModelError("the model is from a newer release; upgrade", source=str(folder))
        return config, load_file(folder / "weights.safetensors")
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise damaged(folder, error) from None
