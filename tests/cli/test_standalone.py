import json

CHAT = [
    {"role": "user", "content": "西安天气怎么样"},
    {"role": "assistant", "content": "今天多云"},
    {"role": "user", "content": "明天有雨吗"},
]
MANUAL = "# 滤芯\n\n先关水。再拧开。\n\n## 清洗\n\n每月一次。\n"


def results(run):
    return [json.loads(line) for line in run.out.splitlines()]


def test_each_chat_gives_its_question_and_a_bad_record_its_error(command, analyzer):
    lines = [{"id": "a", "turns": CHAT}, {"id": "b", "turns": 5}]
    run = command("question", stdin="\n".join(map(json.dumps, lines)).encode())
    first, second = results(run)
    assert first == analyzer.question(lines[0]).to_dict()
    assert (first["id"], first["original"]) == ("a", "明天有雨吗")
    assert (run.status, second["id"], second["error"]["line"]) == (1, "b", 2)


def test_a_text_is_a_chat_with_a_turn_on_each_line(command):
    pasted = "\n".join(message["content"] for message in CHAT)
    assert command("question", "--text", pasted) == (0, "西安明天有雨吗\n", "")


def test_chunks_are_listed_under_their_offsets_and_headings(command):
    run = command("chunk", "--text", MANUAL, "--threshold", 1)
    assert run.out.splitlines() == [
        *("--- 0-16 滤芯", "# 滤芯", "", "先关水。再拧开。"),
        *("--- 16-29 滤芯 > 清洗", "## 清洗", "", "每月一次。"),
    ]


def test_a_table_title_heads_its_rows_chunks_in_any_number_of_processes(command, tmp_path):
    table = tmp_path / "in.csv"
    table.write_text("id,title,text\n7,滤芯,先关水。再拧开。\n8,水壶,每月洗一次。\n", "utf-8")
    run = command("chunk", table, "--size", 5, "--format", "jsonl")
    assert [[(c["start"], c["end"], c["headings"]) for c in r["chunks"]] for r in results(run)] == [
        [(0, 4, ["滤芯"]), (4, 8, ["滤芯"])],
        [(0, 6, ["水壶"])],
    ]
    assert command("chunk", table, "--size", 5, "-o", tmp_path / "o.jsonl", "--jobs", 2).status == 0
    assert (tmp_path / "o.jsonl").read_text("utf-8") == run.out


def test_a_suffix_that_holds_no_chunks_is_refused(command, tmp_path):
    run = command("chunk", "--text", MANUAL, "-o", tmp_path / "out.html")
    assert run.status == 2 and not (tmp_path / "out.html").exists()
