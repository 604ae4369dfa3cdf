"""Shards on a real scheduler with two worker processes, all on loopback."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pyarrow
import pytest
from distributed import Client, LocalCluster
from pyarrow.parquet import write_table

import unstated


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(
            n_workers=2, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def write_shard(path, count):
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [
        {"id": f"{path.stem}-{n}", "text": f"It rained for {n} days. We left."}
        for n in range(count)
    ]
    if path.suffix == ".parquet":
        write_table(pyarrow.Table.from_pylist(records), path)
    else:
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def visible(folder):
    return sorted(str(p.relative_to(folder)) for p in folder.rglob("[!.]*") if p.is_file())


def test_a_worker_killed_midway_loses_and_doubles_nothing(client, command, tmp_path):
    names = ["a.jsonl", "b.jsonl", "deep/c.parquet"]
    shards, output = [write_shard(tmp_path / "in" / name, 80) for name in names], tmp_path / "out"
    workers = list(client.run(os.getpid).values())
    with ThreadPoolExecutor() as pool:
        run = pool.submit(unstated.analyze_shards, tmp_path / "in", output, scheduler=client)
        while not (begun := [p for p in output.rglob("*.partial") if p.stat().st_size]):
            assert not run.done(), run.result()
            time.sleep(0.005)
        writers = (pid for pid in workers if begun[0] in open_files(pid))
        os.kill(next(writers), signal.SIGKILL)
        reports = run.result()
    assert visible(output) == ["a.jsonl", "b.jsonl", "deep/c.jsonl"]
    assert not list(output.rglob("*.partial"))
    together = "".join(report.output.read_text("utf-8") for report in reports)
    assert together == command("analyze", *shards, "--threads", 1).out
    assert [report.records for report in reports] == [80] * 3


def open_files(pid):
    return [Path(file.path) for file in psutil.Process(pid).open_files()]


def test_a_rerun_does_only_what_is_missing_or_changed(client, tmp_path):
    shards = [write_shard(tmp_path / f"{name}.jsonl", 2) for name in "abc"]

    def skipped(**options):
        reports = unstated.analyze_shards(shards, tmp_path / "out", scheduler=client, **options)
        return [report.skipped for report in reports]

    assert skipped() == [False] * 3
    (tmp_path / "out" / "a.jsonl").unlink()
    write_shard(shards[2], 3)
    assert skipped() == [False, True, False]
    assert skipped(rewrite={"connectives": True}) == [False] * 3


def test_a_bad_record_stands_in_its_shard_and_a_bad_shard_stays_unfinished(
    client, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere
    Path("a.jsonl").write_text('{"text": "It rained."}\n{broken\n')
    cluster = ["--scheduler", client.scheduler.address, "-o", "out"]
    for _ in "first run", "rerun":
        run = command("rewrite", "a.jsonl", *cluster)
        assert (run.status, "a.jsonl: 1 bad record" in run.err) == (1, True)
    assert Path("out/a.jsonl").read_text() == command("rewrite", "a.jsonl").out

    Path("b.parquet").write_text("no Parquet")
    run = command("analyze", "b.parquet", write_shard(Path("c.jsonl"), 1), *cluster)
    assert (run.status, "b.parquet: the Parquet file is damaged" in run.err) == (1, True)
    assert visible(Path("out")) == ["a.jsonl", "c.jsonl"]


def test_a_linked_shard_is_read_by_its_own_name_and_keeps_its_output(client, tmp_path):
    (tmp_path / "blob").write_text("text\nIt rained.\nWe left.\n")
    (tmp_path / "a.csv").symlink_to(tmp_path / "blob")
    (report,) = unstated.analyze_shards(tmp_path / "a.csv", tmp_path / "out", scheduler=client)
    assert report.records == 2
    with pytest.raises(unstated.InputError, match="comes from another input"):
        other = write_shard(tmp_path / "later" / "a.jsonl", 1)
        unstated.analyze_shards(other, tmp_path / "out", scheduler=client)


def test_an_output_may_replace_no_input_and_no_other_output(tmp_path):
    shards = [write_shard(tmp_path / name, 1) for name in ("a.jsonl", "a.parquet")]
    for inputs, output in (shards, tmp_path / "out"), (shards[0], tmp_path), (shards[1], tmp_path):
        with pytest.raises(unstated.InputError, match="comes from another input"):
            unstated.analyze_shards(inputs, output, scheduler="127.0.0.1:1")


def test_a_folder_of_the_first_release_is_done_again_and_still_guarded(client, tmp_path, caplog):
    shard, output = write_shard(tmp_path / "a.jsonl", 2), tmp_path / "out"
    output.mkdir()
    (output / "a.jsonl").write_text('{"format": 1}\n')
    receipt = {"format": 1, "input": str(shard), "made_from": "0" * 64, "size": 14}
    (output / ".a.jsonl.receipt").write_text(json.dumps(receipt | {"counts": [1, 0]}))
    with pytest.raises(unstated.InputError, match="comes from another input"):
        other = write_shard(tmp_path / "later" / "a.jsonl", 1)
        unstated.analyze_shards(other, output, scheduler=client)
    (report,) = unstated.analyze_shards(shard, output, scheduler=client)
    assert (report.records, "1 finished shard(s) are done again" in caplog.text) == (2, True)


@pytest.mark.parametrize("arguments", [("chunk", "--size", 20), ("question",)])
def test_a_cluster_gives_the_answers_of_one_process(client, command, tmp_path, arguments):
    shard = write_shard(tmp_path / "a.jsonl", 3)
    run = command(
        *arguments, shard, "--scheduler", client.scheduler.address, "-o", tmp_path / "out"
    )
    assert run.status == 0
    assert (tmp_path / "out" / "a.jsonl").read_text() == command(*arguments, shard).out
