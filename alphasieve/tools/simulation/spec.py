"""What to simulate."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.venue import VENUES, Venue

RuleKind = Literal[
    "bar_reversal", "swing_reversal", "short_trend", "slow_trend", "calendar",
    "volume", "breakout", "cross_sectional", "lead_lag",
]  # fmt: skip
EDGE_KINDS: tuple[RuleKind, ...] = get_args(RuleKind)
"""The edges that one rule can earn. A market of a few symbols can have any of them."""
EdgeKind = Literal[RuleKind, "many_factors"]
MirageKind = Literal["bounce", "stale", "limits", "rollover", "leak", "levels"]
MIRAGES_AT: dict[str, tuple[MirageKind, ...]] = {
    "1d": ("bounce", "stale", "limits", "leak", "levels"),
    "5m": ("bounce", "stale", "rollover", "leak"),
}
"""By timeframe, the edges that nobody could have earned."""
DAILY_LIMIT = 0.07

DAYS_A_YEAR = 259
"""Weekdays, less three holidays that each fall on one in five years out of seven."""
_MOST_BARS = 10_000_000
_MOST_PLANTED = 50
_FEWEST_RANKED = 30


@dataclass(frozen=True)
class MarketSpec:
    """What to simulate. Daily bars are of US stocks, and 5-minute bars are of currency pairs."""

    seed: int = 0
    years: float = 20
    symbols: int = 4
    timeframe: Literal["1d", "5m"] = "1d"
    drift: float | None = None
    """A year's expected return. Unset: 7% for stocks, and 0 for currencies."""
    volatility: float | None = None
    """Of one symbol over a year. Unset: 22% for stocks, and 9% for currencies."""
    correlation: float = 0.5
    edge: EdgeKind | None = None
    strength: float = 2.0
    """The oracle's annual alpha Sharpe after the venue's default costs."""
    mirage: MirageKind | None = None
    """A fault of the record. An edge has its strength in the true prices beneath it."""

    def __post_init__(self) -> None:
        if self.timeframe not in ("1d", "5m"):
            raise UsageError(f"A simulated market has 1d or 5m bars, not {self.timeframe!r}.")
        if self.edge is not None and self.edge not in (kinds := get_args(EdgeKind)):
            raise UsageError(f"{self.edge!r} is no kind of edge. Use {', '.join(kinds)}.")
        if self.edge == "many_factors" and (self.intraday or self.symbols < _FEWEST_RANKED):
            raise UsageError(
                f"An edge of many factors needs daily bars of {_FEWEST_RANKED} symbols or more."
            )
        if self.mirage and self.mirage not in (mirages := MIRAGES_AT[self.timeframe]):
            raise UsageError(
                f"{self.mirage!r} is no mirage of {self.timeframe} bars. Use {', '.join(mirages)}."
            )
        fewest = 2 if self.edge in ("cross_sectional", "lead_lag") else 1
        for name, value, low, high in (
            ("seed", self.seed, 0, math.inf),
            ("years", self.years, 0.1, 200),
            ("symbols", self.symbols, fewest, _MOST_PLANTED if self.edge in EDGE_KINDS else 5_000),
            ("drift", self.annual_drift, -0.5, 0.5),
            ("volatility", self.annual_volatility, 0.02, 0.6),
            ("correlation", self.correlation, 0, 0.95),
            ("strength", self.strength, 0.1, 5),
        ):
            if not low <= value <= high:
                raise UsageError(
                    f"The simulated market has {name} {value}. Give from {low} to {high}."
                )
        if self.intraday and self.drift:
            raise UsageError(
                f"Currencies are judged against cash, so a drift of {self.drift} would itself be "
                "an edge. Leave it unset, or simulate daily bars."
            )
        if (bars := self.days * self.bars_a_day * self.symbols) > _MOST_BARS:
            raise UsageError(
                f"The simulated market would have {bars:,} bars, and the limit is "
                f"{_MOST_BARS:,}. Ask for fewer years or symbols."
            )

    @property
    def intraday(self) -> bool:
        return self.timeframe == "5m"

    @property
    def venue(self) -> Venue:
        return VENUES["fx" if self.intraday else "us"]

    @property
    def names(self) -> tuple[str, ...]:
        width = len(str(self.symbols))
        return tuple(f"SIM{number:0{width}}" for number in range(1, self.symbols + 1))

    @property
    def days(self) -> int:
        return round(self.years * DAYS_A_YEAR)

    @property
    def bars_a_day(self) -> int:
        return 288 if self.intraday else 1

    @property
    def bars_a_year(self) -> int:
        return self.bars_a_day * DAYS_A_YEAR

    @property
    def annual_drift(self) -> float:
        usual = 0.0 if self.intraday else 0.07
        return usual if self.drift is None else self.drift

    @property
    def annual_volatility(self) -> float:
        usual = 0.09 if self.intraday else 0.22
        return usual if self.volatility is None else self.volatility

    @property
    def bar_volatility(self) -> float:
        return self.annual_volatility / math.sqrt(self.bars_a_year)
