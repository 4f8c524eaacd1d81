"""From the positions that strategies want, and what an account holds, to a list of orders."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.orders import OrderList, ShareOrder
from alphasieve.schemas.signals import Position
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest.cost_arrays import cost_arrays
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.orders.lots import Book, Lot, affordable_orders, lot_of
from alphasieve.tools.orders.quotes import Quote, quote_of
from alphasieve.tools.text import listing, percent

_NOTICEABLE = 0.01  # of the capital


@dataclass(frozen=True)
class _Wish:
    """A signed weight in one symbol: the net of all strategies, or an entry that has a price."""

    symbol: str
    weight: float
    type: Literal["market", "stop", "limit"] = "market"
    written_price: float | None = None


def order_list(
    positions: Sequence[tuple[Position, float]],
    held: Mapping[str, float],
    panel: Panel,
    costs: Sequence[Costs],
    capital: float,
    lot: float | None,
) -> OrderList:
    """Each position comes with its strategy's share of the capital. The panel has every symbol."""
    wishes = _netted(positions, held)
    columns = {wish.symbol: panel.symbols.index(wish.symbol) for wish in wishes}
    _require_one_currency(panel, columns)
    quotes = {symbol: quote_of(panel, column) for symbol, column in columns.items()}
    values = {symbol: quantity * quotes[symbol].price for symbol, quantity in held.items()}
    cash = capital - sum(values.values())
    idle = [symbol for symbol, quote in quotes.items() if not quote.is_current]
    room = capital - sum(values.get(symbol, 0) for symbol in idle)
    traded = [wish for wish in wishes if wish.symbol not in idle]
    book = _book(traded, held, quotes, panel, costs, capital, lot)
    net = book.cash_needed(book.wanted)
    scale = max(room, 0) / net if net > max(room, 0) else 1.0
    quantities = affordable_orders(replace(book, wanted=scale * book.wanted), cash)
    notes = [
        *_notes_on_cash(net / capital, scale, cash, capital),
        *_notes_on_prices(quotes, idle),
        *_notes_on_sizes(traded, book, quantities),
    ]
    after = (book.held + quantities) * book.prices
    shortfall = (scale * book.wanted * book.prices - after)[book.wanted > 0].sum()
    return OrderList(
        as_of=panel.labels(np.array([len(panel.times) - 1]))[0],
        capital=capital,
        orders=_share_orders(traded, quantities, book.prices, after / capital),
        targets={w.symbol: w.weight for w in wishes if w.weight and w.type == "market"},
        cash_before=cash,
        costs=book.costs(quantities),
        cash_after=cash - book.outlay(quantities),
        left_by_rounding=max(float(shortfall), 0),
        notes=notes,
    )


def _netted(positions: Sequence[tuple[Position, float]], held: Mapping[str, float]) -> list[_Wish]:
    """An entry at a stop or a limit may not fill, so nothing is netted against it."""
    weights = dict.fromkeys(held, 0.0)
    entries = []
    for position, share in positions:
        weight = share * math.copysign(position.weight, 1 if position.side == "long" else -1)
        if position.entry_stop is not None:
            entries.append(_Wish(position.symbol, weight, "stop", position.entry_stop))
        elif position.entry_limit is not None:
            entries.append(_Wish(position.symbol, weight, "limit", position.entry_limit))
        else:
            weights[position.symbol] = weights.get(position.symbol, 0) + weight
    return [_Wish(symbol, round(weight, 12)) for symbol, weight in weights.items()] + entries


def _require_one_currency(panel: Panel, columns: Mapping[str, int]) -> None:
    currencies: dict[str, str] = {}
    for symbol, column in columns.items():
        market = panel.markets[column]
        if market == "futures":
            raise DataError(
                f"{symbol} is a future, and the data does not say what one contract is worth. "
                "Work out the contracts from the weights in its signals."
            )
        letters = re.sub(r"[^A-Z]", "", symbol.upper())
        currencies.setdefault(letters[3:6] if market == "fx" else market, symbol)
    if len(currencies) > 1:
        raise DataError(
            f"{listing(list(currencies.values()))} are priced in different currencies, and the "
            "capital is in one. Ask for the orders of each currency apart."
        )


