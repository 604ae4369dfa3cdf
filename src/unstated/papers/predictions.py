"""A saved model of either paper, scored on a corpus or applied to new input."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from unstated.corpora.examples import Example, GoldZero, Split
from unstated.errors import InputError, ModelError
from unstated.formats.reader import Reader
from unstated.formats.sources import display_name, opened
from unstated.papers.folders import load_model
from unstated.papers.han import experiment as han
from unstated.papers.han.open_data import text_items
from unstated.papers.han.resolver import Resolver, f_score
from unstated.papers.han.tree_items import tree_items
from unstated.papers.han.trees import parse_trees
from unstated.papers.runs import Result
from unstated.papers.tiasl import experiment as tiasl
from unstated.papers.tiasl.classifier import Classifier, scores
from unstated.papers.tiasl.pairs import Pair


def score(folder: Path, corpus: Path | None, data: Path, split: Split) -> Result:
    config, weights = load_model(folder)
    if config["paper"] == "tiasl":
        classifier = Classifier.restore(config, weights)
        pairs = tiasl.load_corpus(corpus, data, classifier.settings).needed(split)
        commonest = Counter(pair.senses[0] for pair in pairs).most_common(1)[0][0]
        found = scores(pairs, classifier.predict(pairs), classifier.classes)
        baseline = scores(pairs, [commonest] * len(pairs), classifier.classes)
        return {"split": split, "items": len(pairs), **found, "commonest_class": baseline}
    if config["has_trees"] != bool(corpus):
        remedy = "give --corpus" if config["has_trees"] else "leave --corpus out"
        raise ModelError(f"the model has the features of another kind of corpus; {remedy}")
    resolver = Resolver.restore(config, weights)
    items = han.load_corpus(corpus, data, resolver.settings, [split]).needed(split)
    nearest = f_score(items, [item.nearest for item in items])
    return {
        "split": split,
        "items": len(items),
        "f": f_score(items, resolver.predict(items)),
        "nearest_candidate": nearest,
    }


def apply(folder: Path, name: str) -> Iterator[Result]:
    config, weights = load_model(folder)
    if config["paper"] == "tiasl":
        return _to_pairs(Classifier.restore(config, weights), name)
    resolver = Resolver.restore(config, weights)
    return _to_trees(resolver, name) if config["has_trees"] else _to_gaps(resolver, name)


def _to_pairs(classifier: Classifier, name: str) -> Iterator[Result]:
    for record in Reader().records(name):
        if record.error or not record.pair:
            problem = (
                record.error.message if record.error else 'give records with "arg1" and "arg2"'
            )
            raise InputError(problem, source=record.source, line=record.line)
        first, second = (record.text[slice(*span)] for span in record.pair)
        (row,) = classifier.probabilities([Pair("", first, second)]).tolist()
        senses = {sense: round(p, 4) for sense, p in zip(classifier.classes, row, strict=True)}
        yield {"id": record.id, "sense": classifier.classes[row.index(max(row))], "senses": senses}


def _to_trees(resolver: Resolver, name: str) -> Iterator[Result]:
    try:
        with opened(name, None, None) as source:
            trees = parse_trees(source.text())
    except InputError as error:
        raise InputError(error.message, source=display_name(name), line=error.line) from None
    items = list(tree_items(Path(name).stem, "", trees, None))
    return map(han.prediction, items, resolver.predict(items))


def _to_gaps(resolver: Resolver, name: str) -> Iterator[Result]:
    for record in Reader().records(name):
        if record.error or record.gaps is None:
            problem = (
                record.error.message
                if record.error
                else 'this model reads no trees; give records with "gaps"'
            )
            raise InputError(problem, source=record.source, line=record.line)
        zeros = tuple(GoldZero(offset) for offset in record.gaps)
        example = Example(
            str(record.line if record.id is None else record.id),
            "zh",
            "",
            record.text,
            tuple(record.turns or ()),
            zeros,
        )
        items = (
            text_items(example, Path(name).stem, resolver.settings) if record.text.strip() else []
        )
        yield from map(han.prediction, items, resolver.predict(items))
