"""EOD Historical Data: daily and intraday bars, profiles and news."""

import logging
import os
import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import httpx
import numpy as np
import pyarrow as pa
from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from alphasieve.schemas.errors import UsageError, VendorError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.reading.table import bars_table
from alphasieve.tools.data.splits import are_splits, later_splits
from alphasieve.tools.datasets.vendors.retries import OutageError, RefusalError, with_retries

T = TypeVar("T")

_ADDRESS = "https://eodhd.com/api"
# The longest range that one request may cover.
_RANGE_DAYS = {"1m": 120, "5m": 600, "1h": 7_200}
_INTRADAY_DAYS = 120
_NEWS_PAGE = 1_000
# Of UTC, roughly, for the exchanges whose sessions cross its midnight.
_HOURS_AHEAD = {"US": -5, "AU": 10}
_EXCHANGES = {"TO": "TSX", "V": "TSXV", "TW": "TWSE", "TWO": "TPEX", "SHG": "SSE", "SHE": "SZSE"}
_REFUSALS = {
    401: "does not know the key. Check EODHD_API_TOKEN",
    402: "says that today's calls are used up. Try again after midnight UTC",
    403: "refuses the key. Check EODHD_API_TOKEN, and that your plan covers this data",
}
_PROFILE = {
    "name": "General::Name",
    "exchange": "General::Exchange",
    "sector": "General::Sector",
    "industry": "General::Industry",
    "shares": "SharesStats::SharesOutstanding",
    "market_cap": "Highlights::MarketCapitalization",
}


class _Candle(BaseModel):
    open: float | None
    high: float | None
    low: float | None
    close: float | None
    volume: float | None


class _DailyBar(_Candle):
    date: date
    adjusted_close: float | None
    warning: str | None = None


class _Notice(BaseModel):
    """A limit of the user's plan. It comes with HTTP 200, on a bar or as a row of its own."""

    warning: str


class _IntradayBar(_Candle):
    timestamp: int


class _Article(BaseModel):
    date: AwareDatetime
    title: str
    link: str | None = None


