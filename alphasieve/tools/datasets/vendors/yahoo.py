"""Yahoo Finance, through yfinance. It needs no key."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from alphasieve.schemas.errors import UsageError, VendorError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.reading.table import bars_table
from alphasieve.tools.data.splits import later_splits
from alphasieve.tools.datasets.vendors.retries import OutageError, with_retries

# How many days back Yahoo serves each intraday timeframe in one request.
_REACH_DAYS = {"1m": 7, "2m": 59, "5m": 59, "15m": 59, "30m": 59, "1h": 729}
# A request starts at the exchange's own midnight, which comes first in the zones furthest east.
_FURTHEST_EAST = timedelta(hours=15)


class Yahoo:
    timeframes = ("1d", *_REACH_DAYS)

    def __init__(self) -> None:
        try:
            import yfinance
        except ImportError as error:
            raise UsageError(
                "Yahoo needs yfinance. Run: pip install 'alphasieve[yahoo]'"
            ) from error
        # Otherwise a failure is logged, and comes back as an empty table.
        yfinance.config.debug.hide_exceptions = False
        self._yfinance = yfinance

    def stored_symbol(self, symbol: str) -> str:
        return symbol

    def bars(self, symbol: str, timeframe: Timeframe, since: date | None) -> DataTable:
        """Prices and volumes as traded, with an adjusted close. Only a daily one has dividends."""
        if reach := _REACH_DAYS.get(str(timeframe)):
            earliest = (datetime.now(UTC) + _FURTHEST_EAST).date() - timedelta(days=reach)
            since = max(since or earliest, earliest)
        frame = with_retries(lambda: self._history(symbol, timeframe, since))
        if frame.empty:
            raise VendorError(f"Yahoo has no {timeframe} bars for {symbol}.")
        if timeframe.is_intraday:
            times, adjusted = frame.index.tz_convert(None), frame["Close"]
        else:
            times, adjusted = frame.index.tz_localize(None).normalize(), frame["Adj Close"]
        # Yahoo has divided each price, and multiplied each volume, by the splits that came later.
        splits = later_splits(frame["Stock Splits"].replace(0, 1).to_numpy())
        columns = {name: frame[name.title()] * splits for name in PRICES}
        columns |= {"volume": frame["Volume"] / splits, "adj_close": adjusted}
        return bars_table("Yahoo", symbol, timeframe, times, columns)

    def _history(self, symbol: str, timeframe: Timeframe, since: date | None) -> Any:
        errors = self._yfinance.exceptions
        span = {"start": since.isoformat()} if since else {"period": "max"}
        try:
            return self._yfinance.Ticker(symbol).history(
                interval=str(timeframe), prepost=True, auto_adjust=False, actions=True, **span
            )
        except (errors.YFRateLimitError, errors.YFDataException, OSError, ValueError) as error:
            # Its HTTP clients raise kinds of OSError, and an error page fails to parse as JSON.
            if getattr(getattr(error, "response", None), "status_code", None) == 404:
                raise VendorError(_unknown(symbol)) from error
            raise OutageError(f"Yahoo did not answer for {symbol}: {error}") from error
        except (errors.YFException, TypeError, KeyError) as error:
            # With exceptions on, an unknown symbol can also fail inside yfinance's own parsing.
            raise VendorError(f"{_unknown(symbol)} It says: {error}") from error


def _unknown(symbol: str) -> str:
    return f"Yahoo has no prices for {symbol}. Spell it as Yahoo does: BRK-B, SHOP.TO, ^VIX."
