"""Sentences as encoder tokens that remember their place in the text.

The text is cut into pieces first: a Chinese character, a word, a number, a URL, an emoji or a
mark. Each piece is folded and encoded alone, so offsets are exact with any tokenizer, and nothing
can be predicted inside a piece.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from unstated.analysis import Sentence, Turn
from unstated.support.memo import for_short_texts
from unstated.text.hyphens import LINE_HYPHEN, unbroken
from unstated.text.script import HAN, URL, simplified
from unstated.text.sentences import COLOUR_CODE, after_list_mark, trim
from unstated.text.stops import CITATION

Tokens = NDArray[np.void]
Indices = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Kind(IntEnum):
    WORD = 0
    MARK = 1  # quotes, brackets and symbols
    PAUSE = 2  # punctuation that ends a clause
    BREAK = 3  # the end of a turn, of an unpunctuated line or of the text
    SPECIAL = 4  # the encoder's own tokens


TOKEN = np.dtype(
    [
        ("id", np.int64),
        ("start", np.int64),
        ("end", np.int64),
        ("sentence", np.int64),
        ("kind", np.int8),
        ("opens_piece", np.bool_),
        ("closes_piece", np.bool_),
        ("in_memory", np.bool_),
        ("in_body", np.bool_),
        ("speaker", np.int16),  # numbered as they first speak; 0 is unknown, or no dialogue
    ]
)
_UNPLACED = False, False, 0  # the last three fields

_LETTER = r"[[\p{L}\p{M}\p{Nd}]--\p{Han}]"
_PIECE = regex.compile(
    rf"{COLOUR_CODE}|{URL}"
    r"|[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"
    rf"|(?![\d#*]\ufe0f?\u20e3){_LETTER}+"
    rf"(?:(?:{LINE_HYPHEN}|['’_.-]|(?<=\d)[,:：．](?=\d)){_LETTER}+)*"
    r"|\s+|…+|\.{2,}|—+|\X",
    regex.VERSION1,
)
_CLITIC = r"['’](?i:s|re|ll|ve|d)\b"
_PIECE_OR_CLITIC = regex.compile(
    rf"(?<=\w){_CLITIC}|[A-Za-z][A-Za-z-]{{0,40}}(?={_CLITIC})|{_PIECE.pattern}", regex.VERSION1
)
_MOST_TOKENS_IN_A_PIECE = 12  # the tail of a URL or a hash says nothing about the discourse
_PAUSES = frozenset("，,。.！!？?；;：:…")
_QUOTES = dict.fromkeys("“”„「」", '"') | dict.fromkeys("‘’『』", "'")
_PUNCTUATION = {
    "zh": _QUOTES | dict(zip(",.!?;:()—–", "，。！？；：（）--", strict=True)) | {"...": "⋯"},
    "en": _QUOTES | {"。": ".", "、": ","},
}
_SPACED_CODES = re.compile(rf"\s(?:{COLOUR_CODE})+")
_FINAL_CITATIONS = re.compile(rf"(?<=[。！？.!?”\"]){CITATION}+$")
_HAN_RUN = re.compile(f"[{HAN}]+")
_SPACED_HAN = re.compile(f"(?<=[{HAN}])[ \u3000]+(?=[{HAN}])")
_SPACED_MARK = re.compile(f"[{HAN}] [，。？！]")


@dataclass(frozen=True)
class SpecialIds:
    start: int
    separator: int
    memory: int  # closes each mention that is carried in from an earlier window


def joined(parts: Sequence[Tokens]) -> Tokens:
    """As `np.concatenate`, which is many times slower on records than on their bytes."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), TOKEN)


def fold(piece: str, lang: str) -> str:
    """What the model sees: one width, one kind of quote, and simplified characters."""
    piece = unicodedata.normalize("NFKC", unbroken(piece).encode("utf-8", "replace").decode())
    piece = "..." if piece.startswith("..") else piece.replace("’", "'")
    piece = piece[0] if piece.startswith("—") else piece
    piece = _PUNCTUATION[lang].get(piece, piece)
    return simplified(piece.lower()) if lang == "zh" else piece


