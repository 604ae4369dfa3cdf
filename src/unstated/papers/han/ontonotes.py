"""OntoNotes 5.0, Chinese: `.onf` files, or `.parse` files with their `.coref` files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from unstated.corpora.examples import Split
from unstated.errors import CorpusError, InputError
from unstated.papers.han.items import Corpus
from unstated.papers.han.settings import Settings
from unstated.papers.han.tree_items import Mention, tree_items
from unstated.papers.han.trees import Node, parse_trees

Chains = list[list[Mention]]

_GENRES = ("bc", "bn", "mz", "nw", "tc", "wb")
_HELD_OUT = 10  # OntoNotes' own dev files are the paper's test set, so every tenth of train is dev
_TREE = re.compile(r"^Tree:\n-+\n(?P<tree>(?:[ \t].*\n?)+)", re.M)
_LINK = re.compile(r" {1,17}(?:(?:HEAD|ATTRIB) +)?(\d+)\.(\d+)-(\d+)\s")
_TAG_OR_TOKEN = re.compile(r"<COREF\s[^<>]*>|</COREF>|(?:(?!</?COREF[\s>])\S)+")


class Document(NamedTuple):
    name: str
    genre: str
    split: Split
    trees: list[Node]
    chains: Chains


def read_corpus(folder: Path, settings: Settings) -> Corpus:
    corpus = Corpus(folder.resolve().name, has_trees=True)
    for name, genre, split, trees, chains in documents(folder, settings, corpus.left_out):
        items = list(tree_items(name, genre, trees, chains))
        corpus.parts[split].add(items, [tree.words for tree in trees])
    return corpus


def documents(folder: Path, settings: Settings, left_out: Counter[str]) -> Iterator[Document]:
    lists, training = (_listed(settings.train_list), _listed(settings.test_list)), count()
    for path in _paths(folder):
        if (split := _split(path.stem, *lists)) is None:
            left_out["documents outside the split"] += 1
            continue
        trees, chains = _read_document(path)
        if chains is None:
            left_out["documents without coreference"] += 1
            continue
        split = "dev" if split == "train" and next(training) % _HELD_OUT == 1 else split
        genre = next((part for part in reversed(path.resolve().parts) if part in _GENRES), "other")
        yield Document(f"{genre}/{path.stem}", genre.upper(), split, trees, chains)


def _read_document(path: Path) -> tuple[list[Node], Chains | None]:
    at_fault = path
    try:
        if path.suffix == ".onf":
            return _onf(_text(path))
        trees = parse_trees(_text(path))
        at_fault = path.with_suffix(".coref")
        return trees, _coref(_text(at_fault), trees) if at_fault.exists() else None
    except InputError as error:
        raise CorpusError(error.message, source=str(at_fault), line=error.line) from None


def _paths(folder: Path) -> list[Path]:
    """An `.onf` file is read only where the same document has no `.coref` beside its `.parse`."""
    found = {path.with_suffix(""): path for path in folder.rglob("*.onf")}
    for path in folder.rglob("*.parse"):
        if path.with_suffix(".coref").exists() or path.with_suffix("") not in found:
            found[path.with_suffix("")] = path
    paths = sorted(found.values())
    if paths:
        return [path for path in paths if "chinese" in path.relative_to(folder).parts] or paths
    problem = "no .onf or .parse files are here; give the folder of the LDC's release"
    if any(folder.rglob("*conll")):
        problem = "CoNLL-2012 files hold no zeros; give the folder of the LDC's release"
    raise CorpusError(problem, source=str(folder))


def _listed(path: str | None) -> set[str] | None:
    if path is None:
        return None
    try:
        return {Path(name).name.partition(".")[0] for name in _text(Path(path)).split()}
    except InputError as error:
        raise CorpusError(error.message, source=path, line=error.line) from None


def _split(name: str, train: set[str] | None, test: set[str] | None) -> Split | None:
    if name.endswith("0") if test is None else name in test:
        return "test"
    return "train" if (name[-1] in "12345678" if train is None else name in train) else None


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = path.read_bytes().count(b"\n", 0, error.start) + 1
        raise InputError("not UTF-8; give the file as it was released", line=line) from None
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None


def _onf(text: str) -> tuple[list[Node], Chains | None]:
    trees, line, counted = [], 1, 0
    for block in _TREE.finditer(text):
        line, counted = line + text.count("\n", counted, block.start("tree")), block.start("tree")
        trees += parse_trees(block["tree"], line)
    if not trees or len(trees) != len(re.findall("^Plain sentence:", text, re.M)):
        raise InputError("a sentence lacks its tree; give the file as it was released", line=line)
    chains: Chains = []
    chain: list[Mention] | None = None
    for number, row in enumerate(text.split("\n"), 1):
        if heading := re.match(r"\s+Chain \S+ \((IDENT|APPOS)\)\s*$", row):
            chain = []
            chains += [chain] * (heading[1] == "IDENT")
        elif row[:1].strip():
            chain = None
        elif chain is not None and row.strip() and not row.startswith(" " * 18):
            link = _LINK.match(f"{row} ")
            mention = Mention(*map(int, link.groups())) if link else Mention(len(trees), 0, 0)
            if mention.sentence >= len(trees) or not mention.first <= mention.last < len(
                trees[mention.sentence].leaves
            ):
                raise InputError("this mention is in none of the trees; mend it", line=number)
            chain.append(mention)
    return trees, chains if "Coreference chains for section" in text else None


def _coref(text: str, trees: list[Node]) -> Chains:
    chains: dict[tuple[int, str], list[Mention]] = defaultdict(list)
    part = sentence = number = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or re.match(r"\s*</?(?:DOC|TEXT)[\s>]", line):
            part += line.lstrip().startswith("<TEXT")  # a chain's ID belongs to its part
            continue
        mentions, tokens = _mentions(line, number)
        if sentence >= len(trees) or tokens != len(trees[sentence].leaves):
            problem = f"its {tokens} tokens are not those of tree {sentence + 1}; check both files"
            raise InputError(problem, line=number)
        for name, first, last in mentions:
            chains[part, name].append(Mention(sentence, first, last))
        sentence += 1
    if sentence < len(trees):
        raise InputError("it ends before the trees do; check both files", line=number)
    return list(chains.values())


def _mentions(line: str, number: int) -> tuple[list[tuple[str, int, int]], int]:
    """Tokens are aligned by position, since the layers escape brackets differently."""
    mentions, opened, tokens = [], [], 0
    for token in _TAG_OR_TOKEN.findall(line):
        if token.startswith("<COREF"):
            opened.append((dict(re.findall(r'(\w+)="([^"]*)"', token)), tokens))
        elif token != "</COREF>":
            tokens += 1
        elif not opened or opened[-1][1] == tokens or "ID" not in opened[-1][0]:
            raise InputError(
                "a COREF element is empty, unnamed or never opened; mend it", line=number
            )
        else:
            attributes, first = opened.pop()
            if attributes.get("TYPE", "IDENT") == "IDENT":
                mentions.append((attributes["ID"], first, tokens - 1))
    if opened:
        raise InputError("a COREF element is never closed; mend it", line=number)
    return mentions, tokens
