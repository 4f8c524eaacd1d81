"""How often a series has a figure, and putting series of different frequencies side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.audit import AuditOptions
from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.reading.series import SeriesTable

_DAY = np.timedelta64(1, "D")
_DAYS_A_YEAR = 365.25
_LONGEST_HOLIDAY = 15  # days; a longer step between daily rows is a hole in the record
_LONG_WEEKEND = 4 * _DAY


class Frequency(NamedTuple):
    days: float
    """The usual length of a period."""
    name: str
    per_year: float | None = None
    """`None` where it depends on the market's calendar."""
    months: int = 0


DAILY = Frequency(1, "daily")
WEEKLY = Frequency(7, "weekly", 52)
_REGULAR = (
    WEEKLY,
    Frequency(30.4, "monthly", 12, months=1),
    Frequency(91.3, "quarterly", 4, months=3),
    Frequency(182.6, "half-yearly", 2, months=6),
    Frequency(_DAYS_A_YEAR, "yearly", 1, months=12),
)


def frequency_of(times: Times) -> Frequency:
    days = float(np.median(np.diff(times) / _DAY)) if len(times) > 1 else 1.0
    if days <= 1:
        return DAILY if days == 1 else Frequency(days, "intraday")
    regular = (each for each in _REGULAR if abs(days / each.days - 1) < 0.1)
    return next(regular, Frequency(days, f"{days:.0f}-day"))


def periods_per_year(times: Times) -> float:
    """Counted from the times themselves, so that it suits a market with any hours and holidays."""
    frequency = frequency_of(times)
    if frequency.per_year or len(times) < 2:
        return frequency.per_year or _DAYS_A_YEAR
    steps = np.diff(times) / _DAY
    steps = steps[steps <= max(_LONGEST_HOLIDAY, 10 * frequency.days)]
    return float(_DAYS_A_YEAR / steps.mean())


def first_moment(text: str, option: str, later: int = 0) -> np.datetime64:
    """When a year, a month or a day begins, or when the one that comes `later` does."""
    try:
        period = np.datetime64(text)
    except ValueError:
        period = np.datetime64("NaT", "D")
    if np.isnat(period) or len(text.partition("-")[0]) != len("2015"):
        raise UsageError(
            f"{text!r} is not a date.",
            Remedy("Give ", Option(option), " as in 2015, 2015-06 or 2015-06-30."),
        )
    step = np.array(later, period.dtype.str.replace("M8", "m8"))
    return np.datetime64(period + step[()], "s")


def within(table: SeriesTable, options: AuditOptions) -> SeriesTable:
    """The rows from `since` to `until`, both included."""
    kept = np.ones(len(table.times), np.bool_)
    if options.since:
        kept &= table.times >= first_moment(options.since, "since")
    if options.until:
        kept &= table.times < first_moment(options.until, "until", later=1)
    if not kept.any():
        first, last = table.times[[0, -1]].astype("datetime64[D]")
        raise DataError(
            f"{table.source} runs from {first} to {last}, and has no row between the dates that "
            "were given."
        )
    return table.where(kept)


def aligned(tables: Sequence[SeriesTable]) -> list[SeriesTable]:
    """Tables of returns on the periods that all have, at the frequency of the slowest one.

    The returns of a faster table are compounded, and a period that it covers in part is left out.
    """
    frequencies = [frequency_of(table.times) for table in tables]
    slowest = max(frequencies, key=lambda frequency: frequency.days)
    if slowest.days < 1 and len(set(frequencies)) > 1:
        # Whether a bar is stamped at its open or its close is not known, but its day is.
        return aligned([_by_day(table) for table in tables])
    grid = _ends(tables[frequencies.index(slowest)], slowest)
    moved = [
        replace(table, times=_ends(table, own))
        if own == slowest
        else _compounded(_by_day(table), own, grid, slowest)
        for table, own in zip(tables, frequencies, strict=True)
    ]
    shared = moved[0].times
    for table in moved[1:]:
        shared = np.intersect1d(shared, table.times[~np.isnan(table.values).any(axis=1)])
    return [table.where(np.isin(table.times, shared)) for table in moved]


def _ends(table: SeriesTable, frequency: Frequency) -> Times:
    """The last day of each period, whichever of its days stands for it."""
    times = table.times
    days = times.astype("datetime64[D]")
    if frequency.months:
        is_first_day = (days == days.astype("datetime64[M]")).all()
        months_on = np.timedelta64(frequency.months if is_first_day else 1, "M")
        times = (days.astype("datetime64[M]") + months_on).astype("datetime64[s]") - _DAY
    elif frequency == WEEKLY:
        weekdays = (days.view(np.int64) + 3) % 7
        if np.median(weekdays) not in (1, 2, 3):  # such weeks run from one midweek to the next
            times = times + (6 - weekdays) * _DAY
    if len(np.unique(times)) < len(times):
        twice = table.times[1:][times[1:] == times[:-1]][0].astype("datetime64[D]")
        raise DataError(
            f"{table.source} is {frequency.name}, but has two rows for the period of {twice}. "
            "Keep one row for each period."
        )
    return times


def _by_day(table: SeriesTable) -> SeriesTable:
    return _product(table, table.times.astype("datetime64[D]").astype("datetime64[s]"))


def _compounded(table: SeriesTable, own: Frequency, ends: Times, slow: Frequency) -> SeriesTable:
    if slow == DAILY:
        return table
    times = _ends(table, own) if own.days > 1 else table.times
    if slow.months:
        months = ends.astype("datetime64[M]") - np.timedelta64(slow.months - 1, "M")
        starts = months.astype("datetime64[s]")
    else:
        first = ends - (round(slow.days) - 1) * _DAY
        starts = first if slow == WEEKLY else np.append(first[:1], ends[:-1] + _DAY)
    period = np.minimum(np.searchsorted(ends, times), len(ends) - 1)
    reach = _LONG_WEEKEND if own.days <= 1 else round(own.days) * _DAY
    is_whole = (starts + reach >= times[0]) & (ends - reach < times[-1] + _DAY * (own.days <= 1))
    kept = (starts[period] <= times) & (times <= ends[period]) & is_whole[period]
    return _product(table.where(kept), ends[period[kept]])


def _product(table: SeriesTable, periods: Times) -> SeriesTable:
    """Compound the rows of each period. A series with no figure in a period has none for it."""
    times, first = np.unique(periods, return_index=True)
    if len(times) == len(periods):
        return replace(table, times=times)
    growth = np.multiply.reduceat(1 + np.nan_to_num(table.values), first)
    known = np.logical_or.reduceat(~np.isnan(table.values), first)
    return replace(table, times=times, values=np.where(known, growth - 1, np.nan))
