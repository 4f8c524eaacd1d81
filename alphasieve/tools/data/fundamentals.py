"""Dated fields, such as fundamentals, as they became known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from alphasieve.schemas.dataset import ReportFrequency
from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Bools, Floats, Ints, Times, digest_of
from alphasieve.tools.data.sessions import ONE_DAY

EVERY_SYMBOL = "*"
"""The symbol of figures about the whole market, such as a factor's return or inflation."""

# Days from the end of a period to a date by which its figures have surely been filed.
DEADLINE_DAYS: dict[ReportFrequency, int] = {
    "daily": 0,
    "monthly": 20,
    "quarterly": 91,
    "annual": 121,
}
# Where every fiscal year ends in December, no other quarter can be a year's last.
INTERIM_DEADLINE_DAYS = 63
_CALENDAR_YEAR_MARKETS = ("taiwan", "china")
# Days after it became known for which a figure stands, unless a newer one comes first.
EXPIRY_DAYS: dict[ReportFrequency, int] = {
    "daily": 14,
    "monthly": 70,
    "quarterly": 185,
    "annual": 550,
}


@dataclass(frozen=True, eq=False)
class DatedField:
    """The figures of one field. A period that comes again with a later date is a restatement."""

    written: str
    """The column's name in its source."""
    source: str
    frequency: ReportFrequency
    symbols: tuple[str, ...]
    owners: Ints
    """For each figure, the position of its symbol."""
    periods: Times
    """The last day of the period that each figure is about."""
    available: Times
    """The day on which each became known; NaT where the source does not say."""
    values: Floats

    @cached_property
    def digest(self) -> str:
        columns = (self.owners, self.periods, self.available, self.values)
        return digest_of((self.frequency, self.symbols), *columns)

    @property
    def is_market_wide(self) -> bool:
        return EVERY_SYMBOL in self.symbols

    def take(self, rows: Bools | Ints) -> Self:
        return replace(
            self,
            owners=self.owners[rows],
            periods=self.periods[rows],
            available=self.available[rows],
            values=self.values[rows],
        )

    def known(self, venue: Venue) -> Times:
        """The day on which each figure became known. Without a date, it is the filing deadline."""
        days = np.full(len(self.periods), DEADLINE_DAYS[self.frequency])
        if self.frequency == "quarterly":
            if venue.market in _CALENDAR_YEAR_MARKETS:
                days[:] = INTERIM_DEADLINE_DAYS
            december = self.periods.astype("datetime64[M]").view(np.int64) % 12 == 11
            days[december] = DEADLINE_DAYS["annual"]
        return np.where(np.isnat(self.available), self.periods + days * ONE_DAY, self.available)

    def as_known(
        self, sessions: Times, symbols: Sequence[str], venue: Venue, reports_ago: int
    ) -> Floats:
        """For each session and symbol, a figure that was known before that session began."""
        known = self.known(venue)
        order = np.lexsort((self.periods, known, self.owners))
        starts = np.searchsorted(self.owners[order], np.arange(len(self.symbols) + 1))
        rows_of = dict(zip(self.symbols, np.split(order, starts[1:-1]), strict=False))
        laid_out = np.full((len(sessions), len(symbols)), np.nan)
        for column, symbol in enumerate(symbols):
            rows = rows_of.get(symbol, rows_of.get(EVERY_SYMBOL, order[:0]))
            if len(rows):
                figures, since = _standing(
                    self.periods[rows], known[rows], self.values[rows], reports_ago
                )
                latest = np.searchsorted(known[rows], sessions, "left") - 1
                fresh = sessions - since[latest] <= EXPIRY_DAYS[self.frequency] * ONE_DAY
                laid_out[:, column] = np.where((latest >= 0) & fresh, figures[latest], np.nan)
        return laid_out


def _standing(
    periods: Times, known: Times, values: Floats, reports_ago: int
) -> tuple[Floats, Times]:
    """After each filing of one symbol: the figure to show, and when the newest report came.

    A report is a filing for a later period than any before it. Other filings restate one, from
    their own date on, so no step here looks at a later filing.
    """
    count = len(periods)
    is_report = np.ones(count, np.bool_)
    is_report[1:] = periods[1:] > np.maximum.accumulate(periods)[:-1]
    newest = np.cumsum(is_report) - 1
    reported = periods[is_report]
    about = np.searchsorted(reported, periods)
    # A blank in a restatement means that this figure was not restated.
    counts = is_report | ((reported[about] == periods) & ~np.isnan(values))
    filings = np.sort((about * count + np.arange(count))[counts])
    wanted = newest - min(reports_ago, count)
    found = filings[np.searchsorted(filings, wanted * count + np.arange(count), "right") - 1]
    return np.where(wanted >= 0, values[found % count], np.nan), known[is_report][newest]
