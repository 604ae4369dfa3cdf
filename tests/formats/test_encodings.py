import gzip

import pytest

import unstated
from unstated.support import limits

SIMPLE = "小王去了超市。\r\n买了两瓶水。\r好。\n"
TRADITIONAL = "小王去了超市。\n買了兩瓶水，然後回家了。"
WESTERN = "The café didn’t open — “sorry”, £5."


def read(tmp_path, content, name="a.txt", **options):
    (tmp_path / name).write_bytes(content)
    return list(unstated.read(tmp_path / name, **options))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (SIMPLE, name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk")
        ),
        *((TRADITIONAL, name) for name in ("big5", "gb18030")),
        *((WESTERN, name) for name in ("cp1252", "utf-16-le", "utf-8")),
        ("plain\n" * 20_000 + SIMPLE, "gbk"),
        ("plain " * 20_000 + SIMPLE, "gbk"),
        *((text, "gbk") for text in ("一直没去学校。", "小王为什么没去学校")),
        *((text, "utf-8") for text in ("α and β", "Матч", "5 µΩ", "Łódź")),
        *((text, "utf-8") for text in ("1,Noë Dügô-Raçrämâ,2024", "It rained.\0\nWe left.")),
        ("他的名字里有个𠮷字，很少见。", "gb18030"),
    ],
    ids=lambda value: value[:9],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_encoding_is_detected_and_line_ends_are_kept(tmp_path, caplog, text, encoding, pack):
    (record,) = read(tmp_path, pack(text.encode(encoding)))
    assert (record.text, record.error, caplog.text) == (text, None, "")


def test_a_guess_is_reported_and_can_be_overruled(command, tmp_path):
    (tmp_path / "a.txt").write_bytes(SIMPLE.encode("gbk"))
    assert "a.txt is read as gb18030" in command("analyze", tmp_path / "a.txt").err
    too_short = b"\xb0\xaa"  # 蔼 in GBK and 高 in Big5
    assert read(tmp_path, too_short, encoding="big5")[0].text == "高"


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)),
        b"%PDF-1.7\n",
        b"abc\xff\x81",
        b"\xff\xfe\xfa",
        "Матч отменили из-за дождя.".encode("cp1251"),
    ],
)
def test_undecodable_bytes_are_refused(tmp_path, content):
    assert read(tmp_path, content)[0].error.code == "bad_encoding"


def test_a_bad_byte_spoils_only_its_own_record(tmp_path):
    line = '{"text": "小王去了超市。"}\n'.encode()
    records = read(tmp_path, line + b'{"text": "\xff"}\n' + line, "a.jsonl")
    assert [(record.line, bool(record.error)) for record in records] == [
        (1, False),
        (2, True),
        (3, False),
    ]


def test_a_bad_byte_in_a_document_is_named_with_its_line(tmp_path):
    (record,) = read(tmp_path, "好的。\r\n".encode() * 20_000 + b"\xff")
    assert (record.error.code, record.line) == ("bad_encoding", 20_001)


def test_a_cut_gzip_file_gives_its_records_and_then_an_error(tmp_path):
    content = gzip.compress(b"".join(b'{"text": "%d"}\n' % n for n in range(5000)))
    *whole, last = read(tmp_path, content[:-500], "a.jsonl.gz")
    assert [record.text for record in whole] == [str(n) for n in range(len(whole))]
    assert len(whole) > 4000
    assert "damaged" in last.error.message


def test_limits_are_enforced(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    (bomb,) = read(tmp_path, gzip.compress(b'{"text": "a"}\n' * 100_000), "a.jsonl.gz")
    long, after = read(tmp_path, b"a" * 5000 + b'\n{"text": "b"}', "a.jsonl")
    (document,) = read(tmp_path, (b"a" * 999 + b"\n") * 5001)
    assert [record.error.code for record in (bomb, long, document)] == ["too_large"] * 3
    assert (after.text, after.line) == ("b", 2)
