"""Runs strategies that hold a portfolio: it builds their target weights, and has them simulated."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

import numpy as np

from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.strategy import Portfolio, Rebalance
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.fills import latest_open_rows
from alphasieve.tools.backtest.inputs import values_on
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.portfolio_kernel import Policy, Targets
from alphasieve.tools.backtest.records import Curves, Outcome
from alphasieve.tools.backtest.simulator import NO_EXITS, dense_targets, simulate, simulate_curves
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.formulas import UNDEFINED, Call, Constant, Evaluator, Term, unparse
from alphasieve.tools.portfolio import (
    PastReturns,
    Picks,
    Sizing,
    decision_rows,
    fill_rows,
    is_due,
    pick,
    size_book,
)
from alphasieve.tools.strategy import misfit

_SIDES = {"top": 1.0, "bottom": -1.0}
_EXITS = ("stop_loss", "take_profit", "trailing_stop")
_UNUSABLE = np.finfo(np.float64).tiny
"""The weight of a pick whose size or stop is undefined. It stays an order, which buys nothing."""


class PortfolioTrader:
    """Its series hold only the rows that decide: those before a rebalance, and the last."""

    def __init__(
        self,
        rules: Mapping[str, Term],
        rebalance: Rebalance,
        grid: ParameterGrid,
        evaluator: Evaluator,
        delay: int,
    ) -> None:
        panel = evaluator.panel
        self._evaluator, self._panel = evaluator, panel
        self._rebalance, self._rows = rebalance, decision_rows(panel, rebalance)
        self._fill_rows = fill_rows(panel, self._rows) + delay
        self.starts = np.array([0, len(self._rows) * len(panel.symbols)])
        # Plain ranks are traded from cash. Weights and the `portfolio` block may borrow.
        self._borrows = any(name in rules for name in ("weight", *Portfolio.model_fields))
        # Such a book does not sell a symbol only because its own market was closed on a decision.
        waits = self._borrows or "futures" in panel.markets
        self._read_rows = latest_open_rows(panel, self._rows) if waits else None
        terms = dict(rules)
        if (condition := terms.pop("filter", None)) is not None:
            name = "rank_by" if "rank_by" in terms else "weight"
            terms[name] = Call("where", (condition, terms[name], UNDEFINED))
        self._operands = {name: grid.operand(term) for name, term in terms.items()}

    def series(self, term: Term) -> Floats:
        if self._read_rows is not None:
            return np.take_along_axis(self._evaluator.values(term), self._read_rows, axis=0)
        if len(self._rows) == len(self._panel.times):
            return self._evaluator.values(term)
        return values_on(self._rows, term, self._evaluator)

    def next_decision(self, row: int) -> int:
        """The first close, from this row's on, at which weights are read."""
        return int(self._rows[np.searchsorted(self._rows, row)])

    def curves(self, chunk: Chunk, window: Window) -> Iterator[Curves]:
        for point in chunk.points:
            targets, policy, capped = self.construct(chunk, point, window)
            curves = simulate_curves(targets, policy, window)
            _count_capped(curves, capped, window)
            yield curves

    def outcome(self, chunk: Chunk, window: Window) -> Outcome:
        targets, policy, capped = self.construct(chunk, chunk.points[0], window)
        outcome = simulate(targets, policy, window, partial(is_due, self._panel, self._rebalance))
        _count_capped(outcome.curves, capped, window)
        return outcome

    def construct(self, chunk: Chunk, point: int, window: Window) -> tuple[Targets, Policy, Ints]:
        """A point's targets, how they are traded, and the rows at which leverage capped them.

        The last rebalance is the one that would follow the data.
        """
        first = int(np.searchsorted(self._rows, window.first_row))
        terms = {name: operand.at(point) for name, operand in self._operands.items()}
        rules = _Rules(terms, partial(self._table, chunk, first))
        decided = self._rows[first:]
        rows, exits, cap = self._fill_rows[first:], rules.exits(), rules.cap()
        policy = Policy(
            self._borrows, rules.number("band") or 0.0, rules.number("trade_rate") or 1.0, exits
        )
        if "rank_by" in self._operands:
            symbols, weights = rules.picks()
            if not self._borrows:
                if cap is not None:
                    caps = np.take_along_axis(cap, symbols, axis=1)
                    weights = np.clip(weights, -caps, caps)
                return Targets(rows, symbols, weights, np.ones(len(rows))), policy, rows[:0]
            weights = _spread_out(symbols, weights, len(self._panel.symbols))
        else:
            weights = rules.table("weight")
        most = rules.number("max_weight")
        sizing = Sizing(
            rules.number("gross"),
            rules.number("volatility_target"),
            most if cap is None else np.minimum(cap, most or math.inf),
            rules.number("max_leverage"),
        )
        book = size_book(weights, decided, sizing, self._past if sizing.volatility_target else None)
        return dense_targets(rows, book.weights, book.scales), policy, rows[book.capped]

    def _table(self, chunk: Chunk, first: int, term: Term) -> Floats:
        return (self.series(term) if isinstance(term, Constant) else chunk.series[term])[first:]

    @cached_property
    def _past(self) -> PastReturns:
        return PastReturns.of(self._panel)


