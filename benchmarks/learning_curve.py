"""Dev scores from a quarter, a half and all of `unstated-real-zh`'s training documents.

python benchmarks/learning_curve.py BASE FOLDER [SETTING ...]

BASE is a model that has seen none of them. Each run starts from it, with the `real-text` recipe.
"""

import sys
from pathlib import Path

import unstated
from unstated.corpora import catalogue
from unstated.evaluation.reports import markdown
from unstated.evaluation.suite import evaluate
from unstated.training.recipe import Source, load_recipes
from unstated.training.run import train

CORPUS = "unstated-real-zh"
# Shares and passes. The first two read as many tokens, so only their labels differ.
RUNS = (0.25, 2), (0.5, 1), (1, 1)

if __name__ == "__main__":
    base, folder, *settings = sys.argv[1:]
    data = catalogue.default_data_folder()
    recipe, dev = load_recipes("real-text", settings)["zh"], catalogue.read(CORPUS, "dev", data)
    for share, passes in RUNS:
        output, source = Path(folder, str(share)), Source(corpus=CORPUS, share=share, passes=passes)
        if not (output / "zh").exists():
            changes = {"base": base, "train": [source], "dev": []}
            train("zh", recipe.model_copy(update=changes), data=data, output=output)
        report = evaluate(unstated.load(output), CORPUS, "dev", dev)
        print(f"A share of {share}\n\n{markdown(report, details=False)}", flush=True)
