"""The test on the sealed bars."""

from alphasieve.schemas.backtest import Metrics
from alphasieve.tools.evidence.alpha import MIN_DAYS
from alphasieve.tools.text import chance, counted, percent

MIN_HOLDOUT_DAYS = MIN_DAYS + 1
MIN_HOLDOUT_TRADES = 10


def shortfalls(metrics: Metrics, p_value: float | None, level: float) -> tuple[str, ...]:
    """Each condition of a confirmation that a holdout run fails."""
    found = []
    if p_value is None:
        found.append("its returns were too few or too flat to test")
    elif p_value > level:
        found.append(
            f"luck gives such an alpha {chance(p_value)} of the time, and the limit was "
            f"{chance(level)}"
        )
    if metrics.total_return <= 0:
        found.append(f"it returned {percent(metrics.total_return)} after costs")
    if metrics.total_trades < MIN_HOLDOUT_TRADES:
        found.append(
            f"it made {counted(metrics.total_trades, 'trade')}, and it takes {MIN_HOLDOUT_TRADES} "
            "to judge"
        )
    return tuple(found)
