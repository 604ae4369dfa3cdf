"""The result that users get: an analysis, with methods to rewrite it, store it and show it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from unstated.analysis import Analysis, Rewrite


@dataclass(kw_only=True)
class Document(Analysis):
    """A text with what it leaves unstated."""

    def rewrite(
        self,
        insert: Literal["antecedent", "pronoun"] = "antecedent",
        *,
        all: bool = False,
        references: bool = False,
        connectives: bool = False,
        threshold: float | None = None,
    ) -> Rewrite:
        """Write what is left out back into the text, wherever the filler reaches `threshold`.

        It fills the needed gaps, or with `all` every gap. With `references`, names also take the
        place of overt phrases, so that each sentence names its entities.
        """
        from unstated.rewriting.rewriter import rewrite

        return rewrite(
            self,
            insert=insert,
            every_gap=all,
            references=references,
            connectives=connectives,
            threshold=threshold,
        )

    def standalone(self, start: int, end: int, *, threshold: float | None = None) -> Rewrite:
        """The stretch `[start, end)`, with each entity named at its first reference there."""
        from unstated.rewriting.rewriter import standalone

        return standalone(self, start, end, threshold)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Document":
        """The inverse of `to_dict`. Unknown keys are ignored."""
        from unstated.formats.results import from_dict

        return cls(**vars(from_dict(data)))

    def to_rows(self) -> list[dict[str, Any]]:
        """A row for each zero, reference and relation, in reading order, for `pandas.DataFrame`."""
        from unstated.rendering.rows import rows
        from unstated.rewriting.edits import readable

        return [vars(row) for row in rows(self, lambda *span: readable(self, [], *span))]

    def to_html(self) -> str:
        """The viewer, as one self-contained page."""
        from unstated.rendering.viewer import standalone

        return "".join(standalone([self]))

    def _repr_html_(self) -> str:
        from unstated.rendering.viewer import for_notebook

        return for_notebook(self)
