"""The open corpora: what each holds, its terms, and how to read it from a data folder."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from unstated.corpora.examples import SPLITS, Example, Reading, Split
from unstated.corpora.files import RESOURCES
from unstated.corpora.labelled import read_labelled
from unstated.corpora.readers import (
    cec,
    cluewsc,
    csrl,
    discogem,
    gdtb,
    guofeng,
    rewrite,
    ted_cdb,
    treebanks,
)
from unstated.errors import CorpusError, InputError
from unstated.support.cache import cache_folder

BUNDLED = RESOURCES / "corpus"


@dataclass(frozen=True)
class Corpus:
    lang: str
    holds: str
    licence: str
    credit: str
    reader: Callable[[Path, Split], Reading] | None = None
    is_bundled: bool = False  # the project's own, model-labelled
    text_from: str | None = None  # the corpus that its stand-off labels point into
    is_split: bool = True  # or else it has only a training part


def _own(lang: str, holds: str, text_from: str | None = None, *, is_split: bool = True) -> Corpus:
    licence = f"Apache-2.0; text as {text_from}" if text_from else "Apache-2.0"
    credit = "model-labelled" if text_from else "model-written and model-labelled"
    return Corpus(
        lang, holds, licence, credit, is_bundled=True, text_from=text_from, is_split=is_split
    )


_UD = "Universal Dependencies contributors"
_GUM_TERMS = "labels CC BY 4.0; texts by genre, some non-commercial"

CORPORA = {
    "guofeng": Corpus("zh", "gaps, pronouns", "research use only", "Xu et al. 2022", guofeng.read),
    "rewrite": Corpus("zh", "gaps, antecedents", "none stated", "Su et al. 2019", rewrite.read),
    "csrl": Corpus("zh", "antecedents", "Apache-2.0", "the CSRL dataset's authors", csrl.read),
    "cec": Corpus("zh", "antecedents", "none stated", "Shanghai University", cec.read),
    "cluewsc": Corpus("zh", "antecedents", "none stated", "the CLUE benchmark", cluewsc.read),
    "gcdt": Corpus("zh", "noun phrases", "Apache-2.0", "Peng et al. 2022", treebanks.read_gcdt),
    "ud-gsdsimp": Corpus("zh", "noun phrases", "CC BY-SA", _UD, treebanks.read_ud),
    "ud-hk": Corpus("zh", "noun phrases", "CC BY-SA", _UD, treebanks.read_ud),
    "ud-pud": Corpus("zh", "noun phrases", "CC BY-SA", _UD, treebanks.read_ud),
    "ted-cdb": Corpus("zh", "relations", "none stated", "Long et al. 2020", ted_cdb.read),
    "gum": Corpus("en", "relations (GDTB)", _GUM_TERMS, "the GUM and GDTB authors", gdtb.read),
    "discogem": Corpus(
        "en", "implicit pairs", "none stated", "Scholman et al. 2022", discogem.read
    ),
    "disrpt2025": Corpus("en", "a .rels sample; download only", _GUM_TERMS, "DISRPT 2025"),
    "unstated-texts": _own("zh", "gaps, antecedents"),
    "unstated-gcdt": _own("zh", "gaps, antecedents; relations in train", "gcdt"),
    "unstated-guofeng": _own("zh", "antecedents", "guofeng"),
    "unstated-pairs-zh": _own("zh", "implicit pairs"),
    "unstated-pairs-en": _own("en", "implicit pairs"),
    "unstated-passages-zh": _own("zh", "gaps, antecedents, relations"),
    "unstated-passages-en": _own("en", "relations"),
    "unstated-cec": _own("zh", "gaps, antecedents", "cec", is_split=False),
    "unstated-csrl": _own("zh", "gaps, antecedents", "csrl", is_split=False),
    "unstated-ted": _own("zh", "gaps, antecedents", "ted-cdb", is_split=False),
}


def default_data_folder() -> Path:
    return Path(os.environ.get("UNSTATED_DATA") or cache_folder() / "corpora")


def lookup(name: str) -> Corpus:
    if name not in CORPORA:
        raise CorpusError(f"there is no corpus {name!r}; choose from {', '.join(CORPORA)}")
    return CORPORA[name]


def is_labelled_file(name: str) -> bool:
    return name not in CORPORA and Path(name).suffix.lower() in (".json", ".jsonl")


def read(name: str, split: Split, data: Path) -> Reading:
    """One split of a named corpus, or the whole of a labelled file."""
    if is_labelled_file(name):
        return _read_file(Path(name), data)
    corpus = lookup(name)
    if split != "train" and not corpus.is_split:
        return Reading()
    if corpus.is_bundled:
        return _read_file(BUNDLED / name / f"{split}.json", data)
    if corpus.reader is None:
        raise CorpusError(f"{name} can be downloaded, but not trained or scored on")
    if not (data / name).is_dir():
        raise CorpusError(
            f"{name} is not in {data}; run `unstated data download {name}`, or give --data"
        )
    return corpus.reader(data / name, split)


def _read_file(path: Path, data: Path) -> Reading:
    @cache
    def documents(corpus: str) -> dict[str, Example]:
        return {e.id: e for split in SPLITS for e in read(corpus, split, data).examples}

    def resolve(corpus: str, document: str) -> Example:
        if lookup(corpus).is_bundled or document not in documents(corpus):
            raise InputError(f"{corpus} has no outside document {document!r}; correct the source")
        return documents(corpus)[document]

    return Reading(read_labelled(path, resolve))
