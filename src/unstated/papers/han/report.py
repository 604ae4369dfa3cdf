"""HAN-PL's tables, from the finished runs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from unstated.evaluation.differences import paired_difference
from unstated.evaluation.metrics import Tally, f1
from unstated.papers.han import figures
from unstated.papers.han.experiment import Experiment, Results
from unstated.papers.han.items import Item
from unstated.papers.han.model import BASELINE, FEATURES, FULL, VARIANTS
from unstated.papers.han.resolver import f_score, is_hit
from unstated.papers.tables import INTERVALS, literal, spread, table

Choices = list[list[int | None]]  # by seed and item

# On OntoNotes 5.0. The baseline's is that of Yin et al. 2018b, which ours only resembles.
_PUBLISHED = {
    FULL: 60.2,
    BASELINE: 57.3,
    "no-self-attention": 58.6,
    "no-npc2zp": 59.4,
    "no-zp2npc": 58.2,
    "no-margin": 56.5,
    "no-similarity": 58.6,
}
_PUBLISHED_COUNTS = [
    ["The paper's train and dev", 1391, 36487, "756K", 12111, "", "", ""],
    ["The paper's test", 172, 6083, "110K", 1713, "", "", ""],
]
_ABLATIONS = {
    "Table 3: attention": ("no-self-attention", "no-npc2zp", "no-zp2npc"),
    "Table 4: loss": ("no-margin", "no-similarity"),
}
_SIZES = {"1-5": range(1, 6), "6-10": range(6, 11), "11-20": range(11, 21), "21+": range(21, 10**6)}
_CANDIDATES = {
    "chunks": "chunks of jieba's tagged words",
    "proposer": "the spans that the `fast` model's proposer finds plausible",
}
_CASES = 5


def sections(experiment: Experiment, results: Results) -> Iterator[str]:
    test = experiment.items["test"]
    choices = {
        row: [[p["choice"] for p in run["predictions"]] for run in runs]
        for row, runs in results.items()
    }
    yield f"# HAN-PL on {literal(experiment.corpus.name)}"
    yield from _data(experiment)
    yield "## Table 2: test F (eq. 15) by source"
    yield "The mean and standard deviation over seeds, at each run's best epoch on dev."
    yield INTERVALS
    yield _by_source(test, choices)
    for title, rows in _ABLATIONS.items():
        yield f"## {title}"
        yield _ablations(test, choices, rows)
    yield "## Against the baselines"
    yield _ablations(test, choices, (BASELINE, FEATURES))
    yield "## Figure 5: F by number of candidates"
    yield from _by_size(experiment, choices)
    yield "## Figure 4: attention"
    yield figures.attention(experiment, choices[FULL][0])
    yield "## Table 5: where the models differ, at seed 1"
    yield from _cases(test, choices[FULL][0], choices[BASELINE][0])


def _data(experiment: Experiment) -> Iterator[str]:
    rows: list[Sequence[object]] = []
    for split, part in experiment.corpus.parts.items():
        right = [item.rights for item in part.items]
        mean = sum(len(item.candidates) for item in part.items) / len(right)
        shares = (f"{sum(count >= least for count in right) / len(right):.1%}" for least in (1, 2))
        rows.append(
            [split, part.documents, part.sentences, part.words, len(right), f"{mean:.1f}", *shares]
        )
    headings = ["Split", "Documents", "Sentences", "Words", "Anaphoric zeros", "Candidates a zero"]
    yield "## Table 1: the data"
    yield table([*headings, "Candidates' recall", "Several right"], [*rows, *_PUBLISHED_COUNTS])
    used = ", ".join(f"{len(items):,} for {split}" for split, items in experiment.items.items())
    yield f"The zeros used are {used}. The paper's counts are of OntoNotes 5.0."
    if not experiment.corpus.has_trees:
        yield (
            f"These corpora have no trees. Candidates are "
            f"{_CANDIDATES[experiment.settings.candidates]}, and the "
            "features are those that text alone gives: distance in sentences and clauses, "
            "adjacency, place in the sentence, length, the tags of a candidate's head and "
            "neighbours, and the lexical pair. The `unstated-` sources are model-labelled."
        )


def _f_scores(items: Sequence[Item], choices: Choices, keep: Callable[[Item], bool]) -> list[float]:
    kept = [index for index, item in enumerate(items) if keep(item)]
    return [f_score([items[i] for i in kept], [seed[i] for i in kept]) for seed in choices]


def _by_source(test: Sequence[Item], choices: dict[str, Choices]) -> str:
    counts = Counter(item.source for item in test)
    groups = {f"{source} ({counts[source]})": {source} for source in sorted(counts)}
    if model_labelled := {source for source in counts if source.startswith("unstated-")}:
        groups |= {
            "People's labels": counts.keys() - model_labelled,
            "Model labels": model_labelled,
        }
    groups["Overall"] = set(counts)
    nearest: Choices = [[item.nearest for item in test]]
    systems = {"Nearest candidate": nearest} | {
        VARIANTS[r].title: choices[r] for r in (FEATURES, BASELINE, FULL)
    }

    def cell(its_choices: Choices, sources: set[str]) -> str:
        return spread(_f_scores(test, its_choices, lambda item: item.source in sources))

    rows = (
        [title, *(cell(its, sources) for sources in groups.values())]
        for title, its in systems.items()
    )
    return table(["Model", *groups], rows)


def _lead(
    test: Sequence[Item], choices: dict[str, Choices], row: str, keep: Callable[[Item], bool]
) -> str:
    """That of HAN-PL over the row, in eq. 15's F."""

    def tally(its_choices: list[int | None]) -> Tally:
        counts = Tally()
        for item, choice in zip(test, its_choices, strict=True):
            if keep(item):
                answer = [("", is_hit(item, choice))] * (choice is not None)
                counts.add(f"{item.source}/{item.document}", "", answer, [("", True)])
        return counts

    if row == FULL or not any(map(keep, test)):
        return ""
    return str(paired_difference([*map(tally, choices[FULL])], [*map(tally, choices[row])], f1))


