"""A licensed corpus as ordinary examples, so that any system can be scored on it."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from unstated.analysis import Span
from unstated.corpora import catalogue
from unstated.corpora.examples import Example, GoldRelation, GoldZero, Reading, Split
from unstated.corpora.pairs import with_arguments
from unstated.papers.han import ontonotes
from unstated.papers.han.settings import Settings as HanSettings
from unstated.papers.han.tree_items import Mention, earlier_mentions
from unstated.papers.tiasl.pairs import Pair
from unstated.papers.tiasl.readers import read_corpus
from unstated.papers.tiasl.settings import Settings as TiaslSettings
from unstated.text.language import main_language


def read_any(corpus: str, split: Split, data: Path) -> Reading:
    """A named corpus, a labelled file, or the path of a licensed corpus."""
    is_known = corpus in catalogue.CORPORA or catalogue.is_labelled_file(corpus)
    if is_known or not Path(corpus).exists():
        return catalogue.read(corpus, split, data)
    return read(Path(corpus), split)


def read(path: Path, split: Split) -> Reading:
    """With the splits that `unstated reproduce` takes by default."""
    if not any(file.suffix in (".onf", ".parse") for file in path.rglob("*")):
        corpus = read_corpus(path, TiaslSettings())
        pairs = corpus.needed(split)
        lang = main_language(" ".join(pair.arg1 for pair in pairs))
        return Reading([_pair(pair, lang) for pair in pairs], corpus.left_out)
    reading = Reading()
    for document in ontonotes.documents(path, HanSettings(), reading.left_out):
        if document.split == split:
            text = "\n".join("".join(tree.words) for tree in document.trees)
            zeros = tuple(_anaphoric_zeros(document))
            reading.examples.append(Example(document.name, "zh", document.genre, text, zeros=zeros))
    return reading


def _pair(pair: Pair, lang: str) -> Example:
    nowhere, (sense, *others) = Span(0, 0), pair.senses
    relation = GoldRelation(nowhere, nowhere, "implicit", sense, other_senses=tuple(others))
    example = Example(pair.id, lang, "unknown", "", relations=(relation,), is_pair=True)
    return with_arguments(example, pair.arg1, pair.arg2)


def _anaphoric_zeros(document: ontonotes.Document) -> Iterator[GoldZero]:
    starts: list[list[int]] = []  # of each word of each sentence, and its end
    for tree in document.trees:
        starts.append(
            list(accumulate(map(len, tree.words), initial=starts[-1][-1] + 1 if starts else 0))
        )
    earlier = earlier_mentions(document.trees, document.chains)
    for index, tree in enumerate(document.trees):
        for place, leaf in enumerate(tree.leaves):
            if leaf.is_zero and (mentions := earlier.get(Mention(index, place, place))):
                spans = (Span(starts[at][first], starts[at][end]) for at, first, end in mentions)
                yield GoldZero(
                    starts[index][leaf.start], refers_to="text", antecedents=tuple(sorted(spans))
                )
