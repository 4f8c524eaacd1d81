"""Whether a stock can be traded in size, and moves enough to be worth it."""

from dataclasses import dataclass

import numpy as np
import talib

from alphasieve.schemas.watchlist_settings import WatchlistSettings
from alphasieve.tools.watchlist.history import History, mean_of_known


@dataclass(frozen=True)
class Liquidity:
    is_liquid: bool
    atr: float | None
    traded_value: float | None
    """`None` without volumes, and then it is not held against the stock."""


def liquidity_of(history: History, settings: WatchlistSettings) -> Liquidity:
    """A history too short for the ATR is judged by the mean true range of the days it has."""
    high, low, close = history["high"], history["low"], history["close"]
    recent = slice(-settings.volume_days, None)
    traded = mean_of_known(close[recent] * history["volume"][recent])
    atr = None
    if len(history) > settings.atr_days:
        atr = true_range = float(talib.ATR(high, low, close, settings.atr_days)[-1])
    else:
        true_range = float(np.fmax(talib.TRANGE(high, low, close), high - low).mean())
    is_liquid = (
        close[-1] >= settings.min_price
        and true_range >= settings.min_atr
        and (traded is None or traded >= settings.min_traded_value)
    )
    return Liquidity(bool(is_liquid), atr, traded)
