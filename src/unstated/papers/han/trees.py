"""Bracketed trees with traces, as OntoNotes writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from unstated.errors import InputError

_TOKEN = re.compile(r"[()]|[^\s()]+")
_DEEPEST = 300


@dataclass(eq=False)
class Node:
    label: str = ""
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list)
    word: str | None = None
    start: int = 0  # in real words: a trace has no width
    end: int = 0
    line: int = 0

    @cached_property
    def category(self) -> str:
        return self.label if self.label.startswith("-") else re.split("[-=]", self.label)[0]

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(re.split("[-=]", self.label)[1:])

    @property
    def is_trace(self) -> bool:
        return self.label == "-NONE-"

    @property
    def is_zero(self) -> bool:
        """Only `*pro*` is: `*PRO*`, `*OP*`, `*T*-1` and the other traces are not."""
        return self.is_trace and re.sub(r"-\d+$", "", self.word or "") == "*pro*"

    def nodes(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.nodes()

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def nearest(self, category: str) -> "Node | None":
        return next((node for node in self.ancestors() if node.category == category), None)

    @cached_property
    def leaves(self) -> list["Node"]:
        """Traces too, since the coreference layers count them."""
        return [node for node in self.nodes() if node.word is not None]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(leaf.word or "" for leaf in self.leaves if not leaf.is_trace)


def parse_trees(text: str, first_line: int = 1) -> list[Node]:
    trees: list[Node] = []
    open_nodes: list[Node] = []
    words = 0
    for number, line in enumerate(text.split("\n"), first_line):
        for token in _TOKEN.findall(line):
            node = open_nodes[-1] if open_nodes else None
            if token == "(" and not (node and node.word) and len(open_nodes) < _DEEPEST:
                words = words if node else 0
                open_nodes.append(Node(parent=node, start=words, line=number))
                (node.children if node else trees).append(open_nodes[-1])
            elif token == ")" and node and (node.children or node.word):
                open_nodes.pop().end = words
            elif token in "()" or not node or node.children or node.word:
                raise InputError(f"{token!r} does not belong here; mend the tree", line=number)
            elif not node.label:
                node.label = token
                if token == "TOP" and node.parent:
                    raise _unclosed(trees[-1])
            else:
                node.word, words = token, words + (not node.is_trace)
    if open_nodes:
        raise _unclosed(trees[-1])
    return trees


def _unclosed(tree: Node) -> InputError:
    return InputError("the tree that starts here is never closed; mend it", line=tree.line)
