"""The kinds of edge, and for each the strategy that knows it."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Bools
from alphasieve.tools.simulation.noise import Noise
from alphasieve.tools.simulation.spec import EdgeKind, MarketSpec

_VOLUME_BARS = 20
_FX_DAY_STARTS = 17  # o'clock in New York
_BARS_AN_HOUR = 12


class Trigger(IntEnum):
    """What a rule watches."""

    MOVE = 0
    LEADER = 1
    EXTREME = 2
    RANK = 3
    CLOCK = 4


class _Ranges(NamedTuple):
    """What a seed chooses among, both ends included."""

    window: tuple[int, int]
    deviations: tuple[float, float] = (0, 0)
    hold: tuple[int, int] = (1, 1)
    surge: tuple[float, float] = (0, 0)


class _Kind(NamedTuple):
    trigger: Trigger
    directions: tuple[int, ...]
    daily: _Ranges
    intraday: _Ranges


# A round trip costs over half of a 5-minute move. Were an intraday edge held for one bar, its net
# return would be a sliver of its gross, so these fire seldom and play out over hours.
_HOURS = (12, 48)
_KINDS: dict[EdgeKind, _Kind] = {
    "bar_reversal": _Kind(
        Trigger.MOVE, (-1,), _Ranges((1, 1), (0, 1)), _Ranges((1, 1), (3.5, 4.5), _HOURS)
    ),
    "swing_reversal": _Kind(
        Trigger.MOVE, (-1,), _Ranges((3, 10), (0.5, 1)), _Ranges((12, 48), (2, 3), _HOURS)
    ),
    "short_trend": _Kind(
        Trigger.MOVE, (1,), _Ranges((5, 20), (0, 0.5)), _Ranges((24, 96), (1.5, 2.5), _HOURS)
    ),
    "slow_trend": _Kind(Trigger.MOVE, (1,), _Ranges((40, 120)), _Ranges((576, 1_440), hold=_HOURS)),
    "calendar": _Kind(Trigger.CLOCK, (1, -1), _Ranges((1, 1)), _Ranges((2, 4))),
    "volume": _Kind(
        Trigger.MOVE,
        (1,),
        _Ranges((1, 1), hold=(1, 5), surge=(1.4, 1.8)),
        _Ranges((1, 1), hold=_HOURS, surge=(2.8, 3.4)),
    ),
    "breakout": _Kind(
        Trigger.EXTREME, (1,), _Ranges((15, 60), hold=(1, 5)), _Ranges((144, 576), hold=_HOURS)
    ),
    "cross_sectional": _Kind(
        Trigger.RANK, (1, -1), _Ranges((3, 20)), _Ranges((288, 1_440), hold=(144, 288))
    ),
    "lead_lag": _Kind(
        Trigger.LEADER, (1,), _Ranges((1, 3), (0, 1)), _Ranges((1, 3), (3.5, 4.5), _HOURS)
    ),
}


@dataclass(frozen=True)
class Rule:
    """A trigger fires up or down at a close, and prices then drift for some bars."""

    trigger: Trigger
    direction: int
    """1 if prices go the way that the trigger fired, and -1 if against it."""
    window: int
    """In bars; for a time of day, in hours."""
    threshold: float
    """The return over the window that counts as a move."""
    hold: int
    surge: float
    """The multiple of its average that volume must pass. At 0 any volume does."""
    slot: int
    """The weekday, or the hour in New York, at which a calendar edge is decided."""


def rule_of(spec: MarketSpec) -> Rule:
    if spec.edge is None or spec.edge not in _KINDS:
        raise UsageError(
            "This simulated market has no edge of one rule, so no oracle. Name such an edge."
        )
    kind = _KINDS[spec.edge]
    ranges = kind.intraday if spec.intraday else kind.daily
    rng = np.random.default_rng([spec.seed, *spec.edge.encode()])
    window = int(rng.integers(*ranges.window, endpoint=True))
    # Hours stay clear of the rollover, where costs are several times the usual.
    slots = range(13) if spec.intraday else range(1, 6)
    return Rule(
        trigger=kind.trigger,
        direction=int(rng.choice(kind.directions)),
        window=window,
        threshold=round(
            rng.uniform(*ranges.deviations) * spec.bar_volatility * math.sqrt(window), 6
        ),
        hold=int(rng.integers(*ranges.hold, endpoint=True)),
        surge=round(rng.uniform(*ranges.surge), 2),
        slot=int(rng.choice(slots)) if kind.trigger is Trigger.CLOCK else 0,
    )


def oracle(spec: MarketSpec) -> dict[str, Any]:
    """The strategy that is long whenever the planted drift is up, and short when it is down."""
    return strategy_of(rule_of(spec), spec)


def strategy_of(rule: Rule, spec: MarketSpec) -> dict[str, Any]:
    fired = _conditions(rule, spec)
    if rule.surge:
        busy = f"volume > {rule.surge} * sma(volume, {_VOLUME_BARS})"
        fired = [f"{condition} and {busy}" for condition in fired]
    if rule.hold > 1:
        up, down = (f"count({condition}, {rule.hold})" for condition in fired)
        fired = [f"{up} > 0 and {down} == 0", f"{down} > 0 and {up} == 0"]
    sides = ("entry", "short_entry")[:: rule.direction]
    return {
        "name": f"{spec.edge}_oracle",
        "symbols": list(spec.names[traded(rule)]),
        "logic": dict(zip(sides, fired, strict=False)),
    }


def traded(rule: Rule) -> slice:
    """The symbols that have the edge: all but a leader."""
    return slice(1 if rule.trigger is Trigger.LEADER else 0, None)


def armed(rule: Rule, noise: Noise) -> Bools:
    """Mark the bars and symbols where volume and the calendar allow the trigger to fire."""
    allowed = np.zeros(noise.volume.shape, np.bool_)
    allowed[:, traded(rule)] = True
    if rule.surge:
        totals = np.cumsum(noise.volume, axis=0)
        totals[_VOLUME_BARS:] -= totals[:-_VOLUME_BARS]
        allowed &= noise.volume > rule.surge * totals / _VOLUME_BARS
    if rule.trigger is Trigger.CLOCK and noise.spec.intraday:
        hour = (np.arange(1, len(allowed) + 1) // _BARS_AN_HOUR + _FX_DAY_STARTS) % 24
        allowed &= ((hour >= rule.slot) & (hour < rule.slot + rule.window))[:, None]
    elif rule.trigger is Trigger.CLOCK:
        weekmask = [day == rule.slot for day in range(1, 8)]
        allowed &= np.is_busday(noise.times.astype("datetime64[D]"), weekmask)[:, None]
    return allowed


def extremes(spec: MarketSpec) -> int:
    """How many symbols count as the strongest, and as the weakest: a quarter."""
    return max(spec.symbols // 4, 1)


def _conditions(rule: Rule, spec: MarketSpec) -> list[str]:
    """When the trigger fires up and, if it can, when it fires down."""
    move = f"returns(close, {rule.window})"
    match rule.trigger:
        case Trigger.CLOCK if spec.intraday:
            return [f'time_between("{rule.slot:02}:00", "{rule.slot + rule.window:02}:00")']
        case Trigger.CLOCK:
            return [f"day_of_week() == {rule.slot}"]
        case Trigger.EXTREME:
            return [
                f"close >= highest(close, {rule.window})",
                f"close <= lowest(close, {rule.window})",
            ]
        case Trigger.RANK:
            low, high = extremes(spec) + 0.5, spec.symbols - extremes(spec) + 0.5
            rank = f"rank({move}) * {spec.symbols}"
            return [f"{rank} > {high}", f"{rank} < {low}"]
        case Trigger.LEADER:
            move = f'symbol("{spec.names[0]}", {move})'
    return [f"{move} > {rule.threshold:f}", f"{move} < {-rule.threshold:f}"]
