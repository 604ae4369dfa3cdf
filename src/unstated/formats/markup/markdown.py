"""The prose of a Markdown file.

markdown-it finds the blocks. It keeps no offsets inside them, so inline markup is found here.
"""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from unstated.analysis import Span
from unstated.support import limits
from unstated.text.prose import BLOCK_BREAK, Prose
from unstated.text.script import URL

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Front matter and display mathematics, which CommonMark does not know.
_FOREIGN_BLOCK = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?:#[^\n]*\n|\n)*[\w\"'-]+ ?[:=].*?\n\1[ \t]*$"
    r"|^\$\$\n[^`]{0,5000}?\n\$\$$",
    re.DOTALL | re.MULTILINE,
)
_NO_PROSE = re.compile(r"\s*<(?:script|style|pre|textarea|[!?])", re.I)
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500}"
_TARGET = r"\((?:[^()]|\([^()]{0,200}\)){0,2000}\)|\[[^\[\]]{0,200}\]"
_INLINE = re.compile(
    r"(?P<line>\\?(?:\r\n|\r|\n)[ \t>]*)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<entity>&#?\w{1,30};)"
    r"|(?P<atom>(?<!`)(?P<ticks>`{1,20})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<tag>a|code|kbd|pre|samp|script|style)\b.{0,5000}?</(?P=tag)>"
    r"|<\w{2,32}[:@][^\s<>]{1,2000}>"
    rf"|\$\$.{{1,2000}}?\$\$|\$(?![\s\d])[^$\n]{{1,200}}(?<!\s)\$|{URL})"
    rf"|(?P<hidden>!\[{_LABEL}\](?:{_TARGET})?|\[(?:[ xX]|[!^][^\]\s]{{1,40}})\]:?(?![(\[])"
    r"|<!--.{0,2000}?-->|</?[A-Za-z][^<>]{0,2000}>"
    r"|(?<![\s*])\*+|\*+(?![\s*])|~~|(?<![A-Za-z0-9_])_+|(?<!_)_+(?![A-Za-z0-9_]))"
    rf"|\[(?P<label>{_LABEL})\](?P<target>{_TARGET})?",
    re.DOTALL,
)


def markdown_prose(text: str) -> Prose:
    prose = Prose(text)
    for block, heading_level in _blocks(text):
        start = len(prose)
        _add_inline(prose, *block)
        if heading_level:
            prose.mark_heading(start, heading_level)
        prose.separate(BLOCK_BREAK)
    return prose


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 2})
    parser.enable("table").disable("inline")
    parser.parse("> - a\n  b")  # it sorts its rules on first use, which threads must not share
    return parser


def _blocks(text: str) -> Iterator[tuple[Span, int]]:
    """Paragraphs, headings and table cells, less their opening marks, with a heading's level."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text)), len(text)]
    plain = _FOREIGN_BLOCK.sub(
        lambda block: "\n" * block[0].count("\n"), re.sub(r"\r\n?", "\n", text)
    )
    text, done, in_cell = text.replace("\0", "\ufffd"), 0, False  # as the parser has it
    level = 0
    for token in _parser().parse(plain):
        if token.level > limits.NESTING:
            raise limits.deep_nesting()
        is_html = token.type == "html_block" and not _NO_PROSE.match(token.content)
        if token.map and token.content.strip() and (token.type == "inline" or is_html):
            first, stop = token.map
            lines = [line.strip() for line in token.content.strip().split("\n")]
            if in_cell:
                words = lines[0].replace("|", r"\|")
                start = text.find(words, max(done, starts[first]), starts[stop])
                end = start + len(words)
            else:
                after = next(
                    (n for n in range(first, stop) if lines[0] in text[starts[n] : starts[n + 1]]),
                    first,
                )
                start = text.rfind(lines[0], starts[after], starts[after + 1])
                end = text.rfind(lines[-1], start, starts[min(after + len(lines), stop)]) + len(
                    lines[-1]
                )
            if done <= start < end:
                yield Span(start, done := end), level
        in_cell = token.type in ("th_open", "td_open")
        level = int(token.tag[1]) if token.type == "heading_open" else 0


def _add_inline(prose: Prose, start: int, end: int, *, in_link: bool = False) -> None:
    for match in _INLINE.finditer(prose.source, start, end):
        prose.keep(start, match.start())
        start = match.end()
        if match["line"]:
            prose.separate("\n")
        elif match["escaped"] or match["entity"]:
            words = html.unescape(match["escaped"] or match["entity"])
            prose.stand_in(words if len(words) == 1 else "&", *match.span())
        elif match["atom"]:
            prose.stand_in(re.sub("[^A-Za-z0-9]", "", match["atom"])[:12] or "code", *match.span())
        elif match["label"] is not None:
            _add_link(prose, match, in_link)
    prose.keep(start, end)


def _add_link(prose: Prose, link: re.Match[str], in_link: bool) -> None:
    if in_link:
        prose.keep(*link.span())
        return
    start = len(prose)
    _add_inline(prose, *link.span("label"), in_link=True)
    prose.seal(start, Span(*link.span()))
