"""The prices at which symbols last changed hands, which adjusted data does not show as it is."""

import math
from datetime import datetime
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.price_limits import is_on_tick
from alphasieve.tools.data.bars import RAW_PRICES
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.resampling import period_ends
from alphasieve.tools.data.sessions import ONE_DAY, hours, scheduled_sessions, session_of, utc_time

_RECENT = 10  # bars
_MARGIN = 1.005  # trades outside the regular session can put a mean price just beyond the bar
_ODD_DAY = 0.03  # how far a large block trade can move one day's mean price
_NEARLY_ALL = 0.9
_SAME_UNIT = (0.2, 5)  # where the highest ratio of traded to written prices lies, if units agree


class Quote(NamedTuple):
    price: float
    scale: float
    """The traded price over the written one."""
    is_current: bool
    """Whether the symbol traded in the last session of the data."""
    is_estimate: bool


def quote_of(panel: Panel, column: int) -> Quote:
    rows = np.flatnonzero(panel.present[:, column])
    written = float(panel.field("raw_close")[rows[-1], column])
    is_current = bool(panel.sessions[rows[-1]] == panel.sessions[-1])
    scale = _stated_scale(panel, rows, column)
    is_estimate = False
    if scale is None and (scale := _scale_by_turnover(panel, rows, column)) is not None:
        is_estimate = scale != 1
    symbol = panel.symbols[column]
    last_bar = [float(panel.field(name)[rows[-1], column]) for name in RAW_PRICES]
    is_traded = all(is_on_tick(symbol, panel.markets[column], price) for price in last_bar)
    if written <= 0 or (scale is None and not is_traded):
        raise DataError(
            f"The last bar of {symbol}, which closes at {written:g}, has prices at which it cannot "
            "have traded. They seem to be adjusted, and nothing in the data gives the traded ones.",
            Remedy(
                "Give ", Option("data"), " that has the traded prices, with the adjusted close as "
                "`adj_close`. A column `factor`, or `turnover` in money with `volume` in shares, "
                "will also do.",
            ),
        )  # fmt: skip
    if scale is None or scale == 1:
        return Quote(float(f"{written:.7g}"), 1.0, is_current, False)
    price = written * scale
    return Quote(round(price, 2 if price > 10 else 3), scale, is_current, is_estimate)


def _stated_scale(panel: Panel, rows: Ints, column: int) -> float | None:
    """Qlib's prices are the traded ones times `factor`. Beside an `adj_close`, they are as traded.

    A column named `factor` may also be the user's own score, but an adjustment seldom changes.
    """
    if panel.has("factor"):
        factors = panel.field("factor")[rows[-_RECENT:], column]
        if (factors > 0).all() and np.median(abs(np.diff(factors, prepend=factors[0]))) < 1e-6:
            return float(1 / factors[-1])
    is_adjusted_apart = panel.field("close")[rows, column] != panel.field("raw_close")[rows, column]
    return 1.0 if is_adjusted_apart.any() else None


def _scale_by_turnover(panel: Panel, rows: Ints, column: int) -> float | None:
    """Vendors leave turnover and volume unadjusted, so their ratio is a traded price.

    That price lies within its bar, which bounds the scale. Earlier bars narrow the bounds, back to
    the latest one that contradicts them, as the bar before a dividend does.
    """
    if not (panel.has("turnover") and panel.has("volume")):
        return None
    names = ("raw_low", "raw_high", "turnover", "volume")
    bars = np.array([panel.field(name)[rows[::-1], column] for name in names])
    low, high, turnover, volume = bars[:, (bars > 0).all(axis=0)]
    if len(low) == 0:
        return None
    least, most = turnover / volume / high / _MARGIN, turnover / volume / low * _MARGIN
    floors, ceilings = np.maximum.accumulate(least[:_RECENT]), np.minimum.accumulate(most[:_RECENT])
    agreeing = int((floors <= ceilings).sum())
    bounds = floors[agreeing - 1], ceilings[agreeing - 1]
    scale = float(np.clip(np.median((least + most)[:agreeing]) / 2, *bounds))
    unit = 10 ** round(math.log10(scale))  # volume may be in lots, and turnover in thousands
    was_always = ((least <= unit) & (unit <= most)).mean() > _NEARLY_ALL
    if bounds[0] <= 1 <= bounds[1] or (was_always and abs(scale / unit - 1) < _ODD_DAY):
        return 1.0
    units_agree = _SAME_UNIT[0] < np.nanquantile(_mean_over_close(panel), 0.99) < _SAME_UNIT[1]
    return scale if units_agree else None


def _mean_over_close(panel: Panel) -> Floats:
    step = len(panel.times) // 100 + 1
    turnover, volume, close = (panel.field(n)[::step] for n in ("turnover", "volume", "raw_close"))
    return turnover / np.where(volume > 0, volume * close, np.nan)


def sessions_missed(panel: Panel, now: datetime) -> int:
    """How many sessions have closed since the last bar."""
    last = panel.sessions[-1:]
    if panel.timeframe > DAILY:
        last = period_ends(last, panel.timeframe) - ONE_DAY
    today = np.datetime64(session_of(now, panel.venue), "s")
    since = (
        scheduled_sessions(last[0] + ONE_DAY, today, panel.venue) if today > last[0] else last[:0]
    )
    return int((hours(since, panel.venue)[1] <= utc_time(now)).sum()) if len(since) else 0
