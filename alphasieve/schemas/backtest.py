"""What trading costs, and what a backtest reports."""

import math
import re
from typing import Literal, Self

from alphasieve.schemas.market_costs import MARKET_COSTS
from alphasieve.schemas.record import Record
from alphasieve.schemas.venue import MarketKind

ExitReason = Literal[
    "signal", "stop_loss", "take_profit", "trailing_stop", "max_holding",
    "rebalance", "delisted", "ruin", "end_of_data",
]  # fmt: skip
Side = Literal["long", "short"]

_NOT_CHARGES = {"source", "capital", "max_participation"}
_SOURCE = re.compile(r"((?:\S+ x )*)(\w+) defaults((?:, [\w ]+ as given)*)")
"""How `source` names a market's costs: `2 x China defaults, fee as given`."""


class Costs(Record):
    """What trading costs in a backtest.

    A figure in basis points is charged on each side of a trade, on the filled value: 10 basis
    points are 0.1%. A rate is a fraction a year.

    Where `source` names a market's defaults, a figure that was not given is that market's present
    one. A backtest then charges each symbol its own market's figure, and each tax as it was on the
    day of the trade.

    Attributes:
        source: Where the figures came from, in words: a market's defaults, or the user.
        fee_bps: Commission and exchange fees.
        slippage_bps: How much worse than the quoted price a fill is.
        sales_tax_bps: Tax on each sale.
        spread_share: How much of a bar's own `spread` a fill pays, where the data has one.
        rollover_bps: Further slippage around the FX rollover, on bars without a spread.
        borrow_rate: Paid on short positions that are held overnight.
        financing_rate: Paid on long and short positions that are held overnight.
        margin_rate: Paid on borrowed cash. `None` stands for the market's rate, if `source` names
            a market, and otherwise for no interest.
        capital: The starting equity, in the currency of the prices. With `None`, orders are too
            small to move a price, and the next two fields have no effect.
        impact: Further slippage, as a multiple of the symbol's volatility times the square root of
            the order's share of the bar's volume.
        max_participation: The largest share of a bar's volume that an order may take.

    Example:
        >>> Costs(source="my broker", fee_bps=1, slippage_bps=2).describe()
        '1 bp fee and 2 bp slippage a side (my broker)'
    """

    source: str
    fee_bps: float
    slippage_bps: float
    sales_tax_bps: float = 0.0
    spread_share: float = 0.0
    rollover_bps: float = 0.0
    borrow_rate: float = 0.0
    financing_rate: float = 0.0
    margin_rate: float | None = None
    capital: float | None = None
    impact: float = 1.0
    max_participation: float = 0.1

    @property
    def market(self) -> MarketKind | None:
        """The market whose defaults these are, if they are any market's."""
        found = _SOURCE.fullmatch(self.source)
        named = (kind for kind, costs in MARKET_COSTS.items() if found and costs.name == found[2])
        return next(named, None)

    def market_multiple(self, name: str) -> float | None:
        """How many times the market's own figure a field is, or `None` if it was given."""
        found = _SOURCE.fullmatch(self.source)
        if not (found and self.market) or f", {as_given(name)}" in found[3]:
            return None
        return math.prod(float(factor) for factor in found[1].split(" x ")[:-1])

    def interest_rate(self) -> float:
        """What borrowed cash costs a year: `margin_rate`, or else the market's rate."""
        if self.margin_rate is not None or self.market is None:
            return self.margin_rate or 0.0
        return MARKET_COSTS[self.market].margin_rate * (self.market_multiple("margin_rate") or 0.0)

    def scaled(self, factor: float) -> Self:
        """These costs with every charge multiplied by `factor`. The size of orders stays."""
        charges = self.model_dump(exclude=_NOT_CHARGES, exclude_none=True)
        scaled = {name: charge * factor for name, charge in charges.items()}
        return self.but(source=f"{factor:g} x {self.source}", **scaled)

    def describe(self) -> str:
        """The costs in one line of words."""
        tax = f"{self.sales_tax_bps:g} bp tax on sales"
        if self.market and self.market_multiple("sales_tax_bps"):
            tax += f" ({MARKET_COSTS[self.market].tax_words})"
        size = (
            f"{self.impact:g} x square-root impact and at most {100 * self.max_participation:g}% "
            f"of a bar's volume on a capital of {self.capital or 0:,.0f}"
        )
        extras = {
            tax: self.sales_tax_bps,
            f"{self.spread_share:.0%} of the data's spread if it has one": self.spread_share,
            f"{self.rollover_bps:g} bp more around the 17:00 New York rollover": self.rollover_bps,
            f"{100 * self.borrow_rate:g}% a year to borrow": self.borrow_rate,
            f"{100 * self.financing_rate:g}% a year overnight": self.financing_rate,
            f"{100 * self.interest_rate():g}% a year on borrowed cash": self.interest_rate(),
            size: self.capital,
        }
        usual = f"{self.fee_bps:g} bp fee and {self.slippage_bps:g} bp slippage a side"
        charged = [words for words, figure in extras.items() if figure]
        return f"{', '.join([usual, *charged])} ({self.source})"