class _Rules:
    """The values of a strategy's rules at one grid point, from the first scored decision on."""

    def __init__(self, terms: Mapping[str, Term], table_of: Callable[[Term], Floats]) -> None:
        self._terms, self._table_of = terms, table_of

    def table(self, name: str) -> Floats:
        return self._table_of(self._terms[name])

    def number(self, name: str) -> float | None:
        if (term := self._terms.get(name)) is None:
            return None
        if not isinstance(term, Constant):
            raise BacktestError(f"`{name}` is {unparse(term)}. Give a number or a parameter.")
        # The validator tries only so many points of a large grid.
        if fault := misfit(name, term):
            raise BacktestError(fault)
        return term.value

    def picks(self) -> tuple[Ints, Floats]:
        """For each decision, the symbols that are picked (or -1) and their signed weights."""
        scores, sides = self.table("rank_by"), [name for name in _SIDES if name in self._terms]
        symbols, weights = [], []
        for name in sides:
            within = self.number("keep_within") or 0.0
            chosen = pick(scores, Picks(_SIDES[name], self.number(name) or 0.0, within))
            if "weight" in self._terms:
                sizes = abs(np.nan_to_num(np.take_along_axis(self.table("weight"), chosen, axis=1)))
            else:
                found = np.maximum((chosen >= 0).sum(axis=1, keepdims=True), 1)
                sizes = np.repeat(1 / len(sides) / found, chosen.shape[1], axis=1)
            symbols.append(chosen)
            weights.append(_SIDES[name] * sizes)
        return np.hstack(symbols), np.hstack(weights)

    def exits(self) -> Floats:
        """As `Policy.exits` has them."""
        if not any(name in self._terms for name in _EXITS):
            return NO_EXITS
        terms = [self._terms.get(name, Constant(math.inf)) for name in _EXITS]
        levels = [
            np.full((1, 1), term.value) if isinstance(term, Constant) else self.table(name)
            for name, term in zip(_EXITS, terms, strict=True)
        ]
        return np.array(
            [np.where(level > 0, level, np.inf) for level in np.broadcast_arrays(*levels)]
        )

    def cap(self) -> Floats | None:
        """The most that each symbol may weigh. Nothing is held without the stop it asked for."""
        cap = self.table("max_position_size") if "max_position_size" in self._terms else None
        for name in _EXITS:
            if name in self._terms and not isinstance(self._terms[name], Constant):
                cap = np.where(self.table(name) > 0, np.inf if cap is None else cap, 0.0)
        return None if cap is None else np.where(cap > 0, cap, _UNUSABLE)


def _spread_out(symbols: Ints, weights: Floats, width: int) -> Floats:
    """Picks as a table with a column for every symbol. One on both sides gets the difference."""
    cells = (np.arange(len(symbols))[:, None] * width + symbols)[symbols >= 0]
    table = np.bincount(cells, weights[symbols >= 0], len(symbols) * width)
    return np.asarray(table, np.float64).reshape(len(symbols), width)


def _count_capped(curves: Curves, rows: Ints, window: Window) -> None:
    end = window.first_row + curves.tallies["rows"][0]
    curves.tallies["capped_rebalances"] = np.count_nonzero(rows < end)
