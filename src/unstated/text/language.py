"""Which language each sentence is in."""

import re
from collections.abc import Sequence

import regex

from unstated.document import Sentence, Span
from unstated.errors import InputError
from unstated.text.script import HAN

LANGUAGES = ("zh", "en")

_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Han}\p{Common}]")
_FEWEST_ENGLISH_WORDS = 4  # "OK" or "iPhone X" in a Chinese text is Chinese


def main_language(text: str) -> str:
    """The language of most of the text. Other scripts are refused."""
    han, words = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
    letters = han + sum(map(len, _LATIN_WORD.findall(text)))
    kana, other = len(_KANA.findall(text)), len(_OTHER_LETTER.findall(text))
    if other > letters or (kana > 1 and kana > letters / 4):
        name = "Japanese" if kana > other / 2 else "neither Chinese nor English"
        raise InputError(
            f"the text seems to be {name}, and only Chinese and English are supported; "
            "set the language to zh or en to analyse it anyway"
        )
    return "zh" if han and han >= words else "en"


def with_languages(text: str, spans: Sequence[Span], main: str) -> list[Sentence]:
    return [Sentence(start, end, _language(text[start:end], main)) for start, end in spans]


def _language(sentence: str, main: str) -> str:
    han, words = len(_HAN.findall(sentence)), len(_LATIN_WORD.findall(sentence))
    if main == "zh":
        return "en" if words >= _FEWEST_ENGLISH_WORDS and words > 3 * han else "zh"
    return "zh" if han > words else "en"
