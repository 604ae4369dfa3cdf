import asyncio

import pytest
from langchain_core.documents import Document
from langchain_core.load import dumpd
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    ChatMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    convert_to_openai_messages,
    message_to_dict,
)
from langchain_core.prompt_values import ChatPromptValue
from langchain_core.runnables import RunnablePassthrough

from unstated.integrations.langchain import StandaloneQuestion, StandaloneTextSplitter

pytestmark = pytest.mark.usefixtures("offline", "scripted")

CHAT = [
    SystemMessage("要简短。"),
    ChatMessage("黄山在哪里？", role="user"),
    AIMessage("", tool_calls=[{"id": "1", "name": "lookup", "args": {}}]),
    ToolMessage("查到了。", tool_call_id="1"),
    AIMessageChunk([{"type": "text", "text": "在**安徽**。"}]),
    HumanMessage("它有多高？"),
]
PAGE = "黄山很有名。它以奇松闻名。"


@pytest.mark.parametrize(
    "saved",
    [lambda m: m, lambda m: m.model_dump(), message_to_dict, dumpd, convert_to_openai_messages],
)
def test_messages_are_read_however_they_are_saved(analyzer, saved):
    result = analyzer.dialogue([*map(saved, CHAT)])
    assert result.text == "要简短。\n黄山在哪里？\n\n查到了。\n在**安徽**。\n它有多高？"
    read = [result.text[sentence.start : sentence.end] for sentence in result.sentences]
    assert read == ["黄山在哪里？", "在**安徽**。", "它有多高？"]


def test_the_runnable_takes_each_usual_input(analyzer):
    inputs = [
        CHAT,
        ChatPromptValue(messages=CHAT),
        {"messages": CHAT},
        {"input": "它有多高？", "chat_history": CHAT[:-1]},
        {"question": "它有多高？", "history": [("human", "黄山在哪里？"), ("ai", "在南方。")]},
    ]
    runnable = StandaloneQuestion(analyzer)
    assert runnable.batch(inputs) == ["黄山有多高？"] * 5
    assert asyncio.run(runnable.ainvoke(CHAT)) == "黄山有多高？"
    assert runnable.invoke({"input": "它有多高？"}) == runnable.invoke(CHAT[-1]) == "它有多高？"


def test_the_search_query_feeds_a_chain(analyzer):
    chain = RunnablePassthrough.assign(
        terms=StandaloneQuestion(analyzer, for_search=True) | str.split
    )
    assert chain.invoke({"messages": CHAT})["terms"] == ["黄山有多高？", "安徽"]


def test_the_splitter_names_entities_and_keeps_places_and_metadata(analyzer):
    page = Document(PAGE, metadata={"title": "名山", "page": 3})
    documents = StandaloneTextSplitter(analyzer, chunk_size=8).transform_documents([page])
    shared = {"title": "名山", "page": 3, "headings": "名山"}
    assert [(document.page_content, document.metadata) for document in documents] == [
        ("黄山很有名。", shared | {"start_index": 0, "end_index": 6}),
        ("黄山以奇松闻名。", shared | {"start_index": 6, "end_index": 13}),
    ]
    for_search = StandaloneTextSplitter(analyzer, chunk_size=8, for_search=True)
    assert for_search.split_documents([page])[1].page_content == "名山\n黄山以奇松闻名。"
    assert for_search.split_text("") == for_search.split_text(" \n") == []
