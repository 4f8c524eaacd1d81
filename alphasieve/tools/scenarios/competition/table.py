"""Rows as models see them."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from alphasieve.tools.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Table:
    """Columns go by their names in formulas."""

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
