"""What each of the papers' ideas is worth to the product's heads.

python benchmarks/ideas.py FOLDER SPLIT [JOB ...]

New heads are trained on the frozen `accurate` encoder's states, with and without each idea, and
scored on SPLIT. FOLDER keeps the states and the heads, so that a second run only scores.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from cached_states import Window, cached_windows
from torch import Tensor, nn

from unstated.corpora.examples import Split
from unstated.evaluation.differences import paired_difference
from unstated.evaluation.metrics import Tally, accuracy, macro_f1
from unstated.papers.tables import spread, table
from unstated.references import candidates
from unstated.references.anaphors import Anaphors
from unstated.relations.units import argument_indices
from unstated.runtime.config import Config
from unstated.runtime.hardware import Hardware
from unstated.runtime.locations import locate
from unstated.runtime.model import LanguageModel
from unstated.training.anaphor_losses import anaphor_terms
from unstated.training.data.batch import Batch, Terms
from unstated.training.loop import TrainingPlan, run_plan
from unstated.training.losses import relation_terms
from unstated.training.networks.relation_head import RelationHead
from unstated.training.networks.zero_heads import Ranker, SpanProposer
from unstated.training.optimisation import climb_and_fall
from unstated.training.recipe import LossWeights, Recipe

SEEDS = 1, 2, 3
RATE = 1e-3
WINDOWS_A_STEP = 2
CPU = torch.device("cpu")


@dataclass(frozen=True, kw_only=True)
class Variant:
    two_way_attention: bool = True
    losses: LossWeights = LossWeights()  # noqa: RUF009 (it is frozen)
    interactive_attention: bool = True
    slices: int = Recipe().slices
    tensor_l1: float = Recipe().tensor_l1


class Antecedents(nn.Module):
    """The proposer and the ranker, for anaphors that are given."""

    statistic = staticmethod(accuracy)
    variants: Mapping[str, Variant] = {
        "shipped": Variant(),
        "no-two-way-attention": Variant(two_way_attention=False),
        "no-pairwise-loss": Variant(losses=LossWeights(pairwise=0)),
    }

    def __init__(self, config: Config, variant: Variant) -> None:
        super().__init__()
        self.shape, self.labels, self.detector = config.architecture, config.labels, None
        self.proposer, self.ranker = SpanProposer(self.shape), Ranker(self.shape, self.labels)
        self.ranker.han.without = () if variant.two_way_attention else ("npc2zp", "zp2npc")

    @staticmethod
    def learns_from(window: Window) -> bool:
        return bool(window.sample.anaphors)

    def terms(self, batch: Batch, windows: Sequence[Window]) -> Terms:
        return anaphor_terms(self, joined([w.zero_states for w in windows]), batch, self.labels)

    def after_update(self, rate: float) -> None:
        """Nothing of theirs is sparse."""

    def answers(self, window: Window) -> Iterator[tuple[object, object]]:
        """Of the anaphors whose referent is in the text. Any mention of the chain is right."""
        batch = Batch([window.sample], CPU)
        gold = [a for a in window.sample.anaphors if a.gold.antecedents and not a.gold.parts]
        if not gold:
            return
        anaphors = Anaphors(*np.array([(a.first, a.last, a.kind) for a in gold]).T)
        spans = candidates.all_spans(self.shape, batch.frame)
        resolved = batch.resolve(self, joined([window.zero_states]), anaphors, spans)
        shortlist, ranking = resolved.ranked
        for label, its, best in zip(gold, shortlist.spans, ranking.scores.argmax(1), strict=True):
            yield tuple(its[best]) in [*label.named, *label.pro_forms], True


class Senses(nn.Module):
    """The relation head, for units that are given."""

    statistic = staticmethod(macro_f1)
    variants: Mapping[str, Variant] = {
        "shipped": Variant(),
        "no-interactive-attention": Variant(interactive_attention=False),
        "no-tensor": Variant(slices=0),
        "no-sparsity": Variant(tensor_l1=0),
        "more-sparsity": Variant(tensor_l1=0.5),
    }

    def __init__(self, config: Config, variant: Variant) -> None:
        super().__init__()
        self.labels, self.tensor_l1 = config.labels, variant.tensor_l1
        self.relations = RelationHead(
            width=config.architecture.width, slices=variant.slices, labels=self.labels, dropout=0
        )
        self.relations.scale *= variant.interactive_attention  # equal scores give plain means

    @staticmethod
    def learns_from(window: Window) -> bool:
        return bool(window.sample.pairs)

    def terms(self, batch: Batch, windows: Sequence[Window]) -> Terms:
        states = joined([window.relation_states for window in windows])
        return relation_terms(self, states, batch, self.labels)

    def after_update(self, rate: float) -> None:
        if self.relations.tensor_layer:
            self.relations.tensor_layer.shrink(rate * self.tensor_l1)

    def answers(self, window: Window) -> Iterator[tuple[object, object]]:
        gold = [label for label in window.sample.pairs if label.gold.type == "implicit"]
        if not gold:
            return
        indices = argument_indices([label.pair for label in gold]).values()
        scores = self.relations(joined([window.relation_states]), *map(torch.tensor, indices))
        for label, best in zip(gold, scores.senses.argmax(1), strict=True):
            yield self.labels.senses[best], label.gold.sense


Heads = Antecedents | Senses

# The heads, the language, the corpus, and the passes over it.
JOBS: dict[str, tuple[type[Heads], str, str, int]] = {
    "antecedents-zh": (Antecedents, "zh", "unstated-real-zh", 1),
    "antecedents-en": (Antecedents, "en", "gum-dep", 2),
    "senses-zh": (Senses, "zh", "unstated-real-zh", 1),
    "senses-en": (Senses, "en", "gum", 2),
}


def joined(states: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(states)).float()


def plan(heads: Heads, variant: Variant, windows: list[Window], seed: int) -> TrainingPlan:
    """As `training_plan`, with no encoder."""
    steps = len(windows) // WINDOWS_A_STEP

    def losses(step: int) -> tuple[Tensor, Terms]:
        some = windows[step * WINDOWS_A_STEP :][:WINDOWS_A_STEP]
        terms = heads.terms(Batch([window.sample for window in some], CPU), some)
        return sum(getattr(variant.losses, name) * term for name, term in terms.items()) / 32, terms

    groups = [{"params": heads.parameters(), "peak": RATE}]
    return TrainingPlan(
        network=heads,
        optimiser=torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True),
        steps=steps,
        seed=seed,
        rate_schedule=lambda step: climb_and_fall(step, steps),
        losses=losses,
        after_update=lambda step, terms: heads.after_update(RATE * climb_and_fall(step, steps)),
    )


@torch.no_grad()
def tally(heads: Heads, windows: list[Window]) -> Tally:
    counts = Tally()
    for window in windows:
        for answer, gold in heads.answers(window):
            counts.add(window.sample.example.id, "", [(str(answer), 0)], [(str(gold), 0)])
    return counts


def report(job: str, folder: Path, split: Split) -> str:
    kind, lang, corpus, passes = JOBS[job]
    model = LanguageModel(locate("accurate") / lang, Hardware(torch.get_num_threads()))
    train, scored = (
        [*filter(kind.learns_from, cached_windows(model, corpus, its, folder / "states"))]
        for its in ("train", split)
    )
    tallies: dict[str, list[Tally]] = {name: [] for name in kind.variants}
    rows = []
    for name, variant in kind.variants.items():
        for seed in SEEDS:
            torch.manual_seed(seed)
            heads, random = kind(model.config, variant), Random(seed)
            order = [window for _ in range(passes) for window in random.sample(train, len(train))]
            work = folder / job / name / f"seed-{seed}"
            run_plan(plan(heads, variant, order, seed), work, f"{variant} {passes} {RATE}")
            tallies[name].append(tally(heads, scored))
        tensor = heads.relations.tensor_layer if isinstance(heads, Senses) else None
        rows.append(
            [
                name,
                spread([its.value(kind.statistic) for its in tallies[name]]),
                paired_difference(tallies["shipped"], tallies[name], kind.statistic),
                f"{tensor.sparsity:.0%}" if tensor else "",
            ]
        )
    counts = tallies["shipped"][0].counts()[0]
    size = f"{counts[..., 2].sum():,.0f} items in {len(counts)} documents"
    headings = ["Heads", "Score", "The shipped design's lead", "Zeros in the last tensor"]
    return f"{job}: {corpus}, {split}, {size}\n\n{table(headings, rows)}\n"


if __name__ == "__main__":
    folder, split, *jobs = sys.argv[1:]
    torch.set_flush_denormal(True)
    for job in jobs or JOBS:
        print(report(job, Path(folder), split), flush=True)
