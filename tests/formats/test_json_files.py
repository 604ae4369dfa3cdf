import json

import pytest

import unstated
from unstated.support import json_values


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return list(unstated.read(tmp_path / name))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('[\n{"text": "a"},\n\n"b"\n]', [2, 4]),
        ('{"text": "a"}\n{"text":\n"b"}', [1, 2]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_json_file_holds_an_array_or_records_in_a_row(tmp_path, text, lines):
    assert [(r.text, r.line) for r in read(tmp_path, "a.json", text)] == list(
        zip("ab", lines, strict=False)
    )


@pytest.mark.parametrize("text", ['["a"', '["a" "b"]', '["a",\n{]', '["a"] "b"'])
def test_a_broken_array_is_not_cut_short_in_silence(tmp_path, text):
    first, last = read(tmp_path, "a.json", text)
    assert (first.text, last.error.code, last.line) == ("a", "bad_json", text.count("\n") + 1)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('{"text": "a"', "bad_json"),
        ('{"text": "a"} {}', "bad_json"),
        ('{"text": "a", "text": "b"}', "bad_json"),
        ('{"n": %s}' % ("1" * 5000), "bad_json"),
        ("[" * 100_000, "too_large"),
        ('{"text": "a", "m": %s}' % ("[" * 70 + "]" * 70), "too_large"),
        ("7", "bad_input"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_an_error_in_its_place(tmp_path, line, code):
    bad, good = read(tmp_path, "a.jsonl", f'\n{line}\n{{"text": "b\u2028c"}}')
    assert (bad.error.code, bad.line, good.text, good.line) == (code, 2, "b\u2028c", 3)


def test_a_refused_member_of_an_array_costs_no_other(tmp_path):
    bad, good = read(tmp_path, "a.json", '[{"text": "a", "text": "b"}, "c"]')
    assert (bad.error.code, good.text) == ("bad_json", "c")


def test_output_stays_one_line_of_utf8():
    value = "好\u2028\x85\ud800"
    (line,) = json_values.dumps(value).encode().decode().splitlines()
    assert json.loads(line) == value


@pytest.mark.parametrize(
    "text",
    [
        '[\n{"text": "a"},\n{"text": "b"}\n]\n',
        '[{"text": "a"},\n{"text": "b"}]',
        '[{"text": "a"}, {"text": "b"}]\n',
        '{\n  "text": "a"\n}\n{\n  "text": "b"\n}',
        '\ufeff{"text": "a"}\n\ufeff{"text": "b"}\n\ufeff',
        '{"id": 1.0, "text": "a", "x": NaN}\n{"lang": "zh-CN", "text": "b"}',
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_records_are_read_however_a_program_wrote_them(tmp_path, name, text):
    assert [(r.text, r.error) for r in read(tmp_path, name, text)] == [("a", None), ("b", None)]


def test_a_whole_float_is_an_id_and_a_locale_is_a_language(tmp_path):
    (record,) = read(tmp_path, "a.jsonl", '{"id": 1.0, "lang": "en_US", "text": "a"}')
    assert (repr(record.id), record.lang) == ("1", "en")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a"])
def test_column_names_a_field(tmp_path, caplog, name):
    values = [
        {"id": 1, "body": "a", "text": "x"},
        {"body": ["b", "c"]},
        {"text": "d"},
        {"id": 4, "body": None},
        {"other": "e"},
    ]
    (tmp_path / name).write_text("\n".join(map(json.dumps, values)))
    text, chat, usual, empty, lacking = unstated.read(tmp_path / name, column="body")
    assert (text.id, text.text, text.meta, len(chat.turns)) == (1, "a", {"text": "x"}, 2)
    assert (usual.text, "line 3: records with no field 'body'" in caplog.text) == ("d", True)
    assert (empty.id, "'body' must hold" in empty.error.message) == (4, True)
    assert "no field 'body' (it has 'other')" in lacking.error.message
