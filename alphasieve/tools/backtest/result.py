"""One run of a strategy, with its curve and its trades."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from types import MappingProxyType

import numpy as np

from alphasieve.schemas.backtest import Costs, Holding, Metrics, Order, Side, Trade
from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.backtest.bar_arrays import bar_arrays
from alphasieve.tools.backtest.metrics import metric_columns, metrics_at
from alphasieve.tools.backtest.parameter_grid import ParameterGrid
from alphasieve.tools.backtest.records import END_OF_DATA, REASONS, Outcome, Records
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.strategy import CompiledStrategy

_SIDES: dict[int, Side] = {1: "long", -1: "short"}


def run_backtest(
    strategy: CompiledStrategy,
    market: Market,
    costs: Costs,
    *,
    parameters: Mapping[str, float] | None = None,
    start: datetime | None = None,
    skip_warm_up: bool = False,
    supplied: Mapping[str, Floats] = MappingProxyType({}),
    delay: int = 0,
) -> "Backtest":
    """Trade from `start`, flat and with an equity of 1, to the end of the market.

    Formulas still see the bars before `start`. With `skip_warm_up` the run starts no earlier than
    where all of the rules' inputs exist. With `delay` every decision is acted on so many bars late.
    """
    if unknown := sorted(set(parameters or ()) - set(strategy.defaults)):
        raise UsageError(
            f"{strategy.config.name} has no parameter {', '.join(unknown)}. "
            f"It has {', '.join(strategy.defaults) or 'none'}."
        )
    if delay < 0:
        raise UsageError(f"A delay of {delay} bars would trade on the future. Use 0 or more.")
    grid = ParameterGrid({**strategy.defaults, **(parameters or {})}, {})
    runner = Runner(strategy, market, grid, supplied, delay)
    window = runner.window(costs, start, skip_warm_up)
    outcome = runner.trader.outcome(runner.load(np.arange(1)), window)
    summaries, tallies = runner.summaries(outcome.curves, window), outcome.curves.tallies
    runner.check(summaries, tallies)
    return Backtest(metrics_at(metric_columns(summaries, tallies, window), 0), window, outcome)


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    metrics: Metrics
    _window: Window
    _outcome: Outcome

    @property
    def panel(self) -> Panel:
        return self._window.panel

    @property
    def first_row(self) -> int:
        return self._window.first_row

    @property
    def equity(self) -> Floats:
        """At each close from `first_row` to the last, or to the one that brought ruin."""
        equity, tallies = self._outcome.curves
        return equity[0, : tallies["rows"][0]]

    @property
    def benchmark(self) -> Floats:
        """At the same closes as `equity`."""
        return self._window.benchmark[: len(self.equity)]

    @property
    def ruined(self) -> bool:
        return bool(self.equity[-1] <= 0)

    @cached_property
    def trades(self) -> list[Trade]:
        """By entry time, then symbol."""
        records = self._records
        columns = {
            "symbol": [self.panel.symbols[at] for at in records["symbol"].tolist()],
            "side": [_SIDES[side] for side in records["side"].tolist()],
            "entry_time": self.panel.labels(records["entry_row"]),
            "entry_price": records["entry_price"].tolist(),
            "exit_time": self.panel.labels(records["exit_row"]),
            "exit_price": records["exit_price"].tolist(),
            "exit_reason": [REASONS[reason] for reason in records["reason"].tolist()],
            "net_return": (records["profit"] / records["outlay"]).tolist(),
        }
        rows = zip(*columns.values(), strict=True)
        return [Trade.model_validate(dict(zip(columns, row, strict=True))) for row in rows]

    @cached_property
    def holdings(self) -> list[Holding]:
        """What is held after the last bar, by symbol."""
        held = self._records[self._records["reason"] == END_OF_DATA]
        held = held[np.argsort(held["symbol"])]
        return [
            Holding(
                symbol=self.panel.symbols[record["symbol"]],
                side=_SIDES[record["side"]],
                weight=record["units"] * record["exit_price"] / self.equity[-1],
                entry_time=time,
                entry_price=record["entry_price"],
                stop_price=record["stop"] if math.isfinite(record["stop"]) else None,
                target_price=record["target"] if math.isfinite(record["target"]) else None,
            )
            for record, time in zip(held, self.panel.labels(held["entry_row"]), strict=True)
        ]

    @cached_property
    def orders(self) -> list[Order]:
        """What is ordered for the open after the last bar: exits first, each kind by symbol."""
        intents = [] if self.ruined else self._outcome.intents()
        return [
            Order(symbol=self.panel.symbols[at], action=action, side=_SIDES[side], weight=weight)
            for at, action, side, weight in sorted(intents, key=lambda i: i.action != "exit")
        ]

    @cached_property
    def hit_rate(self) -> float | None:
        """The share of in-market bars, of every symbol, that went the position's way.

        A bar counts for the part of it that was held, before costs. A flat one is a miss.
        """
        records, bars = self._records, bar_arrays(self.panel)
        if not len(records):
            return None
        rows, side = len(self.panel.times), records["side"]
        keys = (
            np.repeat(np.arange(len(self.panel.symbols)), np.diff(bars.starts)) * rows + bars.rows
        )
        first, last = (
            np.searchsorted(keys, records["symbol"] * rows + records[name], "right") - 1
            for name in ("entry_row", "exit_row")
        )
        last -= records["at_open"]
        end = np.where(records["at_open"], bars.close[last], records["exit_quote"])
        moves = np.diff(bars.close, prepend=np.nan)
        rises = np.cumsum([moves > 0, moves < 0], axis=1)
        way, longer = (side < 0).astype(np.int64), last > first
        hits = np.sum(side * (np.where(longer, bars.close[first], end) - bars.open[first]) > 0)
        hits += np.sum(rises[way, np.maximum(last - 1, first)] - rises[way, first])
        hits += np.sum(longer & (side * (end - bars.close[last - 1]) > 0))
        return float(hits / np.sum(last - first + 1))

    def daily(self) -> tuple[Times, Floats, Floats]:
        """Each session that has a return, with the strategy's and the benchmark's.

        Returns run from one session's last close to the next one's, and compound to the totals.
        """
        sessions = self.panel.sessions[self.first_row :][: len(self.equity)]
        ends = np.flatnonzero(np.append(sessions[1:] != sessions[:-1], True))
        edges = np.concatenate([[0], ends[ends > 0]])
        equity, benchmark = self.equity[edges], self.benchmark[edges]
        return sessions[edges[1:]], equity[1:] / equity[:-1] - 1, benchmark[1:] / benchmark[:-1] - 1

    @cached_property
    def _records(self) -> Records:
        trades = self._outcome.trades
        return trades[np.lexsort((trades["symbol"], trades["entry_row"]))]
