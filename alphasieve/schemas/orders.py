"""The orders that take an account to what its strategies want."""

from typing import Annotated, Literal

from pydantic import Field

from alphasieve.schemas.record import Record


class OrderOptions(Record):
    """What the user says about an account. `alphasieve.orders` describes each field."""

    capital: float = Field(gt=0, le=10**15)
    allocation: tuple[Annotated[float, Field(gt=0, le=1)], ...] = ()
    lot: float | None = Field(default=None, ge=1e-8)
    allow_stale: bool = False
    decimal: Literal[".", ","] | None = None


class ShareOrder(Record):
    """One order for a broker.

    Attributes:
        quantity: In shares or units, and not in lots. It is above zero.
        price: The last traded price, or the price of a `stop` or `limit` order.
        value: The quantity times the price.
        type: `market` is for the next open. The others are good for the next bar.
        weight_after: The signed share of the capital that the symbol will have.

    Example:
        >>> ShareOrder(symbol="2330", side="buy", quantity=1000, price=580, value=580_000,
        ...            type="market", weight_after=0.58).quantity
        1000
    """

    symbol: str
    side: Literal["buy", "sell"]
    quantity: int | float
    price: float
    value: float
    type: Literal["market", "stop", "limit"]
    weight_after: float


class OrderList(Record):
    """What `orders` returns. Amounts are in the currency of the prices.

    Attributes:
        as_of: The bar whose close the orders follow from.
        orders: Sales first, since they pay for the purchases.
        targets: The signed share of the capital that the strategies together want in each symbol.
        cash_before: The capital, less the value of the holdings.
        costs: The expected fees, taxes and slippage of the orders.
        cash_after: What is left if every order fills at its price. It is never below zero.
        left_by_rounding: How much of what the strategies want to own is not bought.
        notes: Warnings, and what was assumed.

    Example:
        >>> strategy = {"name": "hold", "logic": {"entry": "close > 0"}}
        >>> study = asyncio.run(alphasieve.start_research(strategy=strategy, bypass_gates=True))
        >>> found = alphasieve.orders(study.experiment.id, capital=50_000, allow_stale=True)
        >>> found.as_of, found.cash_after >= 0
        ('2018-12-31', True)
    """

    as_of: str
    capital: float
    orders: tuple[ShareOrder, ...]
    targets: dict[str, float]
    cash_before: float
    costs: float
    cash_after: float
    left_by_rounding: float
    notes: tuple[str, ...]
