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
    ("exit_row", np.int64),
    ("exit_price", np.float64),
    ("exit_quote", np.float64),  # the exit price before slippage
    ("at_open", np.int64),  # whether the exit was at its bar's open
    ("reason", np.int64),
    ("outlay", np.float64),  # the most money that was ever in the trade
    ("profit", np.float64),  # net of all costs
    ("stop", np.float64),  # the price levels in force at the exit; infinite without one
    ("target", np.float64),
]
TRADE = np.dtype(TRADE_FIELDS)

TALLY = np.dtype(
    [
        ("rows", np.int64),  # of the equity curve: fewer than were scored after ruin
        ("orders", np.int64),  # entry orders that had a bar to fill on
        ("trades", np.int64),
        ("wins", np.int64),
        ("exposed_rows", np.int64),
        ("gains", np.float64),
        ("losses", np.float64),
        ("traded", np.float64),
        ("costs", np.float64),
    ]
)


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


class Outcome(NamedTuple):
    """One point's run in full."""

    curves: Curves
    trades: Records
    intents: Callable[[], list[Intent]]
