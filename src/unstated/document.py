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
        connectives: bool = False,
        threshold: float | None = None,
    ) -> Rewrite:
        """Spell out the needed gaps (`all`: every gap) whose filler reaches `threshold`."""
        from unstated.rewriting.rewriter import rewrite

        return rewrite(
            self,
            insert=insert,
            every_gap=all,
            connectives=connectives,
            threshold=self.rewrite_threshold if threshold is None else threshold,
        )

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Document":
        """The inverse of `to_dict`. Unknown keys are ignored."""
        from unstated.formats.results import from_dict

        return cls(**vars(from_dict(data)))

    def to_html(self) -> str:
        """The viewer, as one self-contained page."""
        from unstated.rendering.viewer import standalone

        return "".join(standalone([self]))

    def _repr_html_(self) -> str:
        from unstated.rendering.viewer import for_notebook

        return for_notebook(self)
