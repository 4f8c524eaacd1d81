"""Bars laid out for computing: one row per time, one column per symbol."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Bools, Floats, Ints, Times
from alphasieve.tools.data.bars import Bars, time_labels
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.data.resampling import closing_times, period_ends
from alphasieve.tools.data.sessions import last_session_before, session_of, sessions_of, utc_time

_FIELD_BYTES = 400 * 2**20
"""The fields that a panel keeps laid out, besides the latest."""


class Panel:
    """Some symbols at one timeframe. The rows are the times at which any of them has a bar.

    Arrays are C-ordered, shared between callers and read-only. Symbols are sorted.
    """

    def __init__(
        self,
        timeframe: Timeframe,
        parts: Sequence[Bars],
        venue: Venue,
        reports: Mapping[str, DatedField] | None = None,
        venues: Mapping[str, Venue] | None = None,
    ) -> None:
        self.timeframe = timeframe
        self.venue = venue
        self.symbols = tuple(sorted(symbol for part in parts for symbol in part.symbols))
        self.venues = tuple((venues or {}).get(symbol, venue) for symbol in self.symbols)
        """Where each symbol trades. One that was not recognised goes with the others."""
        self.markets = tuple(own.market for own in self.venues)
        times = [part.times for part in parts]
        self.times, rows = _distinct(times) if timeframe.is_intraday else _distinct_days(times)
        self._parts = [(p, self._cells(p, own)) for p, own in zip(parts, rows, strict=True)]
        self._reports = reports or {}
        self._fields: dict[tuple[str, int], Floats] = {}
        self.used = 0.0
        """When it was last asked for, on the monotonic clock."""
        self._infinite: dict[tuple[str, int], bool] = {}

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.times), len(self.symbols)

    @cached_property
    def present(self) -> Bools:
        """Where a symbol has a bar."""
        present = np.zeros(self.shape, np.bool_)
        for _, cells in self._parts:
            present.ravel()[cells] = True
        present.flags.writeable = False
        return present

    @cached_property
    def sessions(self) -> Times:
        """The trading day of each row."""
        return sessions_of(self.times, self.venue) if self.timeframe.is_intraday else self.times

    @cached_property
    def closes_at(self) -> Times:
        """The instant at which each row's bars are complete."""
        return closing_times(self.times, self.timeframe, self.venue)

    def has(self, name: str) -> bool:
        return name in self._reports or any(name in part.columns for part, _ in self._parts)

    def field(self, name: str, reports_ago: int = 0) -> Floats:
        """A field as it was known at each bar's close; NaN where there is no bar or no value."""
        values = self._fields.get((name, reports_ago))
        if values is None:
            if not self.has(name):
                raise DataError(f"The {self.timeframe} bars have no {name!r} column.")
            if name in self._reports:
                values = self._dated(self._reports[name], reports_ago)
            elif reports_ago:
                raise DataError(f"{name!r} is a column of the bars, so it has no reports to count.")
            else:
                values = self._column(name)
            values.flags.writeable = False
            for oldest in list(self._fields)[: -max(_FIELD_BYTES // (values.nbytes + 1), 1)]:
                self._fields.pop(oldest, None)
            self._fields[name, reports_ago] = values
        return values

    def own_bars(self, name: str) -> Floats | None:
        """A column with one element for each bar, symbol after symbol, if it is stored that way."""
        (part, _), *others = self._parts
        return None if others else part.columns.get(name)

    def has_infinity(self, name: str, reports_ago: int = 0) -> bool:
        if (name, reports_ago) not in self._infinite:
            self._infinite[name, reports_ago] = bool(np.isinf(self.field(name, reports_ago)).any())
        return self._infinite[name, reports_ago]

    def row_at(self, instant: datetime) -> int:
        """The first row that does not start before an instant."""
        if self.timeframe.is_intraday:
            moment = utc_time(instant)
        else:
            moment = np.datetime64(session_of(instant, self.venue), "s")
        return int(np.searchsorted(self.times, moment))

    def labels(self, rows: Ints) -> list[str]:
        return time_labels(self.times[rows], self.timeframe)

    def _column(self, name: str) -> Floats:
        values = np.full(self.shape, np.nan)
        for part, cells in self._parts:
            if name in part.columns:
                values.ravel()[cells] = part.columns[name]
        return values

    def _dated(self, reports: DatedField, reports_ago: int) -> Floats:
        if reports_ago < 0:
            raise DataError(f"Reports are counted back from 0, the latest; got {reports_ago}.")
        sessions = self.sessions
        if self.timeframe > DAILY:
            ends = period_ends(sessions, self.timeframe, self.venue)
            sessions = last_session_before(ends, self.venue)
        values = reports.as_known(sessions, self.symbols, self.venue, reports_ago)
        values[~self.present] = np.nan
        return values

    def _cells(self, part: Bars, rows: Ints) -> Ints:
        position = {symbol: column for column, symbol in enumerate(self.symbols)}
        columns = np.array([position[symbol] for symbol in part.symbols], np.int64)
        return rows * len(self.symbols) + np.repeat(columns, np.diff(part.starts))


def _distinct(times: Sequence[Times]) -> tuple[Times, list[Ints]]:
    """The times in order, once each, and the row of each that was given.

    `np.unique` takes ten times as long on dates as sorting them as integers does.
    """
    seconds = np.concatenate(times).view(np.int64)
    seconds.sort()
    is_new = np.ones(len(seconds), np.bool_)
    is_new[1:] = seconds[1:] != seconds[:-1]
    distinct = seconds[is_new]
    rows = [np.searchsorted(distinct, own.view(np.int64)) for own in times]
    return distinct.view("datetime64[s]"), rows


def _distinct_days(times: Sequence[Times]) -> tuple[Times, list[Ints]]:
    """The same as `_distinct` for daily bars, by marking days in a calendar, which is faster."""
    days = [own.view(np.int64) // DAILY.seconds for own in times]
    first = min(own.min(initial=0) for own in days)
    used = np.zeros(max(own.max(initial=0) for own in days) - first + 1, np.bool_)
    for own in days:
        own -= first
        used[own] = True
    row_of_day = used.cumsum() - 1
    distinct = (np.flatnonzero(used) + first) * DAILY.seconds
    return distinct.view("datetime64[s]"), [row_of_day[own] for own in days]
