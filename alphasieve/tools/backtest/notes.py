"""What the reader of a backtest must be told beside its figures."""

import numpy as np

from alphasieve.schemas.backtest import Costs, LivePeriod, Metrics
from alphasieve.schemas.venue import Venue
from alphasieve.tools.backtest.bar_arrays import per_panel
from alphasieve.tools.backtest.costs import dropped_costs
from alphasieve.tools.backtest.liquidity import EVERY_CELL, mean_traded_price
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.text import counted, percent, ratio

_IN_WORDS = {
    "sales_tax_bps": "the tax on sales",
    "spread_share": "the data's spread",
    "rollover_bps": "the slippage at the rollover",
    "borrow_rate": "the fee to borrow for shorts",
    "financing_rate": "overnight financing",
    "margin_rate": "interest on borrowed cash",
}
_ADJUSTED_BEYOND = 0.02
"""How far outside a bar its turnover over its volume must be to show an adjustment."""


def fill_notes(metrics: Metrics) -> list[str]:
    """The orders that were not filled as the strategy asked."""
    notes = []
    if count := metrics.blocked_orders:
        notes.append(
            f"A halt or a price limit blocked {counted(count, 'order')}. A blocked entry is "
            "dropped. A blocked exit or rebalance waits for the first open that allows it."
        )
    if count := metrics.partial_orders:
        notes.append(
            f"The limit on the share of a bar's volume capped {counted(count, 'order')}, and the "
            "rest was carried over to later bars."
        )
    if count := metrics.capped_entries:
        notes.append(
            f"`max_position_size` was capped at the free cash in {counted(count, 'order')}, "
            "because entries do not borrow. For leverage, write a `weight` and give `max_leverage`."
        )
    if count := metrics.capped_rebalances:
        notes.append(
            f"The book was capped: it was scaled down to `max_leverage` at "
            f"{counted(count, 'rebalance')}. To allow more, raise that under `portfolio`."
        )
    return notes


def cost_notes(costs: Costs, venue: Venue, has_spread: bool) -> list[str]:
    """The market's own costs that are no longer charged."""
    dropped = dropped_costs(costs, venue, has_spread)
    if not dropped:
        return []
    names = ", ".join(f"{_IN_WORDS[name]} ({name}={figure:g})" for name, figure in dropped.items())
    return [f"A fee and a slippage together replace all costs, so these were dropped: {names}."]


def live_note(live: LivePeriod) -> str:
    metrics = live.metrics
    return (
        f"It could not trade until after {live.start}, and the figures count the time before as "
        f"flat. In the live period the Sharpe was {ratio(metrics.sharpe)} and the annual return "
        f"{percent(metrics.annual_return)}, and the benchmark gained "
        f"{percent(metrics.benchmark_return)}."
    )


def adjustment_note(panel: Panel, subject: str, as_written: bool = False) -> list[str]:
    """Say so if some prices are not the traded ones. `as_written` is for those of the file."""
    source = _written_adjustment(panel)
    if source is None and not as_written and _is_scaled(panel):
        source = "the written prices times `adj_close` / `close`"
    if source is None:
        return []
    return [f"{subject} are adjusted prices, not the traded ones: they are {source}."]


@per_panel
def _is_scaled(panel: Panel) -> bool:
    return panel.has("adj_close") and bool(
        (abs(panel.field("close") / panel.field("raw_close") - 1) > 1e-6).any()
    )


@per_panel
def _written_adjustment(panel: Panel) -> str | None:
    """What shows that the data's own prices were adjusted before it was read."""
    if panel.has("factor"):
        factors = panel.field("factor")
        # A column of that name may be the user's own score. An adjustment seldom changes.
        is_steady = (factors[1:] == factors[:-1]).sum() > (abs(np.diff(factors, axis=0)) > 0).sum()
        if is_steady and not (factors <= 0).any() and (abs(factors - 1) > 1e-6).any():
            return "the traded prices times `factor`"
    if panel.has("turnover"):
        mean, margin = mean_traded_price(panel, EVERY_CELL), 1 + _ADJUSTED_BEYOND
        outside = (mean > panel.field("raw_high") * margin) | (
            mean * margin < panel.field("raw_low")
        )
        if outside.sum() > panel.present.sum() / 10:
            return "as in the data, where `turnover` / `volume` shows the traded price"
    return None
