"""One record through the models: segment, encode each window once, and run the heads on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from unstated.document import Document, Relation, Sentence, Zero
from unstated.errors import InputError, ModelError
from unstated.formats.records import Record
from unstated.relations.finder import LONGEST_ARGUMENT, RelationFinder
from unstated.runtime.model import LanguageModel, Model
from unstated.text.segmenting import segment
from unstated.text.windows import windows
from unstated.zeros.finder import ZeroFinder

OnProgress = Callable[[float], None]  # called with the number of characters just read


def analyze_record(
    model: Model, record: Record, threshold: float | None, on_progress: OnProgress
) -> Document:
    lang, sentences = segment(record.text, record.parts, record.lang)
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
    languages = dict.fromkeys(sentence.lang for sentence in sentences)
    if record.gaps and "zh" not in languages:
        raise InputError(
            '"gaps" are for Chinese, and this text has none; remove them or set "lang"'
        )
    for its_lang in languages:
        numbered = [(index, s) for index, s in enumerate(sentences) if s.lang == its_lang]
        zeros, relations = _read(model[its_lang], record, numbered, threshold, on_progress)
        document.zeros += zeros
        document.relations += relations
    document.relations.sort(key=lambda relation: relation.arg2.start)
    if "zh" in languages:
        document.rewrite_threshold = model.configs["zh"].calibration.rewrite_threshold
    return document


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
    threshold: float | None,
    on_progress: OnProgress,
) -> tuple[list[Zero], list[Relation]]:
    zeros = None
    if model.config.architecture.has_zeros:
        zeros = ZeroFinder(model, record.text, gaps=record.gaps, threshold=threshold)
    elif record.gaps and model.config.lang == "zh":
        raise ModelError("this model was trained without zeros; use another for given gaps")
    relations = RelationFinder(model, record.text, record.pair)
    for window in windows(model.tokenizer.sentences(record.text, sentences, record.turns or ())):
        tokens = window.tokens(model.tokenizer.special, zeros.memory if zeros else ())
        encoding = model.encode(tokens)
        is_last = window.ends_sentence and window.body["sentence"][-1] == sentences[-1][0]
        if zeros:
            zeros.read(tokens, encoding, is_last=is_last)
        relations.read(window, tokens, encoding, is_last=is_last)
        on_progress(int(window.body["end"][-1] - window.body["start"][0]))
    return zeros.zeros if zeros else [], relations.relations
