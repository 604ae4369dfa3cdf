"""The real hub client, against a stand-in for the hub on loopback."""

import json
import shutil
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
