"""Which trials a champion is weighed against: those that were scored on its own bars."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial, reduce

import numpy as np

from alphasieve.schemas.seal import LedgerEntry, Trials
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.trials import BLOCKS, independent_trials


def trials_from(start: datetime, ledger: Iterable[LedgerEntry]) -> Trials:
    """The trials that were scored on any bar from `start` on.

    An entry that does not say where its bars end is taken to have seen them all.
    """
    total = Trials()
    for entry in ledger:
        ended = entry.until is not None and entry.until <= start
        total += Trials(count=entry.later, independent=entry.later) if ended else entry.trials
    return total


def less_likeness(trials: Trials, runs: Sequence[DailyReturns], days: DailyReturns) -> Trials:
    """Allow for how alike some of the trials were, each of which was counted as one.

    `runs` are their returns, which are compared on the sessions of `days`.
    """
    runs = [run for run in runs if np.isin(days.sessions, run.sessions).mean() > 0.9]
    if len(runs) < 2:
        return trials
    sessions = (days.sessions, *(run.sessions for run in runs))
    shared = reduce(partial(np.intersect1d, assume_unique=True), sessions)
    active = np.array([run.active[np.searchsorted(run.sessions, shared)] for run in runs])
    starts = np.unique(np.arange(BLOCKS) * len(shared) // BLOCKS)
    distinct = independent_trials(np.add.reduceat(active, starts, axis=1))
    independent = max(trials.independent - len(runs), 0) + distinct
    return trials.but(independent=round(independent, 2))
