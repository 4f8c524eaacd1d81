"""Runs strategies that have entries and exits."""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.bar_arrays import bar_arrays, by_symbol, per_panel
from alphasieve.tools.backtest.conditions import Conditions
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.records import TALLY, Curves, Intent, Outcome, Records
from alphasieve.tools.backtest.signal_account import POSITION, Account, new_account
from alphasieve.tools.backtest.signal_kernel import Trading, trade_signals
from alphasieve.tools.backtest.signal_orders import (
    AT_LIMIT,
    AT_MARKET,
    AT_STOP,
    OPENS_LONG,
    OPENS_SHORT,
    SETTINGS,
    Signals,
)
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas import Call, Constant, Evaluator, Term, is_fixed
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.formulas.membership import IN_UNIVERSE, members_of
from alphasieve.tools.formulas.terms import Supplied
from alphasieve.tools.strategy import ENDINGS

_ENTRY_PRICES = {
    "entry_stop": (1, AT_STOP),
    "entry_limit": (1, AT_LIMIT),
    "short_entry_stop": (-1, AT_STOP),
    "short_entry_limit": (-1, AT_LIMIT),
}
_PRICE_SETTINGS = {1: "long_price", -1: "short_price"}

EQUAL_SHARE = Supplied("equal share")
"""The default size of a position in a universe whose members change."""

_LONGEST_ABSENCE = 20  # rows
_FIRST_TRADES = 1_000_000
_CURVE_FLOATS = 400_000
"""Equity that is written before it is scored: little enough to stay in the processor's cache."""


