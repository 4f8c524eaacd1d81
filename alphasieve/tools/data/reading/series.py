"""Tables with a row for each time and a column for each series: returns, values or weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Bools, Floats, Times
from alphasieve.tools.data.reading.headers import ROLES, folded
from alphasieve.tools.data.reading.raw_table import (
    MISSING_IN_FRENCH,
    RawTable,
    is_index,
    is_numeric,
    quoted,
)
from alphasieve.tools.data.reading.series_text import read_series_text
from alphasieve.tools.data.reading.series_times import WHAT_TO_SAVE, dated_rows
from alphasieve.tools.data.reading.single_table import (
    TableSource,
    open_table,
    own_reading_options,
    own_warnings,
)
from alphasieve.tools.data.reading.symbols import read_symbols
from alphasieve.tools.data.reading.table import ReadOptions
from alphasieve.tools.text import closest, did_you_mean, listing

MAX_CELLS = 50_000_000
# Where a table describes one account or one price, the first of these that it has is the series.
_MAIN = (
    "weight", "equity", "portfoliovalue", "nav", "adjclose", "close", "returns", "return", "value",
)  # fmt: skip
_DETAIL = re.compile(
    r"drawdown.*|cash|open|high|low|volume|positions?|signal|pnl|turnover|exposure|dividends|"
    r"stocksplits|capitalgains|price|quantity|shares"
)
_OF_TRADES = re.compile(r"(entry|exit)(time|timestamp|date|index|bar)")
_PERCENT_SIGN = re.compile("[%\N{FULLWIDTH PERCENT SIGN}]")


@dataclass(frozen=True, eq=False)
class SeriesTable:
    source: str
    times: Times
    """Rising. A day or a longer period is at midnight; a time with a zone is in UTC."""
    names: tuple[str, ...]
    values: Floats
    """A row for each time and a column for each name. NaN where a series has no figure."""
    in_percent: bool = False
    """Whether the file itself says so."""
    warnings: tuple[str, ...] = ()

    def where(self, rows: Bools) -> Self:
        return replace(self, times=self.times[rows], values=self.values[rows])


def read_series(
    source: TableSource, options: ReadOptions, wanted: Sequence[str] = ()
) -> SeriesTable:
    """The series in a file or a pandas object. `wanted` chooses some of them by name.

    They stand side by side, or one below another with a column that names them.
    """
    with own_reading_options():
        raw = open_table(source, options, read_series_text)
        if any(_OF_TRADES.fullmatch(folded(header)) for header in raw.headers):
            raise DataError(
                f"{raw.source} lists trades, which do not show how the account moved from day to "
                f"day. {WHAT_TO_SAVE}"
            )
        raw, times, used = dated_rows(raw)
        label = _label_column(raw, used, len(np.unique(times)) < len(times))
        figures = _figure_columns(raw, [*used, *([] if label is None else [label])])
        if label is None:
            names = [_name(raw, column, len(figures)) for column in figures]
            chosen = _chosen(raw, names, wanted) if wanted else _without_details(raw, names)
            names, figures = [names[at] for at in chosen], [figures[at] for at in chosen]
            table = _side_by_side(raw, times, used[0], names, figures)
        else:
            figures = [_only_figure(raw, figures, label)]
            table = _one_below_another(raw, times, label, figures[0])
            chosen = _chosen(raw, table.names, wanted) if wanted else [*range(len(table.names))]
            names = [table.names[at] for at in chosen]
            table = replace(table, names=tuple(names), values=table.values[:, chosen])
    if raw.is_french:
        table.values[np.isin(table.values, MISSING_IN_FRENCH)] = np.nan
    in_percent = raw.is_french or _have_percent_signs(raw, figures)
    return replace(table, in_percent=in_percent, warnings=own_warnings(raw))


def _label_column(raw: RawTable, used: Sequence[int], times_repeat: bool) -> int | None:
    """The column that says which series a row belongs to, if there is one."""
    others = [at for at in range(len(raw.headers)) if at not in used]
    named = [at for at in others if folded(raw.headers[at]) in ROLES["symbol"]]
    words = [at for at in others if not raw.holds_numbers(at) and raw.sample(at)]
    claims = named + words if times_repeat else [at for at in named if at in words]
    return claims[0] if claims else None


def _figure_columns(raw: RawTable, used: Sequence[int]) -> list[int]:
    others = [at for at in range(len(raw.headers)) if at not in used and not _counts_rows(raw, at)]
    figures = list(filter(raw.holds_numbers, others))
    if not figures:
        raise DataError(f"{raw.source} has no column of numbers beside its dates. {WHAT_TO_SAVE}")
    named = [at for at in others if at not in figures and (raw.headers[at] or raw.sample(at))]
    if left_out := [raw.label(at) for at in named if "drawdown" not in folded(raw.headers[at])]:
        raw.warn(f"columns without numbers were left out: {listing(left_out, 10)}.")
    return figures


def _counts_rows(raw: RawTable, column: int) -> bool:
    if column > 0 or not is_index(raw.headers[column]):
        return False
    return all(cell.isdecimal() for cell in raw.sample(column))


def _name(raw: RawTable, column: int, count: int) -> str:
    """pandas heads a series that has no name with a 0."""
    header = raw.headers[column]
    return raw.name if count == 1 and header in ("", "0") else header or f"column {column + 1}"


def _chosen(raw: RawTable, names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    for name in wanted:
        if name not in names:
            raise DataError(
                f"{raw.source} has no series {name!r}.{did_you_mean(closest(name, names))}",
                Remedy("The names for ", Option("column"), f" include {quoted(names)}."),
            )
    return [names.index(name) for name in dict.fromkeys(wanted)]


def _without_details(raw: RawTable, names: Sequence[str]) -> list[int]:
    """All the columns, unless they are one account or price and its details, such as drawdowns."""
    # In `Price=Close, Ticker=SPY`, the first level says what the column is.
    words = [folded(name.split(", ")[0].rpartition("=")[2]) for name in names]
    main = next((word for word in _MAIN if word in words), None)
    if main is None or not all(word in _MAIN or _DETAIL.fullmatch(word) for word in words):
        return list(range(len(names)))
    kept = [at for at, word in enumerate(words) if word == main]
    if len(kept) < len(names):
        others = [name for at, name in enumerate(names) if at not in kept]
        raw.warn(f"column {names[kept[0]]!r} was read, and not {listing(others, 6)}.")
    return kept


def _only_figure(raw: RawTable, figures: Sequence[int], label: int) -> int:
    headers = [raw.headers[at] for at in figures]
    first, *others = _without_details(raw, headers)
    if others:
        raise DataError(
            f"{raw.source} names its series in column {raw.label(label)}, and has several columns "
            f"of numbers: {quoted(headers)}. Keep only one of those."
        )
    return figures[first]


def _side_by_side(
    raw: RawTable, times: Times, time_column: int, names: Sequence[str], figures: Sequence[int]
) -> SeriesTable:
    if repeated := [name for at, name in enumerate(names) if name in names[:at]]:
        raise DataError(f"{raw.source} has two columns named {repeated[0]!r}. Rename one of them.")
    values = np.column_stack([raw.numbers(column).to_numpy() for column in figures])
    distinct, first, codes = np.unique(times, return_index=True, return_inverse=True)
    _check_repeats(raw, time_column, values, values[first][codes])
    return SeriesTable(raw.source, distinct, tuple(names), values[first])


def _one_below_another(raw: RawTable, times: Times, label: int, figure: int) -> SeriesTable:
    only_labels = replace(raw, headers=["symbol"], columns=[raw.columns[label]])
    labels = read_symbols(only_labels)
    distinct, rows = np.unique(times, return_inverse=True)
    if len(distinct) * len(labels.names) > MAX_CELLS:
        raise DataError(
            f"{raw.source} has {len(labels.names):,} series at {len(distinct):,} times, and the "
            f"limit is {MAX_CELLS:,} figures. Check column {raw.label(label)}, or split the file."
        )
    written = raw.numbers(figure).to_numpy()
    values = np.full((len(distinct), len(labels.names)), np.nan)
    values[rows, labels.codes] = written
    _check_repeats(raw, label, written[:, None], values[rows, labels.codes][:, None])
    return SeriesTable(raw.source, distinct, tuple(labels.names), values)


def _check_repeats(raw: RawTable, column: int, written: Floats, kept: Floats) -> None:
    """A row may be there twice, but not with other figures."""
    differs = ((written != kept) & ~(np.isnan(written) & np.isnan(kept))).any(axis=1)
    if differs.any():
        problem = "has other figures in another row for the same time. Keep one of the two rows."
        raise raw.error(int(np.argmax(differs)), column, problem)


def _have_percent_signs(raw: RawTable, figures: Sequence[int]) -> bool:
    """Zero is the same in any unit, so it needs no sign."""
    written = [at for at in figures if not is_numeric(raw.columns[at].type)]
    signed = {at: raw.matching(at, _PERCENT_SIGN.search) for at in written}
    if not any(marks.any() for marks in signed.values()):
        return False
    for column in figures:
        bare = (np.abs(raw.numbers(column).to_numpy()) > 0) & ~signed.get(column, np.False_)
        if bare.any():
            problem = "has no percent sign, and other figures do. Write all of them in one unit."
            raise raw.error(int(np.argmax(bare)), column, problem)
    return True
