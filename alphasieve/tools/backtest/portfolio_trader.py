"""Runs strategies that hold the best-ranked symbols."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from alphasieve.schemas.errors import BacktestError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import last_rows
from alphasieve.tools.backtest.inputs import values_on
from alphasieve.tools.backtest.intrinsics import kernel, step
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.portfolio_kernel import HOLDING, Plan, Prices, trade_portfolio
from alphasieve.tools.backtest.records import END_OF_DATA, TALLY, Curves, Intent, Outcome, Records
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.data.resampling import period_ends, period_starts
from alphasieve.tools.data.sessions import hours, last_session_before
from alphasieve.tools.formulas import UNDEFINED, Call, Constant, Evaluator, Term, unparse
from alphasieve.tools.formulas.kernels.cells import read_only

_SIDES = {"top": 1.0, "bottom": -1.0}
_RULES = {"rank_by", "filter", "max_position_size", *_SIDES}


class PortfolioTrader:
    """Its series hold only the rows that are ranked: those before a rebalance, and the last."""

    def __init__(
        self,
        rules: Mapping[str, Term],
        period: Timeframe,
        grid: ParameterGrid,
        evaluator: Evaluator,
        delay: int,
    ) -> None:
        if foreign := sorted(set(rules) - _RULES):
            raise BacktestError(
                f"A ranked portfolio trades only when it rebalances, so it cannot keep to "
                f"{' or '.join(foreign)}. Remove that, or write `entry` and `exit` with rank()."
            )
        panel = evaluator.panel
        self._evaluator, self._panel, self._period, self._delay = evaluator, panel, period, delay
        periods = period_starts(panel.sessions, period)
        self._ranked = np.append(np.flatnonzero(periods[1:] != periods[:-1]), len(periods) - 1)
        self.starts = np.array([0, len(self._ranked) * len(panel.symbols)])
        score = rules["rank_by"]
        if "filter" in rules:
            score = Call("where", (rules["filter"], score, UNDEFINED))
        self._score = grid.operand(score)
        self._counts = {name: grid.operand(rules[name]) for name in _SIDES if name in rules}
        cap = rules.get("max_position_size")
        self._cap = None if cap is None else grid.operand(cap)

    def series(self, term: Term) -> Floats:
        return values_on(self._ranked, term, self._evaluator)

    def curves(self, chunk: Chunk, window: Window) -> Iterator[Curves]:
        return (self._run(plan, window, np.empty(0, HOLDING)) for plan in self.plans(chunk))

    def outcome(self, chunk: Chunk, window: Window) -> Outcome:
        (plan,) = self.plans(chunk)
        trades = np.empty(plan.picks.size, HOLDING)
        curves = self._run(plan, window, trades)
        trades = trades[: curves.tallies["trades"][0]]
        return Outcome(curves, trades, lambda: self._intents(plan, trades))

    def plans(self, chunk: Chunk) -> Iterator[Plan]:
        """Each point's target weights. The last rebalance is the one that would follow the data."""
        for point in chunk.points:
            picks, weights = self._weigh(self._values(self._score.at(point), chunk), point)
            if self._cap:
                caps = np.take_along_axis(self._values(self._cap.at(point), chunk), picks, axis=1)
                # A pick without a usable cap stays an order, which buys nothing.
                caps = np.where(caps > 0, caps, np.finfo(np.float64).tiny)
                weights = np.clip(weights, -caps, caps)
            yield Plan(self._ranked + 1 + self._delay, picks, weights)

    def _values(self, term: Term, chunk: Chunk) -> Floats:
        return read_only(self.series(term) if isinstance(term, Constant) else chunk.series[term])

    def _weigh(self, scores: Floats, point: int) -> tuple[Ints, Floats]:
        picks, weights = [], []
        for name, count in self._counts.items():
            wanted = min(_whole(name, count.at(point)), scores.shape[1])
            chosen = np.empty((len(scores), wanted), np.int64)
            pick_highest(scores, _SIDES[name], np.empty((2, scores.shape[1])), chosen)
            found = np.maximum((chosen >= 0).sum(axis=1, keepdims=True), 1)
            picks.append(chosen)
            weights.append(np.repeat(_SIDES[name] / len(self._counts) / found, wanted, axis=1))
        return np.hstack(picks), np.hstack(weights)

    def _run(self, plan: Plan, window: Window, trades: Records) -> Curves:
        panel, width = self._panel, len(self._panel.symbols)
        prices = Prices(panel.field("open"), panel.field("close"), last_rows(panel))
        first = np.searchsorted(self._ranked, window.first_row)
        scored = Plan(plan.rows[first:], plan.picks[first:], plan.weights[first:])
        equity, tallies = np.empty((1, window.rows)), np.zeros(1, TALLY)
        account = np.zeros(width, HOLDING), np.empty(width, np.int64)
        trade_portfolio(prices, window.costs, scored, *account, equity[0], tallies, trades)
        return Curves(equity, tallies)

    def _intents(self, plan: Plan, trades: Records) -> list[Intent]:
        if not self._period_is_over():
            return []
        picked = plan.picks[-1] >= 0
        weights = np.bincount(
            plan.picks[-1, picked], plan.weights[-1, picked], len(self._panel.symbols)
        ).round(12)
        held = trades[trades["reason"] == END_OF_DATA][["symbol", "side"]].tolist()
        sales = [Intent(at, "exit", side, 0.0) for at, side in held if side * weights[at] <= 0]
        kept = {symbol for symbol, side in held if side * weights[symbol] > 0}
        return sorted(sales) + [
            Intent(at, "rebalance" if at in kept else "enter", 1 if weight > 0 else -1, abs(weight))
            for at, weight in enumerate(weights.tolist())
            if weight
        ]

    def _period_is_over(self) -> bool:
        """Whether, by the venue's calendar, the next bar starts a new period."""
        panel, session = self._panel, self._panel.sessions[-1:]
        final = last_session_before(period_ends(session, self._period), panel.venue)
        if np.is_busday(panel.sessions.astype("datetime64[D]")).all():
            final = np.busday_offset(final.astype("datetime64[D]"), 0, "backward").astype(
                final.dtype
            )
        return bool(panel.closes_at[-1] >= hours(np.maximum(final, session), panel.venue)[1][0])


