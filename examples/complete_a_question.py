"""Complete a follow-up question, so that a search for it alone finds the right page."""

import unstated

PAGES = ["上海明天有雨，出门请带伞。", "西安明天多云转晴，没有雨。", "北京明天有雨吗？不会有。"]


def search(query: str) -> str:
    """A stand-in for your retriever: the page that shares the most characters."""
    return max(PAGES, key=lambda page: len(set(page) & set(query)))


chat = [
    {"role": "user", "content": "西安天气怎么样"},
    {"role": "assistant", "content": "今天多云"},
    {"role": "user", "content": "明天有雨吗"},
]
# A wrong word costs a search little, so the bar for an insertion can be low.
turns = unstated.load().dialogue(chat).rewrite(threshold=0.25).turns or []
for query in chat[-1]["content"], turns[-1]:
    print(query, "->", search(query))
