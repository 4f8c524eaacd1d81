"""Planting an edge that is a sum of weak factors, none of which stands out from luck alone."""

import math

import numpy as np
import pandas as pd

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import costs_for
from alphasieve.tools.formulas import Evaluator, Scope, parse
from alphasieve.tools.simulation.noise import Noise
from alphasieve.tools.simulation.spec import MarketSpec

ORACLE_SMOOTHING = 0.2
"""The weight of the latest sum in what the oracle holds."""

_R = "returns(close, 1)"
# Each takes a window at random, so that it is seldom exactly one of the library's.
_FAMILIAR = (
    "returns(close, {short})",
    "lag(returns(close, {long}), 20)",
    "close / highest(high, {long})",
    f"std({_R}, {{medium}})",
    f"highest({_R}, {{short}})",
    f"skew({_R}, {{medium}})",
    "sma(volume, {short}) / sma(volume, {long})",
    "sma(open / lag(close, 1) - 1, {medium})",
    "corr(close, volume, {short})",
    "sma(high / low, {short})",
)
_IN_NO_LIBRARY = (
    f"corr({_R}, lag({_R}, 1), {{medium}})",
    "sma(high / max(open, close), {medium}) / sma(min(open, close) / low, {medium})",
    "std(open / lag(close, 1), {medium}) / std(close / open, {medium})",
    "corr(open / lag(close, 1), close / open, {medium})",
    "skew(volume, {medium})",
    f"abs(sum({_R}, {{medium}})) / sum(abs({_R}), {{medium}})",
    f"corr(lag({_R}, 1), volume, {{medium}})",
)
_WINDOWS = {"short": (10, 30), "medium": (30, 90), "long": (100, 250)}
_COUNTS = (6, 10)
_UNFAMILIAR = 2
_PASSES = 3


def planted_factors(spec: MarketSpec) -> list[str]:
    """Six to ten formulas with their signs. Two are unlike any factor of the library."""
    rng = np.random.default_rng([spec.seed, *b"many_factors"])
    count = int(rng.integers(*_COUNTS, endpoint=True))
    templates = [
        *rng.choice(_FAMILIAR, count - _UNFAMILIAR, replace=False),
        *rng.choice(_IN_NO_LIBRARY, _UNFAMILIAR, replace=False),
    ]
    return [
        f"{rng.choice(['', '-'])}({template.format(**_windows(rng))})" for template in templates
    ]


def factor_drift(noise: Noise) -> Floats:
    """By bar and symbol, a log return in proportion to the sum of the factors' ranks a bar before.

    A book that holds those sums, smoothed, has the spec's strength as its Sharpe ratio after costs.
    The drift changes the prices that the factors read, so it is worked out a few times over.
    """
    spec, drift = noise.spec, np.zeros(noise.bodies.shape)
    moves = np.expm1(noise.gaps + noise.bodies)
    for _ in range(_PASSES):
        market = noise.market(drift)
        evaluator = Evaluator(market, DAILY, market.symbols)
        scope = Scope({name: name for name in market.fields})
        weights = np.zeros(drift.shape)
        for formula in planted_factors(spec):
            ranks = evaluator.values(parse(f"coalesce(rank({formula}), 0.5)", scope))
            weights[1:] += (ranks - ranks.mean(axis=1, keepdims=True))[:-1]
        held = pd.DataFrame(weights).ewm(alpha=ORACLE_SMOOTHING, adjust=False).mean().to_numpy()
        gain = spec.strength / math.sqrt(spec.bars_a_year) * (held * moves).sum(axis=1).std()
        drift = weights * (gain + _costs_of(held, spec)) / (held * weights).sum(axis=1).mean()
    return drift


def _costs_of(held: Floats, spec: MarketSpec) -> float:
    """What a book pays on a usual bar, to trade and to borrow."""
    costs = costs_for(spec.venue)
    trading = np.abs(np.diff(held, axis=0)).sum() * (costs.fee_bps + costs.slippage_bps) / 1e4
    borrowing = -held.clip(max=0).sum() * costs.borrow_rate / spec.bars_a_year
    return float(trading + borrowing) / len(held)


def _windows(rng: np.random.Generator) -> dict[str, int]:
    return {name: int(rng.integers(*ends, endpoint=True)) for name, ends in _WINDOWS.items()}
