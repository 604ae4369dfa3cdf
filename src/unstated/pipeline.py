"""One record through the models: segment, encode each window once, and run the heads on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar

from unstated.analysis import Reference, Sentence, Turn, Zero
from unstated.document import Document
from unstated.errors import InputError, ModelError
from unstated.formats.markup.answers import chat_prose, within_reach
from unstated.formats.records import Record, parse_record
from unstated.formats.transcripts import pasted_turns
from unstated.references.finder import AnaphorFinder
from unstated.references.gaps import GapFinder
from unstated.relations.finder import LONGEST_ARGUMENT, RelationFinder
from unstated.runtime.model import LanguageModel, Model
from unstated.text.history import QUESTION_WINDOW, excerpt, up_to_question
from unstated.text.language import OTHER, question_language
from unstated.text.segmentation import segment
from unstated.text.windows import Window, windows

_LEAST_GAP_OF_A_QUESTION = 0.1

_Anaphor = TypeVar("_Anaphor", Zero, Reference)
Progress = Callable[[float], None]  # is told of each share of a record, once it is read


def unwatched(share: float) -> None:
    """Not a lambda, since options are sent to other processes."""


@dataclass(frozen=True, kw_only=True)
class Options:
    lang: str | None = None  # a record's own comes first
    threshold: float | None = None
    explain: bool = False
    on_progress: Progress = unwatched


def analyze_input(model: Model, given: object, options: Options) -> Document:
    """Analyse a text or a record. An error names the record's file and line."""
    record = parse_record(given)
    try:
        return _analyze(model, record, options)
    except InputError as error:
        error.source, error.line = record.source, record.line
        raise


def _analyze(model: Model, record: Record, options: Options) -> Document:
    if record.error:
        raise record.error
    if (prose := record.prose) is not None:
        plain = replace(record, text=prose.text, turns=prose.turns or None, prose=None)
        return prose.restore(_analyze(model, plain, options))
    if chat := _chat_turns(record):
        return _analyze_chat(model, record, chat, options)
    if record.is_question:
        record, options = _as_question(record, options)
    lang, sentences = segment(record.text, record.parts, record.lang or options.lang)
    if record.pair:
        _check_pair(record)
        sentences = [replace(sentence, lang=lang) for sentence in sentences]
    document = Document(
        id=record.id,
        lang=lang,
        text=record.text,
        sentences=sentences,
        turns=record.turns,
        meta=record.meta,
    )
    languages = dict.fromkeys(sentence.lang for sentence in sentences if sentence.lang != OTHER)
    if record.gaps and "zh" not in languages:
        raise InputError(
            '"gaps" are for Chinese, and this text has none; remove them or set "lang"'
        )
    for its_lang in languages:
        numbered = [(index, s) for index, s in enumerate(sentences) if s.lang == its_lang]
        its_model = model.ready(its_lang, lambda: options.on_progress(0))
        with its_model.reading():
            _read(its_model, record, numbered, options, document)
    document.zeros.sort(key=attrgetter("offset"))
    document.references.sort(key=attrgetter("start", "end"))
    document.relations.sort(key=attrgetter("arg2.start"))
    resolving = [model[its].config for its in languages if model[its].config.architecture.has_zeros]
    if resolving:
        calibration = max(resolving, key=lambda config: config.lang == lang).calibration
        for_question = calibration.question_threshold if record.is_question else None
        document.rewrite_threshold = for_question or calibration.rewrite_threshold
    return document


def _chat_turns(record: Record) -> list[Turn] | None:
    """The turns of a chat log or of a pasted chat, where a speaker's role says what is read."""
    if record.turns is not None:
        return record.turns if record.has_roles else None
    if record.pair or record.parse or record.gaps is not None:
        return None
    return pasted_turns(record.text, is_expected=record.is_question)


