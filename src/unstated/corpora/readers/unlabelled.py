"""Real text and chats as examples with no labels. All of it counts as the training split."""

from collections.abc import Callable, Iterable
from pathlib import Path

from unstated.corpora.examples import Example, Reading, Split
from unstated.corpora.readers.chats import Chat
from unstated.corpora.readers.texts import Text
from unstated.text.language import main_language
from unstated.text.turns import laid_out

_SAMPLE = 2000  # characters that tell the language


def reader(
    lang: str, genre: str, documents: Callable[..., Iterable[Text | Chat]], *arguments: object
) -> Callable[[Path, Split], Reading]:
    """Reads `documents(folder, *arguments)`. Where `lang` is "zh+en", each text tells its own."""

    def example(document: Text | Chat) -> Example:
        text, turns = (
            laid_out(document.turns) if isinstance(document, Chat) else (document.text, [])
        )
        its_lang = main_language(text[:_SAMPLE]) if "+" in lang else lang
        return Example(document.id, its_lang, genre, text, tuple(turns))

    return lambda folder, split: Reading([*map(example, documents(folder, *arguments))])
