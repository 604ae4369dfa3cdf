import io
import re
import runpy
import sys
from pathlib import Path

import pytest

import unstated

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def example(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / f"{name}.py"))
        return capsys.readouterr().out.splitlines()

    return run


def test_the_retrieval_chat_answers_from_its_pages(example, monkeypatch):
    """These questions are complete, so the answers hold whatever the model finds."""
    typed = "星河路由器的保修期是多久？\n\n青禾净水器售价899元吗？\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    warranty, price = (line for line in example("retrieval_chat", "-") if line.startswith("answer"))
    assert ("两年" in warranty, "899元" in price) == (True, True)
    assert sum(line.startswith("searched") for line in example("retrieval_chat")) == 4


def test_subtitles_get_pronouns_and_keep_their_timings(example, tmp_path):
    cues = ["我昨天去了医院。", "觉得好多了。", "想跟你说声谢谢。"]
    text = "".join(
        f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{cue}\r\n\r\n"
        for n, cue in enumerate(cues, 1)
    )
    (tmp_path / "a.srt").write_bytes(text.encode("gbk"))
    example("restore_subtitles", tmp_path / "a.srt", tmp_path / "b.srt")
    restored = (tmp_path / "b.srt").read_bytes().decode()
    assert restored.count("我") > 1
    assert re.sub("[我你他她它]", "", restored) == re.sub("[我你]", "", text)


def test_a_dataset_gains_columns(example):
    assert (
        "'rewritten': '小王去了超市。小王买了两瓶水。', 'gaps': [7]"
        in example("annotate_a_dataset")[0]
    )


def test_fine_tuning_learns_a_correction_and_keeps_the_other_language(example, tmp_path):
    before, after = (
        float(line.split()[-1]) for line in example("fine_tune_on_corrections", tmp_path)
    )
    assert after > before + 0.1
    assert unstated.load(tmp_path)("他来了。坐下了。") == unstated.analyze("他来了。坐下了。")
