"""What a search engine is asked: the question, and the words that it probably depends on."""

import re
from collections.abc import Iterator

from unstated.analysis import Analysis, Reference, Turn, Zero
from unstated.rewriting.contrasts import wording_of
from unstated.rewriting.edits import spoken
from unstated.rewriting.naming import Choice, Namer
from unstated.rewriting.proposals import name_for
from unstated.text.pro_forms import is_pro_form

# A wrong name costs a search far less than a missing one.
_LEAST_CONFIDENCE = 0.03
_LEAST_SHARE = 0.4  # of the best name's confidence
_MOST_TOPIC_WORDS = 40
_STEM = 5  # letters
_WORD = re.compile(r"[^\W_]{2,}")
_FUNCTION_WORDS = frozenset(
    "about after again all also am an and any are around as at be because been before "
    "best both but by can compare could did do does don example explain first for from "
    "get give good had has have hello help here hi how if in into is just know last like "
    "ll make makes many may mean more most much need no not now of ok okay on one only or "
    "other out over please re really same say second should so some such tell than thank "
    "thanks the then there thing think three to too two up use ve very want was way well "
    "were what when where which while who whom whose why will with work would yes".split()
)


def query(namer: Namer, turn: Turn, question: str, choice: Choice) -> str:
    names = _probable_names(namer.analysis, turn, choice)
    words = [question, *(name for name in names if name not in question)]
    points_back = bool(names or namer.contrasts_within(turn.start, turn.end))
    is_asked_again = any(edit.kind == "contrast" for edit in choice.edits)
    wants_topic = namer.analysis.lang == "en" and not is_asked_again
    if wants_topic and (topic := _topic(namer, turn, question, points_back)):
        words += [question, *topic]  # said twice, the question outweighs its topic
    return " ".join(words)


def _probable_names(analysis: Analysis, turn: Turn, choice: Choice) -> list[str]:
    anaphors: list[Zero | Reference] = [
        *(zero for zero in analysis.zeros if zero.offset >= turn.start),
        *(r for r in analysis.references if r.start >= turn.start and r.kind != "contrast"),
    ]
    scored = [
        (one.name, one.confidence) for one, _ in choice.refused if one.edit.kind == "contrast"
    ]
    scored += [
        (name, anaphor.score * candidate.score)
        for anaphor in anaphors
        for candidate in anaphor.candidates
        if not is_pro_form(name := name_for(analysis, candidate, analysis.lang))
    ]
    least = max([_LEAST_CONFIDENCE, *(_LEAST_SHARE * score for _, score in scored)])
    return list(dict.fromkeys(name for name, score in scored if score >= least))


def _topic(namer: Namer, turn: Turn, question: str, points_back: bool) -> list[str]:
    """The previous question's words, unless this one has nothing to do with the chat so far.

    English often leaves its topic unsaid where Chinese would have a gap.
    """
    analysis = namer.analysis
    earlier = [t for t in analysis.turns or [] if t.start < turn.start]
    asked = [t for t in earlier if t.speaker == turn.speaker]
    if not asked:
        return []
    history = spoken(analysis, [], earlier[0].start, turn.start)
    own, known = ({word[:_STEM] for word in _content_words(t)} for t in (question, history))
    is_vague = not own and "?" in question
    if not (points_back or is_vague or own & known):
        return []
    previous = wording_of(namer, asked[-1].start, asked[-1].end)
    return list(dict.fromkeys(_content_words(previous)))[:_MOST_TOPIC_WORDS]


def _content_words(text: str) -> Iterator[str]:
    words = _WORD.findall(text.lower())
    return (word for word in words if word not in _FUNCTION_WORDS and not is_pro_form(word))
