"""A company's market value, for data that has a number of shares but no such column."""

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.splits import FACTOR, splits_in
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.formulas.library.history import lag

MARKET_VALUE = "market_value"

_SHARES = (
    "total_shares", "shares_outstanding", "outstanding_shares", "sharesoutstanding",
    "总股本", "發行股數", "発行済株式数",
)  # fmt: skip
# A day's average price is seldom this far from its close, unless the close has been adjusted.
_MOST_DEVIATION = 0.05
_SAMPLED_BARS = 2_000


def shares_field(market: Market) -> str | None:
    """The field that holds the number of shares outstanding at each date, if there is one."""
    # Among the columns of bars, a bare `shares` may as well be the shares traded.
    names = (*_SHARES, "shares") if "shares" in market.reports else _SHARES
    return next((name for name in names if name in market.fields), None)


def uses_profile_shares(market: Market) -> bool:
    """Whether a market value has to come from the profiles, and can."""
    if MARKET_VALUE in market.fields or shares_field(market):
        return False
    return any(map(market.profile_shares, market.symbols))


def market_values(market: Market, panel: Panel) -> Floats:
    """The number of shares times the traded price, on each bar."""
    price = panel.field("raw_close")
    if panel.has(FACTOR):
        price = price / np.where(panel.field(FACTOR) > 0, panel.field(FACTOR), np.nan)
    name = shares_field(market)
    if name is None:
        # A profile counts the shares at the end of the data, and each was fewer before a split.
        counts = np.array([market.profile_shares(symbol) or np.nan for symbol in panel.symbols])
        growth = _growth_by_splits(market, panel)
        return np.asarray(price * counts * (growth / growth[-1]))
    shares = np.where(panel.field(name) > 0, panel.field(name), np.nan)
    if market.field_info[name].frequency not in ("bar", "daily"):
        # A split counts at once, although the next report may be months away.
        growth, known = _growth_by_splits(market, panel), hold(shares)
        shares *= growth / hold(np.where(known != lag(known, 1), growth, np.nan))
    return np.asarray(price * shares)


def hides_traded_prices(market: Market) -> bool:
    """Whether turnover shows that the prices are adjusted, with no column that could undo it."""
    for bars in market.stored:
        every = len(bars.times) // _SAMPLED_BARS + 1
        columns = {name: values[::every] for name, values in bars.columns.items()}
        if FACTOR not in columns and {"turnover", "volume"} <= columns.keys():
            traded = (columns["turnover"] > 0) & (columns["volume"] > 0)
            value = (columns["volume"] * columns["close"])[traded]
            # Only the spread of the ratio tells, since volume may be in lots.
            ratios = np.log(columns["turnover"][traded] / value)
            if len(ratios) and np.median(np.abs(ratios - np.median(ratios))) > _MOST_DEVIATION:
                return True
    return False


def _growth_by_splits(market: Market, panel: Panel) -> Floats:
    """How many shares each share at the start of the data has become, on each bar."""
    growth = np.ones(panel.shape)
    columns = {symbol: column for column, symbol in enumerate(panel.symbols)}
    for symbol, day, ratio in splits_in(market.stored, market.venue):
        if symbol in columns:
            if panel.timeframe > DAILY:
                row = max(0, int(np.searchsorted(panel.times, day, "right")) - 1)
            else:
                row = int(np.searchsorted(panel.sessions, day))
            growth[row:, columns[symbol]] *= ratio
    return growth
