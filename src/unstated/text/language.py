"""Which language each sentence is in."""

import logging
import re
from collections.abc import Sequence

import regex

from unstated.analysis import Sentence, Span
from unstated.errors import InputError
from unstated.text.script import HAN, URL

logger = logging.getLogger(__name__)

LANGUAGES = ("zh", "en")
OTHER = "other"

_FEWEST_WORDS = 4
_URL = re.compile(URL)
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+(?:['’]\p{Latin}+)?")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Han}\p{Common}]")
_JAPANESE_GRAMMAR = re.compile("[のはがをにでとへもだすたてる]")
_PLAIN_WORD = regex.compile(
    r"(?<!\p{Latin})\p{Ll}\p{Latin}*|(?<=^|[.!?]\s)\p{Lu}\p{Ll}+"
)  # no name
_ENGLISH = frozenset(
    "the of and to is are were be been has have had it its that this with for from by at not but "
    "he she they we you his her their our your my what who which will would can there it's".split()
)
# Function words of the larger languages in Latin script, less those that English shares.
_FOREIGN = frozenset(
    "le la les un une des du de est sont était été il elle ils nous vous je que qui pas pour "
    "dans avec sur au aux ce c'est der das den dem ein eine und ist sind wurde nicht ich sie wir "
    "mit von zu auf für es er el los las una del y por con para fue está estaba pero muy se su "
    "os uma não foi com em che di è della sono gli per stata het een niet ik zijn werd och "
    "att är det og ikke yang tidak ini itu ve bir bu nie się jest không của và là".split()
)


class LanguageError(InputError):
    code = "unsupported_language"


def with_languages(text: str, spans: Sequence[Span]) -> tuple[str, list[Sentence]]:
    """The main language and the sentences. A text that is mostly in another one is refused."""
    foreign = {span for span in spans if _foreign(_URL.sub(" ", text[slice(*span)]), fewest=4)}
    is_aside = foreign and sum(end - start for start, end in foreign) < len(text) / 2
    main = main_language(
        " ".join(text[slice(*s)] for s in spans if s not in foreign) if is_aside else text
    )
    sentences = [
        Sentence(*span, OTHER if span in foreign else _language(text[slice(*span)], main))
        for span in spans
    ]
    if foreign:
        logger.warning(
            "%d sentence(s) are neither Chinese nor English and are not analysed, the first at "
            "offset %d",
            len(foreign),
            min(foreign).start,
        )
    return main, sentences


def main_language(text: str) -> str:
    # Pieces from all through a long text tell as much as the whole.
    step = max(len(text) // 200, 500)
    sample = _URL.sub(" ", " ".join(text[at : at + 500] for at in range(0, len(text), step)))
    if name := _foreign(sample):
        raise LanguageError(
            f"the text seems to be {name}, and only Chinese and English are supported; "
            "set the language to zh or en to analyse it anyway"
        )
    return "zh" if _is_chinese(sample) else "en"


def _language(sentence: str, main: str) -> str:
    sentence = _URL.sub(" ", sentence)
    if main == "en":
        return "zh" if _is_chinese(sentence) else "en"
    # "OK" or "iPhone X" in a Chinese text is Chinese.
    han, words = len(_HAN.findall(sentence)), _LATIN_WORD.findall(sentence)
    return "en" if len(words) > max(1, 3 * han) and any(map(str.islower, words)) else "zh"


def _is_chinese(text: str) -> bool:
    """Chinese punctuation shows that Latin words are only terms in a Chinese sentence."""
    han, has_marks = len(_HAN.findall(text)), any(mark in text for mark in "。，？！")
    return han > 0 and han * (1 + has_marks) >= len(_LATIN_WORD.findall(text))


def _foreign(text: str, fewest: int = 2) -> str | None:
    """What the text is, if `fewest` signs or more show that it is neither language."""
    kana, other = len(_KANA.findall(text)), len(_OTHER_LETTER.findall(text))
    signs = [
        word
        for word in _PLAIN_WORD.findall(text)
        if word.lower() in _FOREIGN or (not word.isascii() and word.islower() and _has_accent(word))
    ]
    if not (kana or other or signs):
        return None
    words, han = _LATIN_WORD.findall(text), len(_HAN.findall(text))
    is_more_than_a_name = kana > 5 or len(_JAPANESE_GRAMMAR.findall(text)) > 1
    if is_more_than_a_name and kana > (han + len(words)) / 3:
        return "Japanese"
    english = sum(word.lower() in _ENGLISH for word in words)
    loans_allowed = not any(word.lower() in _FOREIGN for word in signs)  # a naïve café owner
    is_frequent = len(signs) > max(2 * english, (len(words) + han) / 8)
    is_latin = is_frequent and len(set(signs)) >= fewest + loans_allowed
    is_other_script = other >= fewest and other > 2 * han + sum(map(len, words))
    return "neither Chinese nor English" if is_latin or is_other_script else None


def _has_accent(word: str) -> bool:
    return any("\x7f" < letter <= "\ufaff" and letter != "’" for letter in word)


def question_language(question: str, chat: str) -> str:
    """A question's own language, or its chat's where it is only a name or two."""
    if _HAN.search(question):
        return "zh"
    is_a_sentence = len(_LATIN_WORD.findall(question)) >= _FEWEST_WORDS
    return "en" if is_a_sentence and _HAN.search(chat) else main_language(chat)
