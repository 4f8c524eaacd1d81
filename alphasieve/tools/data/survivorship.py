"""How many of a dataset's symbols end, beside how many a real market loses."""

from typing import NamedTuple

import numpy as np

from alphasieve.tools.data.market import Market

FEWEST_SYMBOLS = 3
SURVIVORS_FLATTER = (
    "A real market loses several in a hundred each year. If these were picked for existing today, "
    "the failures are missing, and buying looks better than it was."
)

_LEAST_RATE = 0.01  # a year; US exchanges delist about 5% to 8%, and an index replaces about 5%
_STILL_LISTED = np.timedelta64(10, "D")
_YEAR = np.timedelta64(365, "D")


class Attrition(NamedTuple):
    symbols: int
    ended: int
    """Those whose bars stop, or that leave the universe for good, before the data ends."""
    years: float
    """Summed over the symbols."""

    @property
    def is_too_low(self) -> bool:
        return self.ended <= _LEAST_RATE * self.years

    def __str__(self) -> str:
        if not self.ended:
            return f"none of the {self.symbols:,} symbols ever ends"
        return (
            f"{self.ended:,} of the {self.symbols:,} symbols end{'s' * (self.ended == 1)}, which "
            f"is {self.ended / self.years:.2%} of them a year"
        )


def attrition_of(market: Market) -> Attrition:
    spans: dict[str, tuple[np.datetime64, np.datetime64]] = {}
    for bars in market.stored:
        members = bars.columns.get("in_universe")
        for symbol in set(bars.symbols) - market.references:
            rows = bars.rows_of(symbol)
            times = bars.times[rows] if members is None else bars.times[rows][members[rows] != 0]
            if len(times):
                first, last = spans.get(symbol, (times[0], times[-1]))
                spans[symbol] = min(first, times[0]), max(last, times[-1])
    if not spans:
        return Attrition(0, 0, 0.0)
    firsts, lasts = np.array(list(spans.values())).T
    ended = int((lasts < lasts.max() - _STILL_LISTED).sum())
    return Attrition(len(spans), ended, float(((lasts - firsts) / _YEAR).sum()))
