"""Adding a dated table's columns to the fields that a dataset has."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from typing import get_args

import numpy as np

from alphasieve.schemas.dataset import ReportFrequency
from alphasieve.schemas.remedies import AVAILABLE_AT, Notice
from alphasieve.tools.arrays import Bools, Ints
from alphasieve.tools.data.arrow import floats_of, header_of, positions, symbols_of, times_of
from alphasieve.tools.data.cleaning import differs
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.text import counted, listing

_KEYS = ("symbol", "period_end", "frequency", "available")
# This many shared figures, most of them different, show two columns to be different things.
_CONFLICT_FIGURES = 8


def dated_fields_from(table: DataTable) -> Iterator[tuple[str, DatedField]]:
    """Split a dated table into one field for each column and frequency."""
    symbols, owners = symbols_of(table.rows["symbol"])
    periods, available = times_of(table.rows["period_end"]), times_of(table.rows["available"])
    frequencies, frequency_of = symbols_of(table.rows["frequency"])
    for column in (column for column in table.rows.schema if column.name not in _KEYS):
        values = floats_of(table.rows[column.name])
        values = np.where(np.isfinite(values), values, np.nan)
        for frequency in (known for known in get_args(ReportFrequency) if known in frequencies):
            rows = frequency_of == frequencies.index(frequency)
            if not np.isnan(values[rows]).all():
                header = header_of(column)
                reports = DatedField(
                    header, table.source, frequency, symbols, owners, periods, available, values
                )
                yield column.name, _without_idle_symbols(reports.take(rows))


def add_dated_field(
    fields: Mapping[str, DatedField], name: str, new: DatedField, taken: Collection[str]
) -> tuple[dict[str, DatedField], list[str]]:
    """Add a column to the dated fields, and return them with notes on what was done.

    The column extends the field of the same name. If their figures conflict, it gets a new name.
    """
    for candidate in (c for c in _names(name, new) if c not in taken):
        old = fields.get(candidate)
        if old is not None and old.frequency != new.frequency:
            continue
        ordered, repeated = _in_order(new if old is None else _both(old, new))
        earlier, later = ordered.values[repeated], ordered.values[repeated + 1]
        clashing = differs(earlier, later)
        shared = np.count_nonzero(~np.isnan(earlier + later))
        is_conflict = shared >= _CONFLICT_FIGURES and clashing.sum() > shared / 2
        if old is None or old.source == new.source or not is_conflict:
            break
    notes = []
    if candidate != name:
        notes.append(
            f"{new.source}: the name {name} already means something else, so this {new.frequency} "
            f"column is called {candidate}."
        )
    if clashing.any():
        first = int(clashing.argmax())
        row = repeated[first]
        notes.append(
            Notice(
                f"{new.source}: {counted(int(clashing.sum()), 'overlapping figure')} of "
                f"{candidate} with values that disagree, such as "
                f"{ordered.symbols[ordered.owners[row]]} for "
                f"{ordered.periods[row].astype('datetime64[D]')} ({earlier[first]:.10g}, then "
                f"{later[first]:.10g}). The later one is kept. Give a restatement its own date, "
                "with ",
                AVAILABLE_AT,
                ", to keep both.",
            )
        )
    return {**fields, candidate: _last_of_each(ordered, repeated)}, notes


def visibility(added: Iterable[tuple[str, DatedField]]) -> list[str]:
    """Say from when figures are visible. Those with a filing deadline get a warning instead."""
    names: dict[bool, dict[str, None]] = {}
    for name, reports in added:
        is_dated = not np.isnat(reports.available).all()
        if is_dated or reports.frequency == "daily":
            names.setdefault(is_dated, {})[name] = None
    when = {
        True: "the day on which it became known.",
        False: "its date, which is a bar later than a column beside the bars. If it was known at "
        "that day's close, put it in the table of the bars.",
    }
    return [
        f"Dated fields: each figure of {listing(list(own), 8)} is visible from the session after "
        f"{when[is_dated]}"
        for is_dated, own in names.items()
    ]


def _without_idle_symbols(reports: DatedField) -> DatedField:
    used, owners = np.unique(reports.owners, return_inverse=True)
    return replace(reports, symbols=tuple(reports.symbols[i] for i in used), owners=owners)


def _names(name: str, reports: DatedField) -> Iterator[str]:
    stem = re.sub(r"\W+", "_", PurePath(reports.source).stem).strip("_").lower()
    yield from (name, f"{name}_{reports.frequency}", f"{name}_{stem}")
    yield from (f"{name}_{number}" for number in count(2))


def _both(old: DatedField, new: DatedField) -> DatedField:
    symbols = tuple(sorted({*old.symbols, *new.symbols}))
    return replace(
        old,
        symbols=symbols,
        owners=np.concatenate([positions(r.symbols, symbols)[r.owners] for r in (old, new)]),
        periods=np.concatenate([old.periods, new.periods]),
        available=np.concatenate([old.available, new.available]),
        values=np.concatenate([old.values, new.values]),
    )


def _in_order(reports: DatedField) -> tuple[DatedField, Ints]:
    """Sort the figures, with undated ones first, and find the rows that the next row repeats."""
    keys = (reports.available.view(np.int64), reports.periods.view(np.int64), reports.owners)
    ordered = reports.take(np.lexsort(keys))
    same_day = np.diff(ordered.available.view(np.int64)) == 0
    return ordered, np.flatnonzero(_same_period(ordered) & same_day)


def _same_period(ordered: DatedField) -> Bools:
    same: Bools = (np.diff(ordered.owners) == 0) & (ordered.periods[1:] == ordered.periods[:-1])
    return same


def _last_of_each(ordered: DatedField, repeated: Ints) -> DatedField:
    values = ordered.values.copy()
    while len(gaps := repeated[np.isnan(values[repeated + 1]) & ~np.isnan(values[repeated])]):
        values[gaps + 1] = values[gaps]
    keep = np.ones(len(values), np.bool_)
    # Once a period's true date is known, an assumed deadline must not show it any sooner.
    keep[:-1] = ~(_same_period(ordered) & np.isnat(ordered.available[:-1]))
    keep[repeated] = False
    return replace(ordered, values=values).take(keep)
