"""What trading costs, and what a backtest reports."""

from typing import Literal, Self

from alphasieve.schemas.record import Record

ExitReason = Literal[
    "signal", "stop_loss", "take_profit", "trailing_stop", "max_holding",
    "rebalance", "delisted", "ruin", "end_of_data",
]  # fmt: skip
Side = Literal["long", "short"]


class Costs(Record):
    """What trading costs in a backtest.

    A figure in basis points is charged on each side of a trade, on the filled value: 10 basis
    points are 0.1%. A rate is a fraction a year.

    Attributes:
        source: Where the figures came from, in words: a market's defaults, or the user.
        fee_bps: Commission and exchange fees.
        slippage_bps: How much worse than the quoted price a fill is.
        sales_tax_bps: Tax on each sale.
        spread_share: How much of a bar's own `spread` a fill pays, where the data has one.
        rollover_bps: Further slippage around the FX rollover, on bars without a spread.
        borrow_rate: Paid on short positions that are held overnight.
        financing_rate: Paid on long and short positions that are held overnight.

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

    def scaled(self, factor: float) -> Self:
        """These costs with every charge multiplied by `factor`."""
        figures = self.model_dump(exclude={"source"})
        scaled = {name: figure * factor for name, figure in figures.items()}
        return type(self)(source=f"{factor:g} x {self.source}", **scaled)

    def describe(self) -> str:
        """The costs in one line of words."""
        extras = {
            f"{self.sales_tax_bps:g} bp tax on sales": self.sales_tax_bps,
            f"{self.spread_share:.0%} of the data's spread if it has one": self.spread_share,
            f"{self.rollover_bps:g} bp more around the 17:00 New York rollover": self.rollover_bps,
            f"{100 * self.borrow_rate:g}% a year to borrow": self.borrow_rate,
            f"{100 * self.financing_rate:g}% a year overnight": self.financing_rate,
        }
        usual = f"{self.fee_bps:g} bp fee and {self.slippage_bps:g} bp slippage a side"
        charged = [words for words, figure in extras.items() if figure]
        return f"{', '.join([usual, *charged])} ({self.source})"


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

    Example:
        >>> import alphasieve
        >>> metrics = alphasieve.backtest("examples/sma_crossover.yaml", "sample").metrics
        >>> print(f"Sharpe {metrics.sharpe:.2f}, worst fall {metrics.max_drawdown:.0%}")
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
