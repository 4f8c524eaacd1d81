"""What the data and the brief leave the search to work with."""

import math
from dataclasses import dataclass
from functools import cached_property

from alphasieve.schemas.design import ParsedBrief
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.search.patterns import FINE_SIGMAS, PATTERNS, SIGMAS, WINDOWS
from alphasieve.tools.search.recipe import Axis, Clause, numbered

_MOST_POINTS = 300
_LEAST_POINTS = 150
_BAR_POINTS = 150_000_000  # symbol-bars times grid points: a sweep of about a second
_WINDOWS_IN_HISTORY = 8


@dataclass(frozen=True)
class SearchSpace:
    environment: Environment
    wishes: ParsedBrief

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return self.wishes.symbols or self.environment.symbols

    @cached_property
    def timeframes(self) -> tuple[str, ...]:
        finest = self.environment.timeframes[0]
        for wanted in self.wishes.timeframes:
            if not Timeframe.parse(finest).builds(Timeframe.parse(wanted)):
                raise DataError(
                    f"The brief asks for {wanted} bars, which cannot be built from the data's "
                    f"{', '.join(self.environment.timeframes)} bars. Ask for a slower timeframe, "
                    "or pass finer data with --data."
                )
        return self.wishes.timeframes or ("1d" if self.environment.portfolios_only else finest,)

    @property
    def slower_timeframes(self) -> list[str]:
        """Others worth trying, when the brief names none."""
        if self.wishes.timeframes:
            return []
        finest = Timeframe.parse(self.timeframes[0])
        return [
            name
            for name in ("1h", "1d")
            if finest < (slower := Timeframe.parse(name))
            and finest.builds(slower)
            and self.bars(name) >= 1_000
        ]

    def bars(self, timeframe: str) -> int:
        """About how many bars a symbol has."""
        wanted, finest = Timeframe.parse(timeframe), Timeframe.parse(self.environment.timeframes[0])
        days = self.environment.training_days + self.environment.validation_days
        if wanted.is_intraday or wanted == finest:
            return self.environment.bars * finest.seconds // wanted.seconds
        if wanted > DAILY and self.environment.venue.market != "crypto":
            days = days * 7 // 5  # weeks and months are as long as their weekends too
        return days * DAILY.seconds // wanted.seconds

    def longest_window(self, timeframe: str) -> int:
        return max(5, self.bars(timeframe) // _WINDOWS_IN_HISTORY)

    def allows(self, clause: Clause, timeframe: str) -> bool:
        pattern = PATTERNS[clause.pattern]
        if pattern.needs_volume and "volume" not in self.environment.fields:
            return False
        if {pattern.indicator, family_of(clause)} & set(self.wishes.unwanted):
            return False
        windows = WINDOWS[is_fine(timeframe)]
        return clause.scale is None or windows[clause.scale].low <= self.longest_window(timeframe)

    def axes_of(self, clause: Clause, timeframe: str, position: int = 0) -> dict[str, Axis]:
        """The whole range of each of a clause's parameters."""
        pattern, fine = PATTERNS[clause.pattern], is_fine(timeframe)
        axes = dict(pattern.axes)
        if fine and not position and axes.get("level") == SIGMAS and clause.scale:
            axes["level"] = FINE_SIGMAS[clause.scale]
        if clause.scale:
            low, high, step = WINDOWS[fine][clause.scale]
            window = Axis(max(low, pattern.least_window), high, step)
            ratio = axes["ratio"].high if "ratio" in axes else 1
            axes = {"window": window.up_to(self.longest_window(timeframe) // ratio), **axes}
        return {numbered(name, position): axis for name, axis in axes.items()}

    def affordable(self, axes: dict[str, Axis], timeframe: str) -> dict[str, Axis]:
        """The grid, with steps doubled until a sweep of this much data stays quick."""
        cells = max(1, self.bars(timeframe) * len(self.symbols))
        limit = min(_MOST_POINTS, max(_LEAST_POINTS, _BAR_POINTS // cells))
        axes = dict(axes)
        while math.prod(axis.size for axis in axes.values()) > limit:
            name = max(axes, key=lambda name: axes[name].size)
            low, _, step = axes[name]
            steps = (axes[name].size - 1) // 2
            axes[name] = Axis(low, round(low + steps * 2 * step, 6), 2 * step)
        return axes


def family_of(clause: Clause) -> str:
    pattern = PATTERNS[clause.pattern]
    return pattern.fade if clause.fade else pattern.follow


def is_fine(timeframe: str) -> bool:
    return Timeframe.parse(timeframe).seconds < 3_600
