"""Putting each series beside its benchmark, its factors and the risk-free rate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Notice, Option
from alphasieve.tools.arrays import Floats
from alphasieve.tools.audit.history import History
from alphasieve.tools.audit.periods import aligned, frequency_of, periods_per_year
from alphasieve.tools.audit.units import is_risk_free
from alphasieve.tools.data.reading.headers import folded
from alphasieve.tools.data.reading.series import SeriesTable
from alphasieve.tools.evidence.alpha import MIN_DAYS, varies
from alphasieve.tools.text import counted, listing

BENCHMARK = "benchmark"
_MARKET = "mktrf"  # French's market factor, which is net of the risk-free rate already


@dataclass(frozen=True)
class Joined:
    histories: list[History]
    frequency: str
    risk_free_subtracted: bool
    notes: list[str]


def joined(
    series: SeriesTable,
    benchmark: SeriesTable | None,
    factors: Sequence[SeriesTable],
    is_excess: bool,
) -> Joined:
    """All tables hold returns. `is_excess` says that the series are net of the risk-free rate."""
    others = [*([_one_benchmark(benchmark)] if benchmark else []), *factors]
    shared, *beside = aligned([series, *others]) if others else [series]
    notes = _notes_on_holes(series) + _notes_on_joining(series, shared, others)
    columns, risk_free = _factor_columns(beside)
    if risk_free is not None and BENCHMARK in columns:
        columns[BENCHMARK] = columns[BENCHMARK] - risk_free
    _require_distinct(columns)
    subtracted = np.zeros(len(shared.times))
    if risk_free is not None and not is_excess:
        subtracted = risk_free
        notes.append(
            Notice(
                "The risk-free rate RF was subtracted from the returns. If they are those of a "
                "long-short book, or are net of it already, give ", Option("excess"), ".",
            )
        )  # fmt: skip
    histories = []
    for name, returns in zip(shared.names, shared.values.T, strict=True):
        known = ~np.isnan(returns)
        per_year = periods_per_year(shared.times[known])
        histories.append(History(name, shared.times, returns, subtracted, columns, per_year))
        histories[-1] = histories[-1].where(known)
    frequency = frequency_of(shared.times)
    if others:
        _require_frequency(histories, frequency.days, series.source)
    return Joined(histories, frequency.name, subtracted is risk_free, notes)


def _one_benchmark(table: SeriesTable) -> SeriesTable:
    """Of French's factors, the market is the benchmark."""
    is_market = [folded(name) == _MARKET for name in table.names]
    risky = [not is_risk_free(name) for name in table.names]
    if any(is_market):
        kept = [at for at, market in enumerate(is_market) if market or not risky[at]]
        names = tuple(table.names[at] for at in kept)
        return replace(table, names=names, values=table.values[:, kept])
    if sum(risky) != 1:
        raise DataError(
            f"A benchmark is one series, and {table.source} has {listing(table.names, 10)}. Keep "
            "one of them, or give the file as factors."
        )
    names = tuple(BENCHMARK if own else name for name, own in zip(table.names, risky, strict=True))
    return replace(table, names=names)


def _factor_columns(tables: Sequence[SeriesTable]) -> tuple[dict[str, Floats], Floats | None]:
    columns: dict[str, Floats] = {}
    risk_free = None
    for table in tables:
        for name, column in zip(table.names, table.values.T, strict=True):
            if is_risk_free(name):
                risk_free = column if risk_free is None else risk_free
            elif name in columns:
                raise DataError(f"Two files have the factor {name!r}. Give only one of them.")
            else:
                columns[name] = column
    return columns, risk_free


def _require_distinct(columns: dict[str, Floats]) -> None:
    moving = [column - column.mean() for column in columns.values() if varies(column)]
    if len(moving) > 1 and np.linalg.matrix_rank(np.array(moving)) < len(moving):
        raise DataError(
            f"One of {listing(list(columns), 10)} follows from the others on these periods, so "
            "their loadings cannot be told apart. Leave it out."
        )


def _require_frequency(histories: Sequence[History], days: float, source: str) -> None:
    for history in histories:
        own = frequency_of(history.times)
        if history.edge and own.days > 3 * days:
            raise DataError(
                f"In {source}, column {history.name!r} is {own.name} and others have more figures, "
                "so it cannot be set beside the same factors. Audit it on its own."
            )


def _notes_on_holes(series: SeriesTable) -> list[str]:
    known = ~np.isnan(series.values)
    is_live = np.maximum.accumulate(known) & np.maximum.accumulate(known[::-1])[::-1]
    names = [series.names[at] for at in np.flatnonzero((is_live & ~known).any(axis=0))]
    if not names:
        return []
    return [f"Periods with a blank were left out of {listing(names, 5)}, and not counted as 0."]


def _notes_on_joining(
    series: SeriesTable, shared: SeriesTable, others: Sequence[SeriesTable]
) -> list[str]:
    if not others:
        return []
    tables = [series, *others]
    if len(shared.times) < MIN_DAYS:
        spans = "; ".join(map(_span, tables))
        raise DataError(
            f"The files have {counted(len(shared.times), 'period')} in common, and it takes "
            f"{MIN_DAYS} to judge: {spans}. Give files that cover the same dates."
        )
    frequency = frequency_of(shared.times)
    notes: list[str] = [
        f"The {own.name} returns of {table.source} were compounded to {frequency.name} ones."
        for table in tables
        if (own := frequency_of(table.times)).days < frequency.days / 2
    ]
    if len(shared.times) < len(series.times) and frequency_of(series.times) == frequency:
        notes.append(
            f"Of {counted(len(series.times), 'period')}, {len(series.times) - len(shared.times):,} "
            "were left out, since the benchmark or a factor has no return for them."
        )
    return notes


def _span(table: SeriesTable) -> str:
    first, last = table.times[[0, -1]].astype("datetime64[D]")
    return f"{table.source} is {frequency_of(table.times).name}, from {first} to {last}"