def as_given(name: str) -> str:
    """How `Costs.source` says that the user gave a field. The words are part of stored keys."""
    return f"{name.removesuffix('_bps').replace('_', ' ')} as given"


class Metrics(Record):
    """How a backtest did, after costs.

    Returns, drawdowns and rates are fractions: 0.05 is 5%. A figure that is undefined is `None`.

    Attributes:
        total_return: The growth of equity.
        annual_return: The same, compounded per year.
        volatility: The annual standard deviation of returns.
        sharpe: The annual mean return over the volatility, with no risk-free rate.
        sortino: The same over the deviation of losses alone.
        max_drawdown: The largest fall from a peak, as a positive fraction.
        max_drawdown_bars: The longest run of closes below a peak.
        total_trades: The number of trades, with those that are still open at the end.
        win_rate: The share of trades that gained.
        profit_factor: The winners' gains over the losers' losses.
        exposure: The share of bars on which anything was held.
        turnover: The value bought and sold per year, over mean equity.
        costs_paid: All costs, as a share of the starting equity.
        benchmark_return: The growth of the benchmark over the same bars.
        alpha: The annual intercept of the returns regressed on the benchmark's.
        beta: The slope of that regression.
        alpha_sharpe: Alpha over the volatility that the benchmark leaves unexplained.
        blocked_orders: Orders that met a halt or a price limit.
        partial_orders: Orders that were too large for the volume of their first bar.
        capped_entries: Entries that were cut short, because the account does not borrow.
        capped_rebalances: Rebalances at which the book was scaled down to `max_leverage`.

    Example:
        >>> import alphasieve
        >>> metrics = alphasieve.backtest("examples/sma_crossover.yaml", "sample").metrics
        >>> 0 < metrics.max_drawdown < 1
        True
    """

    total_return: float
    annual_return: float | None
    volatility: float | None
    sharpe: float | None
    sortino: float | None
    max_drawdown: float
    max_drawdown_bars: int
    total_trades: int
    win_rate: float | None
    profit_factor: float | None
    exposure: float
    turnover: float | None
    costs_paid: float
    benchmark_return: float
    alpha: float | None
    beta: float | None
    alpha_sharpe: float | None
    blocked_orders: int = 0
    partial_orders: int = 0
    capped_entries: int = 0
    capped_rebalances: int = 0


class LivePeriod(Record):
    """How a backtest did from the first close at which it could decide with all its inputs.

    Attributes:
        start: The bar of that close, in ISO form.
        metrics: The figures from there to the end.

    Example:
        >>> import alphasieve
        >>> live = alphasieve.backtest("examples/sma_crossover.yaml", "sample").live
        >>> live.start[:4]
        '1999'
    """

    start: str
    metrics: Metrics


class Trade(Record):
    """One position in one symbol, from its entry to its exit.

    Attributes:
        symbol: What was traded.
        side: `long` or `short`.
        entry_time: The bar of the first fill, in ISO form.
        entry_price: The price of that fill, with slippage.
        exit_time: The bar of the last fill, or the last bar if the position is still open.
        exit_price: The price of that fill, or the last close.
        exit_reason: What ended the trade. It is `end_of_data` if the position is still open.
        net_return: The profit after all costs, over the most money that was ever in the trade.

    Example:
        >>> import alphasieve
        >>> trades = alphasieve.backtest("examples/sma_crossover.yaml", "sample").trades
        >>> stopped = [trade for trade in trades if trade.exit_reason == "stop_loss"]
    """

    symbol: str
    side: Side
    entry_time: str
    entry_price: float
    exit_time: str
    exit_price: float
    exit_reason: ExitReason
    net_return: float


class Holding(Record):
    """A position that is still open after the last bar."""

    symbol: str
    side: Side
    weight: float
    """Its value at the last close, as a share of equity."""
    entry_time: str
    entry_price: float
    stop_price: float | None
    """The nearer of the stop and the trailing stop, as it stands for the next bar."""
    target_price: float | None


class Order(Record):
    """What the last close decided for the next open."""

    symbol: str
    action: Literal["enter", "exit", "rebalance"]
    side: Side
    weight: float
    """The share of equity to hold afterwards: 0 for an exit."""
    entry_stop: float | None = None
    """The entry is made only if the next bar trades through this price."""
    entry_limit: float | None = None
    """The entry is made only at this price or a better one."""
