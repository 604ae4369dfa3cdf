"""A corpus of shards on a Dask cluster. Every machine must see the files at the same paths."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unstated.analyzer import Analyzer
from unstated.document import Document
from unstated.errors import InputError, UnstatedError, first_line
from unstated.formats.folders import gathered
from unstated.formats.reader import Reader
from unstated.formats.records import parse_lang
from unstated.integrations.shards import Settings, Shard, ShardReport
from unstated.jobs import ChunkJob, Job, QuestionJob
from unstated.runtime.hardware import Hardware
from unstated.support.extras import require
from unstated.support.progress import progress

if TYPE_CHECKING:
    from distributed import Client

logger = logging.getLogger(__name__)

Name = str | os.PathLike[str]


def analyze_shards(
    inputs: Name | Iterable[Name],
    output: Name,
    *,
    scheduler: "str | Client",
    model: Name = "fast",
    lang: str | None = None,
    threshold: float | None = None,
    explain: bool = False,
    rewrite: Mapping[str, Any] | None = None,
    question: Mapping[str, Any] | None = None,
    chunks: Mapping[str, Any] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    threads: int = 1,
    device: str = "cpu",
) -> list[ShardReport]:
    """Write a file of JSON Lines into the folder `output` for each input file.

    Shards that an earlier run finished, from the same input and settings, are skipped. `rewrite`
    holds arguments of `Document.rewrite`. In its place, `question={}` writes questions, and
    `chunks={"size": 400}` chunks; both may hold a `threshold`. `threads` is for each of a worker's
    own threads. A shard that cannot be done raises an error, once all the others are finished.
    """
    require("dask")
    analyzer = Analyzer(model, threshold=threshold, explain=explain)
    folder, hardware = analyzer.folder, Hardware(threads, device)
    Document(lang="zh", text="").rewrite(**rewrite or {})  # a slip should show here, and at once
    settings = Settings(
        model=str(folder) if folder == Path(model).expanduser().resolve() else os.fspath(model),
        fingerprint=analyzer.fingerprint,
        reader=Reader(format, encoding, column),
        lang=parse_lang(lang),
        threshold=threshold,
        explain=explain,
        rewrite=None if rewrite is None else dict(sorted(rewrite.items())),
        job=_job(rewrite, question, chunks),
        threads=threads,
        device=hardware.device,
    )
    names = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    shards = _shards([os.fspath(name) for name in names], Path(output).resolve(), settings)
    reports = {shard.name: report for shard in shards if (report := shard.finished())}
    if waiting := [shard for shard in shards if shard.name not in reports]:
        if outdated := sum(bool(shard.summary) and shard.output.exists() for shard in waiting):
            cause = "their input, the model, the settings or the release has changed"
            logger.warning("%d finished shard(s) are done again, since %s", outdated, cause)
        with _connected(scheduler) as client:
            reports |= _run(client, waiting)
    return [reports[shard.name] for shard in shards]


def _job(*arguments: Mapping[str, Any] | None) -> Job | None:
    _, question, chunks = arguments
    if sum(given is not None for given in arguments) > 1:
        raise InputError("give only one of rewrite, question and chunks")
    if question is not None:
        return QuestionJob(**question)
    return None if chunks is None else ChunkJob(**chunks)


def _shards(names: Sequence[str], output: Path, settings: Settings) -> list[Shard]:
    if output.is_file():
        raise InputError("shards need a folder for their outputs; give one", source=str(output))
    for name in names:
        if not Path(name).is_file() and not Path(name).is_dir():
            raise InputError("there is no such file or folder; check the path", source=name)
        if Path(name).resolve() == output:
            raise InputError("this holds the inputs; write the outputs elsewhere", source=name)
    shards = []
    for file, relative in gathered(names, settings.reader, output).items():
        path = Path(file).parent.resolve() / Path(file).name  # a link's own name tells its kind
        target = output / Path(str(relative).removesuffix(".gz")).with_suffix(".jsonl")
        shards.append(Shard(file, path, target, settings, _stamp(path)))
    uses = Counter(
        [*(shard.output for shard in shards), *{shard.path.resolve() for shard in shards}]
    )
    for shard in shards:
        if uses[shard.output] > 1 or shard.would_replace_another_file():
            problem = (
                f"its output would replace {shard.output}, which is or comes from another input"
            )
            raise InputError(f"{problem}; move that, or choose another folder", source=shard.name)
    return shards


def _stamp(path: Path) -> tuple[int, int]:
    return path.stat().st_size, path.stat().st_mtime_ns


@contextmanager
def _connected(scheduler: "str | Client") -> Iterator["Client"]:
    from distributed import Client

    if isinstance(scheduler, Client):
        yield scheduler
        return
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnstatedError(
            f"no scheduler answers at {scheduler} ({first_line(error)}); check the address"
        ) from None
    with client:
        yield client


def _run(client: "Client", shards: Sequence[Shard]) -> dict[str, ShardReport]:
    from distributed import as_completed

    if not client.nthreads():
        logger.warning("The cluster has no worker yet; waiting for one")
    # The largest first, so that no worker is left alone with one at the end.
    futures = {
        client.submit(shard.run, pure=False, priority=shard.stamp[0]): shard for shard in shards
    }
    reports = {}
    try:
        with progress("Analysing", total=len(shards)) as advance:
            for future in as_completed(futures, loop=client.loop):
                shard = futures[future]
                try:
                    reports[shard.name] = future.result()
                except Exception as error:  # whatever a worker raised, or its repeated death
                    is_placed = isinstance(error, UnstatedError) and error.source
                    logger.error("error: %s", error if is_placed else f"{shard.name}: {error}")
                advance(1)
    finally:
        client.cancel([future for future in futures if not future.done()])
    if unfinished := [shard.name for shard in shards if shard.name not in reports]:
        raise UnstatedError(
            f"{len(unfinished)} shard(s) failed, the first being {unfinished[0]}; "
            "mend the cause and run again, which skips the finished ones"
        )
    return reports
