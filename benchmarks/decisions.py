"""The share of decisions that two runs have in common, which a change for speed must keep at 99%.

unstated data export CORPUS --split dev | unstated analyze -o after.jsonl
python benchmarks/decisions.py before.jsonl after.jsonl
"""

import json
import sys
from pathlib import Path


def decisions(path: str) -> dict[tuple[object, ...], object]:
    found: dict[tuple[object, ...], object] = {}
    for number, line in enumerate(Path(path).read_bytes().splitlines()):
        result = json.loads(line)
        for zero in result["zeros"]:
            referent = zero["antecedent"]["text"] if zero["antecedent"] else zero["refers_to"]
            choices = {name: zero[name] for name in ("role", "needed", "pronoun")}
            for name, choice in (choices | {"referent": referent}).items():
                found[number, zero["offset"], name] = choice
        for relation in result["relations"]:
            for name in "type", "sense", "connective":
                found[number, relation["arg2"][0], name] = relation[name]
    return found


if __name__ == "__main__":
    before, after = map(decisions, sys.argv[1:])
    every = before.keys() | after.keys()
    same = sum(key in before and key in after and before[key] == after[key] for key in every)
    print(f"{same / len(every):.2%} of {len(every):,} decisions are the same")
