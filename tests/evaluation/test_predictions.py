import json
import re

import pytest

from unstated.corpora import catalogue

CORPUS = ["unstated-pairs-en", "--split", "dev"]


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def gold(command):
    return [
        json.loads(line) for line in command("data", "export", *CORPUS, "--labels").out.splitlines()
    ]


def test_exported_records_answered_by_the_command_score_as_the_model_does(command, tmp_path):
    labelled = write(
        tmp_path / "own.jsonl",
        json.loads((catalogue.BUNDLED / "unstated-texts" / "dev.json").read_bytes())[:8],
    )
    records = command("data", "export", labelled).out
    assert "zeros" not in json.loads(records.splitlines()[0])
    command("analyze", "-o", tmp_path / "ours.jsonl", stdin=records.encode())
    direct = command("evaluate", labelled).out
    assert "Gap given" in direct
    own = ("| Calibration", "| Rewriting", "| Implicit, met", "- Rewriting", "- Implicit, met")
    shared = [line for line in direct.splitlines() if not line.startswith(own)]
    scored = command("evaluate", labelled, "--predictions", tmp_path / "ours.jsonl")
    assert scored.out.splitlines() == shared


def test_the_paired_test_tells_a_real_difference_from_a_slight_one(command, gold, tmp_path):
    def accuracy(mistakes):
        wrong = [
            {"id": record["id"], "relations": [{"sense": "None"}]} for record in gold[:mistakes]
        ]
        files = [
            "--predictions",
            write(tmp_path / "a", gold),
            "--against",
            write(tmp_path / "b", wrong + gold[mistakes:]),
        ]
        score = json.loads(command("evaluate", *CORPUS, *files, "--format", "jsonl").out)["scores"][
            1
        ]
        return score["value"], score["baselines"]["b"], score["p"]

    assert accuracy(0) == (100, 100, 1)
    assert accuracy(1) == (
        100,
        99,
        pytest.approx(0.63, abs=0.06),
    )  # all but the draws that hold it once
    assert accuracy(30) == (100, 70, pytest.approx(0.001))


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda gold: gold[1:], "1 records have no answer"),
        (lambda gold: gold + gold[:1], "line 101: .* twice"),
        (lambda gold: [*gold, {"id": "x"}], "line 101: x is no record"),
        (lambda gold: [{"id": gold[0]["id"]}, *gold[1:]], "line 1: .* exactly one relation"),
    ],
)
def test_faulty_answers_are_refused(command, gold, tmp_path, spoil, problem):
    run = command("evaluate", *CORPUS, "--predictions", write(tmp_path / "a", spoil(gold)))
    assert run.status == 1
    assert re.search(problem, run.err)