def _analyze_chat(model: Model, record: Record, turns: list[Turn], options: Options) -> Document:
    if record.is_question:
        turns = within_reach(record.text, turns)
    prose, gaps = chat_prose(record.text, turns, record.gaps or [])
    plain = replace(
        record, text=prose.text, turns=prose.turns, has_roles=False, gaps=record.gaps and gaps
    )
    document = prose.restore(replace(_analyze(model, plain, options), turns=None))
    return replace(document, turns=turns)  # whole, with the markup at their edges


def _as_question(record: Record, options: Options) -> tuple[Record, Options]:
    """One model reads the whole chat, and even unlikely gaps are kept, for the query's sake."""
    turns = up_to_question(record.text, record.turns)
    lang = record.lang or options.lang
    if lang is None:
        in_reach = "\n".join(record.text[turn.start : turn.end] for turn in turns)
        lang = question_language(record.text[turns[-1].start : turns[-1].end], in_reach)
    threshold = _LEAST_GAP_OF_A_QUESTION if options.threshold is None else options.threshold
    return replace(record, turns=turns, lang=lang, pair=None), replace(options, threshold=threshold)


def _check_pair(record: Record) -> None:
    if any(end - start > LONGEST_ARGUMENT for start, end in record.parts):
        raise InputError(
            f"an argument has more than {LONGEST_ARGUMENT} characters; "
            'give the passage as "text" instead'
        )


def _read(
    model: LanguageModel,
    record: Record,
    sentences: Sequence[tuple[int, Sentence]],
    options: Options,
    document: Document,
) -> None:
    """Add what the model of one language finds in its `sentences` to `document`."""
    anaphors = _anaphor_finder(model, record, options)
    relations = RelationFinder(model, record.text, record.pair, explain=options.explain)
    for window in _windows(model, record, sentences):
        tokens = window.tokens(model.tokenizer.special, anaphors.remembered() if anaphors else ())
        encoding = model.encode(tokens["id"])
        is_last = window.ends_sentence and window.body["sentence"][-1] == sentences[-1][0]
        if anaphors:
            anaphors.read(tokens, encoding, is_last=is_last)
        if not record.is_question:
            relations.read(window, tokens, encoding, is_last=is_last)
        read = int(window.body["end"][-1] - window.body["start"][0])
        options.on_progress(read / len(record.text))
    document.relations += relations.relations
    if anaphors:
        known = len(document.entities)  # from the text's other language
        document.zeros += [_renumbered(zero, known) for zero in anaphors.zeros]
        document.references += [_renumbered(found, known) for found in anaphors.references]
        document.entities += anaphors.entities()


def _anaphor_finder(model: LanguageModel, record: Record, options: Options) -> AnaphorFinder | None:
    config, is_chinese = model.config, model.config.lang == "zh"
    if not config.architecture.has_zeros:
        if record.gaps and is_chinese:
            raise ModelError("this model was trained without zeros; use another for given gaps")
        return None
    gaps = GapFinder(
        config,
        record.text,
        given=record.gaps if is_chinese or record.gaps is None else [],
        threshold=options.threshold,
        within=_turns_with_gaps(record, config.lang),
    )
    return AnaphorFinder(model, record.text, gaps, explain=options.explain)


def _turns_with_gaps(record: Record, lang: str) -> list[Turn] | None:
    """A question needs only its own speaker's, and English otherwise has them in a last turn."""
    turns = record.turns or []
    if record.is_question:
        return [turn for turn in turns if turn.speaker == turns[-1].speaker]
    return None if lang == "zh" else turns[-1:]


def _windows(
    model: LanguageModel, record: Record, sentences: Sequence[tuple[int, Sentence]]
) -> Iterator[Window]:
    shape, tokenizer = model.config.architecture, model.tokenizer
    encoded = tokenizer.sentences(record.text, sentences, record.turns or ())
    if record.is_question and record.turns:
        chosen = excerpt(record.text, encoded, record.turns, tokenizer.special.separator)
        return windows(chosen, QUESTION_WINDOW, shape.context)
    return windows(encoded, shape.window, shape.context)


def _renumbered(anaphor: _Anaphor, by: int) -> _Anaphor:
    return (
        replace(anaphor, entity=anaphor.entity + by)
        if by and anaphor.entity is not None
        else anaphor
    )
