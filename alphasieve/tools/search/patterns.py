"""The patterns that the search builds strategies from. Each can be followed or faded."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from alphasieve.tools.search.recipe import Scale, Steps


@dataclass(frozen=True)
class Pattern:
    """`$m` is the measure, `$noise` the usual move of a bar; the rest are parameters."""

    name: str
    event: str
    measure: str
    follow: str
    fade: str
    """The families that following and fading it belong to."""
    up: str = "$m > $level"
    down: str | None = "$m < -$level"
    """`None` for a pattern that has no direction of its own."""
    axes: Mapping[str, Steps] = field(default_factory=lambda: {"level": SIGMAS})
    scales: tuple[Scale, ...] = ()
    """Those of `$window`, if it has one."""
    least_window: int = 2
    indicator: str | None = None
    needs_volume: bool = False


SIGMAS: Steps = Steps(0.0, 2.5, 0.5)
_ALL: tuple[Scale, ...] = ("short", "medium", "long")
_NEAR: tuple[Scale, ...] = ("medium", "short")
_MOVE = "returns(close, $window) / ($noise * sqrt($window))"


def _oscillator(name: str, event: str, measure: str, indicator: str) -> Pattern:
    """A measure from 0 to 100."""
    return Pattern(
        name, event, measure, "trend", "reversal", "$m > 50 + $level", "$m < 50 - $level",
        {"level": Steps(5, 40, 5)}, _NEAR, indicator=indicator, needs_volume=indicator == "mfi",
    )  # fmt: skip


def _crossover(name: str, event: str, measure: str, indicator: str) -> Pattern:
    return Pattern(
        name, event, measure, "trend", "reversal", "$m > 0", "$m < 0",
        {"ratio": Steps(2, 6, 1)}, _NEAR, indicator=indicator,
    )  # fmt: skip


def _season(name: str, event: str, measure: str, up: str, **axes: Steps) -> Pattern:
    return Pattern(name, event, measure, "calendar", "calendar", up, None, axes)


def _clock(name: str, event: str, zone: str) -> Pattern:
    """In hours, which a finer grid may split."""
    return _season(
        name, event, f"hour({zone}) + minute({zone}) / 60", "($m - $start) % 24 < $length",
        start=Steps(0.0, 23.0, 1.0), length=Steps(1.0, 6.0, 1.0),
    )  # fmt: skip


_CATALOGUE = [
    Pattern("move", "a large move", _MOVE, "trend", "reversal",
            scales=_ALL, least_window=1, indicator="roc"),
    Pattern("stretch", "a close far from its average", "zscore(close, $window)",
            "trend", "reversal", scales=("medium", "long"), least_window=3, indicator="bollinger"),
    Pattern("streak", "a run of closes in one direction", "sum(sign(change(close, 1)), $window)",
            "trend", "reversal", "$m >= $window", "$m <= -$window", {}, ("short",), 1),
    Pattern("finish", "a close near one end of the bar",
            "(2 * close - high - low) / (high - low)", "trend", "reversal",
            axes={"level": Steps(0.0, 0.8, 0.2)}),
    _crossover("sma_gap", "a crossing of simple averages",
               "sma(close, $window) - sma(close, $window * $ratio)", "sma"),
    _crossover("ema_gap", "a crossing of exponential averages",
               "ema(close, $window) - ema(close, $window * $ratio)", "ema"),
    _crossover("macd_gap", "MACD crossing its signal line",
               "macd_hist(close, $window, $window * $ratio, 9)", "macd"),
    _oscillator("rsi_reading", "an extreme RSI", "rsi(close, $window)", "rsi"),
    _oscillator("stochastic", "an extreme stochastic", "stoch_k($window, 3, 3)", "stochastic"),
    _oscillator("money_flow", "an extreme money flow index", "mfi($window)", "mfi"),
    Pattern("cci_reading", "an extreme CCI", "cci($window)", "trend", "reversal",
            axes={"level": Steps(0, 200, 50)}, scales=("medium",), indicator="cci"),
    Pattern("direction", "a strong ADX",
            "sign(plus_di($window) - minus_di($window)) * adx($window)", "trend", "reversal",
            axes={"level": Steps(15, 40, 5)}, scales=("medium",), indicator="adx"),
    Pattern("channel", "a close beyond the recent range",
            "(close > lag(highest(high, $window), 1)) - (close < lag(lowest(low, $window), 1))",
            "breakout", "reversal", "$m > 0", "$m < 0", {}, ("medium", "long"),
            indicator="donchian"),
    Pattern("new_extreme", "a new highest or lowest close",
            "(close >= highest(close, $window)) - (close <= lowest(close, $window))",
            "breakout", "reversal", "$m > 0", "$m < 0", {}, ("medium", "long")),
    Pattern("thrust", "a move of several true ranges",
            "change(close, $window) / (atr(14) * sqrt($window))", "breakout", "reversal",
            axes={"level": Steps(0.25, 1.5, 0.25)}, scales=_NEAR, least_window=1, indicator="atr"),
    Pattern("gap", "a gap at the open", "(open / lag(close, 1) - 1) / $noise",
            "breakout", "reversal", axes={"level": Steps(0.0, 1.25, 0.25)}),
    Pattern("heavy_volume", "unusually heavy volume", "zscore(volume, $window)",
            "volume", "volume", down=None, axes={"level": Steps(0.0, 2.0, 0.5)},
            scales=("medium",), least_window=3, needs_volume=True),
    Pattern("volume_ratio", "volume well above its average", "volume / sma(volume, $window)",
            "volume", "volume", down=None, axes={"level": Steps(1.0, 3.5, 0.5)},
            scales=("medium",), least_window=3, needs_volume=True),
    Pattern("accumulation", "volume that leans one way",
            "sum(sign(change(close, 1)) * volume, $window) / sum(volume, $window)",
            "volume", "volume", axes={"level": Steps(0.0, 0.6, 0.15)}, scales=("medium",),
            needs_volume=True),
    Pattern("turbulence", "a rise in volatility",
            "std(returns(close, 1), $window) / $noise", "volatility", "volatility",
            down=None, axes={"level": Steps(0.7, 1.5, 0.2)}, scales=("medium",), least_window=3),
    Pattern("risk", "high volatility", "std(returns(close, 1), $window)",
            "cross_section", "cross_section", scales=("long",), least_window=3),
    _season("weekday", "one day of the week", "day_of_week()", "$m == $day", day=Steps(1, 7, 1)),
    _season("month_day", "one part of the month", "day_of_month()", "($m - $date) % 31 < $length",
            date=Steps(1, 31, 2), length=Steps(2, 8, 2)),
    _season("season", "one part of the year", "month()", "($m - $first) % 12 < $length",
            first=Steps(1, 12, 1), length=Steps(1, 6, 1)),
    _clock("clock", "one time of day", ""),
    _clock("new_york_clock", "one time of day in New York", '"New York"'),
    Pattern("peers", "a move of the whole market", f"cs_mean({_MOVE})",
            "cross_section", "cross_section", axes={"level": Steps(0.0, 2.0, 0.5)},
            scales=("short",), least_window=1),
    Pattern("relative_move", "a move away from the other symbols", f"{_MOVE} - cs_mean({_MOVE})",
            "cross_section", "cross_section", axes={"level": Steps(0.0, 1.0, 0.25)},
            scales=("medium", "long")),
    Pattern("leader", "a move in $operand", f"symbol($quoted, {_MOVE})",
            "cross_section", "cross_section", scales=("short",), least_window=1),
    Pattern("field_level", "a high $operand", "$operand", "fields", "fields"),
    Pattern("field_change", "an unusually high $operand", "zscore($operand, $window)",
            "fields", "fields", scales=("medium", "long"), least_window=3),
]  # fmt: skip
PATTERNS = {pattern.name: pattern for pattern in _CATALOGUE}

# In bars, by whether those are shorter than an hour. On such fine bars a round trip costs about as
# much as a bar moves, so only a rare signal or a long hold can pay, and the ranges say so.
WINDOWS: dict[bool, dict[Scale, Steps]] = {
    False: {"short": Steps(1, 5, 1), "medium": Steps(5, 40, 5), "long": Steps(40, 250, 30)},
    True: {"short": Steps(1, 4, 1), "medium": Steps(8, 48, 8), "long": Steps(48, 288, 48)},
}
HOLDS: dict[bool, dict[Scale, Steps]] = {
    False: {"short": Steps(1, 9, 2), "medium": Steps(1, 21, 5), "long": Steps(1, 31, 10)},
    True: {"short": Steps(1, 7, 2), "medium": Steps(1, 49, 12), "long": Steps(1, 73, 24)},
}
MEMORIES = {False: Steps(20, 260, 80), True: Steps(100, 1_900, 600)}
"""Over how many bars a bar's usual move may be measured."""
FINE_SIGMAS: dict[Scale, Steps] = {
    "short": Steps(1.5, 5.0, 0.5),
    "medium": Steps(1.0, 3.5, 0.5),
    "long": Steps(0.5, 3.0, 0.5),
}
