"""Time and memory of the command as its input grows, and how soon it refuses too much.

    python benchmarks/scaling.py [WORDS OF THE CASES TO RUN]

Each case is one process on one thread. Times are CPU seconds, so other load matters little.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from unstated.corpora import catalogue

CHUNKS = "Chunks"


def cases() -> Iterator[tuple[str, str, bytes]]:
    for lang, corpus in ("English", "unstated-pairs-en"), ("Chinese", "unstated-texts"):
        prose = "\n".join(e.text for e in catalogue.read(corpus, "dev", Path()).examples)
        endless = re.sub(r"[^\w ]", "", prose.replace("\n", " " * (lang == "English")))
        for name, text in ("prose", prose), ("sentence", endless):
            for size in 100_000, 1_000_000:
                content = "".join(islice(cycle(text), size)).encode()
                yield f"{lang} {name}, {size:,} characters", "in.txt", content
                if text is prose:
                    yield f"{CHUNKS} of {lang}, {size:,} characters", "in.txt", content
    for size in 10_000, 100_000:
        lines = (json.dumps({"id": n, "text": f"{n} left."}) for n in range(size))
        yield f"{size:,} records", "in.jsonl", "\n".join(lines).encode()
    yield "refused: 6,000,000 characters", "in.txt", "好。\n".encode() * 2_000_000
    yield "refused: a record of 40 MB", "in.jsonl", b"a" * 40_000_000
    yield "refused: 100,000 levels", "in.jsonl", b"[" * 100_000
    yield "refused: 1 GB, gzipped", "in.jsonl.gz", gzip.compress(b"\n" * 10_000_000) * 100


def measure(job: str, path: Path) -> tuple[int, float, float]:
    """The exit status, CPU seconds and peak MB."""
    command = [sys.executable, "-m", "unstated", job, str(path), "--threads", "1"]
    command += ["-o", str(path.with_name("out.jsonl"))]
    usage = subprocess.check_output(
        [sys.executable, "-c", GO_BETWEEN, *command], stderr=subprocess.DEVNULL
    )
    status, seconds, peak = json.loads(usage)
    return status, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


# A child's peak memory starts from its parent's, so a small process has to start the command.
GO_BETWEEN = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print([status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss])
"""

if __name__ == "__main__":
    for title, name, content in cases():
        if not sys.argv[1:] or any(word in title for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, name).write_bytes(content)
                job = "chunk" if title.startswith(CHUNKS) else "analyze"
                status, seconds, megabytes = measure(job, Path(folder, name))
            print(f"{title}: {seconds:.1f} s, {megabytes:.0f} MB, status {status}", flush=True)
