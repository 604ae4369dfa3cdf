"""What `question` and `chunks` gain in retrieval, as MRR@10, beside trivial repairs.

    python benchmarks/retrieval.py [--model NAME] [--split dev|test] [--encoder]

It needs the `mtrag`, `oasst-en`, `kdconv` and `cmrc` corpora. BM25 is always measured, and with
`--encoder` a small sentence encoder too, which is fetched from the hub and run in bfloat16.
"""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle

import bm25s
import numpy as np
import retrieval_sets
from retrieval_sets import Article, ChatSet

import unstated
from unstated.corpora import catalogue

DEPTH = 10
CHUNK_SIZE = 100
BATCH = 16
ENCODERS = {"en": "all-MiniLM-L6-v2", "zh": "paraphrase-multilingual-MiniLM-L12-v2"}

# Gives the best passages' numbers for each query, in a language.
Engine = Callable[[str, list[str], list[str]], np.ndarray]


def terms(lang: str, text: str) -> list[str]:
    """Words without stop words in English, and pairs of characters in Chinese."""
    if lang == "en":
        return [w for w in re.findall(r"\w+", text.lower()) if w not in stop_words()]
    runs = re.findall(r"\w+", text.lower())
    return [run[i : i + 2] for run in runs for i in range(max(len(run) - 1, 1))]


@cache
def stop_words() -> frozenset[str]:
    return frozenset(bm25s.stopwords.STOPWORDS_EN_PLUS)


def bm25(lang: str, passages: list[str], queries: list[str]) -> np.ndarray:
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index([terms(lang, passage) for passage in passages], show_progress=False)
    asked = [terms(lang, query) or ["?"] for query in queries]  # it refuses an empty one
    return index.retrieve(asked, k=DEPTH, show_progress=False).documents


@cache
def embedder(lang: str) -> Callable[[list[str]], np.ndarray]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = f"sentence-transformers/{ENCODERS[lang]}"
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModel.from_pretrained(name).bfloat16(),
    )

    @torch.inference_mode()
    def embedded(texts: list[str]) -> np.ndarray:
        tokens = tokenizer(
            texts, truncation=True, max_length=256, padding=True, return_tensors="pt"
        )
        sums = (model(**tokens).last_hidden_state * tokens["attention_mask"].unsqueeze(2)).sum(1)
        return torch.nn.functional.normalize(sums.float()).numpy()

    known: dict[str, np.ndarray] = {}

    def vectors(texts: list[str]) -> np.ndarray:
        new = sorted({*texts} - known.keys(), key=len)
        for at in range(0, len(new), BATCH):
            known.update(zip(new[at : at + BATCH], embedded(new[at : at + BATCH]), strict=True))
        return np.stack([known[text] for text in texts])

    return vectors


def encoder(lang: str, passages: list[str], queries: list[str]) -> np.ndarray:
    asked, held = map(embedder(lang), (queries, passages))
    return np.argsort(-asked @ held.T)[:, :DEPTH]


def mean_reciprocal_rank(found: np.ndarray, wanted: Sequence[set[int]]) -> float:
    ranks = (
        next((1 / rank for rank, passage in enumerate(row, 1) if passage in its), 0)
        for row, its in zip(found.tolist(), wanted, strict=True)
    )
    return 100 * sum(ranks) / len(wanted)


def messages(turns: list[str]) -> list[dict[str, str]]:
    roles = zip(reversed(turns), cycle(("user", "assistant")))
    return [{"role": role, "content": words} for words, role in roles][::-1]


def score_chats(analyzer: unstated.Analyzer, chats: ChatSet, engines: list[Engine]) -> None:
    every = [search.turns for search in chats.searches]
    questions = [analyzer.question(messages(turns)) for turns in every]
    print(f"  {len(every)} questions, {len(chats.passages)} passages")
    for name, queries in {
        "as it stands": [turns[-1] for turns in every],
        "the previous question, the last twice": [" ".join([t[-3], t[-1], t[-1]]) for t in every],
        "the first turn, the last twice": [" ".join([t[0], t[-1], t[-1]]) for t in every],
        "question.text": [question.text for question in questions],
        "question.query": [question.query for question in questions],
    }.items():
        wanted = [search.wanted for search in chats.searches]
        report(name, [engine(chats.lang, chats.passages, queries) for engine in engines], wanted)


def score_chunks(
    analyzer: unstated.Analyzer, articles: list[Article], engines: list[Engine]
) -> None:
    """A chunk is wanted if the answer starts in it. All rows have the same cuts."""
    bare = [(a, chunk) for a in articles for chunk in analyzer.chunks(a.text, CHUNK_SIZE)]
    titled = [chunk for a in articles for chunk in analyzer.chunks(a.text, CHUNK_SIZE, a.title)]
    queries = [question for article in articles for question, _ in article.questions]
    wanted = [
        {n for n, (its, c) in enumerate(bare) if its is article and c.start <= answer < c.end}
        for article in articles
        for _, answer in article.questions
    ]
    assert [chunk.end for _, chunk in bare] == [chunk.end for chunk in titled]
    print(f"  {len(queries)} questions, {len(bare)} chunks")
    for name, passages in {
        "as it stands": [a.text[chunk.start : chunk.end] for a, chunk in bare],
        "the title before each chunk": [f"{a.title}\n{a.text[c.start : c.end]}" for a, c in bare],
        "chunk.text, no title": [chunk.text for _, chunk in bare],
        "chunk.search_text, no title": [chunk.search_text for _, chunk in bare],
        "chunk.search_text, with the title": [chunk.search_text for chunk in titled],
    }.items():
        report(name, [engine("zh", passages, queries) for engine in engines], wanted)


def report(name: str, results: list[np.ndarray], wanted: list[set[int]]) -> None:
    scores = "".join(f"{mean_reciprocal_rank(found, wanted):7.1f}" for found in results)
    print(f"  {name:40}{scores}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--encoder", action="store_true")
    options = parser.parse_args()
    model, data = unstated.load(options.model), catalogue.default_data_folder()
    chosen: list[Engine] = [bm25, encoder] if options.encoder else [bm25]
    english = retrieval_sets.mtrag if options.split == "test" else retrieval_sets.open_assistant
    print(english.__name__)
    score_chats(model, english(data), chosen)
    print("kdconv")
    score_chats(model, retrieval_sets.kdconv(data, options.split), chosen)
    print("cmrc")
    score_chunks(model, retrieval_sets.cmrc(data, options.split), chosen)
