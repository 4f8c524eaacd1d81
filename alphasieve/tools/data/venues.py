"""Telling where symbols trade, from how they are spelled and when they have bars."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from alphasieve.schemas.venue import VENUES, MarketKind, Venue
from alphasieve.tools.arrays import Times
from alphasieve.tools.data.bars import Bars
from alphasieve.tools.data.exchanges import exchange_in
from alphasieve.tools.data.sessions import local_times

_CURRENCY = (
    "(USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|TRY|ZAR|MXN|SGD|HKD|CNH|CNY|INR|BRL"
    "|KRW|TWD|THB|ILS|RUB|XAU|XAG)"
)
_COIN = "(BTC|XBT|ETH|SOL|XRP|BNB|ADA|DOGE|LTC|DOT|AVAX|LINK|BCH|TRX)"
_SPELLINGS: dict[MarketKind, str] = {
    # As Yahoo, TradingView and thinkorswim spell them: CL=F, CL1! and /CL.
    "futures": r"\w+=F|[A-Z0-9]{1,6}[12]!|/[A-Z0-9]{1,4}",
    # Brokers add their own endings, as in EURUSD.r and EURUSDm.
    "fx": rf"{_CURRENCY}[-/_.]?{_CURRENCY}([._=-]\w+|[A-Z+#])?|{_CURRENCY}=X",
    "crypto": rf"\w+[-/_]?(USDT|USDC|BUSD)|{_COIN}[-/_]?({_CURRENCY}|BTC|ETH)|\w+-USD|.+\.CC",
    "canada": r".+\.(TO|V|NE)|\^?GSPTSE",
    "taiwan": r".+\.TWO?|\d{4}|00\d{3}[A-Z]?|TAIEX|\^?TWII",
    "china": r"\d{6}\.(SH|SS|SZ|SHG|SHE|BJ)|(SH|SZ|BJ)\.?\d{6}|(60|68|00|30)\d{4}",
    "us": r".+\.US",
}
_PLAIN_TICKER = r"\^?[A-Z]{1,5}([./-][ABC])?"
_SAMPLED_BARS = 5_000


def inferred_venue(bars: Bars, symbol: str, hint: Venue | None = None) -> Venue:
    """Infer where a symbol trades.

    An ending that names an exchange comes first, then the hint from the file's layout, and then the
    rest of the spelling. A plain ticker that trades in US hours is a US stock.
    """
    if venue := spelled_venue(symbol, hint):
        return venue
    if _fits(_PLAIN_TICKER, _words(symbol)):
        times = bars.times[bars.rows_of(symbol)][-_SAMPLED_BARS:]
        if _keeps_us_hours(times) if bars.timeframe.is_intraday else _keeps_weekdays(bars, times):
            return VENUES["us"]
    return VENUES["generic"]


def spelled_venue(symbol: str, hint: Venue | None = None) -> Venue | None:
    """Where a symbol trades, as far as its spelling and the hint tell without any bars."""
    words = _words(symbol)
    spelled = next((VENUES[kind] for kind, form in _SPELLINGS.items() if _fits(form, words)), None)
    named = next(filter(None, map(exchange_in, [symbol, *words[1:]])), None)
    is_pair = spelled in (VENUES["fx"], VENUES["crypto"])
    return (None if is_pair else named) or hint or spelled


def _fits(form: str, words: Iterable[str]) -> bool:
    return any(re.fullmatch(form, word) for word in words)


def _words(symbol: str) -> list[str]:
    """A file's name stands in for a missing symbol, and may hold one: `broker_EURUSD_1h`."""
    return [symbol.upper(), *re.findall(r"(?<![^_ ])[A-Z^][^_ a-z]*(?![^_ ])", symbol)]


def prevailing(markets: Iterable[MarketKind]) -> MarketKind:
    """The market of most symbols. In a tie, one that was recognised comes first."""
    counts = Counter(markets)
    return max(sorted(counts), key=lambda m: (counts[m], m != "generic"), default="generic")


def _keeps_weekdays(bars: Bars, days: Times) -> bool:
    # Weeks and months may be labelled with any day, and a stray weekend row proves nothing.
    if bars.timeframe.seconds > 86_400:
        return True
    return bool(np.is_busday(days.astype("datetime64[D]")).mean() > 0.95)


def _keeps_us_hours(instants: Times) -> bool:
    local = local_times(instants, VENUES["us"])
    hour = local.view(np.int64) % 86_400 / 3_600
    extended = np.is_busday(local.astype("datetime64[D]")) & (hour >= 4) & (hour <= 20)
    return bool(extended.mean() > 0.99 and ((hour >= 9) & (hour < 16)).mean() > 1 / 3)
