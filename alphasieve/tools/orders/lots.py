"""The sizes in which each market trades, and the whole lots that an account can pay for."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.venue import MarketKind
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.backtest.price_limits import code_of

_ROUNDING = 1e-9  # of a lot, so that 2.9999999999 lots are 3
_HALVINGS = 100


class Lot(NamedTuple):
    step: float
    """An order is a multiple of this, unless it closes a position."""
    least: float = 0.0
    """The smallest order, where that is more than one step."""


_LOTS: dict[MarketKind, dict[str, Lot]] = {
    "taiwan": {".*": Lot(1_000)},
    # The STAR board, the Beijing exchange, and all the rest.
    "china": {r"68\d{4}": Lot(1, 200), r"(4\d|8\d|92)\d{4}": Lot(1, 100), ".*": Lot(100)},
    "fx": {".*": Lot(1_000)},  # a micro lot of the base currency
    "crypto": {".*": Lot(0.0001)},
}


def lot_of(symbol: str, market: MarketKind) -> Lot:
    """In the other markets, brokers trade single shares at the usual price."""
    lots = _LOTS.get(market, {}).items()
    return next((lot for codes, lot in lots if re.fullmatch(codes, code_of(symbol))), Lot(1))


@dataclass(frozen=True, eq=False)
class Book:
    """An entry for each thing that may be ordered. Quantities are signed."""

    held: Floats
    wanted: Floats
    prices: Floats
    steps: Floats
    least: Floats
    buying: Floats
    selling: Floats
    """The costs of a purchase and of a sale, as shares of their value."""
    may_not_fill: Bools
    """Such a sale pays for nothing else."""

    def cash_needed(self, quantities: Floats) -> float:
        return float(np.where(self.may_not_fill & (quantities < 0), 0, quantities) @ self.prices)

    def costs(self, orders: Floats) -> float:
        return float(abs(orders * self.prices) @ np.where(orders > 0, self.buying, self.selling))

    def outlay(self, orders: Floats) -> float:
        return self.cash_needed(orders) + self.costs(orders)


def affordable_orders(book: Book, cash: float) -> Floats:
    """The whole lots that come nearest to what is wanted, and leave cash at zero or more.

    Purchases are rounded down, and sales to the nearest lot. If the cash is short, sales are
    rounded up. If the costs are still not covered, every long position gives up as many lots.
    """
    low, high = -0.5, float((book.wanted / book.steps).max(initial=0)) + 1
    if book.outlay(orders := _rounded(book, low)) <= cash:
        return orders
    if book.outlay(_rounded(book, high)) > cash:
        raise DataError(
            "No orders leave the cash at zero or more, since the holdings and the costs of trading "
            "them come to more than the capital. The capital is the value of the whole account."
        )
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if book.outlay(_rounded(book, middle)) <= cash else (middle, high)
    return _rounded(book, high)


def _rounded(book: Book, given_up: float) -> Floats:
    """The orders if each long position is `given_up` lots smaller than is wanted."""
    gaps = (book.wanted - book.held) / book.steps
    longs = np.floor(gaps - np.where(gaps < 0, given_up, max(given_up, 0)) + _ROUNDING)
    shorts = np.where(gaps < 0, np.ceil(gaps - _ROUNDING), np.round(gaps))
    orders = book.steps * np.where(book.wanted > 0, longs, shorts)
    orders[abs(orders) < book.least] = 0
    closes = (book.wanted == 0) | (book.wanted * (book.held + orders) < 0)
    return np.asarray(np.where(closes, -book.held, orders).round(8))
