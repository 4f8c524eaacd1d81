"""How long work tells its caller how far it has come."""

import time
from collections.abc import Callable

TOTAL_TICKS = 1_000
_PAUSE = 0.1  # seconds

Progress = Callable[[int, int], None]
"""Called with (done, total), from any thread. It may raise `StoppedError` to end the work."""


def unwatched(done: int, total: int) -> None:
    """The `Progress` of work that nobody is watching."""


def progress_span(progress: Progress, start: float, end: float) -> Progress:
    """Report the progress of one part of the work as the span between two fractions of the whole.

    The part may call the result on every step. It passes on the first call, and then ten a second.
    """
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _PAUSE
            progress(int(TOTAL_TICKS * (start + (end - start) * done / total)), TOTAL_TICKS)

    return report