class SignalTrader:
    """Its series are laid out symbol after symbol, as `BarArrays` are."""

    def __init__(
        self, rules: Mapping[str, Term], grid: ParameterGrid, evaluator: Evaluator, delay: int
    ) -> None:
        panel = evaluator.panel
        self._evaluator, self._panel, self._bars = evaluator, panel, bar_arrays(panel)
        self.starts = self._bars.starts
        if delay:
            rules = {name: _delayed(term, delay) for name, term in rules.items()}
        signals = {name: rules[name] for name in Signals._fields if name in rules}
        self._conditions = Conditions(signals, grid)
        self._ends_with_entry = not any(name in rules for name in ENDINGS)
        self._has_size = "max_position_size" in rules
        self._kinds, rules = dict.fromkeys(_PRICE_SETTINGS, AT_MARKET), dict(rules)
        for name, (side, kind) in _ENTRY_PRICES.items():
            if name in rules:
                self._kinds[side], rules[_PRICE_SETTINGS[side]] = kind, rules[name]
        unset = dict.fromkeys(SETTINGS, math.inf)
        unset |= {"max_position_size": 1 / len(panel.symbols), "min_holding_days": 0.0}
        if panel.has(IN_UNIVERSE.name):
            rules.setdefault("max_position_size", EQUAL_SHARE)
        self._settings = [
            grid.operand(rules[name]) if name in rules else grid.constant(unset[name])
            for name in SETTINGS
        ]

    def series(self, term: Term) -> Floats:
        return by_symbol(self._evaluator.values(term), self._panel)

    def next_decision(self, row: int) -> int:
        return row

    def curves(self, chunk: Chunk, window: Window) -> Iterator[Curves]:
        account = new_account(len(self._panel.symbols), chunk.words)
        return self._run(chunk, window, account, np.empty(0, POSITION))

    def outcome(self, chunk: Chunk, window: Window) -> Outcome:
        # A bar can close a position, open the other side and close that too. Room for that on every
        # bar of a large market would be gigabytes, so a run that needs more is repeated.
        room = min(int(self.starts[-1]), _FIRST_TRADES)
        sizes = room, 3 * room
        while True:
            account = new_account(len(self._panel.symbols), chunk.words, sizes[1])
            trades = np.empty(sizes[0], POSITION)
            (curves,) = self._run(chunk, window, account, trades)
            made, fills = (int(curves.tallies[name][0]) for name in ("trades", "fills"))
            if made <= sizes[0] and fills <= sizes[1]:
                break
            sizes = made, fills
        trades, changes = trades[:made], account.changes[:fills]
        intents = list(self._intents(chunk, window, account))
        weights = partial(_weights, changes, curves.equity[0], window)
        return Outcome(curves, lambda: trades, weights, lambda: intents)

    def _intents(self, chunk: Chunk, window: Window, account: Account) -> Iterator[Intent]:
        """What each symbol's last close orders."""
        symbols = np.flatnonzero(window.fills.ends == len(self._panel.times) - 1)
        bars, positions = self.starts[symbols + 1] - 1, account.positions[symbols]
        settings = {}
        for name, operand in zip(SETTINGS, self._settings, strict=True):
            term = operand.at(0)
            if isinstance(term, Constant):
                settings[name] = np.full(len(bars), term.value)
            else:
                settings[name] = chunk.series[term][bars]
        usable = settings["min_holding_days"] >= 0
        for name in ("max_position_size", *ENDINGS):
            usable &= settings[name] > 0
        held, leaves = (
            positions["side"],
            (positions["side"] != 0) & (positions["exit_ordered"] != 0),
        )
        for at in np.flatnonzero(leaves).tolist():
            yield Intent(int(symbols[at]), "exit", int(held[at]), 0.0)
        for side, bits in ((1, account.orders[OPENS_LONG]), (-1, account.orders[OPENS_SHORT])):
            kind, prices = self._kinds[side], settings[_PRICE_SETTINGS[side]]
            is_free = (held == 0) | ((held == -side) & (leaves | (kind != AT_MARKET)))
            ordered = (bits[bars >> 6] >> (bars & 63) & 1 == 1) & usable & is_free & (prices > 0)
            for at in np.flatnonzero(ordered).tolist():
                weight, price = (
                    min(float(settings["max_position_size"][at]), 1.0),
                    float(prices[at]),
                )
                stop, limit = (price if kind == own else None for own in (AT_STOP, AT_LIMIT))
                yield Intent(int(symbols[at]), "enter", side, weight, stop, limit)

    def _run(
        self, chunk: Chunk, window: Window, account: Account, trades: Records
    ) -> Iterator[Curves]:
        settings = np.stack([chunk.records(o, chunk.points) for o in self._settings], axis=1)
        first_bars = self.starts[:-1] + self._panel.present[: window.first_row].sum(axis=0)
        runs = min(max(_CURVE_FLOATS // window.rows, 1), len(chunk.points))
        equity = np.empty((runs, window.rows))
        on = Trading(self._bars, window.costs, window.fills, first_bars)
        given = on, self._signals(chunk), (self._kinds[1], self._kinds[-1]), settings
        for first in range(0, len(chunk.points), runs):
            tallies = np.zeros(min(runs, len(chunk.points) - first), TALLY)
            curves = Curves(equity[: len(tallies)], tallies)
            trade_signals(*given, first, account, *curves, trades)
            if not self._has_size:
                tallies["capped_entries"] = 0  # it asked for no size, so none was capped
            yield curves

    def _signals(self, chunk: Chunk) -> Signals:
        bits = self._conditions(chunk)
        for entry, leave in (("entry", "exit"), ("short_entry", "short_exit")):
            if self._ends_with_entry and entry in bits and leave not in bits:
                bits[leave] = ~bits[entry]
        never = np.zeros((1, chunk.words), np.int64)
        return Signals(*(bits.get(name, never) for name in Signals._fields))


@per_panel
def equal_shares(panel: Panel) -> Floats:
    """For each row, 1 over the number of members. One that has long had no bar does not count."""
    members = members_of(panel)
    latest, counts = np.full(len(panel.symbols), -np.inf), np.empty(len(panel.times))
    for row, present in enumerate(panel.present):
        latest[present] = row
        counts[row] = np.count_nonzero(members[row] & (latest >= row - _LONGEST_ABSENCE))
    return np.broadcast_to(1 / np.maximum(counts, 1)[:, None], panel.shape)


def _weights(changes: Records, equity: Floats, window: Window) -> Floats:
    units = np.full((window.rows, len(window.panel.symbols)), np.nan)
    # Of several fills on one bar, the last one is kept.
    cells = (changes["row"] - window.first_row) * units.shape[1] + changes["symbol"]
    distinct, last = np.unique(cells[::-1], return_index=True)
    units.ravel()[distinct] = changes["units"][::-1][last]
    values = hold(units)
    values[np.isnan(values)] = 0
    values *= bar_arrays(window.panel).close_marks.T[window.first_row :]
    return np.divide(values, equity[:, None], out=values, where=values != 0)


def _delayed(term: Term, bars: int) -> Term:
    return term if is_fixed(term) else Call("lag", (term, Constant(float(bars))))
