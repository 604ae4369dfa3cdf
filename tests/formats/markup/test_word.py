import zipfile

import pytest

import unstated
from unstated.support import limits

W = 'xmlns="{0}" xmlns:w="{0}"'.format(
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
)
STYLES = """
<style w:styleId="1"><name w:val="heading 1"/></style>
<style w:styleId="Mine"><name w:val="Mine"/><basedOn w:val="1"/></style>"""
BODY = """
<p><pPr><pStyle w:val="Mine"/><tabs><tab/></tabs></pPr><r><t>日记</t></r></p><p/>
<p><pPr><outlineLvl w:val="1"/></pPr><r><t>周一</t></r></p>
<p><r><t>小王去</t></r><del><r><delText>过</delText></r></del><ins><r><t>了</t></r></ins>
<hyperlink><r><t>超市</t></r></hyperlink><r><instrText>PAGE</instrText><t>。买了两瓶水。</t></r></p>
<tbl><tr><tc><p><r><t>A</t><tab/><t>B</t><AlternateContent>
<Choice><p><r><t>框</t></r></p></Choice><Fallback><p><r><t>框</t></r></p></Fallback>
</AlternateContent></r></p></tc></tr></tbl>"""
TEXT = "日记\n\n周一\n\n小王去了超市。{}买了两瓶水。\n\nA\tB\n\n框\n\n注"


@pytest.fixture
def diary(tmp_path):
    parts = {"footnotes": "<p><r><t>注</t></r></p>", "styles": STYLES, "document": BODY}
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<{name} {W}>{content}</{name}>")
    return tmp_path / "a.docx"


def test_a_document_gives_its_text_as_shown_and_its_headings(analyzer, diary):
    (record,) = unstated.read(diary)
    result = analyzer(record)
    assert result.text == TEXT.format("")
    assert [(h.start, h.end, h.level) for h in result.headings] == [(0, 2, 1), (4, 6, 2)]
    assert result.text.index("买") in [zero.offset for zero in result.zeros]
    assert analyzer.chunks(record, size=10)[-1].headings == ["日记", "周一"]


def test_rewriting_gives_the_text_and_never_a_false_document(command, diary):
    as_text = command("rewrite", "--format", "text", "--lang", "zh", stdin=diary.read_bytes())
    assert "小王去了超市。小王买了两瓶水。\n\nA" in as_text.out
    assert "--format text" in command("rewrite", diary, "-o", diary.with_name("b.docx")).err
    assert not diary.with_name("b.docx").exists()
    in_a_folder = command("rewrite", diary.parent)
    assert (in_a_folder.status, "a.docx is left out" in in_a_folder.err) == (0, True)


def test_a_damaged_or_huge_document_is_refused(diary, monkeypatch):
    monkeypatch.setattr(limits, "WORD_BYTES", 100)
    assert next(unstated.read(diary)).error.code == "too_large"
    diary.write_bytes(diary.read_bytes()[:-30])
    assert "no readable Word document" in next(unstated.read(diary)).error.message
