"""A frozen strategy's next positions, and its record since, beside what was expected of it."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import numpy as np

from alphasieve.schemas.backtest import Holding, Order
from alphasieve.schemas.signals import Forward, Position
from alphasieve.schemas.venue import Venue
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.data.sessions import session_of
from alphasieve.tools.evidence.returns import DailyReturns

_Z_95 = 1.96
_LEVELS, _ENTRY_PRICES = ("stop_price", "target_price"), ("entry_stop", "entry_limit")


def next_orders(run: Backtest) -> tuple[Order, ...]:
    """With their prices as the data writes them."""
    return tuple(order.but(**_as_written(run, order, _ENTRY_PRICES)) for order in run.orders)


def positions_after_open(run: Backtest) -> tuple[Position, ...]:
    """The holdings that no order touches, and what the orders leave."""
    orders = next_orders(run)
    # An entry with a price may not be reached, so it displaces no holding.
    ordered = {o.symbol for o in orders if o.entry_stop is None and o.entry_limit is None}
    levels = {held.symbol: _as_written(run, held, _LEVELS) for held in run.holdings}
    positions = [
        Position(symbol=h.symbol, side=h.side, weight=h.weight, action="hold", **levels[h.symbol])
        for h in run.holdings
        if h.symbol not in ordered
    ]
    positions += [
        Position(**dict(order), **(levels[order.symbol] if order.action == "rebalance" else {}))
        for order in orders
        if order.action != "exit"
    ]
    return tuple(sorted(positions, key=lambda position: position.symbol))


def _as_written(run: Backtest, item: Holding | Order, names: Sequence[str]) -> dict[str, float]:
    """Those of some prices that it has, without the adjustment by `adj_close`."""
    prices = {name: price for name in names if (price := getattr(item, name)) is not None}
    if not prices:
        return {}
    panel, column = run.panel, run.panel.symbols.index(item.symbol)
    row = np.flatnonzero(panel.present[:, column])[-1]
    written = float(panel.field("raw_close")[row, column] / panel.field("close")[row, column])
    return {name: price * written for name, price in prices.items()}


def days_from(returns: DailyReturns, start: datetime, venue: Venue) -> DailyReturns:
    """The trading days that begin at or after an instant."""
    kept = returns.sessions > np.datetime64(session_of(start - datetime.resolution, venue), "s")
    return DailyReturns(returns.sessions[kept], returns.strategy[kept], returns.benchmark[kept])


def forward_record(
    since: datetime,
    forward: DailyReturns,
    past: DailyReturns,
    source: Literal["holdout", "validation"],
) -> Forward | None:
    """The range allows for the error in the past mean as well as for the days' own noise."""
    days, known = len(forward.sessions), len(past.sessions)
    if days == 0 or known < 2 or past.strategy.min() <= -1:
        return None
    growth = np.log1p(past.strategy)
    centre = days * float(growth.mean())
    reach = _Z_95 * float(growth.std(ddof=1)) * math.sqrt(days + days**2 / known)
    return Forward(
        since=since,
        days=days,
        total_return=float(np.prod(1 + forward.strategy) - 1),
        benchmark_return=float(np.prod(1 + forward.benchmark) - 1),
        expected_from=source,
        expected_return=math.expm1(centre),
        expected_range=(math.expm1(centre - reach), math.expm1(centre + reach)),
    )
