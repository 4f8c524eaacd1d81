"""The rules for entries and exits, for the reference account."""

import math
from datetime import timedelta

from tests.tools.backtest.reference import Account, reaches

ENDINGS = ("stop_loss", "take_profit", "trailing_stop", "max_holding_bars")
PREFIXES = {1: "", -1: "short_"}


class SignalAccount(Account):
    def holds(self, rule, s):
        return rule in self.rules and self.rules[rule][self.row, s] == 1

    def kind(self, side):
        kinds = [
            kind for kind in ("stop", "limit") if f"{PREFIXES[side]}entry_{kind}" in self.rules
        ]
        return kinds[0] if kinds else None

    def settle_carry(self, position, units, price):
        """Carry runs on each unit's own fill, and is paid when the unit is closed."""
        if units > 0:
            position.basis += units * price
            return 0.0
        share = -units / position.units
        paid = share * position.owed
        position.basis, position.owed = (1 - share) * position.basis, position.owed - paid
        return paid

    def at_close(self, here):
        for s in here:
            entries = {}
            for side, own in PREFIXES.items():
                clashes = self.holds(f"{PREFIXES[-side]}entry", s)
                clashes &= not (self.kind(1) and self.kind(-1))
                if self.holds(f"{own}entry", s) and not self.holds(f"{own}exit", s) and not clashes:
                    kind = self.kind(side)
                    entries[side] = kind and self.rules[f"{own}entry_{kind}"][self.row, s]
            names = (*ENDINGS, "max_position_size", "min_holding_days")
            limits = {name: self.rules[name][self.row, s] for name in names if name in self.rules}
            order = self.pending[s] = {"entries": entries, "limits": limits}
            if position := self.held.get(s):
                own, other = PREFIXES[position.side], -position.side
                if f"{own}exit" in self.rules or any(name in self.rules for name in ENDINGS):
                    order["signal"] = self.holds(f"{own}exit", s)
                else:
                    order["signal"] = not self.holds(f"{own}entry", s)
                order["signal"] |= other in entries and not self.kind(other)
                position.bars += 1
                order["timed_out"] = position.bars >= position.limits.get("max_holding_bars", 1e9)
                entries.pop(position.side, None)

    def quote(self, s, side, order):
        """Where this bar fills an entry order, if it does."""
        opening, low, high = (prices[self.row][s] for prices in (self.open, self.low, self.high))
        if side not in order["entries"] or not self.kind(side):
            return opening if side in order["entries"] else None
        price, way = order["entries"][side], side if self.kind(side) == "stop" else -side
        if reaches(way, price, opening, opening):
            return opening
        return price if reaches(way, price, low, high) else None

    def may_leave(self, position):
        age = (self.times[self.row] - self.times[position.row]) / timedelta(days=1)
        return age >= position.limits.get("min_holding_days", 0)

    def turn(self, s, order):
        """Where a resting entry on the other side closes the position, if it does."""
        position = self.held[s]
        if self.kind(-position.side) and position.row < self.row and self.may_leave(position):
            return self.quote(s, -position.side, order)
        return None

    def trade_bar(self, here):
        orders = {s: self.pending.pop(s) for s in here if s in self.pending}
        for s in [s for s in orders if s in self.held]:
            self.exit_at_open(s, orders[s])
        equity, sides = self.worth(), {s: position.side for s, position in self.held.items()}
        for s, order in orders.items():
            if s not in self.held:
                self.enter(s, order, equity)
                continue
            position = self.held[s]
            if position.unfilled and not (position.leaving or self.is_blocked(s, position.side)):
                self.spend(s, position.side, self.marks[s], position.unfilled)
        self.end_open()
        for s in [s for s in here if s in self.held and not self.held[s].leaving]:
            self.exit_within_bar(s, orders[s])
        for s in [s for s in sorted(sides) if s not in self.held and self.kind(-sides[s])]:
            if self.quote(s, -sides[s], orders[s]) not in (None, self.marks[s]):
                self.enter(s, orders[s], equity)
                if s in self.held:
                    self.exit_within_bar(s, orders[s])

    def exit_at_open(self, s, order):
        position, opening = self.held[s], self.marks[s]
        touched = self.touched(position, opening, opening)
        if position.leaving:
            reason = position.leaving
        elif order["signal"] and self.may_leave(position):
            reason = "signal"
        elif order["timed_out"]:
            reason = "max_holding"
        elif self.turn(s, order) == opening:
            reason = "signal"
        elif touched:
            reason = touched[0]
        else:
            return
        self.try_to_leave(s, opening, reason, self.is_blocked(s, -position.side))
        if reason not in ("signal", "max_holding") and not self.kind(-position.side):
            order["entries"].clear()

    def exit_within_bar(self, s, order):
        position, low, high = self.held[s], self.low[self.row][s], self.high[self.row][s]
        start = position.quote if position.row == self.row else self.marks[s]
        if start != self.marks[s] and self.kind(position.side) == "limit":
            if position.side > 0:
                high = max(start, self.close[self.row][s])
            else:
                low = min(start, self.close[self.row][s])
        exits = []
        if (turn := self.turn(s, order)) is not None:
            exits.append(("signal", turn))
        if touched := self.touched(position, start, start):
            exits.append((touched[0], start))
        elif touched := self.touched(position, low, high):
            exits.append(touched)
        if not exits:
            self.follow(position, low, high)
            return
        against = [way for way in exits if position.side * (way[1] - start) <= 0]
        reason, quote = min(against or exits, key=lambda way: abs(way[1] - start))
        blocked = quote == self.marks[s] and self.is_blocked(s, -position.side)
        self.try_to_leave(s, quote, reason, blocked or self.is_halted(s))

    def choose(self, s, order):
        """Of two entries that are reached, the one at the open, or else the one that does worse."""
        quotes = {side: q for side in PREFIXES if (q := self.quote(s, side, order)) is not None}
        stop = min(order["limits"].get(name, math.inf) for name in ("stop_loss", "trailing_stop"))

        def rank(side):
            quote, low, high = quotes[side], self.low[self.row][s], self.high[self.row][s]
            stopped = low <= quote * (1 - stop) if side > 0 else high >= quote * (1 + stop)
            gain = -stop if stopped else side * (self.close[self.row][s] / quote - 1)
            return quote != self.marks[s], gain

        return min(quotes.items(), key=lambda item: rank(item[0]), default=(0, None))

    def free(self):
        return self.cash - sum(2 * p.basis for p in self.held.values() if p.side < 0)

    def enter(self, s, order, equity):
        (side, quote), limits = self.choose(s, order), order["limits"]
        if not side:
            return
        if self.is_halted(s) or (quote == self.marks[s] and self.is_blocked(s, side)):
            self.counts["blocked_orders"] += 1
            return
        self.orders += 1
        if not all(v > 0 or (v == 0 and n == "min_holding_days") for n, v in limits.items()):
            return
        share = limits.get("max_position_size", 1 / len(self.symbols))
        if share * equity > self.free() and "max_position_size" in limits:
            self.counts["capped_entries"] += share > 1 or self.free() < 0.9 * share * equity
        if min(share * equity, self.free()) > 1e-12 * abs(equity):
            self.spend(s, side, quote, share * equity)
            self.held[s].limits = limits
            self.counts["partial_orders"] += self.held[s].unfilled > 0
            self.held[s].unfilled *= self.kind(side) != "limit"

    def spend(self, s, side, quote, money):
        money = min(money, self.free())
        if money > 1e-15:
            price, fee = self.terms(s, quote, side, money / quote)
            units = money / (price * (1 + fee))
            self.trade(s, side, min(units, self.capacity(s)), quote, money / quote)
            money = max(units - self.capacity(s), 0) * price * (1 + fee)
        self.held[s].unfilled = money if money > 1e-15 else 0.0
