"""Scores for zeros: with the gaps given, and end to end."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from unstated.analysis import Span, Zero
from unstated.corpora.examples import Example, GoldZero
from unstated.evaluation.metrics import Score, Tally, accuracy, f1
from unstated.text.pro_forms import is_pro_form
from unstated.text.script import simplified


@dataclass(frozen=True)
class Guess:
    """What any system, a baseline included, says of one gap."""

    offset: int
    needed: bool = True
    role: str = "subject"
    pronoun: str | None = None
    refers_to: str = "none"
    antecedent: Span | None = None  # the best span, whatever `refers_to` is

    @classmethod
    def of(cls, zero: Zero) -> "Guess":
        best = Span(zero.candidates[0].start, zero.candidates[0].end) if zero.candidates else None
        pronoun = zero.pronoun and simplified(zero.pronoun)
        return cls(zero.offset, zero.needed, zero.role, pronoun, zero.refers_to, best)


Guesses = Sequence[Sequence[Guess]]  # for each example
Judge = Callable[[Example, GoldZero, Guess], bool]


def is_same_span(example: Example, gold: GoldZero, guess: Guess) -> bool:
    """The best span is a labelled mention, or has the same text as one that is no pronoun."""
    if guess.antecedent is None:
        return False
    words = example.text[slice(*guess.antecedent)]
    names = {example.text[slice(*span)] for span in gold.antecedents}
    return guess.antecedent in gold.antecedents or (words in names and not is_pro_form(words))


def is_same_referent(example: Example, gold: GoldZero, guess: Guess) -> bool:
    if guess.refers_to != gold.refers_to:
        return False
    return gold.refers_to != "text" or is_same_span(example, gold, guess)


def is_overlapping_referent(example: Example, gold: GoldZero, guess: Guess) -> bool:
    """Forgives where a mention begins and ends, on which corpora differ."""
    if guess.refers_to != gold.refers_to or gold.refers_to != "text":
        return guess.refers_to == gold.refers_to
    start, end = guess.antecedent or (0, 0)
    overlaps = any(start < span.end and span.start < end for span in gold.antecedents)
    return overlaps or is_same_span(example, gold, guess)


def given_gap_tally(examples: Sequence[Example], guesses: Guesses, judge: Judge) -> Tally:
    tally = Tally()
    for example, its_guesses in zip(examples, guesses, strict=True):
        for gold, guess in zip(example.zeros, its_guesses, strict=True):
            if gold.refers_to:
                tally.add_item(
                    example.id, example.genre, gold.refers_to, judge(example, gold, guess)
                )
    return tally


def given_gap_scores(
    examples: Sequence[Example], guesses: Guesses, baselines: Mapping[str, Guesses], note: str = ""
) -> list[Score]:
    judges: dict[str, Judge] = {
        "referent": is_same_referent,
        "referent, any overlap": is_overlapping_referent,
    }
    if all(example.gap_coverage == "copied" for example in examples):
        judges = {"best candidate exact": is_same_span}
    return [
        given_gap_tally(examples, guesses, judge).score(
            f"Gap given: {name}{note}",
            accuracy,
            {label: given_gap_tally(examples, its, judge) for label, its in baselines.items()},
        )
        for name, judge in judges.items()
    ]


def detection_tally(
    examples: Sequence[Example], guesses: Guesses, *, needed: bool, also: str | None = None
) -> Tally:
    """Gaps match by offset, and `also` by "role", "pronoun" or "referent"."""
    tally = Tally()
    for example, its_guesses in zip(examples, guesses, strict=True):
        gold = [zero for zero in example.zeros if zero.needed or not needed]
        ours = [guess for guess in its_guesses if guess.needed or not needed]
        tally.add(
            example.id,
            example.genre,
            [_predicted_item(example, gold, guess, also) for guess in ours],
            [_gold_item(zero, also) for zero in gold],
        )
    return tally


def _gold_item(zero: GoldZero, also: str | None) -> tuple[str, Hashable]:
    return (zero.role or "other") if also == "role" else "", zero.offset


def _predicted_item(
    example: Example, gold: Sequence[GoldZero], guess: Guess, also: str | None
) -> tuple[str, Hashable]:
    here = [zero for zero in gold if zero.offset == guess.offset]
    is_right = True
    if also == "pronoun":
        is_right = any(zero.pronoun in (guess.pronoun, None) for zero in here)
    elif also == "referent":
        is_right = any(is_same_referent(example, zero, guess) for zero in here)
    return guess.role if also == "role" else "", guess.offset if is_right else None


def end_to_end_scores(
    examples: Sequence[Example], guesses: Guesses, baselines: Mapping[str, Guesses]
) -> list[Score]:
    zeros = [zero for example in examples for zero in example.zeros]
    only_needed = any(example.gap_coverage == "needed" for example in examples)
    rows: list[tuple[bool, str | None]] = [(only_needed, None)]
    if any(zero.pronoun for zero in zeros):
        rows.append((only_needed, "pronoun"))
    if all(zero.refers_to for zero in zeros):
        rows.append((only_needed, "referent"))
    if not only_needed and all(zero.role and zero.needed is not None for zero in zeros):
        rows += [(False, "role"), (True, None)]
    return [
        detection_tally(examples, guesses, needed=needed, also=also).score(
            f"End to end: {'needed ' * needed}gap F1{f', with the {also}' if also else ''}",
            f1,
            {
                label: detection_tally(examples, its, needed=needed, also=also)
                for label, its in baselines.items()
            },
        )
        for needed, also in rows
    ]
