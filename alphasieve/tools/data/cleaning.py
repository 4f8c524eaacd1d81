"""Turning a table's rows into sorted bars, with a warning for each row that is left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import COLUMNS, Option, Remedy, columns_as
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Bools, Floats, Ints, Times
from alphasieve.tools.data.arrow import floats_of, positions, symbols_of, times_of
from alphasieve.tools.data.bars import PRICES, RAW_PRICES, Bars, time_labels
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.text import counted, listing

# The same number, saved with fewer digits or in single precision, is not a disagreement.
_SAME_WITHIN = 1e-6
# Two files whose closes differ on this many bars, by more than rounding, hold different series.
_CONFLICT_BARS, _CONFLICT_BY = 20, 1e-3
_MIXED_SHARE = 0.4  # of one file's rows: two series under one symbol give a half
# Platforms write the largest number that they can hold for a missing value.
_LARGEST, _LARGEST_FIGURE = 1e18, 1e100
_RANGE = "between 1e-18 and 1e18"
_NOT_CHARGED = " A position that is held across a negative price that is left out shows no loss."


@dataclass(frozen=True)
class Duplicates:
    """A count of the rows that repeat the symbol and time of another row."""

    count: int = 0
    disagreeing: int = 0
    example: str = ""

    def notes(self, place: str) -> list[str]:
        same = self.count - self.disagreeing
        notes = [f"{place}: {counted(same, 'duplicate row')} left out."] if same else []
        if self.disagreeing:
            notes.append(
                f"{place}: {counted(self.disagreeing, 'duplicate row')} with values that disagree, "
                f"such as {self.example}. The later row is kept."
            )
        return notes


def differs(earlier: Floats, later: Floats, within: float = _SAME_WITHIN) -> Bools:
    """Mark the places where both arrays have a value, and the values differ."""
    return np.abs(earlier - later) > within * np.abs(later)


def bars_from(
    table: DataTable, timeframe: Timeframe, is_level: bool = False
) -> tuple[Bars, list[str]]:
    """One table's usable bars, and what was wrong with the rest.

    A level, such as a yield or a spread, may be zero or negative.
    """
    symbols, owners = symbols_of(table.rows["symbol"])
    times = times_of(table.rows["time"])
    names = [name for name in table.rows.column_names if name not in ("symbol", "time")]
    notes = [
        f"{table.source}: the column {name} is left out, as that name means the price as written."
        for name in names
        if name in RAW_PRICES
    ]
    columns = {n: floats_of(table.rows[n]) for n in names if n not in RAW_PRICES}
    if table.has_closes_only:
        columns |= dict.fromkeys(PRICES, columns["close"])

    def first_of(marked: Bools) -> str:
        row = int(marked.argmax())
        return f"{symbols[owners[row]]} at {time_labels(times[row : row + 1], timeframe)[0]}"

    usable = np.abs(columns["close"]) < _LARGEST if is_level else _usable(columns)
    prices = [columns[name][~usable] for name in PRICES]
    is_absurd = any(((own > 0) & ~_is_price(own)).any() for own in prices)
    if not usable.any():
        raise DataError(
            f"{table.source} has no bar whose prices are all above zero"
            + (f", and {_RANGE}." if is_absurd else "."),
            Remedy("Check the file, or name its columns with ", COLUMNS, "."),
        )
    if not usable.all():
        notes.append(
            f"{table.source}: {counted(int((~usable).sum()), 'row')} with a missing or "
            f"non-positive price left out, the first being {first_of(~usable)}."
            + (_NOT_CHARGED if any((own < 0).any() for own in prices) else "")
            + (f" A price counts as missing unless it is {_RANGE}." if is_absurd else "")
        )
        owners, times = owners[usable], times[usable]
        columns = {name: values[usable] for name, values in columns.items()}
    for name in [name for name in columns if name not in PRICES]:
        values = columns[name]
        valid = np.abs(values) < _LARGEST_FIGURE
        if name == "adj_close":
            valid &= _is_price(values) & (columns["close"] > 0)
        if not valid.any():
            del columns[name]
            notes.append(f"{table.source}: the column {name} has no usable value and is left out.")
        elif not valid.all():
            columns[name] = np.where(valid, values, np.nan)
            if name == "adj_close":
                notes.append(
                    f"{table.source}: {counted(int((~valid).sum()), 'bar')} with a missing or "
                    f"non-positive adj_close, the first being {first_of(~valid)}. "
                    "Each is adjusted like the bar before it."
                )
    bars, repeats = _arranged(timeframe, symbols, owners, times, columns)
    if repeats.disagreeing >= max(_CONFLICT_BARS, _MIXED_SHARE * len(times)):
        raise DataError(
            f"{table.source} holds several series as one: {repeats.disagreeing:,} of its "
            f"{len(times):,} rows repeat a time with other values, such as {repeats.example}.",
            Remedy(
                "Name the column that tells them apart, with ",
                columns_as(symbol="NAME"),
                " or, for a time of day, ",
                Option("columns", {"clock": "NAME"}),
                ". If there is none, keep one series.",
            ),
        )
    return bars, notes + repeats.notes(table.source)


def joined(parts: Sequence[Bars], lasting: Collection[str] = ()) -> tuple[Bars, Duplicates]:
    """Join bars of one timeframe. Where parts overlap, the later part wins.

    A `lasting` column that the later part lacks keeps its value, even where the prices disagree.
    """
    if len(parts) == 1:
        return parts[0], Duplicates()
    symbols = tuple(sorted({symbol for part in parts for symbol in part.symbols}))
    owners = [positions(part.symbols, symbols)[part.owners] for part in parts]
    columns = {
        name: np.concatenate(
            [p.columns[name] if name in p.columns else np.full(len(p.times), np.nan) for p in parts]
        )
        for name in dict.fromkeys(name for part in parts for name in part.columns)
    }
    times = np.concatenate([part.times for part in parts])
    return _arranged(parts[0].timeframe, symbols, np.concatenate(owners), times, columns, lasting)


def without_repeats(new: Bars, old: Bars) -> Bars:
    """The new bars that are not stored already with the very same values.

    Most of a file that is added again is such bars, and joining them would take several copies.
    """
    if new.columns.keys() != old.columns.keys():
        return new
    is_same = np.zeros(len(new.times), np.bool_)
    for symbol in set(new.symbols).intersection(old.symbols):
        ours, theirs = new.rows_of(symbol), old.rows_of(symbol)
        at = np.searchsorted(old.times[theirs][:-1], new.times[ours]) + theirs.start
        is_same[ours] = old.times[at] == new.times[ours]
        for name, values in new.columns.items():
            is_same[ours] &= old.columns[name][at].view(np.int64) == values[ours].view(np.int64)
    return new.where(~is_same)


def without_conflicts(parts: Sequence[tuple[str, Bars]]) -> tuple[list[Bars], list[str]]:
    """Where files hold different series for one symbol, such as raw and adjusted, keep the longest.

    Joining them would show a jump that never happened, and files given together have no order by
    which one could be taken to correct another.
    """
    holders: dict[str, list[tuple[int, Times, Floats]]] = {}
    for index, (_, bars) in enumerate(parts):
        for symbol in bars.symbols:
            rows = bars.rows_of(symbol)
            series = (index, bars.times[rows], bars.columns["close"][rows])
            holders.setdefault(symbol, []).append(series)
    beaten: dict[tuple[int, int], list[str]] = {}
    for symbol, held in holders.items():
        (longest, times, closes), *others = sorted(held, key=lambda s: (-len(s[1]), -s[0]))
        for index, other_times, other_closes in others:
            _, ours, theirs = np.intersect1d(times, other_times, True, return_indices=True)
            if differs(closes[ours], other_closes[theirs], _CONFLICT_BY).sum() >= _CONFLICT_BARS:
                beaten.setdefault((index, longest), []).append(symbol)
    kept, notes = [bars for _, bars in parts], []
    for (index, longest), symbols in beaten.items():
        kept[index] = kept[index].of(set(kept[index].symbols) - set(symbols))
        notes.append(
            f"{parts[index][0]} and {parts[longest][0]} disagree on many overlapping bars "
            f"of {listing(symbols, 5)}, as raw and adjusted prices do. For those only "
            f"{parts[longest][0]}, the longer, is kept. To choose, add one file alone."
        )
    return [bars for bars in kept if bars.symbols], notes


def _usable(columns: Mapping[str, Floats]) -> Bools:
    """The bars whose prices are all above zero, and those that fall through zero to their close.

    The fall is kept because it can ruin a position. No position can be sized at an open that is
    not above zero, so such a bar is never kept.
    """
    opens, highs, lows, closes = (columns[name] for name in PRICES)
    falls = (highs >= opens) & (closes < 0) & (lows <= closes) & (lows > -_LARGEST)
    return _is_price(opens) & _is_price(highs) & ((_is_price(lows) & _is_price(closes)) | falls)


def _is_price(values: Floats) -> Bools:
    return (values > 1 / _LARGEST) & (values < _LARGEST)


def _arranged(
    timeframe: Timeframe,
    symbols: tuple[str, ...],
    owners: Ints,
    times: Times,
    columns: Mapping[str, Floats],
    lasting: Collection[str] = (),
) -> tuple[Bars, Duplicates]:
    order = _order(owners, times.view(np.int64), len(symbols))
    if order is not None:
        owners, times = owners[order], times[order]
        columns = {name: values[order] for name, values in columns.items()}
    starts = np.searchsorted(owners, np.arange(len(symbols) + 1))
    left = tuple(s for s, count in zip(symbols, np.diff(starts), strict=True) if count)
    columns = {name: columns[name] for name in dict.fromkeys([*PRICES, *columns])}
    bars = Bars(timeframe, left, np.unique(starts), times, columns)
    seconds = times.view(np.int64)
    repeated = np.flatnonzero((seconds[1:] == seconds[:-1]) & (owners[1:] == owners[:-1]))
    return _last_of_each(bars, repeated, lasting) if len(repeated) else (bars, Duplicates())


def _order(owners: Ints, seconds: Ints, symbol_count: int) -> Ints | None:
    """A stable order by symbol and time, or None if the rows are in it."""
    onward = (owners[1:] == owners[:-1]) & (seconds[1:] >= seconds[:-1])
    if (onward | (owners[1:] > owners[:-1])).all():
        return None
    earliest = seconds.min()
    keys = owners * (seconds.max() - earliest + 1) + (seconds - earliest)
    # Most unsorted files run in time order, and small integers sort in one pass.
    order = np.argsort(owners.astype(np.min_scalar_type(symbol_count)), kind="stable")
    keys = keys[order]
    return order if (keys[1:] >= keys[:-1]).all() else order[np.argsort(keys, kind="stable")]


def _last_of_each(bars: Bars, repeated: Ints, lasting: Collection[str]) -> tuple[Bars, Duplicates]:
    """Drop the rows whose next row has the same symbol and time."""
    clashes = {n: differs(v[repeated], v[repeated + 1]) for n, v in bars.columns.items()}
    clashing = np.logical_or.reduce(list(clashes.values()))
    example = ""
    if clashing.any():
        first = int(clashing.argmax())
        row = int(repeated[first])
        name = next(name for name in ("close", *clashes) if clashes[name][first])
        earlier, later = bars.columns[name][row : row + 2]
        example = f"{bars.place_of(row)} ({name} {earlier:.10g}, then {later:.10g})"
    # The same bar from a file with fewer columns must not erase the others.
    columns = {name: values.copy() for name, values in bars.columns.items()}
    for name, values in columns.items():
        same = repeated if name in lasting else repeated[~clashing]
        while len(gaps := same[np.isnan(values[same + 1]) & ~np.isnan(values[same])]):
            values[gaps + 1] = values[gaps]
    keep = np.ones(len(bars.times), np.bool_)
    keep[repeated] = False
    filled = Bars(bars.timeframe, bars.symbols, bars.starts, bars.times, columns)
    return filled.where(keep), Duplicates(len(repeated), int(clashing.sum()), example)
