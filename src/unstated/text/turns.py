"""A dialogue laid out as one text."""

from collections.abc import Iterable

from unstated.analysis import Turn


def laid_out(spoken: Iterable[tuple[str | None, str]]) -> tuple[str, list[Turn]]:
    """Each speaker's words on a line of their own, and the turns as offsets into that text."""
    lines: list[str] = []
    turns: list[Turn] = []
    for speaker, words in spoken:
        start = turns[-1].end + 1 if turns else 0
        turns.append(Turn(start, start + len(words), speaker))
        lines.append(words)
    return "\n".join(lines), turns
