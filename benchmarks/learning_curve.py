"""Dev scores after a quarter, a half and all of `unstated-real-zh`'s training documents.

python benchmarks/learning_curve.py BASE FOLDER [SETTING ...]

BASE is a model that has seen none of them. Each stage goes on from the one before, with the
`real-text` recipe, and reads its new documents once.
"""

import json
import sys
from pathlib import Path
from random import Random

import unstated
from unstated.corpora import catalogue
from unstated.evaluation.reports import markdown
from unstated.evaluation.suite import evaluate
from unstated.training.recipe import Source, load_recipes
from unstated.training.run import train

CORPUS = "unstated-real-zh"
STAGES = (0, 0.25), (0.25, 0.5), (0.5, 1)

if __name__ == "__main__":
    base, folder, *settings = sys.argv[1:]
    data = catalogue.default_data_folder()
    recipe, dev = load_recipes("real-text", settings)["zh"], catalogue.read(CORPUS, "dev", data)
    documents = json.loads((catalogue.BUNDLED / CORPUS / "train.json").read_bytes())
    Random(0).shuffle(documents)
    for seen, share in STAGES:
        output = Path(folder, str(share))
        if not (output / "zh").exists():
            output.mkdir(parents=True, exist_ok=True)
            new = documents[int(seen * len(documents)) : int(share * len(documents))]
            (labels := output / "new.json").write_text(json.dumps(new))
            changes = {"base": base, "train": [Source(corpus=str(labels))], "dev": []}
            train("zh", recipe.model_copy(update=changes), data=data, output=output)
        base = str(output)
        report = evaluate(unstated.load(output), CORPUS, "dev", dev)
        print(f"After a share of {share}\n\n{markdown(report, details=False)}", flush=True)
