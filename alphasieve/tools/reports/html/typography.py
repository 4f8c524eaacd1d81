"""Figures and dates as a page sets them."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from alphasieve.tools import text
from alphasieve.tools.reports.html.track import day_of

_SIGN_OF_ZERO = re.compile(r"-(?=[0.]+%?$)")


def with_minus(figure: str) -> str:
    """A true minus sign, and none before a figure that was rounded to zero."""
    return _SIGN_OF_ZERO.sub("", figure).replace("-", "\N{MINUS SIGN}")


def _day(instant: datetime, later: int = 0) -> str:
    return str(day_of(instant + timedelta(days=later)).astype("datetime64[D]"))


FILTERS: dict[str, Callable[..., Any]] = {
    "percent": lambda fraction: with_minus(text.percent(fraction)),
    "ratio": lambda value: with_minus(text.ratio(value)),
    "figure": lambda value: with_minus(text.figure(value)),
    "correlation": lambda value: with_minus(text.correlation(value)),
    "whole": "{:,.0f}".format,
    "minus": with_minus,
    "chance": text.chance,
    "counted": text.counted,
    "listing": text.listing,
    "day": _day,
    "local": lambda instant, zone: f"{instant.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M %Z}",
    "words": lambda name: name.replace("_", " "),
    "settings": text.settings_text,
    "usage": text.usage_text,
    "metric_rows": text.metric_rows,
}
