"""Model-written inputs of kinds that real text has. None of them is in any training data."""

import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "real_cases.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def faults(analyzer, case):
    """The expectations of a case that do not hold."""
    expect, document = case["expect"], analyzer(case["record"])
    if case["command"] == "question":
        question = analyzer.question(case["record"])
        before, after = question.original, question.text
    else:
        rewrite = document.rewrite(references="--references" in case["command"])
        before, after = document.text, rewrite.text
        if document.turns:
            before, after = before[document.turns[-1].start :], rewrite.turns[-1]
    stated = [r.connective for r in document.relations if r.type == "explicit"]
    holds = {
        "rewritten": after in expect.get("rewritten", [after]),
        "contains": all(words in after for words in expect.get("contains", [])),
        "lacks": not any(words in after for words in expect.get("lacks", [])),
        "unchanged": after == before or "unchanged" not in expect,
        "explicit": set(expect.get("explicit", [])) <= set(stated),
    }
    return {name: after for name, does in holds.items() if not does}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_default_model_gets_it_right(analyzer, case):
    assert faults(analyzer, case) == {}
