import csv
import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference

import unstated
from unstated import Document
from unstated.analysis import Edit, Rewrite
from unstated.formats.outcomes import Outcome
from unstated.formats.reader import FORMATS
from unstated.formats.sources import opened


def rewritten(path, kind, prefix, column="text"):
    """The file with `prefix` put before each text."""

    def process(records):
        for record in records:
            edits = [Edit(0, 0, "", prefix, "antecedent")] * bool(record.text)
            rewrite = Rewrite(prefix + record.text, edits, None)
            yield Outcome(record, Document(lang="zh", text=record.text), rewrite)

    with opened(str(path), None, column) as source:
        return list(FORMATS[kind].rewritten(source, process))


@pytest.fixture
def table(tmp_path):
    def write(text, name="a.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("separator", ",;\t|")
def test_titles_empty_rows_header_case_and_separators(table, separator):
    text = 'Survey\n\nID, Body ,note\r\n,,\n7,"two\nlines",x\n,好\n'.replace(",", separator)
    records = unstated.read(table(text), column="body")
    assert [(r.id, r.line, r.text, r.meta) for r in records] == [
        ("7", 5, "two\nlines", {"ID": "7", "note": "x"}),
        (7, 7, "好", {"ID": ""}),
    ]


def test_a_missing_column_names_the_ones_there_are(table):
    (record,) = unstated.read(table("a;b\n1;2\n"))
    assert "no column 'text' (it has 'a', 'b')" in record.error.message


def test_a_cell_that_says_text_is_no_header(table):
    (record,) = unstated.read(table("id,type,content\n1,text,好\n2,image,图"))
    assert "it has 'id', 'type', 'content'" in record.error.message


def test_a_txt_file_is_a_table_when_it_has_the_column(table):
    assert [r.text for r in unstated.read(table("n\tBody\n1\t好", "a.txt"), column="body")] == [
        "好"
    ]


def test_a_bad_row_costs_no_other(table):
    records = unstated.read(table('text,n\na,b,c\n"open,1\nfine,2\n'))
    assert [(r.line, r.error is None) for r in records] == [(2, False), (3, False), (4, True)]


def test_quotes_in_a_tsv_file_are_text(table):
    path = table('text\tn\n"Go," he said\t1\n"Half\t2\nwhole"\t3\n', "a.tsv")
    assert [record.text for record in unstated.read(path)] == ['"Go," he said', '"Half', 'whole"']


def test_rewriting_changes_nothing_but_the_cell(table):
    text = '\ufefftitle\r\nn,text,m\r\n"007","a ""b""",=1+1\r\n\r\n"x,y",c,"d"\n1'
    expected = '\ufefftitle\r\nn,text,m\r\n"007","1,a ""b""",=1+1\r\n\r\n"x,y","1,c","d"\n1'
    assert "".join(rewritten(table(text), "csv", "1,")) == expected


@pytest.mark.parametrize("sign", "=+-@")
def test_rewriting_writes_no_new_formula(table, sign):
    assert "".join(rewritten(table("text\nA1\n=B2\n"), "csv", sign)) == f"text\n'{sign}A1\n=B2\n"


@pytest.fixture
def workbook(tmp_path):
    book = Workbook()
    sheet = book.active
    for row in (
        ["Survey"],
        [],
        ["when", "Text", "sum"],
        [datetime.date(2020, 1, 2), "a<b", "=1+1"],
        [],
        [None, "好"],
    ):
        sheet.append(row)
    sheet["B4"].number_format = "@"
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 4))
    sheet.add_chart(chart)
    book.create_sheet("Notes").append(["nothing"])
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def test_a_workbook_is_read_by_cell(workbook, caplog):
    first, second = unstated.read(workbook)
    assert (first.id, first.text, first.meta["when"]) == ("Sheet!B4", "a<b", "2020-01-02 00:00:00")
    assert (second.id, second.text) == ("Sheet!B6", "好")
    assert "'Notes' has no such column" in caplog.text


def test_a_rewritten_workbook_keeps_all_else_and_gains_no_formula(workbook):
    new = io.BytesIO(*rewritten(workbook, "xlsx", "="))
    sheet = load_workbook(new).active
    assert (sheet["B4"].value, sheet["B4"].data_type, sheet["B4"].number_format) == (
        "=a<b",
        "s",
        "@",
    )
    assert (sheet["C4"].value, sheet["C4"].data_type) == ("=1+1", "f")
    with zipfile.ZipFile(workbook) as before, zipfile.ZipFile(new) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]


def test_a_value_text_further_down_is_no_header_either(table):
    (record,) = unstated.read(table("n,type\n1,image\n2,text\n3,image"))
    assert "--column text if row 3 is the header" in record.error.message


def test_rows_of_open_quotes_are_each_parsed_a_few_times_at_most(table, monkeypatch):
    parsed, reader = [], csv.reader
    monkeypatch.setattr(
        csv, "reader", lambda lines, **how: reader((parsed.append(1) or x for x in lines), **how)
    )
    records = list(unstated.read(table("id,text\n" + 'x","y\n' * 2000)))
    assert [record.line for record in records if record.error] == list(range(2, 2002))
    assert len(parsed) < 4 * 2000
