"""What a strategy decides at each close, and the bar and price at which a position then ends."""

import math
from typing import Any, NamedTuple

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.bar_arrays import BarArrays
from alphasieve.tools.backtest.intrinsics import floats_at, lowest_bit, step
from alphasieve.tools.backtest.records import (
    DUST,
    END_OF_DATA,
    MAX_HOLDING,
    SIGNAL,
    TAKE_PROFIT,
    Records,
    set_levels,
    touched_level,
)

SETTINGS = (
    "max_position_size", "stop_loss", "take_profit", "trailing_stop",
    "max_holding_bars", "min_holding_days", "long_price", "short_price",
)  # fmt: skip
_SIZE, _STOP, _TARGET, _TRAIL, _MAX_BARS, _MIN_DAYS, _LONG_PRICE, _SHORT_PRICE = range(8)

OPENS, OPENS_LONG, OPENS_SHORT, _CLOSES_LONG, _CLOSES_SHORT = range(5)

AT_MARKET, AT_STOP, AT_LIMIT = 0, 1, -1
"""The kinds of entry order. Times the side, a kind is the way that the price must go to fill it."""

_DAY = 86_400


class Signals(NamedTuple):
    """Bits by grid point and bar. An array with one row serves all points."""

    entry: Ints
    exit: Ints
    short_entry: Ints
    short_exit: Ints


class Rules(NamedTuple):
    """One grid point's strategy."""

    orders: Ints
    """Bits by bar, from `read_orders`."""
    settings: Records
    long_kind: int
    short_kind: int


@step
def read_orders(signals: Signals, point: int, rules: Rules) -> None:
    """Entries that both have a price may rest together. Any others cancel each other."""
    entry = signals.entry[point % len(signals.entry)]
    leave = signals.exit[point % len(signals.exit)]
    short_entry = signals.short_entry[point % len(signals.short_entry)]
    short_leave = signals.short_exit[point % len(signals.short_exit)]
    orders, clash = rules.orders, 0 if rules.long_kind and rules.short_kind else -1
    long_at_once, short_at_once = 0 if rules.long_kind else -1, 0 if rules.short_kind else -1
    for word in range(len(entry)):
        long = entry[word] & ~leave[word] & ~(short_entry[word] & clash)
        short = short_entry[word] & ~short_leave[word] & ~(entry[word] & clash)
        orders[OPENS, word] = long | short
        orders[OPENS_LONG, word], orders[OPENS_SHORT, word] = long, short
        orders[_CLOSES_LONG, word] = leave[word] | (short & short_at_once)
        orders[_CLOSES_SHORT, word] = short_leave[word] | (long & long_at_once)


@step
def kind_of(rules: Rules, side: int) -> int:
    return rules.long_kind if side > 0 else rules.short_kind


@step
def size(rules: Rules, bar: int) -> float:
    """The share of equity for an entry decided on a bar: none if a setting is unusable there."""
    usable = _setting(rules, _MIN_DAYS, bar) >= 0
    for index in range(_MIN_DAYS):
        usable &= _setting(rules, index, bar) > 0
    return _setting(rules, _SIZE, bar) if usable else 0.0


@step
def entry_quote(bars: BarArrays, rules: Rules, side: int, bar: int) -> float:
    """The price at which a bar fills the entry that the last close ordered on a side, or NaN."""
    if not _is_set(rules.orders[OPENS_LONG if side > 0 else OPENS_SHORT], bar - 1):
        return math.nan
    way = side * kind_of(rules, side)
    if not way:
        return float(bars.open[bar])
    price = _setting(rules, _LONG_PRICE if side > 0 else _SHORT_PRICE, bar - 1)
    level = way * price - DUST * price
    if way * bars.open[bar] >= level:
        return float(bars.open[bar]) if price > 0 else math.nan
    return price if (bars.high[bar] if way > 0 else -bars.low[bar]) >= level else math.nan


@step
def first_entry(bars: BarArrays, rules: Rules, bar: int) -> tuple[int, float]:
    """The side of the ordered entry that a bar fills, or 0, and its quote if it has a price.

    Of two, one at the open comes first. Otherwise the one that does worse in the bar is taken.
    """
    if rules.long_kind == rules.short_kind == AT_MARKET:
        return 2 * _is_set(rules.orders[OPENS_LONG], bar - 1) - 1, math.nan
    long, short = entry_quote(bars, rules, 1, bar), entry_quote(bars, rules, -1, bar)
    if math.isnan(short):
        return (0 if math.isnan(long) else 1), long
    if math.isnan(long):
        return -1, short
    if (long == bars.open[bar]) != (short == bars.open[bar]):
        return (1, long) if long == bars.open[bar] else (-1, short)
    stop = min(_setting(rules, _STOP, bar - 1), _setting(rules, _TRAIL, bar - 1))
    long_gain = -stop if bars.low[bar] <= long * (1 - stop) else bars.close[bar] / long - 1
    short_gain = -stop if bars.high[bar] >= short * (1 + stop) else 1 - bars.close[bar] / short
    return (1, long) if long_gain <= short_gain else (-1, short)