class SentenceTokenizer:
    def __init__(
        self, tokenizer: Tokenizer, special: SpecialIds, lang: str, *, splits_clitics: bool = False
    ) -> None:
        """With `splits_clitics`, the "'s" of "Nadia's" is a piece, so that the name is a span."""
        self._pieces = _PIECE_OR_CLITIC if splits_clitics else _PIECE
        self.tokenizer = tokenizer
        self.special = special
        self.lang = lang
        self._encode = lru_cache(maxsize=1 << 16)(self._encode_piece)
        self._tokens = for_short_texts(longest=200, count=4096)(self._tokens_from)

    def sentences(
        self, text: str, numbered: Sequence[tuple[int, Sentence]], turns: Sequence[Turn]
    ) -> Iterator[Tokens]:
        """Each sentence's tokens, with a break after the last of each turn and of the text."""
        ends = {trim(text, turn.start, turn.end).end for turn in turns}
        ends.update(sentence.end for _, sentence in numbered[-1:])
        starts = [turn.start for turn in turns]
        numbers: dict[str | None, int] = {None: 0}
        speakers = [numbers.setdefault(turn.speaker, len(numbers) % 30_000) for turn in turns]
        for index, sentence in numbered:
            tokens = self(text, sentence, index, ends)
            if turns:
                tokens["speaker"] = speakers[bisect_right(starts, sentence.start) - 1]
            yield tokens

    def __call__(self, text: str, sentence: Sentence, index: int, ends: Collection[int]) -> Tokens:
        """The tokens of sentence number `index`. A break follows each offset in `ends`."""
        before = min(sentence.start, 1)  # a space there belongs to the first word
        origin = sentence.start - before
        tokens = joined([self._tokens(text[origin : sentence.end], before, sentence.end in ends)])
        tokens["start"] += origin
        tokens["end"] += origin
        tokens["sentence"] = index
        return tokens

    def _tokens_from(self, text: str, first_character: int, ends_turn: bool) -> Tokens:
        opening = after_list_mark(text, first_character, len(text))
        line = _FINAL_CITATIONS.sub("", text[opening:])
        spaced = {codes.end() for codes in _SPACED_CODES.finditer(line)} if "\x1b" in line else ()
        commas = _spaces_for_commas(line) if self.lang == "zh" else set()
        rows = []
        for match in self._pieces.finditer(line):
            first, last = match.span()
            if (line[first].isspace() and first not in commas) or line[first] == "\x1b":
                continue
            start, end = opening + first, opening + last
            if first in spaced:  # the space before this word is behind a colour code
                ids, kind = self.piece(f" {match[0]}", 1, 1 + last - first)
            else:
                ids, kind = self.piece(text, start, end)
            if len(ids) == 1:  # nearly always, and this loop is the runtime's hottest
                rows.append((ids[0], start, end, 0, kind, True, True, *_UNPLACED))
            else:
                rows += [
                    (id_, start, end, 0, kind, place == 1, place == len(ids), *_UNPLACED)
                    for place, id_ in enumerate(ids, 1)
                ]
        is_punctuated = any(row[4] == Kind.PAUSE for row in rows[-2:]) and rows[-1][4] != Kind.WORD
        if ends_turn or not is_punctuated:
            place = len(text), len(text), 0
            rows.append((self.special.separator, *place, Kind.BREAK, True, True, *_UNPLACED))
        return np.array(rows, dtype=TOKEN)

    def piece(self, text: str, start: int, end: int) -> tuple[list[int], int]:
        """The ids and the kind of one piece. Spaces are a piece only where they part clauses."""
        is_spaced = self.lang != "zh" and text[start - 1 : start].isspace()
        return self._encode("，" if text[start].isspace() else text[start:end], is_spaced)

    def _encode_piece(self, piece: str, after_space: bool) -> tuple[list[int], int]:
        # Byte-level vocabularies keep the space before a word in its token.
        folded = " " * after_space + fold(piece, self.lang)
        ids = self.tokenizer.encode(folded, add_special_tokens=False).ids
        if any(character.isalnum() for character in piece):
            kind = Kind.WORD
        else:
            kind = Kind.PAUSE if piece[0] in _PAUSES or folded.strip() in _PAUSES else Kind.MARK
        return ids[:_MOST_TOKENS_IN_A_PIECE], kind.value


def _spaces_for_commas(line: str) -> set[int]:
    """Chat and subtitles part clauses with spaces; segmented text parts words with them."""
    spaces = {match.start() for match in _SPACED_HAN.finditer(line)}
    runs = _HAN_RUN.findall(line)
    parts_words = len(spaces) >= 2 and sum(map(len, runs)) <= 2.7 * len(runs)
    return set() if parts_words or _SPACED_MARK.search(line) else spaces
