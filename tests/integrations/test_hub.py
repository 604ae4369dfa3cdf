"""The real hub client, against a stand-in for the hub on loopback."""

import json
import shutil
import socket
import subprocess
import sys

from stand_in_hub import COMMIT

from unstated.runtime.locations import BUNDLED_MODELS


def test_a_model_is_saved_to_a_repository_and_loaded_from_it(hub, tmp_path, analyzer):
    shutil.copytree(BUNDLED_MODELS / "fast" / "en", tmp_path / "model" / "en")
    (tmp_path / "model" / "notes.txt").write_text("private")

    def run(*arguments):
        command = [sys.executable, "-m", "unstated", *arguments]
        return subprocess.check_output(command, env=hub.environment, cwd=tmp_path, text=True)

    hub.files["zh/config.json"] = b"stale"
    name = run("push", "model", "me/model").strip()
    result = run("analyze", "--model", name, "--text", "It rained. We left.", "--format", "jsonl")
    assert json.loads(result) == analyzer("It rained. We left.").to_dict()
    assert (name, "notes.txt" in hub.files, "README.md" in hub.files) == (
        f"me/model@{COMMIT}",
        False,
        True,
    )
    assert hub.created.get("private") or hub.created["visibility"] == "private"


def failure(hub, *arguments, **environment):
    command = [sys.executable, "-m", "unstated", *arguments]
    run = subprocess.run(command, env=hub.environment | environment, capture_output=True, text=True)
    assert run.returncode == 1
    return run.stderr


def test_a_private_push_sends_nothing_to_a_public_repository(hub):
    hub.is_private = False
    assert "exists and is public" in failure(hub, "push", "fast", "me/model")
    assert hub.files == {}


def test_only_the_hubs_answer_blames_the_name(hub):
    load = ["analyze", "--text", "好", "--model"]
    assert "check the name" in failure(hub, *load, "me/typo")
    assert "unset HF_HUB_OFFLINE" in failure(hub, *load, "me/model", HF_HUB_OFFLINE="1")
    with socket.socket() as deaf:  # ours, and it never listens
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for arguments in [*load, "me/model"], ["push", "fast", "me/model"]:
            assert "; check the network" in failure(hub, *arguments, HF_ENDPOINT=address)
