import gzip
import json

import pytest
from builders import document, mention, relation, zero

from unstated.formats.results import json_parts
from unstated.rendering import terminal
from unstated.support.json_values import dumps

STORY = "小王去了超市。买了两瓶水。"
FILLED = "小王去了超市。小王买了两瓶水。"


def results(run):
    return [json.loads(line) for line in run.out.splitlines()]


def test_the_readable_form_shows_what_is_unstated_and_no_control_characters():
    text = "小王来了。坐下了。\x1b"
    result = document(text, [zero(5, mention(text, "小王"))], [relation((0, 5), (5, 9), "因为")])
    assert "".join(terminal.render(result, colour=False)).splitlines() == [
        "小王来了。[因为][他→小王]坐下了。\\x1b",
        "     5 [因为] Contingency.Cause.Reason 0.80",
        "     5 [他→小王] needed subject 0.90, antecedent 0.90",
    ]


def test_a_long_result_is_written_in_parts_that_make_its_json():
    result = document("好" * 1200, map(zero, range(1200)), meta={"k": "\u2028"})
    parts = list(json_parts(result, {"more": 1}))
    assert max(map(len, parts)) < len("".join(parts)) / 2
    assert "".join(parts) == dumps(result.to_dict() | {"more": 1}) + "\n"


def test_text_from_an_option_and_from_standard_input(command):
    assert "→小王]买了" in command("analyze", "--text", STORY).out
    assert command("rewrite", "--text", STORY) == (0, FILLED + "\n", "")
    assert command("rewrite", stdin=STORY.encode("gbk"))[:2] == (0, FILLED)
    assert command("analyze") == (0, "", "")


def test_a_bad_record_gets_an_error_record_and_the_rest_go_on(command):
    lines = [
        json.dumps({"id": 1, "text": STORY, "k": 2}),
        "{",
        '{"id": "c", "text": 3}',
        '{"turns": ["好"]}',
    ]
    run = command("rewrite", stdin="\n".join(lines).encode())
    first, second, third, fourth = results(run)
    assert run.status == 1
    assert (first["rewritten"], first["meta"], fourth["rewritten_turns"]) == (
        FILLED,
        {"k": 2},
        ["好"],
    )
    assert [(r["id"], r["error"]["line"]) for r in (second, third)] == [(None, 2), ("c", 3)]
    assert [line[:29] for line in run.err.splitlines()] == [
        f"error: standard input, line {n}" for n in (2, 3)
    ]


@pytest.mark.parametrize("name", ["missing.txt", "binary.txt", "japanese.txt"])
@pytest.mark.parametrize("verb", ["analyze", "rewrite"])
def test_an_unreadable_file_gives_one_line_and_spares_the_earlier_output(
    command, tmp_path, name, verb
):
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    (tmp_path / "japanese.txt").write_text("東京へ行きました。", encoding="utf-8")
    (tmp_path / "out").write_text("earlier")
    run = command(verb, tmp_path / name, "-o", tmp_path / "out")
    (line,) = run.err.splitlines()
    assert (run.status, name in line, (tmp_path / "out").read_text()) == (1, True, "earlier")
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    "arguments", [["--lang", "fr"], ["--text", "a", "b.txt"], ["--resume"], ["--encoding", "x"]]
)
def test_wrong_usage_has_status_2(command, arguments):
    assert command("analyze", *arguments).status == 2


def test_a_folder_is_rewritten_into_a_folder_of_the_same_kinds(command, tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    files = {
        "a.md": "# 标题\n\n{}\n",
        "sub/b.csv": "n,text\n1,{}\n",
        "c.srt": "1\r\n00:00:01,000 --> 00:00:02,000\r\n{}\r\n",
    }
    for name, pattern in files.items():
        (tmp_path / "in" / name).write_bytes(pattern.format(STORY).encode("gbk"))
    (tmp_path / "in" / "d.txt.gz").write_bytes(gzip.compress(STORY.encode()))
    (tmp_path / "in" / "e.png").touch()
    run = command("rewrite", tmp_path / "in", "-o", tmp_path / "out")
    assert (run.status, "e.png is left out" in run.err) == (0, True)
    for name, pattern in files.items():
        encoding = "utf-8-sig" if name.endswith(".csv") else "utf-8"  # for Excel
        assert (tmp_path / "out" / name).read_bytes() == pattern.format(FILLED).encode(encoding)
    assert gzip.decompress((tmp_path / "out" / "d.txt.gz").read_bytes()) == FILLED.encode()


@pytest.mark.parametrize("verb", ["analyze", "rewrite"])
def test_the_input_is_never_replaced(command, tmp_path, verb):
    (tmp_path / "a.txt").write_text(STORY, encoding="utf-8")
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert command(verb, tmp_path / "a.txt", "-o", tmp_path / "link.txt").status == 1
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == STORY


def test_missing_files_give_error_records_and_spare_the_earlier_output(command, tmp_path):
    missing = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    assert [result["id"] for result in results(command("analyze", *missing))] == [
        *map(str, missing)
    ]
    (tmp_path / "out").write_text("earlier")
    assert command("analyze", *missing, "-o", tmp_path / "out").status == 1
    assert (tmp_path / "out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("verb", "output"),
    [("analyze", "out.jsonl"), ("analyze", "out.html"), ("analyze", "out.csv"), ("rewrite", "out")],
)
def test_an_output_inside_the_input_folder_is_not_read_back(command, tmp_path, verb, output):
    (tmp_path / "a.txt").write_text("It rained.")
    contents = []
    for _ in range(2):
        assert command(verb, tmp_path, "-o", tmp_path / output).status == 0
        contents.append({path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()})
    assert (contents[1], len(contents[1])) == (contents[0], 2)


def test_a_last_slash_makes_the_output_a_folder(command, tmp_path):
    (tmp_path / "a.txt").write_text("The end.")
    assert command("rewrite", tmp_path / "a.txt", "-o", f"{tmp_path}/new/").status == 0
    assert (tmp_path / "new" / "a.txt").read_text() == "The end."
