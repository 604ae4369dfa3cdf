"""2,000 requests from 32 clients on loopback, each answer checked against the library's.

python benchmarks/service_load.py
"""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import unstated
from unstated.corpora import catalogue

CLIENTS, REQUESTS = 32, 2000


def client(address: str, first: int, expected: list[dict[str, object]]) -> list[tuple[float, bool]]:
    connection, answers = HTTPConnection(address), []
    for number in range(first, REQUESTS, CLIENTS):
        wanted, started = expected[number % len(expected)] | {"id": number}, time.perf_counter()
        connection.request(
            "POST", "/v1/analyze", json.dumps({"id": number, "text": wanted["text"]})
        )
        answer = json.load(connection.getresponse())
        answers.append((time.perf_counter() - started, answer == wanted))
    return answers


def main() -> None:
    texts = [example.text for example in catalogue.read("unstated-texts", "dev", Path()).examples]
    expected = [document.to_dict() for document in unstated.load().pipe(texts)]
    command = [sys.executable, "-m", "unstated", "serve", "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            address = server.stderr.readline().strip().rpartition("/")[2]
            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                runs = pool.map(lambda first: client(address, first, expected), range(CLIENTS))
                answers = [answer for run in runs for answer in run]
            seconds = time.perf_counter() - started
        finally:
            server.terminate()
    cuts = statistics.quantiles((1000 * latency for latency, _ in answers), n=100)
    right = sum(is_right for _, is_right in answers)
    print(f"{right} of {REQUESTS} right, {REQUESTS / seconds:.0f} a second")
    print(f"median {cuts[49]:.0f} ms, 95th percentile {cuts[94]:.0f} ms, 99th {cuts[98]:.0f} ms")


if __name__ == "__main__":
    main()
