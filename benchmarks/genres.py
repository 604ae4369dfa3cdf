"""How much of a model's skill on dev needs training on the same genre.

python benchmarks/genres.py zh-mixed|zh-apart|en-apart FOLDER

It trains two short `open` runs, each without one half of the genres. Every dev text is then
read by a model that knows its genre and by one that does not, with about as much data.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import unstated
from unstated.corpora import catalogue
from unstated.document import Document
from unstated.evaluation.reports import markdown
from unstated.evaluation.suite import System, compared, evaluate
from unstated.evaluation.tasks import Task, record
from unstated.training.recipe import Source, load_recipes
from unstated.training.run import train

SOURCES = {
    "zh": [Source(corpus="unstated-texts", passes=2), Source(corpus="unstated-gcdt", passes=2)],
    "en": [Source(corpus="gum", view="implicit-pairs", passes=2)],
}
# Mixed, a genre has relatives in the other half. Apart, a whole manner of writing is new.
HALVES = {
    "zh-mixed": (
        "story bio biography legal service mail review interview",
        "news encyclopaedia academic assistant medical recipe how-to chat",
    ),
    "zh-apart": (
        "story bio biography news encyclopaedia academic legal",
        "review service assistant medical recipe how-to mail chat interview",
    ),
    "en-apart": (
        "academic bio essay news textbook voyage whow",
        "conversation court fiction interview letter podcast speech vlog",
    ),
}


def trained_without(genres: Sequence[str], lang: str, folder: Path) -> unstated.Analyzer:
    if not (folder / lang).exists():
        sources = SOURCES[lang]
        changes = {"train": sources, "dev": [s.corpus for s in sources], "without_genres": genres}
        recipe = load_recipes("open")[lang].model_copy(update=changes)
        train(lang, recipe, data=catalogue.default_data_folder(), output=folder)
    return unstated.load(folder)


def by_genre(analyzers: dict[str, unstated.Analyzer]) -> System:
    def answer(task: Task) -> list[Document]:
        return [analyzers[e.genre](record(e, task.gives_gaps)) for e in task.examples]

    return lambda task: None if task.name == "relations" else answer(task)


if __name__ == "__main__":
    language, output = sys.argv[1][:2], Path(sys.argv[2], sys.argv[1])
    halves = [half.split() for half in HALVES[sys.argv[1]]]
    models = [trained_without(half, language, output / half[0]) for half in halves]
    unseen, seen = (
        by_genre(
            {genre: model for half, model in zip(halves, order, strict=True) for genre in half}
        )
        for order in (models, models[::-1])
    )
    for source in SOURCES[language]:
        where = (
            source.corpus,
            "dev",
            catalogue.read(source.corpus, "dev", catalogue.default_data_folder()),
        )
        report = compared(evaluate(unseen, *where), evaluate(seen, *where), "genre seen")
        print(markdown(report, details=False))
