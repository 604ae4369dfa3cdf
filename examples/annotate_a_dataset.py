"""Add columns to a Hugging Face `datasets` table. An `Analyzer` pickles, so `num_proc` works."""

from datasets import Dataset

import unstated

analyzer = unstated.load(threads=1)


def annotate(batch: dict[str, list[str]]) -> dict[str, list[object]]:
    documents = list(analyzer.pipe(batch["text"]))
    return {
        "rewritten": [document.rewrite().text for document in documents],
        "gaps": [[zero.offset for zero in document.zeros] for document in documents],
        "senses": [[relation.sense for relation in document.relations] for document in documents],
    }


table = Dataset.from_dict({"text": ["小王去了超市。买了两瓶水。", "It rained. We stayed in."]})
for row in table.map(annotate, batched=True):
    print(row)
