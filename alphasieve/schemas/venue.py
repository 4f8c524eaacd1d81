"""Where a dataset trades: its market, its calendar and its clock."""

from datetime import time
from typing import Literal

from alphasieve.schemas.record import Record

MarketKind = Literal["fx", "futures", "us", "canada", "taiwan", "china", "crypto", "generic"]


class Venue(Record):
    market: MarketKind
    timezone: str
    calendar: str | None = None
    """An exchange-calendars code. Without one the market trades round the clock."""
    day_ends: time = time(0)
    """The local time at which one trading day becomes the next."""


VENUES: dict[MarketKind, Venue] = {
    "fx": Venue(market="fx", timezone="America/New_York", day_ends=time(17)),
    # CME opens the next trading day at 18:00 in New York, after an hour's pause.
    "futures": Venue(market="futures", timezone="America/New_York", day_ends=time(18)),
    "us": Venue(market="us", timezone="America/New_York", calendar="XNYS"),
    "canada": Venue(market="canada", timezone="America/Toronto", calendar="XTSE"),
    "taiwan": Venue(market="taiwan", timezone="Asia/Taipei", calendar="XTAI"),
    "china": Venue(market="china", timezone="Asia/Shanghai", calendar="XSHG"),
    "crypto": Venue(market="crypto", timezone="UTC"),
    "generic": Venue(market="generic", timezone="UTC"),
}

WEEKDAY_MARKETS: tuple[MarketKind, ...] = ("fx", "futures")
"""The markets that have no exchange calendar, and close at weekends."""

_EXCHANGES: dict[MarketKind, tuple[str, ...]] = {
    "us": ("NASDAQ", "NYSE", "AMEX", "ARCA", "BATS", "NYSE AMERICAN", "NYSE ARCA", "NYSE MKT"),
    "futures": ("CME", "CBOT", "NYMEX", "COMEX"),
    "canada": ("TSX", "TSXV"),
    "taiwan": ("TWSE", "TPEX"),
    "china": ("SSE", "SZSE"),
}
EXCHANGE_MARKETS = {name: market for market, names in _EXCHANGES.items() for name in names}
