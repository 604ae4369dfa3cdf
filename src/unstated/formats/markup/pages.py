"""The prose of an HTML page."""

import html
import re
from html.parser import HTMLParser

from unstated.analysis import Span
from unstated.errors import InputError
from unstated.text.prose import BLOCK_BREAK, Prose
from unstated.text.script import HAN
from unstated.text.tags import BLOCK_ELEMENTS

_UNSHOWN = frozenset("iframe math noscript script style svg template textarea".split())
_GLOSSES = ("rt", "rp")  # above the characters of a <ruby>; their end tags are optional
_CODE = ("code", "kbd", "samp")
_HEADING_LEVELS = {"title": 1} | {f"h{level}": level for level in range(1, 7)}
_WORD = r"[^ \t\r\n\f&]+"
_PIECE = re.compile(
    rf"(?P<space>[ \t\r\n\f]+)|(?P<entity>&#?[A-Za-z0-9]{{1,32}};?)|{_WORD}(?: {_WORD})*|&"
)
_UNSPACED = re.compile(f"[{HAN}，、。！？；：]")


def page_prose(text: str) -> Prose:
    return _Page(text).read()


class _Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._prose = Prose(source)
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", source))]
        self._last = ""  # the last character of this block, so far
        self._space: Span | None = None  # waits for the word after it
        self._unshown: list[tuple[str, int]] = []  # each element with its line
        self._verbatim: str | None = None  # <pre>, or inline code
        self._in_gloss = False
        self._heading: tuple[int, int] | None = None  # its start in the prose, and its level
        self._sealed: tuple[str, int, int] | None = None  # its tag, and its start in each text

    def read(self) -> Prose:
        source = self._prose.source
        self.feed(source)
        if self._unshown:
            tag, line = self._unshown[0]
            raise InputError(f"this <{tag}> is never closed; add </{tag}>", line=line)
        if source.startswith("<", self._offset):
            problem = "a tag or a comment is never closed; close it, or write < as &lt;"
            raise InputError(problem, line=self.getpos()[0])
        self.close()
        self._end_heading()
        return self._prose

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take `<![…>` for a comment, and the parser would fail on an unknown one."""
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSHOWN:
            self._unshown.append((tag, self.getpos()[0]))
        if self._unshown:
            return
        if tag in BLOCK_ELEMENTS:
            self._break(BLOCK_BREAK)
        elif tag == "br":
            self._break(" " if self._heading else "\n")
        if tag in _HEADING_LEVELS:
            self._end_heading()
            self._heading = len(self._prose), _HEADING_LEVELS[tag]
        elif tag == "p" and self._heading and self._heading[0] < len(self._prose):
            self._end_heading()  # its end tag was forgotten
        if not self._sealed and (tag in _CODE or (tag == "a" and "href" in dict(attrs))):
            self._add_space(before="a")
            self._sealed = tag, len(self._prose), self._offset
        if tag == "pre" or tag in _CODE:
            self._verbatim = self._verbatim or tag
        self._in_gloss |= tag in _GLOSSES

    def handle_endtag(self, tag: str) -> None:
        if self._unshown:
            if tag == self._unshown[-1][0]:
                self._unshown.pop()
            return
        if self._sealed and tag == self._sealed[0]:
            end = self._prose.source.find(">", self._offset) + 1
            self._prose.seal(self._sealed[1], Span(self._sealed[2], end))
            self._sealed = None
        if tag in _HEADING_LEVELS:
            self._end_heading()
        if tag in BLOCK_ELEMENTS:
            self._break(BLOCK_BREAK)
        if tag == self._verbatim:
            self._verbatim = None
        self._in_gloss &= tag not in (*_GLOSSES, "ruby")

    def handle_data(self, data: str) -> None:
        if self._unshown or self._in_gloss:
            return
        source, start = self._prose.source, self._offset
        end = start + 1 if source[start] == "<" else source.find("<", start)
        end = len(source) if end < 0 else end
        if self._verbatim == "pre":  # not read, and no markup either, so that chunks keep it
            self._prose.stand_in(" ", start, end)
            self._last = " "
        elif self._verbatim:
            self._add(re.sub("[^A-Za-z0-9]", "", data)[:12] or "code", start, end)
        else:
            self._add_text(start, end)

    @property
    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _add_text(self, start: int, end: int) -> None:
        for piece in _PIECE.finditer(self._prose.source, start, end):
            if piece["space"]:
                self._space = self._space or Span(*piece.span())
            else:
                self._add(html.unescape(piece[0]) if piece["entity"] else piece[0], *piece.span())

    def _add(self, words: str, start: int, end: int) -> None:
        self._add_space(before=words[:1])
        if words == self._prose.source[start:end]:
            self._prose.keep(start, end)
        else:
            self._prose.stand_in(words, start, end)
        self._last = words[-1:] or self._last

    def _add_space(self, before: str) -> None:
        """Any run of white space shows as one space, but a wrap in Chinese as none."""
        space, self._space = self._space, None
        if not space or not self._last.strip():
            return
        run = self._prose.source[slice(*space)]
        if run == " " or not _UNSPACED.search(self._last + before):
            kept = space.start + max(run.find(" "), 0)
            self._prose.stand_in(" ", kept, kept + 1)
            self._last = " "

    def _break(self, separator: str) -> None:
        if self._last:
            self._prose.separate(separator)
        self._last, self._space = "" if separator == BLOCK_BREAK else " ", None
        if separator == BLOCK_BREAK:  # no inline element that is left open may swallow the page
            self._sealed, self._in_gloss = None, False
            self._verbatim = "pre" if self._verbatim == "pre" else None

    def _end_heading(self) -> None:
        if self._heading:
            self._prose.mark_heading(*self._heading)
        self._heading = None
