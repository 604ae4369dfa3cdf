import pytest

from unstated import InputError
from unstated.formats.markup.substation import substation_prose

HEAD = """\
[Script Info]
Title: 来了。走了。

[V4+ Styles]
Format: Name, Fontname
Style: Default,黑体

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def cue(text, name="", kind="Dialogue"):
    return f"{kind}: 0,0:00:01.00,0:00:02.00,Default,{name},0,0,0,,{text}\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_names_open_turns_and_overrides_drawings_and_comments_are_not_read(end):
    cues = [
        cue(r"{\i1}Yes,\hthe match{\i0}\Nwas off.", "Ann"),
        cue("Not this.", kind="Comment"),
        cue(r"{\p1}m 0 0 l 9 9{\p0}", "Sign"),
        cue(r"{a note\N}Why?", "Bo"),
    ]
    prose = substation_prose("".join([HEAD, *cues]).replace("\n", end))
    assert [(turn.speaker, prose.text[turn.start : turn.end]) for turn in prose.turns] == [
        ("Ann", "Yes, the match was off."),
        ("Bo", "Why?"),
    ]


def test_only_the_cues_text_is_edited(command, tmp_path):
    def script(name):
        return HEAD + cue("小王去了超市。") + cue(rf"{{\i1}}{name}买了两瓶水。")

    (tmp_path / "a.ass").write_bytes(script("").encode("utf-8-sig"))
    assert command("rewrite", tmp_path / "a.ass") == (0, "\ufeff" + script("小王"), "")


def test_a_cue_with_too_few_fields_is_named():
    with pytest.raises(InputError, match="line 10: this cue has 2 fields"):
        substation_prose(HEAD + "Dialogue: 0,好\n")
