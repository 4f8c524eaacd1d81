"""What the trading kernels write down. Money is in units of the starting equity."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.backtest import ExitReason
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.intrinsics import step

Records = NDArray[Any]
"""A structured array. A kernel reads its elements' fields as attributes."""

REASONS: tuple[ExitReason, ...] = get_args(ExitReason)
SIGNAL, STOP_LOSS, TAKE_PROFIT, TRAILING_STOP, MAX_HOLDING = range(5)
REBALANCE, DELISTED, RUIN, END_OF_DATA = range(5, 9)

DUST = 1e-12
"""A share of a price or of equity that is only rounding: 100 * 1.1 is not quite 110."""

TRADE_FIELDS = [
    ("symbol", np.int64),
    ("side", np.int64),  # 1 long, -1 short, 0 flat
    ("units", np.float64),
    ("entry_row", np.int64),
    ("entry_price", np.float64),
    ("entry_quote", np.float64),  # the entry price before slippage
    ("exit_row", np.int64),
    ("exit_price", np.float64),
    ("exit_quote", np.float64),  # the exit price, likewise
    ("at_open", np.int64),  # whether the exit was at its bar's open
    ("reason", np.int64),
    ("outlay", np.float64),  # the most money that was ever in the trade
    ("profit", np.float64),  # net of all costs
    # Levels are prices times the side, so that a short's stop too is below and its target above.
    ("stop", np.float64),  # the nearer of the fixed stop and the trailing one; infinite without
    ("target", np.float64),
    ("fixed_stop", np.float64),
    ("trail", np.float64),  # the trailing stop, as a multiple of the best price
]

TALLY = np.dtype(
    [
        ("rows", np.int64),  # of the equity curve: fewer than were scored after ruin
        ("orders", np.int64),  # entry orders that had a bar to fill on
        ("trades", np.int64),
        ("fills", np.int64),  # of a strategy with entries and exits
        ("wins", np.int64),
        ("exposed_rows", np.int64),
        ("positions", np.int64),  # that are open, while a portfolio runs
        ("blocked", np.int64),  # these four are the counts of `Metrics`
        ("partial", np.int64),
        ("capped_entries", np.int64),
        ("capped_rebalances", np.int64),
        ("gains", np.float64),
        ("losses", np.float64),
        ("traded", np.float64),
        ("costs", np.float64),
    ]
)


@step
def set_levels(trade: Any, stop_loss: float, take_profit: float, trailing_stop: float) -> None:
    """Each is a fraction of the entry price, or infinite."""
    best = trade.side * trade.entry_price
    trade.fixed_stop = best * (1 - trade.side * stop_loss)
    trade.target = best * (1 + trade.side * take_profit)
    trade.trail = 1 - trade.side * trailing_stop
    trade.stop = max(trade.fixed_stop, best * trade.trail)


@step
def touched_level(trade: Any, worst: float, best: float) -> int:
    """Why a range of prices (times the side) ends a trade, or `END_OF_DATA` if it does not.

    A range cannot show which end came first, so one that touches both levels takes the stop.
    """
    rounding = DUST * trade.entry_price
    if worst <= trade.stop + rounding:
        return TRAILING_STOP if trade.stop > trade.fixed_stop else STOP_LOSS
    return TAKE_PROFIT if best >= trade.target - rounding else END_OF_DATA


@step
def record(trade: Any, tally: Any, trades: Records) -> None:
    """Count a finished trade, and write it down if `trades` has room."""
    if tally.trades < len(trades):
        trades[tally.trades] = trade
    won = trade.profit > DUST * trade.outlay
    tally.trades += 1
    tally.wins += won
    tally.gains += trade.profit if won else 0.0
    tally.losses -= trade.profit if trade.profit < -DUST * trade.outlay else 0.0


class Curves(NamedTuple):
    """Some grid points' runs. The next ones may be written over them."""

    equity: Floats
    """By point and scored row."""
    tallies: Records


class Intent(NamedTuple):
    """An order for the open after the last bar."""

    symbol: int
    action: Literal["enter", "exit", "rebalance"]
    side: int
    weight: float
    entry_stop: float | None = None
    entry_limit: float | None = None


class Outcome(NamedTuple):
    """One point's run in full. What few callers need is worked out when they ask."""

    curves: Curves
    trades: Callable[[], Records]
    weights: Callable[[], Floats]
    """By scored row and symbol, the signed share of equity that is held at the close."""
    intents: Callable[[], list[Intent]]
