"""For LlamaIndex: a query transform and a node parser. Neither calls an LLM or a tokenizer."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, field_serializer

from unstated.analyzer import Analyzer
from unstated.errors import MissingExtraError

try:
    from llama_index.core.indices.query.query_transform.base import BaseQueryTransform
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, QueryBundle, TextNode
    from llama_index.core.utils import get_tqdm_iterable
except ModuleNotFoundError as error:
    raise MissingExtraError("llamaindex") from error

__all__ = ["StandaloneNodeParser", "StandaloneQueryTransform"]

_CONTEXT = "context"


class StandaloneQueryTransform(BaseQueryTransform):
    """Makes a query stand alone, given the earlier messages as `{"chat_history": …}`.

    The history is a list or a memory. The result's `query_str` is the question, and what gets
    embedded is the search query.
    """

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        *,
        lang: str | None = None,
        threshold: float | None = None,
    ) -> None:
        super().__init__()
        self._analyzer = analyzer or Analyzer()
        self._lang, self._threshold = lang, threshold

    def _run(self, query_bundle: QueryBundle, metadata: dict[str, Any]) -> QueryBundle:
        history: Any = metadata.get("chat_history") or []
        earlier = history.get_all() if hasattr(history, "get_all") else history
        chat = [*earlier, ("user", query_bundle.query_str)]
        asked = self._analyzer.question(chat, self._lang, threshold=self._threshold)
        if asked.query == query_bundle.query_str:
            return query_bundle  # with any embedding that it came with
        return QueryBundle(asked.text, query_bundle.image_path, [asked.query])

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """It has no prompt."""


class StandaloneNodeParser(NodeParser):
    """Cuts nodes that stand alone, under the `title` in a document's metadata.

    A node's headings and likely names are in its metadata as `context`, which is embedded and is
    not shown to an LLM.
    """

    analyzer: Analyzer = Field(default_factory=Analyzer)
    chunk_size: int = Field(default=400, gt=0, description="In characters.")
    lang: str | None = None
    threshold: float | None = Field(default=None, ge=0, le=1)

    @classmethod
    def class_name(cls) -> str:
        return "StandaloneNodeParser"

    @field_serializer("analyzer")
    def _fingerprint(self, analyzer: Analyzer) -> str:
        """An ingestion pipeline's cache must tell one model from another."""
        return analyzer.fingerprint

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        documents = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        return [node for document in documents for node in self._nodes(document)]

    def _nodes(self, document: BaseNode) -> list[TextNode]:
        text, title = document.get_content(MetadataMode.NONE), document.metadata.get("title")
        if not text.strip():
            return []
        chunks = self.analyzer.chunks(
            text, self.chunk_size, title, lang=self.lang, threshold=self.threshold
        )
        texts = [chunk.text for chunk in chunks]
        nodes = build_nodes_from_splits(texts, document, id_func=self.id_func)
        for node, chunk in zip(nodes, chunks, strict=True):
            node.start_char_idx, node.end_char_idx = chunk.start, chunk.end
            if context := chunk.search_text.removesuffix(chunk.text).strip():
                node.metadata[_CONTEXT] = context
                node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, _CONTEXT]
        return nodes

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """The base class searches for each node's text, and an edited one may occur elsewhere."""
        places = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in places:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
