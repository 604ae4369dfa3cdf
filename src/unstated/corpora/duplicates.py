"""Finding texts that are nearly the same, which would leak from one split into another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from unstated.corpora.examples import Example
from unstated.text.script import simplified

_SHINGLE = {"zh": 3, "en": 8}  # characters; about two words in either language


def near_duplicates(
    first: Sequence[Example], second: Sequence[Example], *, overlap: float = 0.5
) -> Iterator[tuple[Example, Example]]:
    """The pairs that share at least `overlap` of the shorter text's character n-grams."""
    shingles = [_shingles(example) for example in first]
    holders = defaultdict(list)
    for index, its_shingles in enumerate(shingles):
        for shingle in its_shingles:
            holders[shingle].append(index)
    for example in second:
        own = _shingles(example)
        shared = Counter(index for shingle in own for index in holders.get(shingle, ()))
        for index, count in sorted(shared.items()):
            if first[index] is not example and count >= overlap * min(
                len(own), len(shingles[index])
            ):
                yield first[index], example


def _shingles(example: Example) -> set[str]:
    text = "".join(simplified(c) for c in example.text.casefold() if c.isalnum())
    size = _SHINGLE[example.lang]
    return {text[start : start + size] for start in range(max(len(text) - size, 0) + 1)}
