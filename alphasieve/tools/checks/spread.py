"""The check `spread`: were the fills at prices that a trader could have had?"""

import math

import numpy as np

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.backtest.window import Obstacles
from alphasieve.tools.checks.candidate import NO_EDGE, Candidate, Finding
from alphasieve.tools.checks.prints import Prints, prints_of
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.text import counted, percent

_BASIS_POINT = 1e-4
_LONGEST_DELAY = 20
_SMOOTHED = 0.2  # no liquid market's moves follow the last one as closely as this
_GIVE_THE_SPREAD = "add a `spread` column with the ask less the bid"


def check_spread(candidate: Candidate) -> Finding:
    strategy, source = candidate.traded, candidate.source
    prints = prints_of(source)
    panel = candidate.market.panel(strategy.timeframe, strategy.symbols)
    cells = _cells(source, panel)
    is_quoted = (source.field("spread")[cells] > 0) if source.has("spread") else np.False_
    repeats = prints.repeats[cells] & ~is_quoted & panel.present
    sag: Floats = np.zeros((1, 1))
    if prints.sag.size:
        sag = np.maximum(prints.sag[cells] - candidate.costs.rollover_bps * _BASIS_POINT, 0)
        sag *= ~is_quoted
    obstacles = Obstacles(sag, prints.no_purchase[cells], prints.no_sale[cells])
    is_hindered = any(part.any() for part in obstacles)
    if (is_hindered or repeats.any()) and candidate.edge is None:
        return NO_EDGE
    if is_hindered and (change := candidate.under(obstacles=obstacles)).is_gone:
        if sag.any():
            return Finding(
                "failed",
                f"Prices dip by up to {prints.sag.max() / _BASIS_POINT:.1f} bp around the 17:00 "
                "New York rollover and then recover, as a bid does while the spread is wide. When "
                f"fills pay for that, {change}. To settle it, {_GIVE_THE_SPREAD}.",
            )
        return Finding(
            "failed",
            "The edge comes from fills on bars whose price was stale or locked at a limit. When "
            f"those orders wait for a real trade, {change}. To settle it, use data that shows "
            "that such orders were filled, or trade symbols that are more liquid.",
        )
    if repeats.any():
        return _on_repeated_closes(candidate, prints, obstacles, repeats, cells[1])
    if is_quoted.any():
        return Finding("passed", "The data gives the spread, so none has to be estimated.")
    if prints.persistence > _SMOOTHED:
        return Finding(
            "warning",
            "Prices often stand still or follow their last move, as stale or smoothed prices do. "
            "Make sure that the opens are prices at which you could trade.",
        )
    return Finding("passed", "Orders fill at later trades than the one that made the signal.")


def _on_repeated_closes(
    candidate: Candidate, prints: Prints, obstacles: Obstacles, repeats: Bools, columns: Ints
) -> Finding:
    halves = prints.half_spread[columns] * repeats
    spread, share = 2 * halves[repeats].mean(), repeats.sum() / candidate.run.panel.present.sum()
    cause = (
        f"Opens repeat the last close on {percent(share)} of the bars, and there an order "
        "fills at the print that made its signal."
    )
    if not spread:
        return Finding("passed", f"{cause} But the prices show no bounce and no staleness.")
    paid = candidate.under(obstacles=obstacles._replace(slippage=obstacles.slippage + halves))
    paying = f"At the spread of {spread / _BASIS_POINT:.1f} bp that the prices imply, {paid}."
    if not paid.is_gone:
        return Finding("warning" if paid.is_halved else "passed", f"{cause} {paying}")
    delay = _delay(candidate, prints.persistence)
    late = candidate.under(delay=delay, obstacles=obstacles)
    finding = f"{cause} {paying} With orders {counted(delay, 'bar')} late, {late}."
    if late.is_gone:
        return Finding(
            "failed",
            f"{finding} That is how a bounce between bid and ask, or a stale price, looks. To "
            f"settle it, use data whose opens are trades of their own, or {_GIVE_THE_SPREAD}.",
        )
    return Finding(
        "warning", f"{finding} So the edge is no bounce, but it needs a narrower spread."
    )


def _delay(candidate: Candidate, persistence: float) -> int:
    """One bar, or as many as stale prices need until their error could explain no edge."""
    t = candidate.edge.t_statistic if candidate.edge else 1.0
    bars = math.log(t) / -math.log(min(persistence, 0.99)) if persistence > 0 else 1
    length = candidate.traded.timeframe.seconds / candidate.source.timeframe.seconds
    return min(max(math.ceil(bars / length), 1), _LONGEST_DELAY)


def _cells(source: Panel, panel: Panel) -> tuple[Ints, Ints]:
    """For each bar of the panel, the bar of the source that it opens with."""
    times = source.times if panel.timeframe.is_intraday else source.sessions
    rows = np.minimum(np.searchsorted(times, panel.times), len(times) - 1)
    return rows[:, None], np.searchsorted(source.symbols, panel.symbols)
