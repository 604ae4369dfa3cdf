"""For LangChain: a `Runnable` that gives a chat's last question, and a text splitter."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from unstated.analysis import Chunk
from unstated.analyzer import Analyzer
from unstated.errors import MissingExtraError

try:
    from langchain_core.documents import Document
    from langchain_core.messages import BaseMessage
    from langchain_core.prompt_values import PromptValue
    from langchain_core.runnables import Runnable, RunnableConfig
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    raise MissingExtraError("langchain") from error

__all__ = ["StandaloneQuestion", "StandaloneTextSplitter"]


class StandaloneQuestion(Runnable[Any, str]):
    """Makes a chat's last question stand alone. With `for_search` it gives the search query.

    It takes messages, a prompt's value, `{"messages"}`, or `{"input", "chat_history"}`.
    """

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        for_search: bool = False,
        lang: str | None = None,
        threshold: float | None = None,
    ) -> None:
        self._analyzer = analyzer or Analyzer()
        self._for_search, self._lang, self._threshold = for_search, lang, threshold

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> str:
        return self._call_with_config(self._question, input, config)

    def _question(self, given: Any) -> str:
        asked = self._analyzer.question(_chat(given), self._lang, threshold=self._threshold)
        return asked.query if self._for_search else asked.text


class StandaloneTextSplitter(TextSplitter):
    """Cuts chunks that stand alone. With `for_search` they also hold headings and likely names.

    A document's `title` is read from its metadata. Each chunk's gains `start_index`, `end_index`
    and `headings`.
    """

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        chunk_size: int = 400,
        for_search: bool = False,
        lang: str | None = None,
        threshold: float | None = None,
    ) -> None:
        super().__init__(chunk_size=chunk_size, chunk_overlap=0)
        self._analyzer = analyzer or Analyzer()
        self._for_search, self._lang, self._threshold = for_search, lang, threshold

    def split_text(self, text: str) -> list[str]:
        return [self._content(chunk) for chunk in self._chunks(text, None)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        return [
            Document(self._content(chunk), metadata=deepcopy(metadata) | _place(chunk))
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for chunk in self._chunks(text, metadata.get("title"))
        ]

    def _chunks(self, text: str, title: str | None) -> list[Chunk]:
        chunks = self._analyzer.chunks(
            text, self._chunk_size, title, lang=self._lang, threshold=self._threshold
        )
        return [chunk for chunk in chunks if chunk.text.strip()]

    def _content(self, chunk: Chunk) -> str:
        return (chunk.search_text if self._for_search else chunk.text).strip()


def _chat(given: Any) -> Any:
    if isinstance(given, PromptValue):
        return given.to_messages()
    if isinstance(given, BaseMessage):
        return [given]
    if isinstance(given, Mapping) and isinstance(
        asked := given.get("input", given.get("question")), str
    ):
        return [*(given.get("chat_history") or given.get("history") or []), ("human", asked)]
    return given


def _place(chunk: Chunk) -> dict[str, int | str]:
    """Many vector stores take no list as metadata."""
    headings = " > ".join(chunk.headings)
    return {"start_index": chunk.start, "end_index": chunk.end, "headings": headings}
