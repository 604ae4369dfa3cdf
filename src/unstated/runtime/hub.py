"""Model folders and pretrained weights in Hugging Face repositories."""

from pathlib import Path

from unstated.errors import ModelError, first_line
from unstated.support.extras import require
from unstated.text.language import LANGUAGES

_FILES = [f"{lang}/*" for lang in LANGUAGES]
_CARD = """\
---
library_name: unstated
license: other
---

A model for `unstated`: `unstated.load("{name}")`.
Its data, scores, limits and terms are in {cards}.
"""


def download(name: str, revision: str | None) -> Path:
    require("hub")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # the client's errors share no narrower base
        problem = f"{name} is no folder, and the hub did not serve it ({first_line(error)})"
        raise ModelError(f"{problem}; {_remedy(error)}") from None


def download_file(name: str, revision: str, file: str, remedy: str) -> Path:
    """From the hub's cache if it is there, which needs no network at a pinned revision."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:
        problem = f"the hub did not serve {file} of {name} ({first_line(error)})"
        raise ModelError(f"{problem}; go online once, or {remedy}") from None


def upload(folder: Path, name: str, *, private: bool) -> str:
    """One commit that replaces the languages' folders, and adds a front page if there is none."""
    require("hub")
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    paths = sorted(path for pattern in _FILES for path in folder.glob(pattern) if path.is_file())
    files: dict[str, Path | bytes] = {path.relative_to(folder).as_posix(): path for path in paths}
    cards = " and ".join(f"[{file}]({file})" for file in files if file.endswith("README.md"))
    hub = HfApi()
    try:
        name = hub.create_repo(name, private=private, exist_ok=True).repo_id
        if private and not hub.repo_info(name).private:  # `private` holds only for a new one
            raise ModelError(
                f"{name} exists and is public, so nothing was sent; choose another name, make it "
                "private, or give --public (private=False) to publish the model"
            )
        there = hub.list_repo_files(name)
        if "README.md" not in there:
            files["README.md"] = _CARD.format(name=name, cards=cards).encode()
        stale = [f for f in there if f not in files and f.partition("/")[0] in LANGUAGES]
        changes: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationAdd(file, content) for file, content in files.items()),
            *map(CommitOperationDelete, stale),
        ]
        return f"{name}@{hub.create_commit(name, changes, commit_message='Save the model').oid}"
    except ModelError:
        raise
    except Exception as error:
        problem = f"the hub did not take {name} ({first_line(error)})"
        raise ModelError(f"{problem}; {_remedy(error)}") from None


def _remedy(error: Exception) -> str:
    """Only an answer from the hub, or a malformed name, can put the name in doubt."""
    from huggingface_hub import constants
    from huggingface_hub.errors import HFValidationError

    if constants.HF_HUB_OFFLINE:
        return "unset HF_HUB_OFFLINE and go online"
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (400, 401, 403, 404) or isinstance(error, HFValidationError):
        return "check the name, and log in with `hf auth login`"
    return "check the network connection, and try again"