def _whole(name: str, count: Term) -> int:
    if isinstance(count, Constant) and count.value >= 1 and count.value % 1 == 0:
        return int(count.value)
    raise BacktestError(f"`{name}` is {unparse(count)}. It must be a whole number from 1 up.")


@kernel
def pick_highest(scores: Floats, sign: float, scratch: Floats, picks: Ints) -> None:
    """Fill each row of `picks` with the columns whose `sign * score` is highest, and then -1.

    NaN is never picked, and of equal scores the earlier column is. `scratch` has two rows.
    """
    cut = 0.0
    for row in range(len(scores)):
        line, chosen = scores[row], picks[row]
        defined = 0
        for score in line:
            scratch[0, defined] = sign * score
            defined += not math.isnan(score)
        wanted = min(len(chosen), defined)
        chosen[wanted:] = -1
        if not wanted:
            continue
        # The last row's cut is a good first guess at this one's.
        cut, ties = _cut(scratch[0], scratch[1], defined, wanted, cut)
        found = column = 0
        while found < wanted:
            score = sign * line[column]
            chosen[found] = column
            found += score > cut
            if score == cut and ties:
                found, ties = found + 1, ties - 1
            column += 1


@step
def _cut(values: Floats, above: Floats, count: int, wanted: int, pivot: float) -> tuple[float, int]:
    """The `wanted`-th highest of the first `count` values, and how many equal to it are wanted.

    This is quickselect, with partitions that do not branch.
    """
    while True:
        higher = lower = 0
        for value in values[:count]:
            above[higher] = values[lower] = value
            higher += value > pivot
            lower += value < pivot
        if wanted <= higher:
            values, above, count = above, values, higher
        elif wanted <= count - lower:
            return pivot, wanted - higher
        else:
            wanted, count = wanted - (count - lower), lower
        pivot = values[count // 2]
