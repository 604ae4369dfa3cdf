"""Correct a result, and train on the correction. It needs the `train` extra.

    python examples/fine_tune_on_corrections.py FOLDER

The page of `unstated serve` writes such files too. One record shows the steps; to teach the
model something general, give it a few hundred.
"""

import json
import subprocess
import sys
from pathlib import Path

import unstated

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
text = "The valve was replaced. The pump was drained."

result = unstated.load()(text).to_dict()
result["relations"][0] |= {
    "type": "implicit",
    "sense": "Temporal",
    "subsense": "Asynchronous.Succession",
    "connective": "previously",
}
(folder / "corrected.jsonl").write_text(json.dumps(result) + "\n", encoding="utf-8")

train = ["train", "fine-tune", "--labelled", str(folder / "corrected.jsonl"), "-o", str(folder)]
options = ["--passes", "60", "--set", "batch_tokens=32"]
subprocess.run([sys.executable, "-m", "unstated", *train, *options], check=True)

for model in "fast", folder:
    senses = unstated.load(model)(text, "en").relations[0].senses
    print(f"{model}: Temporal {senses['Temporal']:.2f}")
