"""One sentence from a cold start, beside spaCy, and a dialogue and a question on a warm model.

python benchmarks/latency.py [MODEL]

It needs the `rewrite` and `oasst-*` corpora, spaCy's small models, and an idle Linux machine.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import chain
from random import Random

import numpy as np

ROUNDS = 5
CHATS = 30
ANSWER = 400  # characters
SENTENCES = {"zh": "小王去了超市，买了两瓶水。", "en": "It rained all day, and we left early."}


def whole_process(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def cold_starts(model: str) -> None:
    commands = {"unstated --help": ["-m", "unstated", "--help"]}
    for lang, text in SENTENCES.items():
        commands[f"{lang}, unstated"] = [
            "-m",
            "unstated",
            "analyze",
            "--model",
            model,
            "--text",
            text,
        ]
        commands[f"{lang}, spaCy"] = [
            "-c",
            f"import spacy; spacy.load('{lang}_core_web_sm')({text!r})",
        ]
    rounds = [[whole_process(*command) for command in commands.values()] for _ in range(ROUNDS)]
    for name, (seconds, memory) in zip(commands, np.median(rounds, axis=0), strict=True):
        print(f"{name:18}{seconds:6.2f} s{memory:6.0f} MB")


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def report(title: str, times: list[float]) -> None:
    median, slow = np.percentile(times, [50, 99])
    print(f"{title}, {len(times)} times: median {median:.1f} ms, 99th percentile {slow:.1f} ms")


def exchanges(lang: str) -> list[list[dict[str, str]]]:
    """Real short questions, each with the start of its long answer."""
    from unstated.corpora import catalogue

    chats = catalogue.read(f"oasst-{lang}", "train", catalogue.default_data_folder()).examples
    turns = ([chat.text[t.start : t.end] for t in chat.turns[:2]] for chat in chats)
    return [
        [{"role": "user", "content": asked}, {"role": "assistant", "content": answer[:ANSWER]}]
        for asked, answer in dict(its for its in turns if len(its) == 2).items()
        if len(asked) < 100 and len(answer) >= ANSWER
    ]


def warm(model: str) -> None:
    # Not before now: a child's peak memory counts what its parent had.
    import unstated
    from unstated.corpora import catalogue
    from unstated.support import memo

    analyzer = unstated.load(model)
    analyzer.prepare()
    chats = catalogue.read("rewrite", "dev", catalogue.default_data_folder()).examples
    report("three turns", [timed(partial(analyzer.dialogue, c.text.split("\n"))) for c in chats])
    for lang in SENTENCES:
        pool, random = exchanges(lang), Random(0)
        for length in 10, 100:
            times: dict[str, list[float]] = {"new": [], "seen": []}
            for _ in range(CHATS):
                memo.forget()
                history = [*chain(*random.choices(pool, k=length))]
                for its in times.values():
                    its.append(
                        timed(partial(analyzer.question, [*history, random.choice(pool)[0]]))
                    )
            for turns, its in times.items():
                report(f"{lang}, a question after {length} {turns} questions and answers", its)


if __name__ == "__main__":
    name = sys.argv[1] if sys.argv[1:] else "fast"
    cold_starts(name)
    warm(name)
