"""From a model's name to its folder."""

import os
import re
from pathlib import Path

from unstated.errors import ModelError
from unstated.runtime import hub

BUNDLED_MODELS = Path(__file__).parent.parent / "models"

_REPOSITORY = re.compile(r"(?P<name>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>[\w./-]+))?", re.ASCII)


def locate(model: str | os.PathLike[str]) -> Path:
    """A bundled model, else a folder, else a hub repository: `owner/name[@revision]`."""
    bundled = sorted(folder.name for folder in BUNDLED_MODELS.glob("*") if folder.is_dir())
    if isinstance(model, str) and model in bundled:
        return BUNDLED_MODELS / model
    path = Path(model).expanduser()
    if path.is_dir():
        return path.resolve()
    repository = _REPOSITORY.fullmatch(model) if isinstance(model, str) else None
    # "models/typo" beside a real "models" folder is a slip, and must not reach the network.
    if repository and not path.parent.is_dir():
        return hub.download(repository["name"], repository["revision"])
    raise ModelError(
        f"there is no model {str(model)!r}; give {', '.join(bundled)}, a folder or a hub repository"
    )
