"""A model's encoder: the graph in its folder, or one that is put together once and then cached."""

import logging
import os
from hashlib import sha256
from pathlib import Path

from unstated.errors import ModelError
from unstated.runtime import hub
from unstated.runtime.config import Config, Pin, checksum
from unstated.support.cache import cache_folder
from unstated.support.extras import require
from unstated.support.files import locked, replacing

logger = logging.getLogger(__name__)

ENCODER = "encoder.onnx"
SKELETON = "skeleton.onnx"  # the encoder's graph without the pretrained matrices
ADAPTERS = "adapters.safetensors"
PRETRAINED = "model.safetensors"

_LOCAL_ENCODERS = "UNSTATED_ENCODERS"


def encoder_graph(folder: Path, config: Config, pretrained: Path | None = None) -> bytes:
    """`pretrained` is the file that the adapters go into, if it is at hand."""
    if config.pretrained is None:
        return config.read(folder / ENCODER)
    skeleton, adapters = (config.read(folder / name) for name in (SKELETON, ADAPTERS))
    key = _digest(skeleton + adapters + config.pretrained.sha256.encode())
    home = cache_folder() / "encoders" / key
    if graph := _cached(home):
        return graph
    require("accurate")
    from unstated.runtime.adapters import merged

    try:
        with locked(home, wait_seconds=-1):
            if graph := _cached(home):  # another process got there first
                return graph
            logger.info("Preparing the %s encoder in %s; this happens once", config.lang, home)
            graph = merged(skeleton, adapters, pretrained or pinned_file(config.pretrained))
            with replacing(home / f"{_digest(graph)}.onnx") as file:
                file.write(graph)
            return graph
    except OSError as error:
        problem = f"{error.strerror}; make room, or set XDG_CACHE_HOME to another folder"
        raise ModelError(problem, source=str(home)) from None


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]


def _cached(home: Path) -> bytes | None:
    """A graph is named by its digest, so one that was cut short or changed is made again."""
    for path in home.glob("*.onnx"):
        if _digest(graph := path.read_bytes()) == path.stem:
            return graph
    return None


def pinned_file(pin: Pin) -> Path:
    name = pin.name.rpartition("/")[2]
    if local := os.environ.get(_LOCAL_ENCODERS):
        places = [Path(local, inner, PRETRAINED) for inner in (pin.name, name, "")]
        path = next((place for place in places if place.is_file()), None)
        if path is None:
            problem = f"{_LOCAL_ENCODERS} holds no {name}/{PRETRAINED}; put it there"
            raise ModelError(problem, source=local)
    elif pin.revision:
        remedy = f"set {_LOCAL_ENCODERS} to a folder that holds {name}/{PRETRAINED}"
        path = hub.download_file(pin.name, pin.revision, PRETRAINED, remedy)
    else:
        raise ModelError(f"set {_LOCAL_ENCODERS} to the folder that holds the encoder {name}")
    if checksum(path) != pin.sha256:
        raise ModelError(
            f"these are not the weights of {pin.name} that the model was trained on; delete them, "
            f"and fetch {pin.revision or 'that version'} again",
            source=str(path),
        )
    return path
