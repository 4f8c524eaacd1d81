"""Rows as models see them, and their division into a sealed share, folds and a tail to stop on.

The divisions depend on the content of the rows and not on their order in the file, which
scikit-learn's splitters go by. Stored seals and scores rely on them, so they must not change.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from alphasieve.schemas.competition import Rules
from alphasieve.schemas.errors import TrainingDataError
from alphasieve.tools.arrays import Bools, Floats, Ints

FOLDS = 5
_TAIL = 1 / 7
_MIN_UNITS = 8
_BLOCKS = 20  # of time, over which neighbours' errors may go together
_BAND = 50  # rows of a regression with about the same target, which are one stratum


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of a competition. Each column has the name that formulas use for it."""

    numbers: pd.DataFrame
    """NaN where missing."""
    categories: pd.DataFrame
    target: Floats
    """The value, or the class's position in `classes`. NaN in the test file."""
    classes: tuple[str, ...]
    """Empty for a regression."""
    units: Ints
    """Rows that are not independent share one: a group, a moment, or else each row its own.

    They are numbered in the order of time, or else at random.
    """

    def __len__(self) -> int:
        return len(self.target)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(
            self,
            numbers=self.numbers.iloc[rows],
            categories=self.categories.iloc[rows],
            target=self.target[rows],
            units=self.units[rows],
        )


def last_share(table: Table, rules: Rules, share: float) -> Bools:
    """Pick a share of the rows: the latest, some whole groups, or that share of each class."""
    if not (rules.group or rules.time):
        return _places(table, table.target if table.classes else np.zeros(len(table))) > 1 - share
    parts = _runs(table, rules, round(1 / share), fewest=2)
    return np.asarray(parts == parts.max())


def tail_of(table: Table, rules: Rules) -> Bools:
    """The rows that training stops on. They are whole units, unless there is only one."""
    if (rules.group or rules.time) and np.ptp(table.units):
        return last_share(table, rules, _TAIL)
    return np.argsort(np.argsort(table.units, kind="stable")) >= (1 - _TAIL) * (len(table) - 1)


def folds_of(table: Table, rules: Rules) -> list[tuple[Ints, Ints]]:
    """The rows to fit and the rows to score. By time, a fold is fitted on earlier rows alone."""
    if rules.time:
        parts = _runs(table, rules, FOLDS + 1, _MIN_UNITS)
        return [
            (np.flatnonzero(parts < k), np.flatnonzero(parts == k)) for k in range(1, FOLDS + 1)
        ]
    if rules.group:
        parts = _runs(table, rules, FOLDS, _MIN_UNITS)
    else:
        strata: Floats | Ints = table.target
        if not table.classes:
            strata = np.argsort(np.lexsort((table.units, table.target))) // _BAND
        parts = np.argsort(np.lexsort((table.units, strata))) % FOLDS
    return [(np.flatnonzero(parts != k), np.flatnonzero(parts == k)) for k in range(FOLDS)]


def observations(table: Table, rules: Rules) -> Ints:
    """Number the sets of rows that a test of significance may count as independent."""
    return _runs(table, rules, _BLOCKS, fewest=1) if rules.time else table.units


def _places(table: Table, strata: Floats) -> Floats:
    """How far along its stratum each row lies, from 0 to 1."""
    _, stratum, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    rank = np.argsort(np.lexsort((table.units, stratum))) - (sizes.cumsum() - sizes)[stratum]
    return np.asarray((rank + 0.5) / sizes[stratum])


def _runs(table: Table, rules: Rules, count: int, fewest: int) -> Ints:
    """Divide the units into runs with about as many rows each. No run is empty."""
    _, unit, sizes = np.unique(table.units, return_inverse=True, return_counts=True)
    if len(sizes) < fewest:
        raise TrainingDataError(
            f"{rules.group or rules.time!r} has too few distinct values to seal some and make "
            f"{FOLDS} folds of the rest. Name a column with {2 * _MIN_UNITS} or more, or none."
        )
    count = min(count, len(sizes))
    ideal = np.searchsorted(sizes.cumsum() - sizes / 2, np.arange(1, count) * len(table) / count)
    steps = np.arange(1, count)
    starts = np.maximum.accumulate((ideal - steps).clip(0, len(sizes) - count)) + steps
    return np.searchsorted(starts, unit, side="right")
