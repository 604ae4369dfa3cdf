"""A corpus's examples as the records that a system answers."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from unstated.corpora.examples import Example
from unstated.evaluation.tasks import Task, tasks


def exported(examples: Sequence[Example], with_labels: bool) -> Iterator[dict[str, Any]]:
    """A corpus that has nothing to score gives its bare texts."""
    for task in tasks(examples) or [Task("texts", examples, lambda examples, documents: [])]:
        for example, record in zip(task.examples, task.records(), strict=True):
            labels = _labels(example, task) if with_labels else {}
            yield record | {"genre": example.genre} | labels


def _labels(example: Example, task: Task) -> dict[str, Any]:
    """As the labelled format has them."""
    if task.name == "texts":
        return {"noun_phrases": example.noun_phrases}
    if task.name == "questions":
        return {"question": example.standalone}
    if task.name == "references":
        references = [
            {
                **r.span._asdict(),
                "kind": r.kind,
                "refers_to": r.refers_to,
                "antecedents": r.antecedents,
                "parts": r.parts,
            }
            for r in example.references
        ]
        entities = [asdict(entity) for entity in example.entities]
        coverage = "all" if example.has_all_references else "some"
        return {"coverage": coverage, "references": references, "entities": entities}
    if task.name in ("pairs", "relations"):
        return {"relations": [asdict(relation) for relation in example.relations]}
    zeros = [asdict(zero) for zero in example.zeros]
    for zero in zeros:
        del zero["position_is_exact"]
    return {"coverage": example.gap_coverage if task.name == "zeros" else "some", "zeros": zeros}
