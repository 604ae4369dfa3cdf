import csv
import io
import json

import pytest
from builders import document, mention, relation, zero
from openpyxl import load_workbook

from unstated.analysis import Reference
from unstated.formats.tables import sheets
from unstated.support import limits

STORY = "小王去了超市。买了两瓶水。"


def test_each_finding_is_a_row_with_its_sentence():
    text = "小王来了。坐下了。他笑了。"
    name = mention(text, "小王")
    fields = {"refers_to": "text", "antecedent": name, "candidates": [name]}
    he = Reference(start=9, end=10, text="他", kind="pronoun", sentence=2, score=0.7, **fields)
    rows = document(text, [zero(5, name)], [relation((0, 5), (5, 9), "然后")], [he], id=7).to_rows()
    shown = ["id", "finding", "kind", "sentence", "start", "text", "antecedent", "arg1"]
    assert [[row[key] for key in shown] for row in rows] == [
        [7, "relation", "implicit", "坐下了。", 5, "坐下了。", None, "小王来了。"],
        [7, "zero", "subject", "坐下了。", 5, None, "小王", None],
        [7, "reference", "pronoun", "他笑了。", 9, "他", "小王", None],
    ]
    assert len({tuple(row) for row in rows}) == 1


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_analyze_writes_the_table_that_the_name_asks_for(command, tmp_path, suffix):
    records = [{"id": "=1+1", "text": STORY}, {"id": 2, "text": None}]
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    output = tmp_path / f"out.{suffix}"
    assert command("analyze", "-o", output, stdin=lines.encode("gbk")).status == 1
    if suffix == "xlsx":
        header, *rows = load_workbook(output, data_only=True).active.values
    else:
        assert output.read_bytes().startswith(b"\xef\xbb\xbf")
        content = io.StringIO(output.read_text("utf-8-sig"))
        header, *rows = csv.reader(content, delimiter="," if suffix == "csv" else "\t")
    table = {row[1]: dict(zip(header, row, strict=True)) for row in rows}
    assert (table["zero"]["sentence"], table["zero"]["antecedent"]) == ("买了两瓶水。", "小王")
    assert table["zero"]["id"] == ("=1+1" if suffix == "xlsx" else "'=1+1")
    assert (table["error"]["id"], table["error"]["kind"]) == ("2", "bad_input")


def test_a_workbook_loses_no_row_and_no_character(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 3)
    (content,) = sheets.as_workbook(["a"], [["007"], ["#N/A"], ["\x1b"]])
    first, second = load_workbook(io.BytesIO(content))
    assert [(cell.value, cell.data_type) for (cell,) in first] == [
        ("a", "s"),
        ("007", "s"),
        ("#N/A", "s"),
    ]
    assert list(second.values) == [("a",), ("_x001B_",)]  # Excel's own escape


@pytest.mark.parametrize(
    ("verb", "name"),
    [("analyze", "a.pdf"), ("analyze", "a.docx"), ("rewrite", "a.xlsx"), ("rewrite", "a.csv")],
)
@pytest.mark.parametrize("given", [["--text", "It rained."], []])
def test_a_name_that_promises_another_kind_of_file_is_refused(command, tmp_path, verb, name, given):
    assert command(verb, *given, "-o", tmp_path / name, stdin=b"It rained.").status == 2
    assert not list(tmp_path.iterdir())


def test_with_a_format_any_name_will_do(command, tmp_path):
    assert command("analyze", "--format", "jsonl", "-o", tmp_path / "a.log").status == 0
