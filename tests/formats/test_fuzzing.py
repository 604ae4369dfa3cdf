"""No bytes may crash a reader. For a long run, set HYPOTHESIS_PROFILE=long."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unstated import Document, InputError
from unstated.analysis import Sentence
from unstated.formats.outcomes import Outcome
from unstated.formats.reader import FORMATS
from unstated.formats.sources import Source
from unstated.text.sentences import split_sentences

COMMON = ["\n", "\r\n", "\r", "\n\n", " ", "好", "。", "a", "1", "\0", "\t"]
SYNTAX = {
    "text": [*".!?“”\"'《》()…\u2028", "http://", "Dr."],
    "markdown": [
        *"#>-*_`[]()!|\\<&;$",
        "```",
        "    ",
        "|-|\n",
        "---\n",
        "<b>",
        "&lt;",
        "](u)",
        "<div>",
    ],
    "subtitles": [
        "00:01.000 --> 00:02.000\n",
        "WEBVTT",
        "NOTE",
        "<v A>",
        "<i>",
        "- ",
        "&amp;",
        "&x;",
    ],
    "jsonl": [
        *'{}[]:,"\\',
        '"text"',
        '"turns"',
        '"gaps"',
        '"id"',
        "null",
        '{"text":"a",',
        '{"turns":[',
    ],
    "csv": [*',;"', "text", "text,n\n", "n\ttext\n"],
}
SYNTAX["rels"] = ["doc\tunit1_txt\tunit2_txt\n", "d\t好\t", "_", "<*>"]
SYNTAX["conllu"] = ["# newdoc", "1", "2", "-", ".", "1\t好\t_\t_\t_\t_\t0\troot\t_\t_\n", "\t_" * 5]
SYNTAX["html"] = [
    *'<>&/!="',
    "<p>",
    "</p>",
    "<h1>",
    "<a href>",
    "</a>",
    "<code>",
    "</code>",
    "<br>",
]
SYNTAX["html"] += ["<pre>", "<script>", "</script>", "<!--", "-->", "<![", "&amp;", "&#1;", "<rt>"]
SYNTAX["ass"] = [
    *",{}-",
    "[Events]\n",
    "Dialogue: ,,,,A,,,,,",
    "Format: Text\n",
    r"\N",
    r"\h",
    r"\p1",
]
SYNTAX["docx"] = ["PK\x03\x04", "PK\x05\x06"]
SYNTAX["json"] = SYNTAX["jsonl"]


def contents(kind):
    pieces = st.sampled_from([piece.encode() for piece in COMMON + SYNTAX[kind] * 2])
    return st.lists(pieces, max_size=40).map(b"".join) | st.lists(
        pieces | st.binary(max_size=3)
    ).map(b"".join)


def source(content):
    return Source("a", io.BufferedReader(io.BytesIO(content)), None, None)


def unchanged(records):
    for record in records:
        document = Document(lang="zh", text=record.text)
        yield Outcome(record, document, document.rewrite())


@pytest.mark.parametrize("kind", SYNTAX)
@given(data=st.data())
def test_a_reader_gives_records_or_a_clear_error(kind, data):
    content = data.draw(contents(kind))
    try:
        records = list(FORMATS[kind].records(source(content)))
        if kind in ("text", "markdown", "subtitles", "ass", "html", "csv"):
            copy = "".join(FORMATS[kind].rewritten(source(content), unchanged))
            assert copy.removeprefix("\ufeff") == source(content).text()
    except InputError as error:
        assert "\n" not in error.message
        return
    for record in records:
        text = record.prose.text if record.prose else record.text
        sentences = [Sentence(*span, "zh") for span in split_sentences(text)]
        edges = [0, *(edge for s in sentences for edge in (s.start, s.end)), len(text)]
        assert edges == sorted(edges)
        if record.prose:
            restored = record.prose.restore(Document(lang="zh", text=text, sentences=sentences))
            starts = [sentence.start for sentence in restored.sentences]
            assert starts == sorted(starts)
            assert all(0 <= s.start < s.end <= len(record.text) for s in restored.sentences)
