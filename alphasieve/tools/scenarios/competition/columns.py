"""Telling numbers, dates and categories apart, by the training file alone."""

import keyword
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.reading.dates import DAY_AND_CLOCK, clock_of, day_of, looks_like_time
from alphasieve.tools.data.reading.numerals import BLANKS, evident_mark, number
from alphasieve.tools.data.reading.table import DateOrder, DecimalMark

_MISSING = (*BLANKS, "?", "inf", "-inf")
_TRUTHS = {"true": 1.0, "false": 0.0}
_MOST_STRAYS = 0.05  # of a column's cells: with more that are no number, it holds categories
_PROBED = 200
_ORDERS: tuple[DateOrder, ...] = ("ymd", "mdy", "dmy")
_DAY = pd.Timedelta(days=1)
_EPOCH = pd.Timestamp(0, tz="UTC")


@dataclass(frozen=True)
class Reading:
    """How a column's text becomes values, in the training file and the test file alike."""

    kind: Literal["number", "date", "category"]
    mark: DecimalMark = "."
    order: DateOrder = "ymd"
    ambiguous: bool = False
    """Its dates fit both day first and month first."""

    def values(self, cells: pd.Series) -> Floats:
        """Numbers, or days since 1970. NaN for a cell that is blank or something else."""
        codes, distinct = pd.factorize(cells.str.strip())
        texts = pd.Series(distinct)
        if self.kind == "date":
            plain = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
            values = ((plain - _EPOCH) / _DAY).to_numpy(np.float64, copy=True)
        elif self.mark == ".":
            values = pd.to_numeric(texts, errors="coerce").to_numpy(np.float64, copy=True)
        else:
            values = np.full(len(texts), np.nan)
        odd = ~np.isfinite(values)
        values[odd] = [self._value(text) for text in texts[odd]]
        return np.asarray(values[codes], np.float64)

    def strays(self, cells: pd.Series) -> pd.Series:
        """The cells that are neither blank nor of this kind."""
        return cells[np.isnan(self.values(cells)) & ~is_blank(cells)]

    def _value(self, text: str) -> float | None:
        if self.kind == "number":
            return _TRUTHS.get(text.lower(), number(text, self.mark))
        parts = re.match(DAY_AND_CLOCK, text)
        if not parts or not (day := day_of(parts["day"], self.order)):
            return None
        seconds, _ = clock_of(parts["clock"] or "") or (0, "")
        return (day - _EPOCH.date()).days + seconds / _DAY.total_seconds()


def reading_of(cells: pd.Series) -> Reading:
    written = cells[~is_blank(cells)].str.strip()
    # By content, so that the order of the rows decides nothing.
    probe = written.iloc[np.argsort(pd.util.hash_pandas_object(written, index=False))[:_PROBED]]
    numbers = Reading("number", evident_mark(probe) or ".")
    if len(numbers.strays(probe)) <= _MOST_STRAYS * len(probe):
        return numbers
    if sum(map(looks_like_time, probe)) >= (1 - _MOST_STRAYS) * len(probe):
        days = {order: Reading("date", order=order).values(written) for order in _ORDERS}
        misses = {order: np.isnan(values).mean() for order, values in days.items()}
        best = min(_ORDERS, key=misses.__getitem__)
        if misses[best] <= _MOST_STRAYS:
            differ = not np.array_equal(days["mdy"], days["dmy"], equal_nan=True)
            return Reading("date", order=best, ambiguous=differ and misses["mdy"] == misses["dmy"])
    return Reading("category")


def is_blank(cells: pd.Series) -> pd.Series:
    return cells.str.strip().str.lower().isin(_MISSING)


def date_parts(days: Floats) -> dict[str, Floats]:
    moments = pd.DatetimeIndex(pd.to_datetime(np.round(days * _DAY.total_seconds()), unit="s"))
    parts = {"month": moments.month, "day": moments.day, "hour": moments.hour}
    parts["weekday"] = moments.day_of_week
    return {part: np.asarray(values, np.float64) for part, values in parts.items()}


def formula_name(header: str, taken: Collection[str]) -> str:
    """What a formula calls a column: `Price ($)` is `Price`, and `2nd floor` is `x_2nd_floor`."""
    letters = (c if f"_{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", header))
    stem = "_".join("".join(letters).split()).strip("_")
    if not stem.isidentifier() or keyword.iskeyword(stem.lower()) or stem.lower() in _TRUTHS:
        stem = f"x_{stem}"
    names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
