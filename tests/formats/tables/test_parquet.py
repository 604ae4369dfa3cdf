import json
from datetime import date
from decimal import Decimal

import pyarrow
import pytest
from pyarrow.parquet import write_table

import unstated
from unstated.support import extras


@pytest.fixture
def parquet(tmp_path):
    def written(**columns):
        write_table(pyarrow.table(columns), tmp_path / "a.parquet")
        return tmp_path / "a.parquet"

    return written


def test_rows_are_records_of_any_form_and_other_cells_become_json(parquet):
    path = parquet(
        text=["你好。", None, None],
        turns=[None, ["冷吗", "冷"], None],
        day=[date(2020, 2, 29), None, None],
        price=[Decimal("1.10"), None, None],
        share=[float("nan"), 0.5, None],
    )
    first, second, third = unstated.read(path)
    assert (first.text, first.meta) == (
        "你好。",
        {"day": "2020-02-29", "price": "1.10", "share": None},
    )
    assert (second.text, len(second.turns)) == ("冷吗\n冷", 2)
    assert (third.line, "exactly one of" in third.error.message) == (3, True)


def test_a_column_can_be_chosen_and_a_wrong_one_is_named(parquet, command):
    path = parquet(body=["It rained."], text=["kept"], id=[7])
    result = json.loads(command("rewrite", path, "--column", "body").out)
    assert (result["id"], result["rewritten"], result["meta"]) == (
        7,
        "It rained.",
        {"text": "kept"},
    )
    assert "only 'body', 'text', 'id'" in command("analyze", path, "--column", "review").err


def test_a_file_that_is_cut_short_is_reported(parquet):
    path = parquet(text=["你好。"])
    path.write_bytes(path.read_bytes()[:-9])
    (record,) = unstated.read(path)
    assert "the Parquet file is damaged" in record.error.message


def test_binary_text_is_decoded_and_a_bad_cell_costs_only_its_row(parquet):
    moments = pyarrow.array([1, 2, 3], pyarrow.timestamp("ns"))
    path = parquet(text=["你好".encode(), b"\xff", b"Hi"], at=moments, raw=[b"\xff"] * 3)
    first, second, third = unstated.read(path)
    assert (first.text, third.text, second.error.message[:21]) == (
        "你好",
        "Hi",
        "a cell cannot be read",
    )
    assert first.meta == {"at": "1970-01-01 00:00:00.000000001", "raw": "/w=="}


def test_without_its_extra_a_parquet_file_fails_alone(parquet, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    (record,) = unstated.read(parquet(text=["你好。"]))
    assert 'pip install ".[parquet]"' in record.error.message
