"""What each market charges for small orders in liquid names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from alphasieve.schemas.venue import MarketKind


class Tax(NamedTuple):
    """A tax in basis points, and the first day on which it was charged."""

    since: str
    on_purchases: float
    on_sales: float


@dataclass(frozen=True)
class MarketCosts:
    name: str
    figures: Mapping[str, float]
    """The market's `Costs` record. It is part of stored keys, so these values must not change."""
    margin_rate: float
    """The interest on borrowed cash."""
    past_taxes: tuple[Tax, ...] = ()
    """In order of time. The last is today's, which `figures` has too."""
    funds: str | None = None
    """The pattern of the codes of exchange-traded funds, where they pay a tax of their own."""
    fund_tax_bps: float = 0.0
    tax_words: str = ""


def _figures(fee_bps: float, slippage_bps: float, **others: float) -> dict[str, float]:
    return {"fee_bps": fee_bps, "slippage_bps": slippage_bps, "spread_share": 0.5, **others}


_CHINA_STAMP_DUTY = (
    Tax("1991-10-10", 30, 30),
    Tax("1997-05-12", 50, 50),
    Tax("1998-06-12", 40, 40),
    Tax("2001-11-16", 20, 20),
    Tax("2005-01-24", 10, 10),
    Tax("2007-05-30", 30, 30),
    Tax("2008-04-24", 10, 10),
    Tax("2008-09-19", 0, 10),
    Tax("2023-08-28", 0, 5),
)

# Currencies pay `financing_rate` on the whole position, and futures need no loan at all.
MARKET_COSTS: dict[MarketKind, MarketCosts] = {
    "fx": MarketCosts("FX", _figures(0.2, 0.5, rollover_bps=4, financing_rate=0.01), 0.0),
    "futures": MarketCosts("futures", _figures(0.5, 1.5), 0.0),
    "us": MarketCosts("US", _figures(1, 2, borrow_rate=0.01), 0.05),
    "canada": MarketCosts("Canada", _figures(2, 4, borrow_rate=0.015), 0.05),
    "taiwan": MarketCosts(
        "Taiwan",
        _figures(14.25, 5, sales_tax_bps=30, borrow_rate=0.03),
        0.06,
        funds=r"00\d+",
        fund_tax_bps=10,
        tax_words="less for ETFs",
    ),
    "china": MarketCosts(
        "China",
        _figures(3, 5, sales_tax_bps=5, borrow_rate=0.08),
        0.08,
        _CHINA_STAMP_DUTY,
        funds=r"(5\d|1[568])\d{4}",
        tax_words="more before 2023-08-28, none for ETFs",
    ),
    "crypto": MarketCosts("crypto", _figures(10, 5, borrow_rate=0.1), 0.1),
    "generic": MarketCosts("generic", _figures(2, 3, borrow_rate=0.02), 0.05),
}
