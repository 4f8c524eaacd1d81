"""A plain, slow account that trades one bar at a time, and shares no code with the engine.

It takes whole formulas from the evaluator, so it also checks how the engine takes them apart. The
rules of the two kinds of strategy are in `reference_signals.py` and `reference_portfolio.py`.
"""

import math
import statistics
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np

from alphasieve.tools.formulas import Evaluator, bind

COUNTS = ("blocked_orders", "partial_orders", "capped_entries", "capped_rebalances")


@dataclass
class Position:
    side: int
    row: int
    price: float
    quote: float
    units: float = 0.0
    profit: float = 0.0
    basis: float = 0.0
    """What carry is charged on."""
    owed: float = 0.0
    best: float = 0.0
    bars: int = 0
    limits: dict = field(default_factory=dict)
    unfilled: float = 0.0
    leaving: str | None = None
    """The reason of an exit that is ordered and not yet complete."""
    counted: bool = False


class Account:
    """Cash here includes the proceeds of short sales."""

    def __init__(self, strategy, market, costs, parameters=None, first_row=0):
        evaluator = Evaluator(market, strategy.timeframe, strategy.symbols)
        values = {**strategy.defaults, **(parameters or {})}
        self.rules = {n: evaluator.values(bind(t, values)) for n, t in strategy.rules.items()}
        self.panel = panel = evaluator.panel
        self.open, self.high, self.low, self.close = (
            panel.field(name).tolist() for name in ("open", "high", "low", "close")
        )
        self.volume = panel.field("volume").tolist() if panel.has("volume") else None
        self.times, self.days = panel.times.tolist(), panel.sessions.tolist()
        self.symbols = range(len(panel.symbols))
        self.final = [np.flatnonzero(column)[-1] for column in panel.present.T]
        self.costs, self.rebalance, self.first_row = costs, strategy.rebalance, first_row
        self.cash, self.held, self.marks, self.pending = 1.0, {}, {}, {}
        self.equity, self.trades, self.weights, self.spans = [], [], [], []
        self.orders = self.exposed = self.traded = self.paid = 0
        self.counts = dict.fromkeys(COUNTS, 0)

    def run(self):
        last = len(self.times) - 1
        for row in range(self.first_row, last + 1):
            self.row = row
            here = [s for s in self.symbols if self.panel.present[row, s]]
            self.accrue()
            self.marks |= {s: self.open[row][s] for s in here}
            self.is_past_open = False
            self.trade_bar(here)
            self.marks |= {s: self.close[row][s] for s in here}
            for s in list(self.held):
                if self.final[s] == row < last:
                    self.leave(s, self.marks[s], "delisted")
            if self.worth() <= 0:
                for s in list(self.held):
                    self.leave(s, self.marks[s], "ruin")
            self.equity.append(self.worth())
            self.weights.append([self.value(s) / self.worth() for s in self.symbols])
            if self.worth() <= 0:
                break
            self.at_close(here)
        for s in list(self.held):
            position = self.held.pop(s)
            position.profit += position.side * position.units * self.marks[s] - position.owed
            self.paid += position.owed
            self.spans.append((s, position, self.row, self.marks[s], False))
            self.record(s, position, self.marks[s], "end_of_data")
        self.trades.sort(key=lambda trade: (trade["entry_time"], trade["symbol"]))
        return self

    def end_open(self):
        self.is_past_open = True
        self.exposed += bool(self.held)

    def value(self, s):
        return self.held[s].side * self.held[s].units * self.marks[s] if s in self.held else 0.0

    def worth(self):
        return self.cash + sum(self.value(s) - p.owed for s, p in self.held.items())

    def accrue(self):
        self.years = (self.days[self.row] - self.days[self.row - 1]) / timedelta(days=365)
        for position in self.held.values():
            rate = self.costs.financing_rate + self.costs.borrow_rate * (position.side < 0)
            position.owed += position.basis * rate * self.years

    def is_halted(self, s):
        row = self.row
        if self.volume is None or self.volume[row][s] != 0:
            return False
        return bool(self.costs.capital) or self.high[row][s] == self.low[row][s]

    def is_blocked(self, s, direction):
        """At the open. The limit is that of China's main board, on daily bars."""
        if self.is_halted(s) or self.panel.venue.market != "china":
            return self.is_halted(s)
        last = next(c[s] for c in reversed(self.close[: self.row]) if not math.isnan(c[s]))
        limit = Decimal(f"{last:.2f}") * (10 + direction) / 10
        return self.open[self.row][s] == float(limit.quantize(Decimal("0.01"), ROUND_HALF_UP))

    def capacity(self, s):
        """The most units that an order may trade in this bar."""
        if not self.costs.capital:
            return math.inf
        return self.costs.max_participation * self.volume[self.row][s] / self.costs.capital

    def impact(self, s, units):
        if not self.costs.capital:
            return 0.0
        rows = [row for row in range(self.row) if self.panel.present[row, s]]
        moves = [(self.high[rows[0]][s] - self.low[rows[0]][s]) / self.close[rows[0]][s]]
        moves += [self.close[b][s] / self.close[a][s] - 1 for a, b in pairwise(rows)]
        variance = 0.0
        for count, move in enumerate(moves, 1):
            variance += (move**2 - variance) / min(count, 20)
        at_most = self.costs.impact * math.sqrt(variance * self.costs.max_participation)
        share = units / self.capacity(s) if units < self.capacity(s) else 1
        return min(at_most, 0.5) * math.sqrt(share)

    def terms(self, s, quote, direction, units):
        """The fill price and the fee's share, for an order of some size."""
        costs = self.costs
        has_bar = self.panel.present[self.row, s]
        slip = costs.slippage_bps / 1e4 + self.impact(s, units if has_bar else math.inf)
        spread = self.panel.field("spread")[self.row, s] if self.panel.has("spread") else 0
        if costs.spread_share and spread > 0:
            slip += costs.spread_share * spread / self.panel.field("raw_open")[self.row, s]
        elif costs.rollover_bps:
            utc = self.times[self.row].replace(tzinfo=ZoneInfo("UTC"))
            clock = utc.astimezone(ZoneInfo("America/New_York")).strftime("%H:%M")
            if "16:55" <= clock < "18:15" or not self.panel.timeframe.is_intraday:
                slip += costs.rollover_bps / 1e4
        fee = costs.fee_bps + costs.sales_tax_bps * (direction < 0)
        return quote * (1 + direction * slip), fee / 1e4

    def trade(self, s, side, units, quote, order=None):
        """Add units to a position, or take them away. They may be part of a larger order."""
        price, fee = self.terms(s, quote, side if units > 0 else -side, order or abs(units))
        position = self.held.setdefault(s, Position(side, self.row, price, quote, best=price))
        charges = abs(units) * price * fee + self.settle_carry(position, units, price)
        self.cash -= side * units * price + charges
        position.profit -= side * units * price + charges
        position.units += units
        self.traded += abs(units) * price
        self.paid += charges + abs(units * (price - quote))
        return price

    def leave(self, s, quote, reason, order=None):
        self.spans.append((s, self.held[s], self.row, quote, not self.is_past_open))
        price = self.trade(s, self.held[s].side, -self.held[s].units, quote, order)
        self.record(s, self.held.pop(s), price, reason)

    def try_to_leave(self, s, quote, reason, blocked):
        """Leave as far as the bar allows. Return whether the position is gone."""
        position = self.held[s]
        most = 0 if blocked else self.capacity(s)
        if position.units <= most * (1 + 1e-12):
            self.leave(s, quote, reason)
            return True
        if most:
            self.trade(s, position.side, -most, quote)
        self.counts["partial_orders" if most else "blocked_orders"] += not position.counted
        position.leaving, position.counted = reason, True
        return False

    def touched(self, position, low, high):
        """The reason and the level of the stop or target that a range touches, if any."""
        side, limits = position.side, position.limits
        levels = [
            (name, anchor * (1 - side * limits[name]))
            for name, anchor in (("stop_loss", position.price), ("trailing_stop", position.best))
            if name in limits
        ]
        levels.sort(key=lambda level: -side * level[1])
        touched = [(n, at) for n, at in levels if reaches(-side, at, low, high)]
        if "take_profit" in limits:
            at = position.price * (1 + side * limits["take_profit"])
            if reaches(side, at, low, high):
                touched.append(("take_profit", at))
        return touched[0] if touched else None

    def follow(self, position, low, high):
        position.best = max(position.best, high) if position.side > 0 else min(position.best, low)

    def record(self, s, position, price, reason):
        entry_time, exit_time = self.panel.labels(np.array([position.row, self.row]))
        self.trades.append(
            {
                "symbol": self.panel.symbols[s],
                "side": "long" if position.side > 0 else "short",
                "entry_time": entry_time,
                "entry_price": position.price,
                "exit_time": exit_time,
                "exit_price": price,
                "exit_reason": reason,
                "profit": position.profit,
            }
        )

    def hit_rate(self):
        """The share of the bars held that went the position's way, over the part that was held."""
        hits = []
        for s, position, row, quote, at_open in self.spans:
            closes = [c[s] for c in self.close[position.row : row + 1] if not math.isnan(c[s])]
            path = [position.quote, *closes[:-1], *([] if at_open else [quote])]
            hits += [position.side * (after - before) > 0 for before, after in pairwise(path)]
        return np.mean(hits) if hits else None

    def benchmark(self):
        if self.panel.venue.market == "fx":
            return [1.0] * len(self.equity)
        curve, marks, units, ranged, traded = [1.0], {}, {}, set(), set()

        def worth(symbols):
            return sum(units[s] * marks[s] for s in symbols)

        for row, closes in enumerate(self.close):
            if row == 1 or self.days[row] != self.days[row - 1]:
                traded = {s for s in traded if self.final[s] >= row}
                units = {s: held for s, held in units.items() if self.final[s] >= row}
                is_new_month = self.days[row].month != self.days[row - 1].month
                peers = traded & set(units) if is_new_month else units
                share = worth(peers) / len(peers) if peers else 1
                units |= {s: share / marks[s] for s in traded if is_new_month or s not in units}
                traded = set()
            before, priced = worth(units), {s for s in self.symbols if not math.isnan(closes[s])}
            moved = {s for s in priced if self.high[row][s] > self.low[row][s]}
            ranged |= moved
            traded |= moved | (priced - ranged)
            marks |= {s: closes[s] for s in priced}
            curve.append(curve[-1] * worth(units) / before if units else curve[-1])
        scored = curve[1 + self.first_row :][: len(self.equity)]
        return [value / scored[0] for value in scored]

    def metrics(self):
        equity, benchmark = self.equity, self.benchmark()
        r, b = ([y / x - 1 for x, y in pairwise(curve)] for curve in (equity, benchmark))
        span = self.times[self.first_row + len(r)] - self.times[self.first_row]
        years = span / timedelta(days=365.25)
        per_year, mean = len(r) / years, statistics.fmean(r)
        deviation, downside = np.std(r, ddof=1), math.sqrt(np.mean(np.minimum(r, 0) ** 2))
        beta, alpha = statistics.linear_regression(b, r) if any(b) else (None, mean)
        residuals = np.array(r) - alpha - (beta or 0) * np.array(b)
        unexplained = math.sqrt(residuals @ residuals / (len(r) - 1 - any(b)))
        peaks = np.maximum.accumulate(equity)
        below = "".join(
            "x" if e < p * (1 - 1e-12) else " " for e, p in zip(equity, peaks, strict=True)
        )
        profits = [trade["profit"] for trade in self.trades]
        gains = [profit for profit in profits if profit > 1e-13]
        losses = -sum(profit for profit in profits if profit < -1e-13)
        return {
            "total_return": equity[-1] - 1,
            "annual_return": equity[-1] ** (1 / years) - 1 if equity[-1] > 0 else None,
            "volatility": deviation * math.sqrt(per_year),
            "sharpe": mean / deviation * math.sqrt(per_year) if deviation else None,
            "sortino": mean / downside * math.sqrt(per_year) if downside else None,
            "max_drawdown": max(1 - equity / peaks),
            "max_drawdown_bars": max(map(len, below.split()), default=0),
            "total_trades": len(profits),
            "win_rate": len(gains) / len(profits) if profits else None,
            "profit_factor": sum(gains) / losses if losses else None,
            "exposure": self.exposed / len(r),
            "turnover": self.traded / statistics.fmean(equity[:-1]) / years,
            "costs_paid": self.paid,
            "benchmark_return": benchmark[-1] - 1,
            "alpha": alpha * per_year,
            "beta": beta,
            "alpha_sharpe": alpha / unexplained * math.sqrt(per_year) if unexplained else None,
            **self.counts,
        }


def reaches(way, level, low, high):
    """Whether a range reaches a level from below (1) or from above (-1)."""
    return high >= level * (1 - 1e-12) if way > 0 else low <= level * (1 + 1e-12)
