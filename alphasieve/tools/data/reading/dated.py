"""Figures that belong to a day, a month, a quarter or a year, such as fundamentals."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from alphasieve.schemas.dataset import ReportFrequency
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import AVAILABLE_AT, COLUMNS, Remedy, columns_as
from alphasieve.tools.arrays import Bools, Times
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading.dates import period_of
from alphasieve.tools.data.reading.prices import look_like_bars
from alphasieve.tools.data.reading.raw_table import Codes, NoTableError, RawTable, quoted
from alphasieve.tools.data.reading.symbols import Symbols, read_symbols
from alphasieve.tools.data.reading.table import DataTable, with_headers
from alphasieve.tools.data.reading.times import read_days, steps_by_symbol
from alphasieve.tools.data.reading.timestamps import DAY, read_timestamps

PERIOD_ROLES = ("period_end", "quarter", "month", "period", "year")
_RESERVED = ("symbol", "time", "period_end", "frequency", "available", "volume", *PRICES)
_UNREADABLE = "is not a date or a period such as 2022-Q1, 2022-03 or 2022. Correct it."
_OR_SAY = Remedy("If another column has that day, name it with ", AVAILABLE_AT, ".")
# The most days between rows, and the months that a row covers.
_FREQUENCIES: dict[ReportFrequency, tuple[float, int]] = {
    "daily": (20, 0), "monthly": (60, 1), "quarterly": (270, 3), "annual": (np.inf, 12),
}  # fmt: skip


@dataclass(frozen=True)
class _Periods:
    ends: Times
    frequencies: np.ndarray
    """Empty text where a row has a date and no label to say how long its period is."""

    @property
    def readable(self) -> Bools:
        return ~np.isnat(self.ends)


def read_dated(raw: RawTable, when: list[int]) -> DataTable:
    labelled = raw.columns_of(*PERIOD_ROLES)
    known = raw.columns_of("available")
    dates = [*labelled, *when[:1], *known]
    key = next((at for at in dates if _read_periods(raw, at).readable.mean() > 0.5), dates[0])
    raw = raw.without_notes(_read_periods(raw, key).readable, key, _UNREADABLE)
    periods, symbols = _read_periods(raw, key), read_symbols(raw)
    ends, frequencies, available = periods.ends, periods.frequencies, _read_available(raw)
    if key in labelled and when and known in ([], when[:1]):
        # A date beside the period is when the row was known, if it comes after the period.
        days = _read_days(raw, when[0])
        if available is None and (days > ends).all():
            available = days
            raw.warn(f"each row counts as known on its {raw.label(when[0])}. ", _OR_SAY)
        if _repeats(ends, symbols) and not _repeats(days, symbols) and not np.isnat(days).any():
            # Several rows for one report, as for a ratio to the price: each is its own day's.
            ends, frequencies = days, np.full(len(days), "")
    if (frequencies == "").any():
        frequency = _frequency(raw, ends, symbols)
        if available is None:
            ends = np.where(frequencies == "", _period_ends(raw, ends, frequency), ends)
        frequencies = np.where(frequencies == "", frequency, frequencies)
    if available is None:
        available = np.full(len(ends), np.datetime64("NaT", "s"))
        if (frequencies != "daily").any() or raw.options.available_at:
            wanted = f" {raw.options.available_at!r}" if raw.options.available_at else ""
            raw.warn(f"no column{wanted} says when the figures became known. ", _OR_SAY)
    elif (early := available < ends).any():
        place = raw.place(int(np.argmax(early)), known[0])
        raw.warn(f"{early.sum()} row(s) are known before their period ends, as at {place}.")
    if _repeats(ends, symbols, share=0.45) and np.isnat(available).all():
        raise DataError(
            f"{raw.source} has several rows for each symbol and {raw.label(key)}.",
            Remedy(
                "Give each figure a column of its own, or say when each row was known with ",
                AVAILABLE_AT,
                ".",
            ),
        )
    fields = _fields(raw, [*dates, *when, raw.roles.get("symbol", key)])
    rows = pa.table(
        {
            "symbol": symbols.column().cast(pa.string()),
            "period_end": pa.array(ends).cast(pa.date32()),
            "frequency": pa.array(frequencies.tolist(), pa.string()),
            "available": pa.array(available).cast(pa.date32()),
            **{name: raw.numbers(column) for name, column in fields.items()},
        }
    )
    headers = {name: raw.headers[column] for name, column in fields.items()}
    return DataTable("dated", with_headers(rows, headers), raw.source, tuple(raw.warnings))


def _read_periods(raw: RawTable, key: int) -> _Periods:
    texts, codes = _labels(raw, key)
    periods = [period_of(text) for text in texts]
    ends = np.array([period and period[0] for period in periods], "datetime64[s]")[codes]
    frequencies = np.array([period[1] if period else "" for period in periods])[codes]
    if 2 * np.sum(frequencies != "") > len(codes):
        return _Periods(ends, frequencies)
    frequencies = np.full(len(codes), "")
    labels = raw.columns_of(*PERIOD_ROLES[1:])
    if labels and key not in labels:
        frequencies = _read_periods(raw, labels[0]).frequencies
    return _Periods(read_days(raw, read_timestamps(raw, key)), frequencies)


def _labels(raw: RawTable, key: int) -> tuple[list[str], Codes]:
    """The cells of a column; a bare quarter or month is joined to the year beside it."""
    texts, codes = raw.texts(key)
    if "year" not in raw.roles or key == raw.roles["year"]:
        return [f"0{text}" if re.fullmatch(r"[6-9]\d", text) else text for text in texts], codes
    years, year_codes = _labels(raw, raw.roles["year"])
    pairs, pair_codes = np.unique(codes * len(years) + year_codes, return_inverse=True)
    labels = []
    for pair in pairs:
        text, year = texts[pair // len(years)], years[pair % len(years)]
        if key == raw.roles.get("month"):
            joined = f"{year}M{text}" if text[:1].isdecimal() else f"{text} {year}"
        else:
            joined = year if text.upper() == "FY" else f"{year}Q{text.upper().strip('Q第季')}"
        labels.append(joined if period_of(joined) else text)
    return labels, pair_codes


def _read_available(raw: RawTable) -> Times | None:
    if (column := raw.roles.get("available")) is None:
        return None
    if not raw.options.available_at:
        raw.warn(f"each row counts as known on its {raw.label(column)}. ", _OR_SAY)
    return _read_days(raw, column)


def _read_days(raw: RawTable, column: int) -> Times:
    stamps = read_timestamps(raw, column)
    if (unreadable := ~stamps.readable & raw.filled(column)).any():
        raise raw.error(int(np.argmax(unreadable)), column, "is not a date. Correct or clear it.")
    return read_days(raw, stamps)


def _repeats(days: Times, symbols: Symbols, share: float = 0) -> bool:
    """Whether more than this share of the rows have the symbol and the day of an earlier one."""
    keys = days.view(np.int64) * len(symbols.names) + symbols.codes
    return len(days) - len(np.unique(keys)) > share * len(days)


def _frequency(raw: RawTable, ends: Times, symbols: Symbols) -> ReportFrequency:
    steps = np.concatenate(steps_by_symbol(ends, symbols.codes, len(symbols.names)))
    if len(steps):
        days = np.median(steps) / DAY
        return next(name for name, (most, _) in _FREQUENCIES.items() if days <= most)
    raw.warn("each symbol has one date, so the figures were taken to be quarterly.")
    return "quarterly"


def _period_ends(raw: RawTable, days: Times, frequency: ReportFrequency) -> Times:
    """Move dates that name the first day of a period to its last day."""
    months = days.astype("datetime64[M]")
    length = _FREQUENCIES[frequency][1]
    if length == 0 or (months != days).any():
        return days
    raw.warn(f"every date is the first of a month, so each starts its {frequency} period.")
    return np.asarray(months + length - np.timedelta64(1, "D"), "datetime64[s]")


def _fields(raw: RawTable, used: list[int]) -> dict[str, int]:
    fields = raw.other_fields(used, _RESERVED)
    if not fields:
        raise NoTableError(
            f"{raw.source} has dates, but no prices, headlines or other numbers; its columns "
            f"are {quoted(raw.headers)}.",
            Remedy("If they are there, name them with ", COLUMNS, "."),
        )
    first = [raw.numbers(column).to_numpy() for column in list(fields.values())[: len(PRICES)]]
    if len(first) == len(PRICES) and look_like_bars(*first):
        raise DataError(
            f"{raw.source} seems to hold prices under headers that are not known: "
            f"{quoted(raw.headers)}.",
            Remedy("Name them, as in ", columns_as(open="NAME", high="NAME"), "."),
        )
    return fields
