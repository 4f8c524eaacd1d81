"""Edges that nobody could have earned: faults of the record, laid over a market's true prices."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.simulation.spec import DAILY_LIMIT, MarketSpec, MirageKind

Columns = dict[str, Floats]

_LEAKED = "forecast"
_BARS_AN_HOUR = 12
_FINAL_PRICES = (60.0, 180.0)


def distort(spec: MarketSpec, true: Columns) -> Columns:
    """The columns as they are recorded. Each seed has a size and a form of the fault of its own."""
    if spec.mirage is None:
        return true
    rng = np.random.default_rng([spec.seed, *spec.mirage.encode()])
    return true | _MIRAGES[spec.mirage].distort(spec, true, rng)


def mirage_strategy(spec: MarketSpec) -> dict[str, Any] | None:
    """The strategy that seems to earn the market's mirage, if it has one."""
    if spec.mirage is None:
        return None
    logic = _MIRAGES[spec.mirage].logic
    picks = {"top": max(spec.symbols // 4, 1)} if "rank_by" in logic else {}
    return {"name": f"{spec.mirage}_mirage", "logic": logic | picks}


def _bounce(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """Each close is at the bid or the ask, and each open is a copy of the last close."""
    half_spread = rng.uniform(0.3, 0.6) * spec.bar_volatility * (3 if spec.intraday else 1)
    close = true["close"] * np.exp(half_spread * rng.choice([-1, 1], true["close"].shape))
    return _with_ranges(_last(close), close, true)


def _stale(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """On many bars the last price is repeated. In half of the markets, every open repeats it."""
    is_fresh = rng.random(true["close"].shape) > rng.uniform(0.25, 0.5)
    rows = np.maximum.accumulate(is_fresh * np.arange(len(is_fresh))[:, None])
    close = np.take_along_axis(true["close"], rows, axis=0)
    fresh = _with_ranges(_last(close) if rng.random() < 0.5 else true["open"], close, true)
    return {name: np.where(is_fresh, values, close) for name, values in fresh.items()}


def _limits(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """No price goes past a daily limit, so news takes several locked days to arrive."""
    prices = np.array([true[name] for name in PRICES])
    for row in range(1, prices.shape[1]):
        last = prices[-1, row - 1]
        prices[:, row] = prices[:, row].clip(last * (1 - DAILY_LIMIT), last * (1 + DAILY_LIMIT))
    return dict(zip(PRICES, prices, strict=True))


def _rollover(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """The prices are bids, which sag by more than the usual costs in the day's first hour."""
    is_wide = np.arange(len(true["close"]) + 1) % spec.bars_a_day < _BARS_AN_HOUR
    sag = np.exp(-rng.uniform(8e-4, 14e-4) * is_wide)[:, None]
    moved = {name: true[name] * sag[:-1] for name in PRICES}
    return _with_ranges(moved["open"], true["close"] * sag[1:], moved)


def _leak(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """A column holds the return of the next one or five bars, under much noise."""
    close, bars = true["close"], int(rng.choice([1, 1, 5]))
    ahead = np.log(close[np.minimum(np.arange(len(close)) + bars, len(close) - 1)] / close)
    noise = rng.uniform(1.5, 3) * spec.bar_volatility
    return {_LEAKED: ahead + rng.normal(0, noise, close.shape)}


def _levels(spec: MarketSpec, true: Columns, rng: Generator) -> Columns:
    """All end at an ordinary price, as splits see to. So whatever is cheap is going to rise."""
    scales = rng.uniform(*_FINAL_PRICES, spec.symbols) / true["close"][-1]
    prices = {name: true[name] * scales for name in PRICES}
    typical = (prices["high"] + prices["low"] + prices["close"]) / 3
    return prices | {"vwap": typical, "volume": np.ceil(true["volume"] / scales)}


def _last(close: Floats) -> Floats:
    return np.vstack([close[:1], close[:-1]])


def _with_ranges(opening: Floats, close: Floats, true: Columns) -> Columns:
    high = np.maximum(true["high"], np.maximum(opening, close))
    low = np.minimum(true["low"], np.minimum(opening, close))
    return {"open": opening, "high": high, "low": low, "close": close}


class _Mirage(NamedTuple):
    distort: Callable[[MarketSpec, Columns, Generator], Columns]
    logic: dict[str, str]


def _both_ways(measure: str, beyond: float = 0) -> dict[str, str]:
    return {"entry": f"{measure} > {beyond}", "short_entry": f"{measure} < -{beyond}"}


_MOVE = "returns(close, 1)"
_MIRAGES: dict[MirageKind, _Mirage] = {
    "bounce": _Mirage(_bounce, _both_ways(f"-{_MOVE}")),
    "stale": _Mirage(_stale, _both_ways(f"({_MOVE} == 0) * cs_mean({_MOVE})")),
    "limits": _Mirage(_limits, _both_ways(_MOVE, round(DAILY_LIMIT - 0.001, 3))),
    "rollover": _Mirage(_rollover, {"entry": 'time_between("17:50", "18:25")'}),
    "leak": _Mirage(_leak, _both_ways(_LEAKED)),
    "levels": _Mirage(_levels, {"rank_by": "-close", "rebalance": "monthly"}),
}
