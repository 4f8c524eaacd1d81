"""Runs strategies that have entries and exits."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.bar_arrays import bar_arrays, by_symbol, last_rows
from alphasieve.tools.backtest.conditions import Conditions
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.records import TALLY, Curves, Intent, Outcome, Records
from alphasieve.tools.backtest.signal_account import (
    POSITION,
    SETTINGS,
    Account,
    Signals,
    new_account,
)
from alphasieve.tools.backtest.signal_kernel import trade_signals
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.formulas import Call, Constant, Evaluator, Term, is_fixed
from alphasieve.tools.strategy import ENDINGS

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
        unset = dict.fromkeys(ENDINGS, math.inf)
        unset |= {"max_position_size": 1 / len(panel.symbols), "min_holding_days": 0.0}
        self._settings = [
            grid.operand(rules[name]) if name in rules else grid.constant(unset[name])
            for name in SETTINGS
        ]

    def series(self, term: Term) -> Floats:
        return by_symbol(self._evaluator.values(term), self._panel)

    def curves(self, chunk: Chunk, window: Window) -> Iterator[Curves]:
        account = new_account(len(self._panel.symbols), chunk.words)
        return self._run(chunk, window, account, np.empty(0, POSITION))

    def outcome(self, chunk: Chunk, window: Window) -> Outcome:
        account = new_account(len(self._panel.symbols), chunk.words)
        trades = np.empty(self.starts[-1], POSITION)
        (curves,) = self._run(chunk, window, account, trades)
        intents = []
        for position in account.positions[last_rows(self._panel) == len(self._panel.times) - 1]:
            symbol, side = int(position["symbol"]), int(position["side_ordered"])
            if position["exit_ordered"]:
                intents.append(Intent(symbol, "exit", int(position["side"]), 0.0))
            if side and position["size_ordered"]:
                intents.append(Intent(symbol, "enter", side, min(position["size_ordered"], 1.0)))
        return Outcome(curves, trades[: curves.tallies["trades"][0]].copy(), lambda: intents)

    def _run(
        self, chunk: Chunk, window: Window, account: Account, trades: Records
    ) -> Iterator[Curves]:
        settings = np.stack([chunk.records(o, chunk.points) for o in self._settings], axis=1)
        first_bars = self.starts[:-1] + self._panel.present[: window.first_row].sum(axis=0)
        runs = min(max(_CURVE_FLOATS // window.rows, 1), len(chunk.points))
        equity = np.empty((runs, window.rows))
        given = self._bars, window.costs, first_bars, self._signals(chunk), settings
        for first in range(0, len(chunk.points), runs):
            tallies = np.zeros(min(runs, len(chunk.points) - first), TALLY)
            curves = Curves(equity[: len(tallies)], tallies)
            trade_signals(*given, first, account, *curves, trades)
            yield curves

    def _signals(self, chunk: Chunk) -> Signals:
        bits = self._conditions(chunk)
        for entry, leave in (("entry", "exit"), ("short_entry", "short_exit")):
            if self._ends_with_entry and entry in bits and leave not in bits:
                bits[leave] = ~bits[entry]
        never = np.zeros((1, chunk.words), np.int64)
        return Signals(*(bits.get(name, never) for name in Signals._fields))


def _delayed(term: Term, bars: int) -> Term:
    return term if is_fixed(term) else Call("lag", (term, Constant(float(bars))))
