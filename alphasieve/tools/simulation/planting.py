"""Planting an edge: how large a drift gives it its strength, and on which bars the drift falls.

The size is found by trading a pilot market with the engine. The drift changes the prices that later
triggers read, so placing it takes a compiled loop.
"""

import math
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from numba import njit

from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.backtest import costs_for, run_backtest
from alphasieve.tools.evidence.alpha import regress
from alphasieve.tools.simulation.edges import Rule, Trigger, armed, extremes, strategy_of, traded
from alphasieve.tools.simulation.noise import Noise, draw_noise
from alphasieve.tools.simulation.spec import MarketSpec
from alphasieve.tools.strategy import compile_strategy, load_strategy

_DAILY_PILOT_YEARS, _INTRADAY_PILOT_YEARS = 100, 3
_TOLERANCE = 0.005  # of the strength
_MOST_STEPS = 12


def drift_for(rule: Rule, spec: MarketSpec) -> float:
    """The log return to add to a bar. It does not depend on the spec's own prices or length."""
    years = _INTRADAY_PILOT_YEARS if spec.intraday else _DAILY_PILOT_YEARS
    return _solve(rule, replace(spec, seed=0, years=years))


@lru_cache(maxsize=1_024)
def _solve(rule: Rule, pilot: MarketSpec) -> float:
    """Doubles the drift until it is too strong, then closes in by false position."""
    noise = draw_noise(pilot, np.random.default_rng(list(b"pilot")), typical=True)

    @cache
    def excess(drift: float) -> float:
        return _alpha_sharpe(rule, noise, drift) / pilot.strength - 1

    low, high = 0.0, pilot.bar_volatility * pilot.strength / math.sqrt(pilot.bars_a_year)
    while excess(high) < 0:
        low, high = high, 2 * high
        if high > 5 * pilot.bar_volatility:
            raise UsageError(
                f"No plausible drift gives a {pilot.edge} edge a strength of {pilot.strength} "
                "in this market. Ask for a weaker edge, or for more symbols."
            )
    for _ in range(_MOST_STEPS):
        drift = low + (high - low) * excess(low) / (excess(low) - excess(high))
        if abs(excess(drift)) < _TOLERANCE:
            break
        low, high = (drift, high) if excess(drift) < 0 else (low, drift)
    return drift


def _alpha_sharpe(rule: Rule, noise: Noise, drift: float) -> float:
    """The oracle's alpha Sharpe on the pilot market, with the pilot's luck taken out.

    The same positions on the same prices without the drift have no alpha except by luck, and nearly
    the same luck. They are a control variate, worth a pilot many times as long.
    """
    spec, sides = noise.spec, drift_sides(rule, noise, drift)
    market = noise.market(drift * sides)
    strategy = compile_strategy(load_strategy(strategy_of(rule, spec)), market)
    backtest = run_backtest(strategy, market, costs_for(spec.venue))
    returns, benchmark = (np.diff(c) / c[:-1] for c in (backtest.equity, backtest.benchmark))
    fit = regress(returns, benchmark)

    gaps, bodies, held = (part[:, traded(rule)] for part in (noise.gaps, noise.bodies, sides))
    gaps, bodies = np.expm1(gaps[1:]), np.exp(gaps[1:]) * np.expm1(bodies[1:])
    control = (held[:-1] * gaps + held[1:] * bodies).mean(axis=1)
    plain = np.zeros(len(control)) if spec.intraday else (gaps + bodies).mean(axis=1)
    alpha = fit.intercept - regress(control, plain).intercept
    return alpha / float(fit.residuals.std()) * math.sqrt(spec.bars_a_year)


def drift_sides(rule: Rule, noise: Noise, drift: float) -> Floats:
    """By bar and symbol: 1 where `drift` is added from open to close, -1 where it is taken off."""
    moves = noise.gaps + noise.bodies
    sides = np.zeros(moves.shape)
    _plant(
        moves,
        armed(rule, noise),
        int(rule.trigger),
        rule.window,
        (math.log1p(-rule.threshold), math.log1p(rule.threshold)),
        extremes(noise.spec),
        rule.hold,
        rule.direction * drift,
        sides,
    )
    return rule.direction * sides


@njit(cache=True, nogil=True)
def _plant(
    levels: Floats,
    allowed: Bools,
    trigger: int,
    window: int,
    band: tuple[float, float],
    outermost: int,
    hold: int,
    drift: float,
    sides: Floats,
) -> None:
    """Fills `sides`. `levels` comes in as moves, and is summed into log prices on the way."""
    bars, symbols = levels.shape
    last_up, last_down = [-hold] * symbols, [-hold] * symbols
    for bar in range(1, bars - 1):
        for symbol in range(symbols):
            levels[bar, symbol] += levels[bar - 1, symbol] + drift * sides[bar, symbol]
        for symbol in range(symbols):
            if bar >= window and allowed[bar, symbol]:
                fired = _fired(levels, bar, symbol, trigger, window, band, outermost)
                if fired > 0:
                    last_up[symbol] = bar
                elif fired < 0:
                    last_down[symbol] = bar
            up, down = bar - last_up[symbol] < hold, bar - last_down[symbol] < hold
            sides[bar + 1, symbol] = int(up) - int(down)


@njit(inline="always")
def _fired(
    levels: Floats,
    bar: int,
    symbol: int,
    trigger: int,
    window: int,
    band: tuple[float, float],
    outermost: int,
) -> int:
    """1 for up, -1 for down, or 0."""
    if trigger == Trigger.CLOCK:
        return 1
    if trigger == Trigger.EXTREME:
        rising = levels[bar, symbol] > levels[bar - 1, symbol]
        for ago in range(2, window):
            if (levels[bar, symbol] > levels[bar - ago, symbol]) != rising:
                return 0
        return 1 if rising else -1
    watched = 0 if trigger == Trigger.LEADER else symbol
    move = levels[bar, watched] - levels[bar - window, watched]
    if trigger == Trigger.RANK:
        symbols, weaker = levels.shape[1], 0
        for other in range(symbols):
            weaker += levels[bar, other] - levels[bar - window, other] < move
        return int(weaker >= symbols - outermost) - int(weaker < outermost)
    return int(move > band[1]) - int(move < band[0])
