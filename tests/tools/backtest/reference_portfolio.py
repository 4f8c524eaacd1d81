"""The rules for portfolios, for the reference account."""

import math
from datetime import timedelta

import numpy as np
import pandas as pd

from tests.tools.backtest.reference import Account

BLOCK = ("gross", "volatility_target", "max_weight", "max_leverage", "band", "trade_rate")
STOPS = ("stop_loss", "take_profit", "trailing_stop")
SIDES = {"top": 1, "bottom": -1}


class PortfolioAccount(Account):
    def __init__(self, *given):
        super().__init__(*given)
        self.borrows = any(name in self.rules for name in ("weight", *BLOCK))
        self.picks, self.carried = {name: [] for name in SIDES}, set()

    def number(self, name, default=None):
        return np.nanmax(self.rules[name]) if name in self.rules else default

    def period(self, row):
        day = self.days[row]
        return {
            "bar": row,
            "daily": day,
            "weekly": day.isocalendar()[:2],
            "monthly": (day.year, day.month),
            "quarterly": (day.year, (day.month - 1) // 3),
        }[self.rebalance]

    def accrue(self):
        super().accrue()
        if self.borrows and self.cash < 0:
            interest = -self.cash * self.costs.interest_rate() * self.years
            self.cash -= interest
            self.paid += interest

    def settle_carry(self, position, units, price):
        """Carry runs on the value at the latest fill, and is paid at the next."""
        paid, position.owed, position.basis = position.owed, 0.0, (position.units + units) * price
        return paid

    def at_close(self, here):
        if self.row + 1 == len(self.times) or self.period(self.row) == self.period(self.row + 1):
            return
        self.now = now = {name: values[self.row] for name, values in self.rules.items()}
        allowed = [s for s in here if "filter" not in now or now["filter"][s] == 1]
        if "rank_by" in now:
            legs = self.ranked([s for s in allowed if not math.isnan(now["rank_by"][s])])
        else:
            legs = [(s, np.nan_to_num(now["weight"][s])) for s in allowed]
        weights = np.zeros(len(self.symbols))
        for s, weight in legs:
            weights[s] += weight if self.borrows else np.clip(weight, -self.cap(s), self.cap(s))
        weights = self.sized(weights) if self.borrows else weights
        self.pending = {s: weights[s] for s in self.symbols if weights[s] or s in self.held}
        self.carried = set()

    def ranked(self, symbols):
        def count(name):
            given = self.number(name, 1)
            return int(given) if given >= 1 else max(int(given * len(symbols) + 1e-9), 1)

        sides, legs = [name for name in SIDES if name in self.now], []
        for name in sides:
            order = sorted(symbols, key=lambda s: -SIDES[name] * self.now["rank_by"][s])
            reach = order[: max(count("keep_within"), count(name))]
            picks = sorted(reach, key=lambda s: s not in self.picks[name])[: count(name)]
            self.picks[name] = picks
            for s in picks:
                size = (
                    self.now["weight"][s] if "weight" in self.now else 1 / len(sides) / len(picks)
                )
                legs.append((s, SIDES[name] * abs(np.nan_to_num(size))))
        return legs

    def cap(self, s):
        cap = self.now["max_position_size"][s] if "max_position_size" in self.now else math.inf
        usable = cap > 0 and all(self.now[name][s] > 0 for name in STOPS if name in self.now)
        return cap if usable else 1e-300

    def sized(self, weights):
        if "gross" in self.rules and weights.any():
            weights = weights * self.number("gross") / abs(weights).sum()
        if "volatility_target" in self.rules:
            known, covariance = self.covariance()
            weights = weights * known
            forecast = math.sqrt(weights @ covariance @ weights)
            weights = weights * (self.number("volatility_target") / forecast if forecast else 0)
        caps = [min(self.cap(s), self.number("max_weight", math.inf)) for s in self.symbols]
        weights = np.clip(weights, -np.array(caps), caps)
        most = self.number("max_leverage", max(self.number("gross", 1), 1))
        if abs(weights).sum() > most * (1 + 1e-9):
            self.counts["capped_rebalances"] += 1
            weights = weights * most / abs(weights).sum()
        return weights

    def covariance(self):
        """Who has enough of a past, and the annual covariance of returns over five sessions."""
        closes = pd.DataFrame(self.close[: self.row + 1]).groupby(self.days[: self.row + 1]).last()
        closes = (closes[:-1] if self.panel.timeframe.is_intraday else closes).ffill()
        if len(closes) < 2:
            return 0, np.zeros((len(self.symbols),) * 2)
        daily = closes / closes.shift() - 1
        weekly = daily.rolling(5).sum()[::-1][:200].to_numpy()
        decay = 0.5 ** (np.arange(len(weekly))[:, None] / 40)
        covered = np.maximum((decay * ~np.isnan(weekly)).sum(axis=0), 1e-9)
        scaled = np.nan_to_num(weekly) * np.sqrt(decay / covered)
        years = (closes.index[-1] - closes.index[0]) / timedelta(days=365.25)
        return (daily.count() >= 20).to_numpy(), scaled.T @ scaled / 5 * (len(closes) - 1) / years

    def trade_bar(self, here):
        self.sold = set()
        for s, position in self.held.items():
            self.stop_at_open(s, position, s in here)
        equity = max(self.worth(), 0)
        orders = {s: self.order(s, equity) for s in here if s in self.pending}
        wanted = {}
        for s, order in orders.items():
            position, units = self.held.get(s), order
            if position and position.side * order < 0:
                self.sold |= {s} & self.carried
                if abs(order) < position.units:
                    self.trade(s, position.side, -abs(order), self.marks[s])
                    continue
                units += position.side * position.units
                self.leave(s, self.marks[s], position.leaving or "rebalance", abs(order))
            if units:
                wanted[s] = int(np.sign(units)), abs(units), abs(order)
        share = 1 if self.borrows else self.affordable(wanted)
        for s, (side, units, order) in wanted.items():
            if share * units * self.marks[s] > 1e-12 * equity:
                limits = {name: self.now[name][s] for name in STOPS if name in self.now}
                limits = self.held[s].limits if s in self.held else limits
                self.trade(s, side, share * units, self.marks[s], order)
                self.held[s].limits = limits
        self.end_open()
        for s in [s for s in here if s in self.held and not self.held[s].leaving]:
            self.stop_within_bar(s, self.held[s])

    def stop_at_open(self, s, position, has_bar):
        in_full = s in self.carried or self.number("trade_rate", 1) == 1
        leaves = s in self.pending and in_full and position.side * self.pending[s] <= 0
        touched = self.touched(position, self.marks[s], self.marks[s])
        if position.leaving:
            self.carried.add(s)
        elif has_bar and touched and not leaves:
            position.leaving = touched[0]
            self.carried.discard(s)
        if position.leaving:
            self.pending[s] = 0.0

    def order(self, s, equity):
        """The signed units to trade at this open."""
        weight, value, is_new = self.pending.pop(s), self.value(s), s not in self.carried
        self.carried.discard(s)
        position, goal = self.held.get(s), weight * equity
        if is_new and not (position and position.leaving):
            if goal and abs(goal - value) <= self.number("band", 0) * equity:
                return 0.0
            goal -= (1 - self.number("trade_rate", 1)) * (goal - value)
            goal = 0.0 if not weight and abs(goal) < 1e-9 * equity else goal
            self.orders += bool(goal and not value)
        order = goal / self.marks[s] - (position.side * position.units if position else 0)
        if not order or (goal and abs(goal - value) <= 1e-12 * equity):
            return 0.0
        most = 0 if self.is_blocked(s, 1 if order > 0 else -1) else self.capacity(s)
        if abs(order) <= most:
            return order
        self.counts["partial_orders" if most else "blocked_orders"] += is_new
        self.pending[s] = goal / equity if goal else 0.0
        self.carried.add(s)
        return math.copysign(most, order)

    def affordable(self, wanted):
        free = self.worth() - sum(abs(self.value(s)) for s in self.held)
        needed = 0.0
        for s, (side, units, order) in wanted.items():
            price, fee = self.terms(s, self.marks[s], side, order)
            needed += units * (self.marks[s] + abs(price - self.marks[s]) + price * fee)
        return min(max(free, 0) / needed, 1) if needed else 0

    def stop_within_bar(self, s, position):
        opening, low, high = self.marks[s], self.low[self.row][s], self.high[self.row][s]
        at_open = self.touched(position, opening, opening)
        if not (touched := at_open or self.touched(position, low, high)):
            self.follow(position, low, high)
            return
        blocked = s in self.sold or (at_open and self.is_blocked(s, -position.side))
        position.counted = s in self.carried
        self.try_to_leave(s, opening if at_open else touched[1], touched[0], blocked)
        self.pending.pop(s, None)
        self.carried.discard(s)
