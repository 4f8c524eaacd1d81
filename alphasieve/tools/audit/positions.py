"""Reading a table of positions as weights on the bars of a market."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from alphasieve.schemas.audit import Unit
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.audit.periods import frequency_of
from alphasieve.tools.backtest.weight_table import WeightTable
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.reading.series import SeriesTable
from alphasieve.tools.data.reading.symbols import spelled_as
from alphasieve.tools.data.sessions import ONE_DAY, day_start
from alphasieve.tools.evidence.alpha import MIN_DAYS
from alphasieve.tools.text import counted, listing

_MOST_EVIDENT_GROSS = 4  # above this, weights could as well be in percent


def as_weights(table: SeriesTable, unit: Unit | None, market: Market) -> SeriesTable:
    """Shares of equity under the market's names, in the rows that say anything."""
    table = table.where(np.asarray(~np.isnan(table.values).all(axis=1)))
    values, names = np.nan_to_num(table.values), spelled_as(table.names, market.symbols)
    # CASH is also a ticker.
    is_cash = np.array(
        [name.lower() == "cash" and name not in market.symbols for name in table.names]
    )
    if unit == "value":
        equity = values.sum(axis=1, keepdims=True)
        if not is_cash.any() or (equity <= 0).any():
            raise DataError(
                f"The amounts in {table.source} do not show what the account was worth. Add a "
                "column `cash`, so that each row sums to that."
            )
        values = values / equity
    elif unit == "percent" or table.in_percent:
        values = values / 100
    held = np.flatnonzero(~is_cash & values.any(axis=0))
    _require_symbols([names[at] for at in held], table.source, market)
    gross = abs(values[:, held]).sum(axis=1).max()
    if unit == "cumulative" or (not unit and gross > _MOST_EVIDENT_GROSS):
        raise DataError(
            f"The positions in {table.source} add up to as much as {gross:,.5g}, so they may not "
            "be fractions of equity.",
            Remedy(
                "Give ", Option("unit", "fraction"), " if 1 is all of it, ",
                Option("unit", "percent"), " if 100 is, or ", Option("unit", "value"),
                " if they are amounts of money.",
            ),
        )  # fmt: skip
    # A symbol that was never held stays, since it was among the choices and is in the benchmark.
    kept = [at for at, name in enumerate(names) if name in market.symbols and not is_cash[at]]
    kept.sort(key=names.__getitem__)
    return replace(table, names=tuple(names[at] for at in kept), values=values[:, kept])


def _require_symbols(held: list[str], source: str, market: Market) -> None:
    if not held:
        raise DataError(f"{source} holds no position. Give the share of equity in each symbol.")
    if unknown := [name for name in held if name not in market.symbols]:
        raise DataError(
            f"{source} has positions in {listing(unknown, 10)}, for which {market.name} has no "
            f"prices to trade at. It has {listing(market.symbols, 10)}.",
            Remedy(
                "Add those prices. If the file holds returns and not positions, leave out ",
                Option("data"),
                ".",
            ),
        )
    if twice := sorted({name for name in held if held.count(name) > 1}):
        raise DataError(f"{source} has {listing(twice)} under two spellings. Use only one.")


def end_of(table: SeriesTable, market: Market) -> datetime:
    """The last weights are held for as long as the others usually are."""
    days = frequency_of(table.times).days
    last = table.times[-1] + np.timedelta64(int(np.ceil(days)) + 1, "D")
    return day_start(last.astype("datetime64[D]").item(), market.venue).astimezone(UTC)


def on_bars(table: SeriesTable, market: Market) -> tuple[WeightTable, list[str]]:
    """Each row goes to the last bar that began at or before its time. Also gives any notes."""
    timeframe = _timeframe(table, market)
    bars = market.panel(timeframe, table.names).times
    times = table.times
    if not timeframe.is_intraday:
        times = times.astype("datetime64[D]").astype("datetime64[s]")
    rows = np.searchsorted(bars, times, "right") - 1
    is_last_of_bar = np.append(rows[1:] != rows[:-1], True)
    inside = (rows >= 0) & (times < bars[-1] + ONE_DAY)
    kept = inside & is_last_of_bar
    if not kept.any() or len(bars) - rows[kept][0] <= MIN_DAYS:
        days = np.datetime_as_string([times[0], times[-1], bars[0], bars[-1]], "D")
        raise DataError(
            f"{table.source} runs from {days[0]} to {days[1]}, and the bars that can be used from "
            f"{days[2]} to {days[3]}. It takes {MIN_DAYS} days in common to judge."
        )
    notes = []
    if outside := int((~inside).sum()):
        notes.append(f"{counted(outside, 'row')} of positions had no bars, and did not count.")
    if replaced := int((inside & ~kept).sum()):
        notes.append(f"{counted(replaced, 'row')} gave way to a later one in the same bar.")
    weights = table.values[kept]
    return WeightTable(table.source, timeframe, table.names, bars[rows[kept]], weights), notes


def _timeframe(table: SeriesTable, market: Market) -> Timeframe:
    """Days for daily or slower positions, and otherwise the finest bars that all symbols have."""
    choices = [*([DAILY] if frequency_of(table.times).days >= 1 else []), *market.timeframes]
    fitting = (each for each in choices if set(table.names) <= set(market.symbols_at(each)))
    return next(fitting, choices[0])
