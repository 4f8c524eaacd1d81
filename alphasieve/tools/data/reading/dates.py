"""The day, time of day, time zone or reporting period that one cell names."""

import calendar
import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from alphasieve.schemas.dataset import ReportFrequency
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.reading.headers import folded
from alphasieve.tools.data.reading.table import DateOrder

YEARS = range(1800, 2200)
ROC_EPOCH = 1911  # Taiwan counts years from here
_HALF = "上午|下午|午前|午後|오전|오후"
CLOCK = re.compile(
    rf"(?P<half>{_HALF})? ?(?P<hour>\d\d?)(?:(?P<colon>:)|(?=\d\d(?:\d\d)?(?!\d)))"
    r"(?P<minute>\d\d)(?:(?(colon):)(?P<second>\d\d)(?(colon)(?:[.,]\d+)?))?"
    r" ?(?P<meridiem>[AaPp](?:\. ?)?[Mm]\.?(?![a-z]))? ?(?P<zone>[A-Z][^(]*?|[-+][\d:]+)?"
    r"(?(zone)(?: \(.+\))?)"  # JavaScript spells the zone out after its offset
)
# For pyarrow's RE2: a cell's day, and its time of day if it has one.
DAY_AND_CLOCK = (
    rf"^\s*(?P<day>.*?)(?:[\sT,;_-]+(?P<clock>(?:{_HALF})? ?\d\d?:\d\d.*|\d{{6}}Z?)"
    r"(?:\d{3}| \d{7})?)?\s*$"  # HistData and NinjaTrader add fractions of a second to ticks
)

_MONTH_NAMES = (
    "jan ene gen", "feb fev", "mar mrz maa mrt", "apr avr abr", "may mai mag mei", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt ott out", "nov", "dec dez dic",
)  # fmt: skip
_MONTHS = {start: at + 1 for at, names in enumerate(_MONTH_NAMES) for start in names.split()}
# A weekday before or after, or the `.0` of a date that was once a float.
_DECORATION = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|\(.\)$|(?<=\d{8})\.0$")
_PARTS = re.compile(
    r"(\d{1,4}|[^\W\d]{3,10})[-/.,年년 ]+(\d{1,2}|[^\W\d]{3,10})(?:st|nd|rd|th)?[-/.,月월 ]+"
    r"(\d{1,4})[日일.*]?"
)
_YEAR = r"(?:FY ?)?(?P<year>\d{3,4})"
_PERIODS: tuple[tuple[str, ReportFrequency], ...] = (
    (_YEAR + r"[-/. 年]*(?:Q|第)(?P<part>[1-4])(?:季度?|四半期)?", "quarterly"),
    (r"Q(?P<part>[1-4])[-/. ]*" + _YEAR, "quarterly"),
    (r"(?P<part>[1-4])Q[-/. ]*" + _YEAR, "quarterly"),
    (_YEAR + r"年?度?", "annual"),
    (r"(?P<year>(?:18|19|20)\d\d|1\d\d)(?P<part>\d\d)", "monthly"),
    (_YEAR + r"(?:[-/.年]|-?M)(?P<part>\d\d?)月?", "monthly"),
    (r"(?P<part>\d\d?|[^\W\d]{3,10})[-/. ]+(?P<year>\d{4})", "monthly"),
)
_LENGTHS: dict[ReportFrequency, int] = {"monthly": 1, "quarterly": 3, "annual": 12}
# CST, IST and BST are left out: each names several zones.
_ABBREVIATIONS = {
    "": "UTC", "Z": "UTC", "GMT": "UTC", "UTC": "UTC", "ET": "America/New_York", "EDT": "UTC-4",
    "CDT": "UTC-5", "PST": "UTC-8", "PDT": "UTC-7", "CEST": "UTC+2", "EEST": "UTC+3",
    "JST": "UTC+9", "HKT": "UTC+8",
}  # fmt: skip
_SHIFTED = re.compile(r"(.*?) ?([-+])([01]?\d|2[0-3])(?::?([0-5]\d))?")


