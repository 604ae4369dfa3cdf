"""Which language each sentence is in."""

import logging
import re
from collections.abc import Sequence

import regex

from unstated.document import Sentence, Span
from unstated.errors import InputError
from unstated.text.script import HAN, URL

logger = logging.getLogger(__name__)

LANGUAGES = ("zh", "en")
OTHER = "other"

_URL = re.compile(URL)
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+(?:['’]\p{Latin}+)?")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Han}\p{Common}]")
_FEWEST_ENGLISH_WORDS = 4  # "OK" or "iPhone X" in a Chinese text is Chinese
_ENGLISH = frozenset(
    "the of and to is are were be been has have had it its that this with for from by at not but "
    "he she they we you his her their our your my what who which will would can there it's".split()
)
# Function words of the larger languages in Latin script, less those that English shares.
_FOREIGN = frozenset(
    "le la les un une des du de et est sont était été il elle ils nous vous je que qui pas pour "
    "dans avec sur au aux ce c'est der das den dem ein eine und ist sind wurde nicht ich sie wir "
    "mit von zu auf für es er el los las una del y por con para fue está estaba pero muy se su "
    "os uma não foi com em che di è della sono gli per stata het een van niet ik zijn werd och "
    "att är det og ikke yang dan tidak ini itu ve bir bu nie się jest không của và là".split()
)


class LanguageError(InputError):
    code = "unsupported_language"


def with_languages(text: str, spans: Sequence[Span]) -> tuple[str, list[Sentence]]:
    """The main language and the sentences. A text that is mostly in another one is refused."""
    main = main_language(text)
    sentences = [Sentence(start, end, _language(text[start:end], main)) for start, end in spans]
    if others := [sentence for sentence in sentences if sentence.lang == OTHER]:
        logger.warning(
            "%d sentence(s) are neither Chinese nor English and are not analysed, the first at "
            "offset %d",
            *(len(others), others[0].start),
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
    han = len(_HAN.findall(sample))
    return "zh" if han and han >= len(_LATIN_WORD.findall(sample)) else "en"


def _language(sentence: str, main: str) -> str:
    sentence = _URL.sub(" ", sentence)
    if _foreign(sentence, fewest=4):
        return OTHER
    han, words = len(_HAN.findall(sentence)), len(_LATIN_WORD.findall(sentence))
    if main == "zh":
        return "en" if words >= _FEWEST_ENGLISH_WORDS and words > 3 * han else "zh"
    return "zh" if han > words else "en"


def _foreign(text: str, fewest: int = 2) -> str | None:
    """What the text is, if `fewest` signs or more show that it is neither language."""
    words, han = _LATIN_WORD.findall(text), len(_HAN.findall(text))
    kana, other = len(_KANA.findall(text)), len(_OTHER_LETTER.findall(text))
    if kana >= fewest and kana > (han + len(words)) / 3:
        return "Japanese"
    english = sum(word.lower() in _ENGLISH for word in words)
    # Names bring their particles and accents into English, so capitalised words say little.
    signs = {w for w in words if w.lower() in _FOREIGN or (w.islower() and not _is_plain(w))}
    count = sum(word in signs for word in words)
    is_latin = len(signs) >= fewest and count > 2 * english and count > (len(words) + han) / 8
    is_other_script = other >= fewest and other > han + sum(map(len, words))
    return "neither Chinese nor English" if is_latin or is_other_script else None


def _is_plain(word: str) -> bool:
    return all(letter.isascii() or letter == "’" or letter > "\ufaff" for letter in word)
