"""One run of a strategy, with its curve and its trades."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from types import MappingProxyType

import numpy as np

from alphasieve.schemas.backtest import Costs, Holding, LivePeriod, Metrics, Order, Side, Trade
from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Floats, Ints, Times
from alphasieve.tools.backtest.bar_arrays import bar_arrays
from alphasieve.tools.backtest.metrics import metric_columns, metrics_at, summaries_of
from alphasieve.tools.backtest.notes import adjustment_note, cost_notes, fill_notes, live_note
from alphasieve.tools.backtest.parameter_grid import ParameterGrid
from alphasieve.tools.backtest.portfolio_kernel import Policy
from alphasieve.tools.backtest.records import END_OF_DATA, REASONS, Curves, Outcome, Records
from alphasieve.tools.backtest.runner import Runner
from alphasieve.tools.backtest.simulator import NO_EXITS, dense_targets, simulate
from alphasieve.tools.backtest.window import Obstacles, Window
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.strategy import CompiledStrategy

_NOTABLE_WAIT = 0.02  # of the run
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
    obstacles: Obstacles | None = None,
) -> "Backtest":
    """Trade from `start`, flat and with an equity of 1, to the end of the market.

    Formulas still see the bars before `start`. With `skip_warm_up` the run starts no earlier than
    where all of the rules' inputs exist. With `delay` every decision is acted on so many bars late.
    """
    prepared = PreparedRun(strategy, market, parameters or {}, supplied, delay)
    return prepared.run(costs, start, skip_warm_up=skip_warm_up, obstacles=obstacles)


class PreparedRun:
    """A strategy whose formulas have been computed, to be traded on several assumptions."""

    def __init__(
        self,
        strategy: CompiledStrategy,
        market: Market,
        parameters: Mapping[str, float],
        supplied: Mapping[str, Floats],
        delay: int,
    ) -> None:
        if unknown := sorted(set(parameters) - set(strategy.defaults)):
            raise UsageError(
                f"{strategy.config.name} has no parameter {', '.join(unknown)}. "
                f"It has {', '.join(strategy.defaults) or 'none'}."
            )
        if delay < 0:
            raise UsageError(f"A delay of {delay} bars would trade on the future. Use 0 or more.")
        self.market, self.delay = market, delay
        grid = ParameterGrid({**strategy.defaults, **parameters}, {})
        self._runner = runner = Runner(strategy, market, grid, supplied, delay)
        self._warm_row, self._chunk = runner.warm_row(), runner.load(np.arange(1))
        runner.forget_subterms()

    def run(
        self,
        costs: Costs,
        start: datetime | None,
        *,
        skip_warm_up: bool,
        obstacles: Obstacles | None,
    ) -> "Backtest":
        runner = self._runner
        window = runner.window(costs, start, self._warm_row if skip_warm_up else 0)
        window = window.hindered(obstacles) if obstacles else window
        outcome = runner.trader.outcome(self._chunk, window)
        summaries, tallies = summaries_of(outcome.curves, window), outcome.curves.tallies
        runner.check(summaries, tallies)
        metrics = metrics_at(metric_columns(summaries, tallies, window), 0)
        live_row = window.first_row if skip_warm_up else runner.trader.next_decision(self._warm_row)
        return Backtest(metrics, costs, window, outcome, live_row)


def run_weights(
    weights: Floats,
    rows: Ints,
    panel: Panel,
    costs: Costs,
    *,
    band: float = 0.0,
    trade_rate: float = 1.0,
    obstacles: Obstacles | None = None,
) -> "Backtest":
    """Trade a table of signed shares of equity as it is, with no limit on its leverage.

    Args:
        weights: A row for each decision and a column for each symbol of the panel. NaN is 0.
        rows: The panel's rows at whose closes the decisions were made, in rising order. Each is
            traded at the next open. The run starts at the first, with an equity of 1.
        panel: The prices.
        costs: What trading costs.
        band: A symbol this near to its target is not traded, unless the target is 0.
        trade_rate: The share of the way to its target that each other symbol moves.
        obstacles: What a check adds to the market's own costs and rules.
    """
    weights, rows, last = (
        np.asarray(weights, np.float64),
        np.asarray(rows, np.int64),
        len(panel.times) - 1,
    )
    if weights.shape != (len(rows), len(panel.symbols)) or np.isinf(weights).any():
        raise UsageError(
            f"The weights must be finite numbers, in {len(rows):,} rows of {len(panel.symbols):,}: "
            f"one for each decision and symbol. Their shape is {weights.shape}."
        )
    if not (len(rows) and 0 <= rows[0] < last and rows[-1] <= last and (np.diff(rows) > 0).all()):
        raise UsageError(f"The rows of the decisions must rise, from before {last:,} up to it.")
    window = Window.of(panel, int(rows[0]), costs)
    window = window.hindered(obstacles) if obstacles else window
    policy = Policy(True, float(band), float(trade_rate), NO_EXITS)
    outcome = simulate(dense_targets(rows + 1, weights), policy, window, lambda: rows[-1] == last)
    return Backtest(_metrics(outcome.curves, window), costs, window, outcome, window.first_row)


def _metrics(curves: Curves, window: Window) -> Metrics:
    return metrics_at(metric_columns(summaries_of(curves, window), curves.tallies, window), 0)


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    metrics: Metrics
    costs: Costs
    _window: Window
    _outcome: Outcome
    _live_row: int
    """The first close at which it could decide with all its rules' inputs."""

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
    def weights(self) -> Floats:
        """The signed share of equity in each symbol, at the same closes as `equity`."""
        return self._outcome.weights()[: len(self.equity)]

    @cached_property
    def live(self) -> LivePeriod | None:
        """The figures from where it could first trade, if the run began before that."""
        entries = self._outcome.trades()["entry_row"]
        # A rule with an `or` may trade before all its inputs exist. Then it is live from there.
        skipped = int(entries.min(initial=self._live_row + 1)) - 1 - self.first_row
        if skipped <= 0 or len(self.equity) - skipped < 2:
            return None
        equity, tallies = self._outcome.curves
        curves = Curves(equity[:, skipped:].copy(), tallies.copy())
        curves.tallies["rows"] -= skipped
        window = replace(self._window, first_row=self.first_row + skipped)
        (start,) = self.panel.labels(np.array([window.first_row]))
        return LivePeriod(start=start, metrics=_metrics(curves, window))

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
                stop_price=_level(record, "stop"),
                target_price=_level(record, "target"),
            )
            for record, time in zip(held, self.panel.labels(held["entry_row"]), strict=True)
        ]

    @cached_property
    def orders(self) -> list[Order]:
        """What is ordered for the open after the last bar: exits first, each kind by symbol."""
        intents = [] if self.ruined else self._outcome.intents()
        return [
            Order.model_validate(
                i._asdict() | {"symbol": self.panel.symbols[i.symbol], "side": _SIDES[i.side]}
            )
            for i in sorted(intents, key=lambda i: (i.action != "exit", i.symbol))
        ]

    @cached_property
    def hit_rate(self) -> float | None:
        """The share of in-market bars, of every symbol, that went the position's way.

        A bar counts for the part of it that was held, before costs. A flat one is a miss.
        """
        records, bars = self._outcome.trades(), bar_arrays(self.panel)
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
        rises = np.cumsum([moves > 0, moves < 0], axis=1, dtype=np.int32)
        way, longer = (side < 0).astype(np.int64), last > first
        hits = np.sum(
            side * (np.where(longer, bars.close[first], end) - records["entry_quote"]) > 0
        )
        hits += np.sum(rises[way, np.maximum(last - 1, first)] - rises[way, first])
        hits += np.sum(longer & (side * (end - bars.close[last - 1]) > 0))
        return float(hits / np.sum(last - first + 1))

    def notes(self) -> list[str]:
        """What must be read beside the figures."""
        late = self.live and self._live_row - self.first_row > _NOTABLE_WAIT * len(self.equity)
        return [
            *cost_notes(self.costs, self.panel.venue, self.panel.has("spread")),
            *fill_notes(self.metrics),
            *([live_note(self.live)] if self.live and late else []),
            *adjustment_note(self.panel, "The prices of trades"),
        ]

    def daily_weights(self) -> list[tuple[str, dict[str, float]]]:
        """Each session's last close, with the signed weights of the symbols held there."""
        ends = self._session_ends
        symbols = np.array(self.panel.symbols, np.object_)
        return [
            (time, dict(zip(symbols[row != 0], row[row != 0].tolist(), strict=True)))
            for time, row in zip(
                self.panel.labels(self.first_row + ends), self.weights[ends], strict=True
            )
        ]

    def daily(self) -> tuple[Times, Floats, Floats]:
        """Each session that has a return, with the strategy's and the benchmark's.

        Returns run from one session's last close to the next one's, and compound to the totals.
        """
        ends = self._session_ends
        edges = np.concatenate([[0], ends[ends > 0]])
        equity, benchmark = self.equity[edges], self.benchmark[edges]
        return (
            self.panel.sessions[self.first_row + edges[1:]],
            equity[1:] / equity[:-1] - 1,
            benchmark[1:] / benchmark[:-1] - 1,
        )

    @property
    def _session_ends(self) -> Ints:
        """The positions in `equity` of each session's last close."""
        sessions = self.panel.sessions[self.first_row :][: len(self.equity)]
        return np.flatnonzero(np.append(sessions[1:] != sessions[:-1], True))

    @cached_property
    def _records(self) -> Records:
        trades = self._outcome.trades()
        return trades[np.lexsort((trades["symbol"], trades["entry_row"]))]


def _level(trade: np.void, name: str) -> float | None:
    return float(trade["side"] * trade[name]) if math.isfinite(trade[name]) else None