def day_of(text: str, order: DateOrder, *, roc: bool = False) -> date | None:
    """The day that a text names. `order` and `roc` apply only where its own form leaves doubt."""
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", text).lower())
    if text.isdecimal() and len(text) in (6, 7, 8):
        is_year_first = order == "ymd" or len(text) == 7 or re.match(r"(19|20)\d\d[01]\d{3}", text)
        cuts = (-4, -2) if is_year_first else (2, 4)
        text = f"{text[: cuts[0]]}-{text[cuts[0] : cuts[1]]}-{text[cuts[1] :]}"
    if not (match := _PARTS.fullmatch(text)):
        return None
    first, second, third = match.groups()
    if not first.isdecimal():
        order = "mdy"
    elif len(first) > 2 or (roc and len(third) <= 2):
        order = "ymd"
    elif not second.isdecimal():
        order = "dmy"
    part = dict(zip(order, (first, second, third), strict=True))
    if not part["d"].isdecimal() or len(part["d"]) > 2 or len(part["y"]) == 1:
        return None
    year = int(part["y"])
    if order == "ymd" and (len(part["y"]) == 3 or (roc and year < 100)):
        year += ROC_EPOCH
    elif len(part["y"]) == 2:
        year += 2000 if 2000 + year <= datetime.now(UTC).year + 1 else 1900
    try:
        return date(year, _month(part["m"]), int(part["d"])) if year in YEARS else None
    except ValueError:
        return None


def clock_of(text: str) -> tuple[int, str] | None:
    """Seconds since midnight, and the zone or offset that follows them, if any."""
    if not (clock := CLOCK.fullmatch(unicodedata.normalize("NFKC", text))):
        return None
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (half[0] in "Pp" or half in ("下午", "午後", "오후"))
    seconds = hour * 3600 + minute * 60 + second
    return (seconds, clock["zone"] or "") if max(minute, second) < 60 and seconds <= 86400 else None


def period_of(text: str) -> tuple[date, ReportFrequency] | None:
    """The last day and the length of a period such as `2022-Q1`, `2017-07` or `FY2020`."""
    text = unicodedata.normalize("NFKC", text).upper()
    for form, frequency in _PERIODS:
        if match := re.fullmatch(form, text):
            year = int(match["year"]) + ROC_EPOCH * (len(match["year"]) == 3)
            month = _month(match.groupdict().get("part", "1")) * _LENGTHS[frequency]
            if year in YEARS and 1 <= month <= 12:
                return date(year, month, calendar.monthrange(year, month)[1]), frequency
    return None


def looks_like_time(text: str) -> bool:
    """Whether a cell could be a day, a day and a time, or an epoch."""
    match = re.match(DAY_AND_CLOCK, text[:80].replace("\n", " "))
    day = match["day"] if match else ""
    orders: tuple[DateOrder, ...] = ("ymd", "dmy", "mdy")
    is_count = re.fullmatch(r"\d{9,19}(\.0+)?|[2-5]\d{4}(\.\d+)?", text)
    return bool(is_count) or any(day_of(day, order) for order in orders)


def _month(text: str) -> int:
    """1 to 12 for a month's number or name; anything else is out of that range."""
    name = folded(text)
    return int(text) if text.isdecimal() else _MONTHS.get(name[:4], _MONTHS.get(name[:3], 0))


@dataclass(frozen=True)
class FileClock:
    zone: ZoneInfo
    ahead: int = 0
    """Seconds by which the clock leads the zone."""

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Read `Asia/Taipei`, `UTC-5`, `+05:30` or `America/New_York+7`."""
        if not text.strip():
            return None
        name, ahead = _ABBREVIATIONS.get(text.upper(), text.strip()), 0
        if not name.startswith("Etc/") and (shifted := _SHIFTED.fullmatch(name)):
            name = _ABBREVIATIONS.get(shifted[1].upper(), shifted[1])
            ahead = int(shifted[2] + "1") * (int(shifted[3]) * 3600 + int(shifted[4] or 0) * 60)
        try:
            return cls(ZoneInfo(name), ahead)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return None

    def to_utc(self, shown: Times) -> Times:
        """NaT for the times that the clock skips or shows twice: see `instants`."""
        local = shown - np.timedelta64(self.ahead, "s")
        if self.zone.key == "UTC":
            return local
        import pandas as pd

        aware = pd.DatetimeIndex(local).tz_localize(self.zone, ambiguous="NaT", nonexistent="NaT")
        return aware.tz_convert(None).to_numpy("datetime64[s]", copy=True)

    def instants(self, shown: np.datetime64) -> tuple[np.datetime64, np.datetime64]:
        """The first and the second time that the clock shows this; reversed if it never does."""
        local = datetime.fromisoformat(str(shown - np.timedelta64(self.ahead, "s")))
        first, second = (
            np.datetime64(int(local.replace(tzinfo=self.zone, fold=fold).timestamp()), "s")
            for fold in (0, 1)
        )
        return first, second

    def shows(self, instants: Times) -> Times:
        import pandas as pd

        local = pd.DatetimeIndex(instants).tz_localize(UTC).tz_convert(self.zone).tz_localize(None)
        return np.asarray(local.to_numpy("datetime64[s]") + np.timedelta64(self.ahead, "s"))
