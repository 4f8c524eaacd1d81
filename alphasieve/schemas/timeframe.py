"""The length of a bar."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from alphasieve.schemas.errors import UsageError

_DAY = 86_400
_WEEK = 7 * _DAY
_MONTH = 30 * _DAY  # nominal, for ordering only: months follow the calendar

_UNITS = {"mo": _MONTH, "w": _WEEK, "d": _DAY, "h": 3_600, "m": 60, "s": 1}
_SPELLINGS = {
    "month": "mo", "week": "w", "wk": "w", "day": "d", "hour": "h", "hr": "h",
    "minute": "m", "min": "m", "second": "s", "sec": "s",
}  # fmt: skip
_WORDS = {"hourly": "1h", "daily": "1d", "weekly": "1w", "monthly": "1mo"}


@dataclass(frozen=True, order=True)
class Timeframe:
    """Any length below a day, or one day, week or month. Finer sorts before coarser."""

    seconds: int

    @classmethod
    @lru_cache(maxsize=256)
    def parse(cls, text: str) -> Self:
        """Read `5m`, `60 min`, `1H`, `daily` and the like."""
        word = text.strip()
        match = re.fullmatch(r"(\d{1,6})[ -]?([A-Za-z]+)", _WORDS.get(word.lower(), word))
        # Platforms disagree on whether a capital M is a minute or a month.
        if match and match[2] != "M":
            spelling = match[2].lower()
            unit = _SPELLINGS.get(spelling.removesuffix("s"), spelling)
            if unit in _UNITS:
                count = int(match[1])
                seconds = count * _UNITS[unit]
                if 0 < seconds <= _DAY or count == 1:
                    return cls(seconds)
        raise UsageError(
            f"{text!r} is not a timeframe. Use a length under a day, such as 30s, 5m or 4h, "
            "or one of 1d, 1w and 1mo."
        )

    @property
    def is_intraday(self) -> bool:
        return self.seconds < _DAY

    def builds(self, other: "Timeframe") -> bool:
        """Whether bars of this length can be joined into bars of the other."""
        if other.is_intraday:
            return other.seconds % self.seconds == 0
        return self == other or self.seconds <= _DAY

    def __str__(self) -> str:
        if self.seconds == _MONTH:
            return "1mo"
        unit = next(unit for unit, size in _UNITS.items() if self.seconds % size == 0)
        return f"{self.seconds // _UNITS[unit]}{unit}"


DAILY = Timeframe(_DAY)
WEEKLY = Timeframe(_WEEK)
MONTHLY = Timeframe(_MONTH)
