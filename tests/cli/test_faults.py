"""The command as a real process, when things go wrong around it."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from subprocess import PIPE

import pytest

from unstated import pipeline

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

COMMAND = [sys.executable, "-m", "unstated", "analyze", "--threads", "1"]


def line(number):
    return json.dumps({"id": number, "text": f"第{number}天下雨了。没出门。"}).encode() + b"\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_resumes_with_nothing_lost_or_doubled(
    command, monkeypatch, tmp_path, stop
):
    output, journal = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.journal"
    output.write_text("earlier")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(
        [*COMMAND, "-o", output], stdin=PIPE, stderr=PIPE, preexec_fn=heed
    ) as process:
        process.stdin.write(b"".join(map(line, range(6))))
        process.stdin.flush()
        while not journal.exists() or journal.read_bytes().count(b"\n") < 7:
            assert process.poll() is None
            time.sleep(0.05)
        assert "another run" in command("analyze", "-o", output).err
        process.send_signal(stop)
        assert process.wait(30) != 0
        assert b"Traceback" not in process.stderr.read()
    assert output.read_text() == "earlier"
    journal.write_bytes(journal.read_bytes()[:-5])  # as a kill in mid-line leaves it

    whole = b"".join(map(line, range(9)))
    expected = command("analyze", "--threads", 1, stdin=whole).out
    analysed, analyze = [], pipeline.analyze_input
    monkeypatch.setattr(
        pipeline, "analyze_input", lambda s, r, o: analysed.append(r.id) or analyze(s, r, o)
    )
    assert command("analyze", "--threads", 1, "-o", output, "--resume", stdin=whole).status == 0
    assert analysed == [5, 6, 7, 8]
    assert output.read_text(encoding="utf-8") == expected
    assert list(tmp_path.iterdir()) == [output]


def test_a_full_disk_spares_the_earlier_output_and_a_changed_record_is_not_reused(
    command, tmp_path
):
    import resource

    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    run = subprocess.run(
        [*COMMAND, "-o", output],
        input=b"".join(map(line, range(50))),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
    )
    assert (run.returncode, run.stderr.count(b"\n"), output.read_text()) == (1, 1, "earlier")
    run = command("analyze", "-o", output, "--resume", stdin=line(0) + line(7) + line(2))
    assert "not reused from standard input, line 2 on" in run.err
    assert [json.loads(result)["id"] for result in output.read_bytes().splitlines()] == [0, 7, 2]


def test_a_pipe_gets_each_answer_at_once_and_may_close_quietly():
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with subprocess.Popen(
        COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=ascii_locale, bufsize=0
    ) as process:
        process.stdin.write(line(1))
        assert "第1天" in process.stdout.readline().decode()
        process.stdout.close()
        process.stdin.write(line(2))
        process.stdin.close()
        assert process.stderr.read() == b""
