"""One sentence from a cold start, beside spaCy, and a short dialogue on a warm model.

python benchmarks/latency.py [MODEL]

It needs the `rewrite` corpus, `zh_core_web_sm` and `en_core_web_sm`, and an idle Linux machine.
"""

import os
import subprocess
import sys
import time

import numpy as np

ROUNDS = 5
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


def dialogues(model: str) -> None:
    # Not before now: a child's peak memory counts what its parent had.
    import unstated
    from unstated.corpora import catalogue

    chats = catalogue.read("rewrite", "dev", catalogue.default_data_folder()).examples
    analyzer, times = unstated.load(model), []
    analyzer(SENTENCES["zh"])
    for chat in chats:
        started = time.perf_counter()
        analyzer.dialogue(chat.text.split("\n"))
        times.append(1000 * (time.perf_counter() - started))
    median, slow = np.percentile(times, [50, 99])
    print(
        f"{len(chats)} chats of three turns: median {median:.1f} ms, 99th percentile {slow:.1f} ms"
    )


if __name__ == "__main__":
    name = sys.argv[1] if sys.argv[1:] else "fast"
    cold_starts(name)
    dialogues(name)
