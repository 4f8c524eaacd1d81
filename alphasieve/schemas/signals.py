"""What a stored strategy would hold next, and how it has done since it was frozen."""

from typing import Literal

from alphasieve.schemas.backtest import Order, Side
from alphasieve.schemas.record import Instant, Keyed, Record


class Position(Record):
    symbol: str
    side: Side
    weight: float
    """A share of equity."""
    action: Literal["hold", "enter", "rebalance"]
    stop_price: float | None = None
    target_price: float | None = None
    """Both in prices as written. For an entry they follow from its fill, so are not known yet."""
    entry_stop: float | None = None
    entry_limit: float | None = None
    """With one of these, the position is entered only if the next bar reaches that price."""


class Signals(Keyed):
    """One line of the log. It is written once for each bar, and never changed."""

    experiment: str
    logged_at: Instant
    dataset: str
    as_of: str
    """The last bar, whose close the decisions were made at."""
    through: Instant
    positions: tuple[Position, ...]
    """After the next open."""
    orders: tuple[Order, ...]


class Forward(Record):
    """Simulated results on the bars that came after the strategy was frozen."""

    since: Instant
    days: int
    total_return: float
    benchmark_return: float
    expected_from: Literal["holdout", "validation"]
    expected_return: float
    expected_range: tuple[float, float]
    """Where 19 in 20 such periods would fall, if it still behaved as it did there."""


class SignalsResult(Signals):
    strategy_name: str
    verdict: str | None
    """That of the latest test of this strategy on the holdout, if it had one."""
    forward: Forward | None
    """`None` until a day has passed since it was frozen."""
    logged: int
    """How many bars the log now covers."""
    notes: tuple[str, ...]
