"""The times of a table of series: moments, days, or periods such as months."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import DATE_ORDER, Remedy
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.reading.dates import CLOCK, day_of, looks_like_time, period_of
from alphasieve.tools.data.reading.days import read_sessions
from alphasieve.tools.data.reading.headers import ROLES, folded
from alphasieve.tools.data.reading.numerals import is_number
from alphasieve.tools.data.reading.raw_table import RawTable, is_numeric
from alphasieve.tools.data.reading.timestamps import NOT_A_TIME, Timestamps, read_timestamps

TIME_HEADERS = frozenset(
    spelling for role in ("time", "clock", "month", "period", "period_end", "year", "quarter")
    for spelling in ROLES[role]
)  # fmt: skip
WHAT_TO_SAVE = (
    "Save one row for each date, with a return or the value of the account: `pf.value()` in "
    "vectorbt, or `stats['_equity_curve']` in backtesting.py."
)
_MOST_OF_A_DAY = np.timedelta64(20, "h")
_SAMPLE = 20  # cells


def is_time(cell: str) -> bool:
    """Whether a cell could name a moment, a day, a week, a month, a quarter or a year."""
    is_short_number = is_number(cell) and len(cell) < len("2024")
    return not is_short_number and (looks_like_time(cell) or _last_day(cell) is not None)


def dated_rows(raw: RawTable) -> tuple[RawTable, Times, list[int]]:
    """The rows of data, their times, and the columns that those were read from."""
    column = _time_column(raw)
    raw = _months_in_rows(raw) if column == 0 else raw
    after = raw.sample(column + 1)[:_SAMPLE] if column + 1 < len(raw.headers) else []
    has_clock = bool(after) and all(":" in cell and CLOCK.fullmatch(cell) for cell in after)
    clock = column + 1 if has_clock else None
    stamps = _periods(raw, column) or read_timestamps(raw, column, clock)
    remedy = Remedy(
        "Correct it, or give ", DATE_ORDER, " if day and month are the other way round."
    )
    raw = raw.without_notes(stamps.readable, column, NOT_A_TIME, remedy=remedy)
    return raw, _times(raw, stamps.where(stamps.readable)), [column, column + 1][: 1 + has_clock]


def _time_column(raw: RawTable) -> int:
    """An account that is worth 45,000 looks like Excel's dates, so numbers have the least claim."""
    claims = {}
    for column, header in enumerate(raw.headers):
        kind, is_named = raw.columns[column].type, folded(header) in TIME_HEADERS
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            claims[column] = (True, is_named)
        elif is_named or (column == 0 and not pa.types.is_floating(kind)) or not is_numeric(kind):
            cells = raw.sample(column)[:_SAMPLE]
            if 2 * len(times := list(filter(is_time, cells))) > len(cells):
                claims[column] = (not all(map(is_number, times)), is_named)
    if not claims:
        raise DataError(f"{raw.source} has no column of dates. {WHAT_TO_SAVE}")
    return max(claims, key=claims.__getitem__)


def _months_in_rows(raw: RawTable) -> RawTable:
    """Beside a first column of years, funds give a column of months, or a column for each month."""
    if not all(cell.isdecimal() and len(cell) == len("2024") for cell in raw.sample(0)[:3]):
        return raw
    years = [raw.cell(row, 0) for row in range(len(raw.lines))]
    months = [
        at for at, name in enumerate(raw.headers) if name.isalpha() and period_of(f"{name} 2024")
    ]
    if len(months) == 12:
        figures = [raw.columns[at].cast(pa.string()) for at in months]
        return replace(
            raw,
            headers=["month", ""],
            columns=[
                _texts([f"{raw.headers[at]} {year}" for at in months for year in years]),
                pa.chunked_array([chunk for column in figures for chunk in column.chunks]),
            ],
            lines=np.tile(raw.lines, len(months)),
        )
    if any(folded(header) in ROLES["month"] for header in raw.headers[1:2]):
        named = _texts([f"{raw.cell(row, 1)} {year}" for row, year in enumerate(years)])
        return replace(raw, headers=raw.headers[1:], columns=[named, *raw.columns[2:]])
    return raw


def _texts(cells: Sequence[str]) -> pa.ChunkedArray:
    return pa.chunked_array([cells], pa.string())


def _periods(raw: RawTable, column: int) -> Timestamps | None:
    """The last day of each period, if the column names periods."""
    first = raw.sample(column)[:_SAMPLE]
    if 2 * sum(_last_day(text) is not None for text in first) <= len(first):
        return None
    texts, codes = raw.texts(column)
    return Timestamps(column, np.array(list(map(_last_day, texts)), "datetime64[s]")[codes])


def _last_day(text: str) -> date | None:
    """pandas writes a week as 2024-01-01/2024-01-07."""
    if period := period_of(text):
        return period[0]
    return day_of(text[11:], "ymd") if text[10:11] == "/" else None


def _times(raw: RawTable, stamps: Timestamps) -> Times:
    steps = np.diff(np.unique(stamps.shown))
    if len(steps) == 0 or np.median(steps) >= _MOST_OF_A_DAY:
        return read_sessions(replace(raw, warnings=[]), stamps)
    if stamps.instants is None or np.isnat(stamps.instants).any():
        return stamps.shown
    return stamps.instants