class Eodhd:
    timeframes = ("1d", *_RANGE_DAYS)

    def __init__(self) -> None:
        self._key = os.environ.get("EODHD_API_TOKEN", "").strip()
        if not self._key:
            raise UsageError("EODHD needs a key. Put it in the variable EODHD_API_TOKEN.")
        self._address = (os.environ.get("EODHD_BASE_URL") or _ADDRESS).rstrip("/")
        # Loading the certificates takes longer than most requests, so it is done once.
        self._trust = httpx.create_ssl_context()
        logging.getLogger("httpx").addFilter(_hide_key)

    def stored_symbol(self, symbol: str) -> str:
        """`AAPL.US` is kept as `AAPL` and `VIX.INDX` as `VIX`. `SHOP.TO` stays as it is."""
        return re.sub(r"\.(US|INDX|FOREX|CC)$", "", symbol)

    def bars(self, symbol: str, timeframe: Timeframe, since: date | None) -> DataTable:
        """Prices and volumes as traded, with a close that is adjusted for splits and dividends."""
        if timeframe.is_intraday:
            since = since or datetime.now(UTC).date() - timedelta(days=_INTRADAY_DAYS)
        span = {"from": since.isoformat()} if since else {}
        rows = self._get(f"eod/{_ticker(symbol)}", span, list[_DailyBar | _Notice])
        days = [row for row in rows if isinstance(row, _DailyBar)]
        notices = {row.warning.replace(self._key, "[key]") for row in rows if row.warning}
        warnings = tuple(f'EODHD may have left bars out. It says: "{n}"' for n in sorted(notices))
        if since and timeframe.is_intraday:
            intervals = self._intervals(symbol, timeframe, since)
            times = np.array([interval.timestamp for interval in intervals], "datetime64[s]")
            columns = _columns(intervals)
            exchange = _ticker(symbol).rpartition(".")[2]
            columns["adj_close"] = columns["close"] * _adjustments(days, times, exchange)
        else:
            times, columns = np.array([day.date for day in days], "datetime64[s]"), _columns(days)
            columns["adj_close"] = np.array([day.adjusted_close for day in days], np.float64)
            columns["volume"] = _traded_volume(columns)
        if not len(times):
            raise VendorError(" ".join([f"EODHD has no {timeframe} bars for {symbol}.", *warnings]))
        table = bars_table("EODHD", self.stored_symbol(symbol), timeframe, times, columns)
        return replace(table, warnings=warnings)

    def profile(self, symbol: str) -> DataTable:
        sections = self._get(
            f"fundamentals/{_ticker(symbol)}",
            {"filter": "General,Highlights,SharesStats"},
            dict[str, Any],
        )
        row: dict[str, Any] = {"symbol": self.stored_symbol(symbol)}
        for name, place in _PROFILE.items():
            section, key = place.split("::")
            # Funds and indices have "NA" in place of some sections and values.
            value = sections[section].get(key) if isinstance(sections.get(section), dict) else None
            kind = int | float if name in ("shares", "market_cap") else str
            if isinstance(value, kind) and value != "NA":
                row[name] = value if isinstance(value, str) else float(value)
        if "exchange" in row:
            row["exchange"] = _EXCHANGES.get(row["exchange"], row["exchange"])
        return DataTable("profiles", pa.Table.from_pylist([row]), f"{symbol} from EODHD")

    def news(self, symbol: str, since: date) -> DataTable:
        articles: list[_Article] = []
        query = {"s": _ticker(symbol), "from": since.isoformat(), "limit": _NEWS_PAGE}
        for offset in count(0, _NEWS_PAGE):
            page = self._get("news", query | {"offset": offset}, list[_Article])
            articles += page
            if len(page) < _NEWS_PAGE:
                break
        rows = {
            "symbol": pa.array([self.stored_symbol(symbol)] * len(articles), pa.string()),
            "time": np.array([int(a.date.timestamp()) for a in articles], "datetime64[s]"),
            "date_only": np.zeros(len(articles), np.bool_),
            "headline": pa.array([article.title for article in articles], pa.string()),
            "source": pa.array([urlsplit(a.link or "").hostname for a in articles], pa.string()),
        }
        return DataTable("news", pa.table(rows), f"{symbol} from EODHD")

    def _intervals(self, symbol: str, timeframe: Timeframe, since: date) -> list[_IntradayBar]:
        first = int(datetime.combine(since, time(0), UTC).timestamp())
        length = _RANGE_DAYS[str(timeframe)] * 86_400
        intervals = []
        for start in range(first, int(datetime.now(UTC).timestamp()), length):
            query = {"interval": str(timeframe), "from": start, "to": start + length - 1}
            intervals += self._get(f"intraday/{_ticker(symbol)}", query, list[_IntradayBar])
        return intervals

    def _get(self, path: str, query: dict[str, Any], shape: type[T]) -> T:
        content = with_retries(lambda: self._request(path, query))
        try:
            return TypeAdapter(shape).validate_json(content)
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
        # No reply, address or cause goes into an error: any of them could hold the key.
        raise VendorError(f"EODHD's answer for {path} is not what it documents: {problem}.")

    def _request(self, path: str, query: dict[str, Any]) -> bytes:
        query = query | {"fmt": "json", "api_token": self._key}
        try:
            reply = httpx.get(
                f"{self._address}/{quote(path)}", params=query, timeout=60, verify=self._trust
            )
        except httpx.RequestError as error:
            raise OutageError(f"EODHD cannot be reached ({type(error).__name__}).") from None
        status = reply.status_code
        if status in _REFUSALS:
            raise RefusalError(f"EODHD {_REFUSALS[status]} (HTTP {status} for {path}).")
        if status == 429 or reply.is_server_error:
            raise OutageError(f"EODHD is busy or down (HTTP {status} for {path}). Try again later.")
        if not reply.is_success:
            raise VendorError(
                f"EODHD has nothing at {path} (HTTP {status}). Spell symbols as it does: AAPL.US, "
                "BRK-B.US, SHOP.TO, VIX.INDX."
            )
        return reply.content


def _ticker(symbol: str) -> str:
    return symbol if "." in symbol else f"{symbol}.US"


def _columns(candles: list[_DailyBar] | list[_IntradayBar]) -> dict[str, Floats]:
    return {
        name: np.array([getattr(candle, name) for candle in candles], np.float64)
        for name in _Candle.model_fields
    }


def _traded_volume(days: dict[str, Floats]) -> Floats:
    """Undo the later splits, which a daily volume includes although its prices do not.

    They are read from the adjusted close, because asking for them would double the calls.
    """
    priced = (days["close"] > 0) & (days["adj_close"] > 0)
    scale = days["adj_close"][priced] / days["close"][priced]
    steps = np.ones(len(priced))
    steps[np.flatnonzero(priced)[1:]] = scale[1:] / scale[:-1]
    return days["volume"] / later_splits(np.where(are_splits(steps), steps, 1))


def _adjustments(days: list[_DailyBar], times: Times, exchange: str) -> Floats:
    """Intraday bars come unadjusted, so each takes the factor of its day's daily bar."""
    factors = [
        day.adjusted_close / day.close if day.close and day.adjusted_close else np.nan
        for day in days
    ]
    sessions = (times + np.timedelta64(_HOURS_AHEAD.get(exchange, 0), "h")).astype("datetime64[D]")
    dates = np.array([day.date for day in days], "datetime64[D]")
    # The latest day needs no adjusting, also when its daily bar is not out yet.
    padded: Floats = np.array([*factors, 1.0])
    return padded[np.searchsorted(dates, sessions)]


def _hide_key(record: logging.LogRecord) -> bool:
    """httpx logs each address that it requests, and EODHD takes the key nowhere else."""
    if "api_token=" in (message := record.getMessage()):
        record.msg, record.args = re.sub(r"api_token=[^&\s\"]+", "api_token=hidden", message), ()
    return True