@step
def find_exit(bars: BarArrays, rules: Rules, position: Any) -> tuple[int, int, float]:
    """How a new position ends: the reason, the bar that decides it, and the quote on that bar.

    The quote is NaN for an exit that is ordered at that bar's close, or if the data ends first.
    It is long because the rules' order matters. Prices here are multiplied by the side.
    """
    side, entry, final = position.side, position.bar, bars.starts[position.symbol + 1] - 1
    decided = entry - 1
    stop, target = _setting(rules, _STOP, decided), _setting(rules, _TARGET, decided)
    set_levels(position, stop, target, _setting(rules, _TRAIL, decided))
    most_bars = _setting(rules, _MAX_BARS, decided)
    last = entry + math.ceil(min(most_bars, final - entry + 1)) - 1
    wait = _DAY * _setting(rules, _MIN_DAYS, decided)
    closes = rules.orders[_CLOSES_LONG if side > 0 else _CLOSES_SHORT]
    worsts, bests = (bars.low, bars.high) if side > 0 else (bars.high, bars.low)
    reverses = kind_of(rules, -side) != AT_MARKET
    guarded = position.stop > -math.inf or position.target < math.inf or reverses

    bar = entry
    while True:
        if guarded and bar > entry and not reverses:
            bar = _skip_quiet_bars(worsts, bests, closes, position, bar, last)
        if guarded:
            opening, worst, best = side * bars.open[bar], side * worsts[bar], side * bests[bar]
            if bar == entry and opening != side * position.entry_quote:
                opening = side * position.entry_quote
                if kind_of(rules, side) == AT_LIMIT:  # the best price may have come before the fill
                    best = max(opening, side * bars.close[bar])
            reason, quote = touched_level(position, worst, best), math.nan
            if reason != END_OF_DATA:
                quote = position.target if reason == TAKE_PROFIT else position.stop
                at_open = touched_level(position, opening, opening)
                if at_open != END_OF_DATA:
                    reason, quote = at_open, opening
            if reverses and bar > entry and (not wait or _age(bars, entry, bar - 1, final) >= wait):
                turn = side * entry_quote(bars, rules, -side, bar)
                if _comes_first(turn, quote, opening):
                    reason, quote = SIGNAL, turn
            if reason != END_OF_DATA:
                return reason, bar, side * quote
            position.stop = max(position.stop, best * position.trail)
        else:
            bar = next_set(closes, bar, last)
        if _is_set(closes, bar) and (not wait or _age(bars, entry, bar, final) >= wait):
            return SIGNAL, bar, math.nan
        if bar == last:
            return MAX_HOLDING if bar - entry + 1 >= most_bars else END_OF_DATA, bar, math.nan
        bar += 1


@step
def _skip_quiet_bars(
    worsts: Floats, bests: Floats, closes: Ints, position: Any, first: int, last: int
) -> int:
    """Follow the trailing stop up to the first bar that touches a level or has a signal."""
    side, stop, trail = position.side, position.stop, position.trail
    rounding, end = DUST * position.entry_price, next_set(closes, first, last)
    found = end
    for bar in range(np.uint64(first), np.uint64(end)):
        best = side * bests[bar]
        if side * worsts[bar] <= stop + rounding or best >= position.target - rounding:
            found = int(np.int64(bar))
            break
        stop = max(stop, best * trail)
    position.stop = stop
    return found


@step
def _comes_first(level: float, other: float, opening: float) -> bool:
    """Of two exits that a bar reaches, the nearer to the open. On its two sides, the worse."""
    if math.isnan(level) or math.isnan(other):
        return not math.isnan(level)
    if (level - opening) * (other - opening) < 0:
        return level < other
    return abs(level - opening) <= abs(other - opening)


@step
def next_set(bits: Ints, bar: int, end: int) -> int:
    """The first bar from this one on whose bit is set, or `end` if there is none before it."""
    while bar < end:
        ahead = bits[bar >> 6] >> (bar & 63)
        if ahead:
            return int(min(bar + lowest_bit(ahead), end))
        bar = (bar | 63) + 1
    return end


@step
def _is_set(bits: Ints, bar: int) -> int:
    return int(bits[bar >> 6] >> (bar & 63) & 1)


@step
def _setting(rules: Rules, index: int, bar: int) -> float:
    operand = rules.settings[index]
    return float(floats_at(operand.address)[bar] if operand.address else operand.value)


@step
def _age(bars: BarArrays, entry: int, bar: int, final: int) -> int:
    """Seconds from the entry bar's open to the open after this bar."""
    next_row = bars.rows[bar + 1] if bar < final else bars.rows[bar] + 1
    return int(bars.seconds[next_row] - bars.seconds[bars.rows[entry]])
