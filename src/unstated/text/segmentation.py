"""A text as sentences with languages: the first step of both training and inference."""

from collections.abc import Sequence

from unstated.analysis import Sentence, Span
from unstated.text.language import with_languages
from unstated.text.sentences import split_sentences


def segment(text: str, parts: Sequence[Span], lang: str | None) -> tuple[str, list[Sentence]]:
    """The main language and the sentences, none of which crosses a turn or argument in `parts`.

    A given `lang` holds for every sentence.
    """
    spans = [
        span for part in parts or [Span(0, len(text))] for span in split_sentences(text, *part)
    ]
    if lang:
        return lang, [Sentence(start, end, lang) for start, end in spans]
    return with_languages(text, spans)
