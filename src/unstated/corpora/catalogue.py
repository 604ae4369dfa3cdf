"""The open corpora: what each holds, its terms, and how to read it from a data folder."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from unstated.corpora.examples import SPLITS, Example, Reading, Split
from unstated.corpora.files import RESOURCES
from unstated.corpora.labelled import read_labelled, records
from unstated.corpora.readers import (
    canard,
    cast,
    cec,
    chats,
    cluewsc,
    csrl,
    discogem,
    gap,
    gdtb,
    gum_dep,
    guofeng,
    litbank,
    mtrag,
    rewrite,
    ted_cdb,
    texts,
    treebanks,
    unlabelled,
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
    text_from: tuple[str, ...] = ()  # the corpora that its stand-off labels point into
    is_split: bool = True  # or else it has only a training part


def _own(lang: str, holds: str, *text_from: str, is_split: bool = True) -> Corpus:
    sources = text_from[0] if len(text_from) == 1 else "its sources"
    licence = f"Apache-2.0; text as {sources}" if text_from else "Apache-2.0"
    credit = "model-labelled" if text_from else "model-written and model-labelled"
    return Corpus(
        lang, holds, licence, credit, is_bundled=True, text_from=text_from, is_split=is_split
    )


def _text(lang: str, genre: str, licence: str, credit: str, *how: Any) -> Corpus:
    """Real text with no labels. `how` is a general reader and its arguments."""
    reader = unlabelled.reader(lang, genre, *how)
    return Corpus(lang, f"none; {genre}", licence, credit, reader, is_split=False)


_MARKDOWN = texts.files, "**/*.md*"
_WIKIPEDIA = "encyclopedia", "CC BY-SA", "Wikipedia's authors"
_ARTICLES = texts.json_lines, "**/wiki_00", ["text"]
_OFFICIAL = "public domain"
_ASSISTANT = "assistant chat", "Apache-2.0", "Open Assistant's volunteers"

_REAL_TEXT = {
    "cmrc": _text("zh", *_WIKIPEDIA, texts.squad_articles, "*/*_dev.json"),
    "drcd": _text("zh", *_WIKIPEDIA, texts.squad_articles, "*.json"),
    "text-wikipedia-zh-a": _text("zh", *_WIKIPEDIA, *_ARTICLES),
    "text-wikipedia-zh-b": _text("zh", *_WIKIPEDIA, *_ARTICLES),
    "text-wikipedia-en": _text("en", *_WIKIPEDIA, *_ARTICLES),
    "text-ntrex": _text(
        "zh+en",
        "news",
        "CC BY-SA 4.0",
        "NTREX-128",
        texts.grouped_lines,
        "*/*.txt",
        "DOCUMENT_IDS.tsv",
    ),
    "text-tainan": _text(
        "zh",
        "city news",
        _OFFICIAL,
        "Tainan City",
        texts.json_files,
        "docs/**/*.json",
        ["title", "content"],
    ),
    "text-laws": _text("zh", "law", _OFFICIAL, "China's courts and legislators", *_MARKDOWN),
    "text-tidb": _text("zh", "manual", "CC BY-SA", "PingCAP", *_MARKDOWN),
    "text-linux101": _text("zh", "manual", "CC BY-SA", "USTC's Linux users", *_MARKDOWN),
    "text-hf-course": _text("en", "manual", "Apache-2.0", "Hugging Face", *_MARKDOWN),
    "text-lctt": _text("zh", "article", "CC BY-SA 4.0", "LCTT's translators", *_MARKDOWN),
    "text-osguide": _text("zh+en", "advice", "CC BY 4.0", "Open Source Guides", *_MARKDOWN),
    "text-howtocook": _text("zh", "recipe", "Unlicense", "HowToCook's authors", *_MARKDOWN),
    "text-asap": _text(
        "zh", "review", "Apache-2.0", "Meituan", texts.csv_column, "data/*.csv", "reviewbody"
    ),
    "text-csdiy": _text("zh", "review", "MIT", "CSDIY's authors", *_MARKDOWN),
    "text-luxun": _text("zh", "literature", _OFFICIAL, "Lu Xun", texts.fenced_files, "**/*.md"),
    "text-storybooks": _text("zh", "story", "CC BY", "Global African Storybook", *_MARKDOWN),
    "text-audrey": _text("zh+en", "interview", "CC0", "Audrey Tang and guests", *_MARKDOWN),
    "kdconv": _text("zh", "chat", "Apache-2.0", "Zhou et al. 2020", chats.kdconv),
    "oasst-zh": _text("zh", *_ASSISTANT, chats.instructions),
    "oasst-en": _text("en", *_ASSISTANT, chats.message_trees),
}

# These are in the dev and test parts of the real-text corpora alone, and are scored apart.
HELD_OUT = ("text-linux101", "text-osguide", "text-storybooks")


def _documents_in(lang: str) -> list[str]:
    chat_corpora = ("kdconv", "oasst-zh", "oasst-en")
    return [n for n, corpus in _REAL_TEXT.items() if lang in corpus.lang and n not in chat_corpora]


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
    "gum-dep": Corpus("en", "references, chains", _GUM_TERMS, "the GUM authors", gum_dep.read),
    "litbank": Corpus(
        "en", "chains of people, places", "CC BY 4.0", "Bamman et al. 2020", litbank.read
    ),
    "gap": Corpus("en", "pronouns", "Apache-2.0", "Webster et al. 2018", gap.read),
    "canard": Corpus("en", "last questions", "CC BY-SA 4.0", "Elgohary et al. 2019", canard.read),
    "cast": Corpus("en", "last questions", "MIT", "TREC CAsT's organisers", cast.read),
    "mtrag": Corpus("en", "last questions", "Apache-2.0", "Katsis et al. 2025 (IBM)", mtrag.read),
    **_REAL_TEXT,
    "unstated-real-zh": _own("zh", "gaps, references, chains, relations", *_documents_in("zh")),
    "unstated-real-en": _own("en", "references, chains, relations", *_documents_in("en")),
    "unstated-questions-zh": _own("zh", "last questions", "kdconv", "oasst-zh"),
    "unstated-questions-en": _own("en", "last questions", "oasst-en"),
    "unstated-follow-ups-zh": _own("zh", "last questions", is_split=False),
    "unstated-follow-ups-en": _own("en", "last questions", is_split=False),
    "unstated-texts": _own("zh", "gaps, antecedents"),
    "unstated-gcdt": _own("zh", "gaps, references, chains; relations in train", "gcdt"),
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


def read_for_training(name: str, data: Path) -> Reading:
    """A training split. Unlabelled text loses the documents that are labelled as dev or test."""
    reading = read(name, "train", data)
    if name not in _REAL_TEXT:
        return reading
    labels = (own for own, corpus in CORPORA.items() if name in corpus.text_from)
    files = (BUNDLED / own / f"{split}.json" for own in labels for split in ("dev", "test"))
    sources = [record.get("source") for file in files for _, record in records(file)]
    scored = {source["document"] for source in sources if source and source["corpus"] == name}
    kept = [example for example in reading.examples if example.id not in scored]
    reading.left_out["documents of a dev or test split"] += len(reading.examples) - len(kept)
    return Reading(kept, +reading.left_out)


def _read_file(path: Path, data: Path) -> Reading:
    @cache
    def documents(corpus: str) -> dict[str, Example]:
        return {e.id: e for split in SPLITS for e in read(corpus, split, data).examples}

    def resolve(corpus: str, document: str) -> Example:
        if lookup(corpus).is_bundled or document not in documents(corpus):
            raise InputError(f"{corpus} has no outside document {document!r}; correct the source")
        return documents(corpus)[document]

    return Reading(read_labelled(path, resolve))
