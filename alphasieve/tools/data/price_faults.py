"""Prices that cannot have been traded, or that look so. Nothing here changes them."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.data.bars import PRICES, Bars
from alphasieve.tools.data.splits import FACTOR
from alphasieve.tools.text import counted, listing

_STALE_DAYS, _STALE_INTRADAY_BARS = 5, 30
_SPLIT_WITHIN = 0.04
# A spike is this many times the prices on both sides of it, and as many usual moves away.
_SPIKE, _SPIKE_MOVES = 1.15, 30
_ALWAYS_A_SPIKE = 4
_INVENTED_MOVE = 1.08  # by which an adjusted price moves further than the price as written


def price_faults(bars: Bars, never_split: Collection[str]) -> list[str]:
    """Warn of each kind of fault. One jump is given only one explanation."""
    adjusted = bars.adjusted().columns if "adj_close" in bars.columns else bars.columns
    with np.errstate(divide="ignore", invalid="ignore"):  # a reference may be zero or negative
        broken = _broken_adjustments(bars, adjusted["close"])
        spikes = _spikes(bars, adjusted, np.concatenate([broken, broken - 1]))
        explained = np.concatenate([broken, spikes, spikes + 1])
        return [
            *_inconsistent(bars),
            *_negative(bars),
            *_spike_warning(bars, spikes),
            *_adjustment_warning(bars, adjusted["close"], broken),
            *_stale(bars),
            *_splits(bars, adjusted, explained, never_split),
        ]


def _inconsistent(bars: Bars) -> Iterator[str]:
    opens, highs, lows, closes = (bars.columns[name] for name in PRICES)
    inverted = highs < lows
    outside = (opens > highs) | (opens < lows) | (closes > highs) | (closes < lows)
    faults = {
        "a high below the low": inverted,
        "an open or close outside the high and low": outside & ~inverted,
    }
    if "volume" in bars.columns:
        faults["a negative volume"] = bars.columns["volume"] < 0
    for fault, marked in faults.items():
        if marked.any():
            yield (
                f"Inconsistent OHLCV: {counted(int(marked.sum()), 'bar')} with {fault}, "
                f"kept as written. The first is {bars.place_of(int(marked.argmax()))}."
            )


def _negative(bars: Bars) -> Iterator[str]:
    if (marked := (bars.columns["close"] < 0) & (bars.columns["open"] > 0)).any():
        yield (
            f"Negative prices: {counted(int(marked.sum()), 'bar')} with a close below zero, the "
            f"first being {bars.place_of(int(marked.argmax()))}. A position is valued at that "
            "close, but a return that is measured from it has the wrong sign."
        )


def _around(bars: Bars, prices: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """The close before each bar and the open after it. At either end, the bar's own stands in."""
    opens, closes = prices["open"], prices["close"]
    before, after = np.roll(closes, 1), np.roll(opens, -1)
    firsts, lasts = bars.starts[:-1], bars.starts[1:] - 1

    def near(own: Floats, other: Floats) -> Floats:
        return np.where(np.abs(np.log(own / other)) < np.log(2 * _ALWAYS_A_SPIKE), own, other)

    ends = near(opens[firsts], after[firsts]), near(closes[lasts], before[lasts])
    before[firsts], after[lasts] = ends
    alone = firsts[firsts == lasts]
    before[alone], after[alone] = opens[alone], closes[alone]
    return before, after


def _spikes(bars: Bars, prices: Mapping[str, Floats], explained: Ints) -> Ints:
    """The bars with a price far from the prices on both sides of them."""
    before, after = _around(bars, prices)
    ceiling, floor = np.maximum(before, after), np.minimum(before, after)
    is_far = np.zeros(len(ceiling), np.bool_)
    for name in PRICES:
        is_far |= (prices[name] > _SPIKE * ceiling) | (_SPIKE * prices[name] < floor)
    rows = np.setdiff1d(np.flatnonzero(is_far), explained)
    own = np.array([prices[name][rows] for name in PRICES])
    sizes = np.maximum(own.max(axis=0) / ceiling[rows], floor[rows] / own.min(axis=0))
    owners = np.searchsorted(bars.starts, rows, "right") - 1
    moves = np.zeros(len(bars.symbols))
    for owner in np.unique(owners):
        closes = prices["close"][bars.starts[owner] : bars.starts[owner + 1]]
        steps = np.abs(np.diff(np.log(closes)))
        # A series that touches zero, such as a spread, has no scale to judge a spike by.
        is_price = (closes > 0).all()
        moves[owner] = np.median(steps[steps > 0]) if is_price and steps.any() else 0
        sizes[owners == owner] *= is_price
    is_spike = (sizes > _ALWAYS_A_SPIKE) | (np.log(sizes) > _SPIKE_MOVES * moves[owners])
    largest_first: Ints = rows[is_spike][np.argsort(-sizes[is_spike], kind="stable")]
    return largest_first


