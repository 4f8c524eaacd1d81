"""The checks `costs` and `capacity`: is the edge still there when trading is paid for in full?"""

import numpy as np

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.market_costs import MARKET_COSTS
from alphasieve.schemas.remedies import Notice, Option
from alphasieve.tools.backtest import Backtest, costs_for
from alphasieve.tools.backtest.liquidity import traded_units, volatility
from alphasieve.tools.checks.candidate import NO_EDGE, Candidate, Finding
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.text import percent

_SIZE = {"capital", "impact", "max_participation"}
_BROKERS = ("fee_bps", "slippage_bps")  # these may be far below the market's, and even 0
_NOTHING_LEFT = 0.1  # of the alpha of small orders


def check_costs(candidate: Candidate) -> Finding:
    costs, market = candidate.costs, candidate.market
    usual = MARKET_COSTS[market.venue.market]
    given = costs.model_dump(exclude={"source"}) | {"margin_rate": costs.interest_rate()}
    own = {**usual.figures, "margin_rate": usual.margin_rate}
    if "spread" not in market.fields:
        del own["spread_share"]
    lowered = [name for name, figure in own.items() if given[name] < figure]
    if not lowered:
        return Finding("passed", f"No cost is below what is usual in the {usual.name} market.")
    if candidate.edge is None:
        return NO_EDGE

    def raised(names: list[str]) -> tuple[bool, str]:
        """Those costs go back to the market's own, with its past taxes."""
        kept = {
            n: x for n, x in given.items() if n not in names and x != own.get(n) and x is not None
        }
        kept = {n: x for n, x in kept.items() if costs.capital or n not in _SIZE}
        change = candidate.under(costs=costs_for(market.venue, costs=kept))
        return change.is_gone, f"With the {usual.name} market's own {', '.join(names)}, {change}."

    dropped = [name for name in lowered if not given[name] and name not in _BROKERS]
    is_gone, finding = raised(dropped or lowered)
    if dropped and is_gone:
        remedy = Notice(
            " The edge comes from costs that were left out. To settle it, run again with the "
            "market's costs, and change only those that you know, as in ",
            Option("cost", f"fee_bps={costs.fee_bps:g}"),
            ".",
        )
        return Finding("failed", finding + remedy)
    if dropped and dropped != lowered:
        is_gone, finding = raised(lowered)
    if is_gone:
        return Finding("warning", f"{finding} The edge is there only at the costs that you gave.")
    return Finding("passed", finding)


def check_capacity(candidate: Candidate) -> Finding:
    costs = candidate.costs
    small = candidate
    if costs.capital:
        small = Candidate(
            candidate.fitted, candidate.market, costs.but(capital=None), candidate.start
        )
    if small.edge is None:
        return NO_EDGE
    try:
        impact = costs.impact * _impact_a_year(small.run)
    except DataError:
        return Finding("warning", "This cannot be checked: the data does not say how much traded.")
    if not impact > 0:
        return Finding("warning", "This cannot be checked: no order has any impact.")
    alpha = small.edge.alpha
    half = float(f"{(alpha / 2 / impact) ** 2:.2g}")
    finding = (
        f"Impact takes half of the alpha at a capital of about {half:,.0f}, in the currency of "
        "the prices."
    )
    if not costs.capital:
        return Finding("passed", finding)
    left = edge.alpha if (edge := candidate.returns.edge()) else 0.0
    finding += f" At {costs.capital:,.0f}, {percent(left)} a year is left of {percent(alpha)}."
    if left <= _NOTHING_LEFT * alpha:
        remedy = Notice(" To settle it, run again with a smaller ", Option("capital"), ".")
        return Finding("failed", finding + remedy)
    return Finding("warning" if left < alpha / 2 else "passed", finding)


def _impact_a_year(run: Backtest) -> float:
    """The share of equity that impact would take at a capital of 1. It grows as the square root."""
    panel, rows = run.panel, slice(run.first_row, run.first_row + len(run.equity))
    close, volume, sizes = hold(panel.field("close")), traded_units(panel), volatility(panel)
    equity, total = np.where(run.equity > 0, run.equity, np.nan), 0.0
    for column, weights in enumerate(run.weights.T):
        price, traded = close[rows, column], volume[rows, column]
        units = np.abs(np.diff(np.nan_to_num(weights * equity / price), prepend=0)) / equity
        share = units / np.where(traded > 0, traded, np.nan)
        total += np.nansum(units * price * sizes[rows, column] * np.sqrt(share))
    times = panel.times[rows]
    return float(total / ((times[-1] - times[0]) / np.timedelta64(365, "D")))