def _ablations(test: Sequence[Item], choices: dict[str, Choices], rows: Sequence[str]) -> str:
    several = f"Where several are right ({sum(item.rights > 1 for item in test)})"
    return table(
        ["Model", "F", "HAN-PL's lead", several, "The paper, on OntoNotes"],
        (
            [
                VARIANTS[row].title,
                spread([f_score(test, seed) for seed in choices[row]]),
                _lead(test, choices, row, lambda item: True),
                _lead(test, choices, row, lambda item: item.rights > 1),
                _PUBLISHED.get(row, ""),
            ]
            for row in (FULL, *rows)
        ),
    )


def _by_size(experiment: Experiment, choices: dict[str, Choices]) -> Iterator[str]:
    test = experiment.items["test"]

    def within(sizes: range) -> Callable[[Item], bool]:
        return lambda item: len(item.candidates) in sizes and item.rights > 0

    groups = {
        f"{name} ({n})": within(s) for name, s in _SIZES.items() if (n := sum(map(within(s), test)))
    }
    lines = {
        VARIANTS[row].title: [_f_scores(test, choices[row], keep) for keep in groups.values()]
        for row in (FULL, BASELINE)
    }
    yield figures.by_size(experiment, list(groups), lines)
    rows = [[title, *map(spread, line)] for title, line in lines.items()]
    leads = ["HAN-PL's lead", *(_lead(test, choices, BASELINE, keep) for keep in groups.values())]
    yield table(["Candidates", *groups], [*rows, leads])


def _cases(test: Sequence[Item], ours: list[int | None], theirs: list[int | None]) -> Iterator[str]:
    outcomes = [
        (is_hit(item, a), is_hit(item, b)) for item, a, b in zip(test, ours, theirs, strict=True)
    ]
    wins, losses = (
        [i for i, found in enumerate(outcomes) if found == (won, not won)] for won in (True, False)
    )
    yield f"HAN-PL alone is right on {len(wins)} zeros, and the baseline alone on {len(losses)}."

    def answer(item: Item, choice: int | None) -> str:
        words = literal("".join(item.candidates[choice or 0].words))
        return f"{words} ({'right' if is_hit(item, choice) else 'wrong'})"

    spaced = [
        i for cases in (wins, losses) for i in cases[:: max(len(cases) // _CASES, 1)][:_CASES]
    ]
    yield table(
        ["Zero", "Text", "HAN-PL", VARIANTS[BASELINE].title],
        (
            [
                literal(test[i].id),
                _passage(test[i]),
                answer(test[i], ours[i]),
                answer(test[i], theirs[i]),
            ]
            for i in spaced
        ),
    )


def _passage(item: Item) -> str:
    earlier = {
        candidate.back: candidate.sentence for candidate in item.candidates if candidate.back
    }
    before = [
        word for sentence in (*earlier.values(), item.sentence[: item.gap]) for word in sentence
    ]
    return f"{literal(''.join(before))}**∅**{literal(''.join(item.sentence[item.gap :]))}"
