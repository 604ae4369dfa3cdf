import os
import subprocess
import sys

import pytest

FORKING = """
import os, sys, unstated
unstated.analyze("It rained. We left.")
if os.fork() == 0:
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def run(program, home, **variables):
    # ONNX Runtime keeps quiet by itself where it sees a CI service's variables.
    bare = {"PATH": os.environ["PATH"], "HOME": str(home), **variables}
    done = subprocess.run(
        [sys.executable, "-c", program], env=bare, capture_output=True, timeout=60, check=True
    )
    return done.stdout.decode().strip()


def test_a_run_leaves_a_fresh_home_folder_empty(tmp_path):
    run("import unstated; unstated.analyze('It rained. We left.')", tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform cannot fork")
def test_a_forked_child_exits(tmp_path):
    assert run(FORKING, tmp_path) == "7"


def test_the_users_own_setting_is_kept(tmp_path):
    program = "import os, unstated.runtime; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert run(program, tmp_path, ORT_DISABLE_TELEMETRY="0") == "0"
