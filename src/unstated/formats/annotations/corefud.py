"""A parsed document with its zeros as CorefUD's empty nodes, and its chains as entities."""

import logging
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, count
from typing import NamedTuple

from unstated.analysis import Analysis, Span, Zero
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
    is_first = True
    for number, outcome in enumerate(outcomes, 1):
        if not isinstance(outcome.result, Analysis) or not (trees := outcome.record.parse):
            continue
        _clear_coreference(trees, outcome.result)
        _add_entities(trees, outcome.result, entities)
        _add_headers(trees[0], None if is_first else f"d{number}")
        is_first = False
        for tree in trees:
            for key, value in ("sent_id", next(sentences)), ("text", tree.text):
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
    if sum(map(_remove_zeros, trees)) or labelled:
        logger.warning("%s: its zeros and entities are replaced by the predicted ones", document.id)


def _remove_zeros(tree: Tree) -> bool:
    """Say whether it had any. Other empty nodes, such as elided verbs, stay and close ranks."""
    edges = [[edge.partition(":") for edge in row[DEPS].split("|")] for row in tree.rows]
    heads = {head for its_edges in edges for head, _, _ in its_edges}
    places: Counter[str] = Counter()
    kept, ids = [], {}
    for row, its_edges in zip(tree.rows, edges, strict=True):
        word, is_empty, _ = row[ID].partition(".")
        if is_empty and row[UPOS] == "PRON" and row[ID] not in heads:
            continue
        if is_empty:
            places[word] += 1
            ids[row[ID]] = f"{word}.{places[word]}"
        kept.append((row, its_edges))
    for row, its_edges in kept:
        row[ID] = ids.get(row[ID], row[ID])
        row[DEPS] = "|".join(ids.get(head, head) + colon + rel for head, colon, rel in its_edges)
    had_zeros, tree.rows = len(kept) < len(tree.rows), [row for row, _ in kept]
    return had_zeros


def _add_headers(tree: Tree, default_name: str | None) -> None:
    """The scorer wants `newdoc` exactly as in its key, so one is added only to part two files."""
    given = [comment for comment in tree.comments if re.match(r"#\s*newdoc\b", comment)][:1]
    others = [c for c in tree.comments if not re.match(r"#\s*(newdoc|global\.Entity)\b", c)]
    newdoc = given or ([f"# newdoc id = {default_name}"] if default_name else [])
    headers = [*newdoc, "# global.Entity = eid-etype-head-other"]
    columns = [comment for comment in others if "global.columns" in comment]  # must stay first
    tree.comments = list(dict.fromkeys([*columns, *headers])) + [
        c for c in others if c not in columns
    ]


def _add_entities(trees: list[Tree], document: Analysis, numbers: Iterator[int]) -> None:
    starts = [0, *accumulate(len(tree.text) + 1 for tree in trees)]
    ids: dict[Hashable, str] = defaultdict(lambda: f"e{next(numbers)}")
    mentions: dict[_Words, str] = {}  # two chains may widen to the same words; the first has them

    def entity_at(start: int, end: int) -> str:
        words = _words_of(Span(start, end), trees, starts)
        return mentions.get(words) or mentions.setdefault(words, ids[words])

    for index, chain in enumerate(document.entities):
        for span in chain.spans:
            mentions.setdefault(_words_of(span, trees, starts), ids[index])
    for found in document.references:
        is_loose = found.entity is None and found.kind != "contrast"
        if is_loose and found.antecedent and not found.antecedent.parts:
            entity = entity_at(found.antecedent.start, found.antecedent.end)
            mentions.setdefault(_words_of(Span(found.start, found.end), trees, starts), entity)
    for zero in document.zeros:
        if zero.entity is not None:
            entity = ids[zero.entity]
        elif zero.antecedent:
            entity = entity_at(zero.antecedent.start, zero.antecedent.end)
        else:
            entity = f"e{next(numbers)}"
        sentence = bisect_right(starts, zero.offset) - 1
        before = sum(span.end <= zero.offset - starts[sentence] for span in trees[sentence].spans)
        _add_node(trees[sentence], before, zero, f"Entity=({entity}--1)")
    _add_brackets(trees, mentions)


def _nested(mentions: dict[_Words, str]) -> Iterator[tuple[_Words, str]]:
    """Outermost first. Brackets cannot cross, so a mention ends where one around its start does."""
    around: list[_Words] = []
    for words in sorted(mentions, key=lambda words: (words.sentence, words.first, -words.last)):
        while around and (around[-1].sentence, around[-1].last) < (words.sentence, words.first):
            around.pop()
        fitted = words._replace(last=min(words.last, around[-1].last)) if around else words
        if fitted == words or (fitted not in mentions and fitted != around[-1]):
            around.append(fitted)
            yield fitted, mentions[words]


def _add_brackets(trees: list[Tree], mentions: dict[_Words, str]) -> None:
    """A row closes its mentions innermost first, and then opens them outermost first."""
    brackets: dict[tuple[int, int], list[tuple[int, int, str]]] = defaultdict(list)
    for place, (words, entity) in enumerate(_nested(mentions)):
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


def _words_of(mention: Span, trees: list[Tree], starts: list[int]) -> _Words:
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
