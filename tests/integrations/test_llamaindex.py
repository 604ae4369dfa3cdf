import pickle

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.llms import ChatMessage
from llama_index.core.memory import ChatMemoryBuffer
from llama_index.core.retrievers import TransformRetriever
from llama_index.core.schema import MetadataMode, QueryBundle

from unstated.integrations.llamaindex import StandaloneNodeParser, StandaloneQueryTransform

pytestmark = pytest.mark.usefixtures("offline", "scripted")

SAID = [("system", "要简短。"), ("user", "黄山在哪里？"), ("assistant", "在安徽。")]
HISTORY = [ChatMessage(role=role, content=content) for role, content in SAID]


class Letters(MockEmbedding):
    def _get_text_embedding(self, text):
        return [float(letter in text) for letter in "黄泰高"] + [0.1]

    _get_query_embedding = _get_text_embedding


def test_the_transform_gives_the_question_and_embeds_the_query(analyzer):
    transform = StandaloneQueryTransform(analyzer)
    memory = ChatMemoryBuffer.from_defaults(HISTORY, tokenizer_fn=list)
    for history in HISTORY, memory, [message.model_dump() for message in HISTORY]:
        bundle = transform("它有多高？", {"chat_history": history})
        assert (bundle.query_str, bundle.embedding_strs) == ("黄山有多高？", ["黄山有多高？ 安徽"])
    first = QueryBundle("它有多高？", embedding=[1.0])
    assert transform(first) is first


def test_nodes_stand_alone_and_keep_their_places(analyzer):
    page = Document(text="黄山很高。它很高。黄山很高。", metadata={"title": "名山"})
    nodes = StandaloneNodeParser(analyzer=analyzer, chunk_size=5)([page, Document(text=" ")])
    assert [(node.text, node.start_char_idx, node.end_char_idx) for node in nodes] == [
        ("黄山很高。", 0, 5),
        ("黄山很高。", 5, 9),
        ("黄山很高。", 9, 14),
    ]
    second = nodes[1]
    assert (second.ref_doc_id, second.prev_node.node_id) == (page.id_, nodes[0].node_id)
    assert second.get_content(MetadataMode.LLM) == "title: 名山\n\n黄山很高。"
    assert "context: 名山" in second.get_content(MetadataMode.EMBED)


def test_a_pipeline_and_a_retriever_find_the_page_that_a_follow_up_means(analyzer):
    parser = pickle.loads(pickle.dumps(StandaloneNodeParser(analyzer=analyzer, chunk_size=8)))
    assert parser.to_dict()["analyzer"] == analyzer.fingerprint
    pages = [Document(text="泰山很高。"), Document(text="黄山很有名。它很高。")]
    nodes = IngestionPipeline(transformations=[parser]).run(documents=pages)
    index = VectorStoreIndex(nodes, embed_model=Letters(4), transformations=[parser])
    retriever = TransformRetriever(
        index.as_retriever(similarity_top_k=1),
        StandaloneQueryTransform(analyzer),
        {"chat_history": HISTORY},
    )
    assert [found.text for found in retriever.retrieve("它有多高？")] == ["黄山很高。"]
