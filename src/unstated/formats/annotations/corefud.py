"""A parsed document with its zeros as CorefUD's empty nodes, and their chains as entities."""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from typing import NamedTuple

from unstated.analysis import Analysis, Mention, Zero
from unstated.formats.annotations.conllu_files import DEPREL, DEPS, HEAD, ID, MISC, UPOS, Tree
from unstated.formats.outcomes import Outcome

logger = logging.getLogger(__name__)

_RELATIONS = {"subject": "nsubj", "object": "obj", "possessive": "nmod", "topic": "dislocated"}
_CLAUSAL = {"root", "conj", "advcl", "ccomp", "xcomp", "parataxis", "acl", "csubj", "dep"}
_IN_A_PHRASE = {"compound", "amod", "nmod", "nummod", "det", "clf", "flat", "case"}
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=")


class _Words(NamedTuple):
    sentence: int
    first: int  # IDs
    last: int


def with_zeros(outcomes: Iterable[Outcome]) -> Iterator[str]:
    entities, sentences = count(1), count(1)  # both are unique in the whole file
    for number, outcome in enumerate(outcomes, 1):
        if not isinstance(outcome.result, Analysis) or not (trees := outcome.record.parse):
            continue
        _clear_coreference(trees, outcome.result)
        _add_zeros(trees, outcome.result, entities)
        _add_headers(trees[0], f"d{number}")
        for tree in trees:
            for key, value in ("sent_id", f"s{next(sentences)}"), ("text", tree.text):
                if not any(re.match(rf"#\s*{key}\s*=", comment) for comment in tree.comments):
                    tree.comments.append(f"# {key} = {value}")
            for word in tree.words:  # an empty node's edge needs a whole enhanced graph
                word[DEPS] = f"{word[HEAD]}:{word[DEPREL]}" if word[DEPS] == "_" else word[DEPS]
            yield "\n".join([*tree.comments, *map("\t".join, tree.rows), "\n"])


def _clear_coreference(trees: list[Tree], document: Analysis) -> None:
    labelled = [row for tree in trees for row in tree.rows if "Entity=" in row[MISC]]
    for row in labelled:
        row[MISC] = (
            "|".join(m for m in row[MISC].split("|") if not m.startswith(_COREFERENCE)) or "_"
        )
    if labelled:
        logger.warning("%s: its entities are replaced by the predicted ones", document.id)


def _add_headers(tree: Tree, default_name: str) -> None:
    given = next((c for c in tree.comments if re.match(r"#\s*newdoc\s+id\s*=", c)), None)
    others = [c for c in tree.comments if not re.match(r"#\s*(newdoc|global\.Entity)\b", c)]
    headers = [given or f"# newdoc id = {default_name}", "# global.Entity = eid-etype-head-other"]
    columns = [comment for comment in others if "global.columns" in comment]  # must stay first
    tree.comments = list(dict.fromkeys([*columns, *headers])) + [
        c for c in others if c not in columns
    ]


def _add_zeros(trees: list[Tree], document: Analysis, numbers: Iterator[int]) -> None:
    starts = [0, *accumulate(len(tree.text) + 1 for tree in trees)]
    entities: dict[_Words, str] = defaultdict(lambda: f"e{next(numbers)}")
    for zero in document.zeros:
        sentence = bisect_right(starts, zero.offset) - 1
        tree = trees[sentence]
        before = sum(span.end <= zero.offset - starts[sentence] for span in tree.spans)
        entity = (
            entities[_words_of(zero.antecedent, trees, starts)]
            if zero.antecedent
            else f"e{next(numbers)}"
        )
        _add_node(tree, before, zero, f"Entity=({entity}--1)")
    # A row closes its mentions innermost first, and then opens them outermost first.
    brackets: dict[tuple[int, int], list[tuple[int, int, str]]] = defaultdict(list)
    for place, (words, entity) in enumerate(
        sorted(entities.items(), key=lambda e: (e[0].first, -e[0].last))
    ):
        opening = f"({entity}--{_head_position(trees[words.sentence], words)}"
        if words.first == words.last:
            brackets[words.sentence, words.first].append((2, 0, f"{opening})"))
        else:
            brackets[words.sentence, words.first].append((1, place, opening))
            brackets[words.sentence, words.last].append((0, -place, f"{entity})"))
    for (sentence, word), marks in brackets.items():
        opens_none = all(kind != 1 for kind, _, _ in marks)
        ordered = sorted(
            marks, key=lambda mark: (-1 if mark[0] == 2 and opens_none else mark[0], mark[1])
        )
        row = trees[sentence].words[word - 1]
        entity = "Entity=" + "".join(mark for _, _, mark in ordered)
        row[MISC] = entity if row[MISC] == "_" else f"{entity}|{row[MISC]}"


def _words_of(mention: Mention, trees: list[Tree], starts: list[int]) -> _Words:
    sentence = bisect_right(starts, mention.start) - 1
    start, end = mention.start - starts[sentence], mention.end - starts[sentence]
    ids = [
        id_
        for id_, span in enumerate(trees[sentence].spans, 1)
        if span.start < end and start < span.end
    ]
    return _Words(sentence, ids[0], ids[-1])


def _head_position(tree: Tree, words: _Words) -> int:
    """Counted from 1 over the mention's nodes, empty ones included."""
    ids = range(words.first, words.last + 1)
    head = next(
        (id_ for id_ in reversed(ids) if int(tree.words[id_ - 1][HEAD]) not in ids), words.last
    )
    nodes = [row[ID] for row in tree.rows if "-" not in row[ID]]
    return nodes.index(str(head)) - nodes.index(str(words.first)) + 1


def _add_node(tree: Tree, before: int, zero: Zero, misc: str) -> None:
    """Empty node `before.k` follows word `before`, and any empty nodes that are there already."""
    earlier = [
        index for index, row in enumerate(tree.rows) if row[ID].partition(".")[0] == str(before)
    ]
    edge = f"{_governor(tree, before, zero.role)}:{_RELATIONS.get(zero.role, 'dep')}"
    pronoun = zero.pronoun or "_"
    row = [f"{before}.{len(earlier) + (not before)}", pronoun, pronoun, "PRON", *"____", edge, misc]
    tree.rows.insert(earlier[-1] + 1 if earlier else 0, row)


def _governor(tree: Tree, before: int, role: str) -> int:
    """From the word beside the gap up to its predicate or noun, without leaving the clause."""
    step = -1 if role == "object" and before else 1
    ids = range(before, 0, -1) if step < 0 else range(before + 1, len(tree.words) + 1)
    clause: list[int] = []
    for id_ in ids:
        if tree.words[id_ - 1][UPOS] != "PUNCT":
            clause.append(id_)
        elif clause and tree.words[id_ - 1][1] in "，,；;：:。！？":
            break
    current = clause[0] if clause else max(before, 1)
    for _ in clause:  # bounded, in case the heads form a cycle
        word = tree.words[current - 1]
        relation = word[DEPREL].partition(":")[0]
        climbs = relation in _IN_A_PHRASE if role == "possessive" else relation not in _CLAUSAL
        if not climbs or int(word[HEAD]) not in clause:
            break
        current = int(word[HEAD])
    return current
