"""A chat that answers from three pages, offline and with no language model. It needs `bm25s`.

    python examples/retrieval_chat.py                # a short conversation
    python examples/retrieval_chat.py -              # type your own questions

The pages are cut into chunks that stand alone, and each question is completed from the chat
before it is searched. The best chunk is the answer; your own chat would give it to its model.
"""

import re
import sys
from itertools import pairwise

import bm25s

import unstated

PAGES = {
    "星河路由器": "星河路由器是一款家用双频路由器。售价299元。保修期是两年，可以上门维修。",
    "云雀音箱": "云雀音箱是一款便携蓝牙音箱。售价199元。保修期是一年，需要寄回维修。",
    "青禾净水器": "青禾净水器是一款厨房净水器。售价899元。保修期是三年。",
}
QUESTIONS = ["云雀音箱售价多少？", "保修期是多久？", "星河路由器是什么？", "可以上门维修吗？"]


def terms(text: str) -> list[str]:
    """Chinese has no spaces, so pairs of characters serve as its words."""
    pieces = re.findall(r"[a-z0-9]+|\w", text.lower())
    return pieces + [first + second for first, second in pairwise(pieces)]


chunks = [chunk for title, page in PAGES.items() for chunk in unstated.chunks(page, 20, title)]
index = bm25s.BM25()
index.index([terms(chunk.search_text) for chunk in chunks], show_progress=False)

messages = [{"role": "system", "content": "只根据产品手册回答。"}]
for line in filter(terms, sys.stdin if sys.argv[1:] == ["-"] else QUESTIONS):
    messages.append({"role": "user", "content": line.strip()})
    question = unstated.question(messages)
    scores = index.get_scores(terms(question.query))
    answer = chunks[scores.argmax()].text if scores.any() else "手册里没有找到。"
    messages.append({"role": "assistant", "content": answer})
    print(f"asked:    {question.original}\nsearched: {question.query}\nanswer:   {answer}\n")
