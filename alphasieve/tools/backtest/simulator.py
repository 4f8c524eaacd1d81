"""Trading a table of target weights on a window, whatever made the table."""

from collections.abc import Callable
from functools import cache

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.portfolio_account import (
    CARRIED,
    HOLDING,
    LANES,
    Account,
    new_account,
)
from alphasieve.tools.backtest.portfolio_kernel import (
    Output,
    PanelArrays,
    Policy,
    Targets,
    trade_weights,
)
from alphasieve.tools.backtest.records import TALLY, Curves, Intent, Outcome, Records
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.formulas.kernels.cells import read_only

NO_EXITS = np.empty((0, 0, 0))
_FINAL = ("symbol", "units", "mark", "state", "weight")

_FIRST_TRADES = 20_000
"""Room for trades in the first run. A book with more is run again, if its trades are asked for."""


def dense_targets(rows: Ints, weights: Floats, scales: Floats | None = None) -> Targets:
    """Targets from a table with a column for every symbol."""
    scales = np.ones(len(rows)) if scales is None else scales
    return Targets(rows, np.empty((0, 0), np.int64), weights, scales)


def simulate_curves(targets: Targets, policy: Policy, window: Window) -> Curves:
    """The equity and the tally alone."""
    out, _, _ = _run(targets, policy, window)
    return Curves(out.equity[None], out.tallies)


def simulate(
    targets: Targets, policy: Policy, window: Window, is_due: Callable[[], bool]
) -> Outcome:
    """The run in full. `is_due` tells whether the last targets are for the open after the data."""
    out, account, count = _run(targets, policy, window, trades=_FIRST_TRADES)
    total = int(out.tallies["trades"][0])
    kept = out.trades[:total]
    slots = {name: account.blocks[name][:, :LANES].ravel()[:count] for name in _FINAL}
    curves = Curves(out.equity[None], out.tallies)

    @cache
    def trades() -> Records:
        return kept if total == len(kept) else _run(targets, policy, window, total)[0].trades

    def weights() -> Floats:
        return _run(targets, policy, window, weights=True)[0].weights

    def intents() -> list[Intent]:
        held, wanted = np.zeros((2, len(account.slots)))
        held[slots["symbol"]] = slots["units"] * slots["mark"] / curves.equity[0, -1]
        if is_due():
            wanted = _next_weights(targets, policy, held)
        else:
            wanted[:] = np.nan
            carried = slots["state"] == CARRIED
            wanted[slots["symbol"][carried]] = slots["weight"][carried]
        records = trades()
        wanted[records["symbol"][records["stopped"] != 0]] = 0.0
        return _intents(held, wanted)

    return Outcome(curves, trades, weights, intents)


def _run(
    targets: Targets, policy: Policy, window: Window, trades: int = 0, weights: bool = False
) -> tuple[Output, Account, int]:
    panel = window.panel
    opens, closes = panel.field("open"), panel.field("close")
    extremes = (panel.field("high"), panel.field("low")) if len(policy.exits) else (opens, opens)
    delistings = np.zeros(len(closes), np.bool_)
    delistings[window.fills.ends] = True
    delistings[-1] = False
    arrays = PanelArrays(opens, *extremes, closes, window.costs, window.fills, delistings)
    out = Output(
        np.empty(window.rows),
        np.zeros(1, TALLY),
        np.empty(trades, HOLDING),
        np.zeros((window.rows if weights else 0, len(panel.symbols))),
    )
    account = new_account(len(panel.symbols), is_table=not targets.symbols.shape[1])
    given = targets._replace(weights=read_only(targets.weights))
    return out, account, trade_weights(arrays, given, policy, account, out)


def _next_weights(targets: Targets, policy: Policy, held: Floats) -> Floats:
    """Where the last targets would take what is held. NaN for a symbol that is left alone."""
    wanted = np.nan_to_num(targets.weights[-1]) * targets.scales[-1]
    if len(targets.symbols):
        listed = targets.symbols[-1] >= 0
        wanted = np.bincount(targets.symbols[-1, listed], wanted[listed], len(held))
    near = (wanted != 0) & (abs(wanted - held) <= policy.band) & (policy.band > 0)
    return np.where(near, np.nan, wanted - (1 - policy.trade_rate) * (wanted - held)).round(12)


def _intents(held: Floats, wanted: Floats) -> list[Intent]:
    intents = []
    for symbol in np.flatnonzero(~np.isnan(wanted)).tolist():
        now, then = float(held[symbol]), float(wanted[symbol])
        if now and now * then <= 0:
            intents.append(Intent(symbol, "exit", 1 if now > 0 else -1, 0.0))
        if then:
            side = 1 if then > 0 else -1
            intents.append(
                Intent(symbol, "rebalance" if now * then > 0 else "enter", side, abs(then))
            )
    return intents
