"""The command line, as a shell would have given it."""

import os
from collections.abc import Iterator, Sequence
from glob import glob
from itertools import pairwise

_LITERAL = ("--text", "--title", "--column")


def expanded(arguments: Sequence[str]) -> Iterator[str]:
    """Windows leaves `~`, variables and wildcards to each program. A user's words hold none."""
    for option, argument in pairwise(["", *arguments]):
        if option in _LITERAL or argument.partition("=")[0] in _LITERAL:
            yield argument
        else:
            path = os.path.expandvars(os.path.expanduser(argument))  # noqa: PTH111
            yield from sorted(glob(path, recursive=True)) or [path]  # noqa: PTH207