def _spike_warning(bars: Bars, rows: Ints) -> Iterator[str]:
    if len(rows):
        before, after = _around(bars, bars.columns)
        worst = [_spike_at(bars, row, before[row], after[row]) for row in rows[:3].tolist()]
        yield (
            f"Price spikes: {counted(len(rows), 'bar')} with a price far from those around it, "
            f"kept as written: {'; '.join(worst)}. Orders, stops and targets fill at such a price, "
            "so correct it unless it was traded."
        )


def _spike_at(bars: Bars, row: int, before: float, after: float) -> str:
    own = {name: float(bars.columns[name][row]) for name in PRICES}
    level = float(np.median([before, after, own["open"], own["close"], (before + after) / 2]))
    away = {name: abs(np.log(price / level)) for name, price in own.items()}
    far = [name for name in PRICES if away[name] >= 0.8 * max(away.values())]
    ends = [name for name in far if name in ("open", "close")]
    name = (ends or far)[-1]
    beside = "the prices around it" if ends else "its open and close"
    ratio = own[name] / level
    size = f"{float(f'{ratio:.2g}'):,g}" if ratio > 2 else f"{ratio:.3g}"
    return f"the {name} of {bars.place_of(row)} is about {size} times {beside}"


def _broken_adjustments(bars: Bars, adjusted: Floats) -> Ints:
    """The bars on which `adj_close` adds a jump. A true adjustment takes one away."""
    if "adj_close" not in bars.columns:
        return np.zeros(0, np.int64)
    moves = [np.abs(np.diff(np.log(closes))) for closes in (adjusted, bars.columns["close"])]
    return np.flatnonzero(bars.within_symbols(moves[0] - moves[1] > np.log(_INVENTED_MOVE))) + 1


def _adjustment_warning(bars: Bars, adjusted: Floats, rows: Ints) -> Iterator[str]:
    if len(rows):
        closes = bars.columns["close"]
        row = int(rows[np.abs(np.log(adjusted[rows] / adjusted[rows - 1])).argmax()])
        yield (
            f"Broken adjustment: on {counted(len(rows), 'bar')}, adj_close jumps further than the "
            f"close does. The largest is {bars.place_of(row)}, where adj_close moves "
            f"{adjusted[row] / adjusted[row - 1] - 1:+,.1%} and the close "
            f"{closes[row] / closes[row - 1] - 1:+.1%}. A backtest takes that for a real move, so "
            "correct adj_close or get the whole history again."
        )


def _stale(bars: Bars) -> Iterator[str]:
    closes = bars.columns["close"]
    repeats = np.flatnonzero(bars.within_symbols(closes[1:] == closes[:-1]))
    firsts = np.flatnonzero(np.diff(repeats, prepend=-2) > 1)
    lengths = np.diff(firsts, append=len(repeats)) + 1
    least = _STALE_INTRADAY_BARS if bars.timeframe.is_intraday else _STALE_DAYS
    if count := int((lengths >= least).sum()):
        yield (
            f"Stale prices: {counted(count, 'run')} of {least} or more {bars.timeframe} bars with "
            f"the same close. The longest, of {lengths.max()}, starts with "
            f"{bars.place_of(int(repeats[firsts[lengths.argmax()]]))}."
        )


def _splits(
    bars: Bars, adjusted: Mapping[str, Floats], explained: Ints, never_split: Collection[str]
) -> Iterator[str]:
    jumps = adjusted["close"][:-1] / adjusted["open"][1:]
    is_large = (jumps > 1.45) | ((jumps > 0) & (jumps < 1 / 1.45))
    rows = np.setdiff1d(np.flatnonzero(bars.within_symbols(is_large)), explained - 1)
    sizes = np.maximum(jumps[rows], 1 / jumps[rows])
    near = np.minimum(np.abs(sizes / np.round(sizes) - 1), 2 * np.abs(sizes / 1.5 - 1))
    likely = [
        row + 1
        for row in rows[(near < _SPLIT_WITHIN) | (sizes > 4)].tolist()
        if bars.owner_of(row) not in never_split
    ]
    if not likely:
        return
    column = next((name for name in ("adj_close", FACTOR) if name in bars.columns), None)
    advice = "use adjusted prices, or add an adj_close column"
    if column and not np.isnan(bars.columns[column][likely]).any():
        advice = f"{column} does not account for these, so check that they were real moves"
    places = [f"{bars.place_of(row)} ({jumps[row - 1]:.3g} for 1)" for row in likely]
    yield (
        f"Jumps: {counted(len(likely), 'likely unadjusted split')} in the {bars.timeframe} bars: "
        f"{listing(places, 3)}. A backtest takes such a jump for a real move: {advice}."
    )
