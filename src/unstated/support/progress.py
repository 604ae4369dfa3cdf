"""Progress bars on standard error, shown only on a terminal and only once work has run a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0


@contextmanager
def progress(
    description: str, *, total: float | None, completed: float = 0, hidden: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar."""
    if hidden or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(description, total=total, completed=int(completed))
    show_at = time.monotonic() + _QUIET_SECONDS

    def advance(amount: float) -> None:
        bar.advance(task, amount)
        if bar.finished and bar.live.is_started:
            bar.stop()  # before the results are printed
        elif not bar.finished and time.monotonic() > show_at:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
