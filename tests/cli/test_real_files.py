"""Files and terminals as users have them."""

import gzip
import io
import json
import os
import sys

import pytest

from unstated.cli.arguments import expanded
from unstated.formats.sources import opened
from unstated.references.ranking import WindowRanker

STORY = "小王去了超市。{}买了两瓶水。"


@pytest.mark.parametrize(
    ("name", "pattern", "encoding"),
    [
        ("colours.txt", "\x1b[32m{}\x1b[0m\n", "utf-8"),
        ("numbered.txt", "1\t{}\n", "utf-8"),
        ("timed.txt", "[10:32] {}\n", "utf-8"),
        ("excel.txt", "id\ttext\r\n1\t{}\r\n", "utf-16"),
        ("title.csv", "导出日期,2024-01-01\r\n编号,text\r\n1,{}\r\n", "utf-8"),
        ("author.csv", "导出人,小李\r\nid,text\r\n1,{}\r\n", "utf-8"),
        ("notes.srt", "# by Ann\n; v2\n\n1\n00:00:01,000 --> 00:00:02,000\n{}\n", "utf-8"),
        ("notes", "# by Ann\n; v2\n\n1\n00:00:01,000 --> 00:00:02,000\n{}\n", "utf-8"),
    ],
)
def test_only_the_name_is_added(command, tmp_path, name, pattern, encoding):
    (tmp_path / name).write_bytes(pattern.format(STORY.format("")).encode(encoding))
    assert command("rewrite", tmp_path / name) == (0, pattern.format(STORY.format("小王")), "")


def test_a_copy_of_a_table_is_marked_as_utf8_though_its_first_rows_are_ascii(command, tmp_path):
    text = "n,text\n" + ",\n" * 300 + "1,The café didn’t open.\n"
    (tmp_path / "a.csv").write_bytes(text.encode("cp1252"))
    assert command("rewrite", tmp_path / "a.csv").out == "\ufeff" + text


def test_repeated_gaps_are_ranked_a_few_at_a_time(analyzer, monkeypatch):
    sizes, rank = [], WindowRanker._rank

    def counted(self, anaphors, explain):
        sizes.append(len(anaphors.first))
        return rank(self, anaphors, explain)

    monkeypatch.setattr(WindowRanker, "_rank", counted)
    assert len(analyzer(STORY.format(""), gaps=[7] * 300).zeros) == 300
    assert max(sizes) <= 256


def test_a_files_name_cannot_drive_the_terminal(command, tmp_path):
    name = tmp_path / "\x1b[2J.jsonl"
    for run in command("analyze", name), command("analyze", name, tmp_path / "b"):
        assert ("\x1b" in run.out + run.err, "\\x1b[2J.jsonl" in run.err) == (False, True)


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_a_rewritten_text_cannot_drive_the_terminal(command, monkeypatch, format):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    text = "It rained.\x1b]0;x\x07\x9b2J"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal := io.TextIOWrapper(Terminal()))
        command("rewrite", "--format", format, "--text", text)
        command("rewrite", "--format", format, stdin=text.encode())
    shown = terminal.buffer.getvalue().decode()
    assert all(line.isprintable() for line in shown.split("\n"))
    if format == "jsonl":
        assert [json.loads(line)["rewritten"] for line in shown.splitlines()] == [text] * 2
    else:
        assert shown == "It rained.\\x1b]0;x\\x07\\x9b2J\n" * 2


def test_gzipped_records_come_whole_through_a_pipe_that_claims_to_seek(monkeypatch):
    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

        def seek(self, *place):
            return 0

        def tell(self):
            return 0

    reading, writing = os.pipe()
    os.write(writing, gzip.compress(b'{"text": "a"}\n' * 200))
    os.close(writing)
    with io.TextIOWrapper(io.BufferedReader(WindowsPipe(reading))) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        with opened("-", None, None) as source:
            assert len(list(source.lines)) == 200


def test_on_windows_paths_are_expanded_and_texts_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PRICE", "b")
    for name in "a.txt", "b.txt":
        (tmp_path / name).touch()
    texts = ["--text", "~ $PRICE", "--text=$PRICE", "--text", "*"]
    assert [*expanded(["*.txt", "$PRICE.md", *texts])] == ["a.txt", "b.txt", "b.md", *texts]
