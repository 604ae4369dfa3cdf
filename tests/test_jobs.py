import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import CancelledError
from threading import Event

import psutil
import pytest

import unstated
from unstated import workers
from unstated.support.threads import Abandonment, abandonable, in_threads

TEXTS = ["It rained all day. We left early. " * 30, "小王来了。坐下了。", "", "The end."]


def test_jobs_give_the_same_output_in_the_same_order(command, tmp_path):
    lines = [json.dumps({"id": n, "text": text}) for n, text in enumerate(TEXTS * 2)]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines[:3], "{broken", *lines[3:]]))
    alone, shared = (
        command("rewrite", tmp_path / "in.jsonl", "--threads", 2, "--jobs", jobs) for jobs in (1, 2)
    )
    assert shared == alone
    assert (alone.status, alone.out.count("\n"), "line 4" in alone.err) == (1, 9, True)
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_gives_a_clear_error():
    results = unstated.load(threads=2).pipe(["The end."] * 500, jobs=2)
    assert next(results).text == "The end."
    multiprocessing.active_children()[0].kill()
    with pytest.raises(unstated.UnstatedError, match="a worker process died"):
        list(results)


def test_workers_end_with_a_killed_parent():
    arguments = [sys.executable, "-m", "unstated", "analyze", "--threads", "2", "--jobs", "2"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdin.write(b'{"text": "The end."}\n' * 40)
        parent.stdin.flush()
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        parent.kill()
        parent.stdout.read()  # ends only when no process holds the pipe
    assert len(workers) >= 2


def test_a_folder_is_rewritten_by_one_pool(command, tmp_path, monkeypatch):
    pools = []
    monkeypatch.setattr(workers, "in_processes", lambda *a: pools.append(a) or in_threads(*a))
    for name in "a.txt", "b.md", "c.txt":
        (tmp_path / "in").mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_bytes(b"\x00\xff\x00" if name == "b.md" else name.encode())
    run = command("rewrite", tmp_path / "in", "-o", tmp_path / "out", "--threads", 2, "--jobs", 2)
    written = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert (run.status, len(pools), written) == (1, 1, {"a.txt": "a.txt", "c.txt": "c.txt"})


def test_abandoned_jobs_end_while_large_results_are_on_their_way():
    records = ({"text": "", "load": "x" * 1_000_000} for _ in range(100))
    results = unstated.load(threads=2).pipe(records, jobs=2)
    next(results)
    results.close()
    assert not multiprocessing.active_children()


def test_work_with_no_checkpoints_can_be_given_up():
    never, abandoned = Event(), Abandonment()
    assert abandonable(lambda: 7, abandoned.check) == 7
    abandoned.set()
    with pytest.raises(CancelledError):
        abandonable(never.wait, abandoned.check)
    never.set()