def _book(
    wishes: Sequence[_Wish],
    held: Mapping[str, float],
    quotes: Mapping[str, Quote],
    panel: Panel,
    costs: Sequence[Costs],
    capital: float,
    lot: float | None,
) -> Book:
    columns = [panel.symbols.index(wish.symbol) for wish in wishes]
    markets = [panel.markets[column] for column in columns]
    lots = [Lot(lot) if lot else lot_of(w.symbol, m) for w, m in zip(wishes, markets, strict=True)]
    prices = np.array([_price(wish, quotes[wish.symbol]) for wish in wishes])
    buying, selling = np.max([_cost_rates(each, panel) for each in costs], axis=0)[:, columns]
    return Book(
        held=np.array([held.get(w.symbol, 0.0) if w.type == "market" else 0.0 for w in wishes]),
        wanted=np.array([wish.weight for wish in wishes]) * capital / prices,
        prices=prices,
        steps=np.array([each.step for each in lots], np.float64),
        least=np.array([each.least for each in lots]),
        buying=buying,
        selling=selling,
        may_not_fill=np.array([wish.type != "market" for wish in wishes], np.bool_),
    )


def _price(wish: _Wish, quote: Quote) -> float:
    return float(f"{wish.written_price * quote.scale:.6g}") if wish.written_price else quote.price


def _cost_rates(costs: Costs, panel: Panel) -> Floats:
    """What a small purchase and a small sale of each symbol cost on the last bar."""
    arrays = cost_arrays(costs.but(capital=None), panel)
    rates, slippage = arrays.rates[arrays.periods[-1]], np.nan_to_num(arrays.slippage[-1])
    sides = [rates["buy_fee"] + slippage, rates["sell_fee"] + slippage]
    return np.broadcast_to(sides, (2, len(panel.symbols)))


def _share_orders(
    wishes: Sequence[_Wish], quantities: Floats, prices: Floats, weights: Floats
) -> list[ShareOrder]:
    rows = zip(wishes, quantities.tolist(), prices.tolist(), weights.tolist(), strict=True)
    orders = [
        ShareOrder(
            symbol=wish.symbol,
            side="buy" if quantity > 0 else "sell",
            quantity=int(abs(quantity)) if quantity.is_integer() else abs(quantity),
            price=price,
            value=round(abs(quantity) * price, 2),
            type=wish.type,
            weight_after=weight,
        )
        for wish, quantity, price, weight in rows
        if quantity
    ]
    return sorted(orders, key=lambda order: (order.side == "buy", order.symbol))


def _notes_on_cash(wanted: float, scale: float, cash: float, capital: float) -> list[str]:
    notes = []
    if scale < 1 - _NOTICEABLE:
        notes.append(
            f"The strategies want {percent(wanted)} of the capital, and only "
            f"{percent(scale * wanted)} is free. Nothing is borrowed, so each position is "
            f"{percent(scale)} of its size."
        )
    if cash < -_NOTICEABLE * capital:
        notes.append(
            f"The holdings are worth {capital - cash:,.0f}, which is more than the capital, so "
            "they are sold down. The capital is the value of the whole account, not its cash."
        )
    return notes


def _notes_on_prices(quotes: Mapping[str, Quote], idle: Sequence[str]) -> list[str]:
    notes = []
    if estimated := [symbol for symbol, quote in quotes.items() if quote.is_estimate]:
        notes.append(
            f"The prices of {listing(estimated, 5)} are adjusted. The traded ones were worked out "
            "from turnover and volume, and may be off by a part of the day's range."
        )
    if idle:
        notes.append(
            f"There is no order for {listing(idle, 10)}, which did not trade in the last session."
        )
    return notes


def _notes_on_sizes(wishes: Sequence[_Wish], book: Book, quantities: Floats) -> list[str]:
    after, lots = book.held + quantities, quantities / book.steps
    cases = {
        "The capital is too small for one lot of": (book.wanted != 0) & (after == 0),
        "An odd lot is traded to close the position in": abs(lots - lots.round()) > 1e-6,
        "Your broker must lend what is sold short of": (after < 0) & (quantities < 0),
    }
    return [
        f"{words} {listing([wishes[at].symbol for at in np.flatnonzero(where).tolist()], 10)}."
        for words, where in cases.items()
        if where.any()
    ]
