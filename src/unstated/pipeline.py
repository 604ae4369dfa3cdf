"""One record through the models: segment, encode each window once, and run the heads on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from unstated.analysis import Relation, Sentence, Zero
from unstated.document import Document
from unstated.errors import InputError, ModelError
from unstated.formats.records import Record, parse_record
from unstated.references.finder import ZeroFinder
from unstated.relations.finder import LONGEST_ARGUMENT, RelationFinder
from unstated.runtime.model import LanguageModel, Model
from unstated.text.language import OTHER
from unstated.text.segmentation import segment
from unstated.text.windows import windows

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
    if prose := record.prose:
        plain = replace(record, text=prose.text, turns=prose.turns or None, prose=None)
        return prose.restore(_analyze(model, plain, options))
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
            zeros, relations = _read(its_model, record, numbered, options)
        document.zeros += zeros
        document.relations += relations
    document.relations.sort(key=lambda relation: relation.arg2.start)
    if "zh" in languages:
        document.rewrite_threshold = model["zh"].config.calibration.rewrite_threshold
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
    options: Options,
) -> tuple[list[Zero], list[Relation]]:
    zeros, shape = None, model.config.architecture
    if shape.has_zeros:
        zeros = ZeroFinder(
            model,
            record.text,
            gaps=record.gaps,
            threshold=options.threshold,
            explain=options.explain,
        )
    elif record.gaps and model.config.lang == "zh":
        raise ModelError("this model was trained without zeros; use another for given gaps")
    relations = RelationFinder(model, record.text, record.pair, explain=options.explain)
    encoded = model.tokenizer.sentences(record.text, sentences, record.turns or ())
    for window in windows(encoded, shape.window, shape.context):
        tokens = window.tokens(model.tokenizer.special, zeros.memory if zeros else ())
        encoding = model.encode(tokens["id"])
        is_last = window.ends_sentence and window.body["sentence"][-1] == sentences[-1][0]
        if zeros:
            zeros.read(tokens, encoding, is_last=is_last)
        relations.read(window, tokens, encoding, is_last=is_last)
        options.on_progress(
            int(window.body["end"][-1] - window.body["start"][0]) / len(record.text)
        )
    return zeros.zeros if zeros else [], relations.relations
