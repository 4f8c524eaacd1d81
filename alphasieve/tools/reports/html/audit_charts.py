"""The charts of an audit: how each series grew, and where it stands against luck."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from alphasieve.schemas.audit import Audit
from alphasieve.tools.audit.history import History
from alphasieve.tools.audit.luck import luck_at
from alphasieve.tools.reports.html.campaign_charts import against_luck
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, SEAL, Chart
from alphasieve.tools.reports.html.track import drawdown, growth, thinned
from alphasieve.tools.reports.html.track_charts import STAKE, fill_drawdown, time_axis, value_axis

MOST_DRAWN = 30


def growth_chart(audit: Audit, histories: Sequence[History]) -> Chart:
    """The best series, what is left of it after its loadings, and some of the others."""
    by_name = {history.name: history for history in histories}
    best, *others = (by_name[series.name] for series in audit.best_first())
    # Spread evenly over the ranking, so that the chart does not show only the winners.
    others = others[:: len(others) // MOST_DRAWN + 1]
    lines = [(other, other.returns, FAINT, 0.6) for other in others]
    lines += [(best, best.active, SEAL, 1.2)] if best.moving_factors else []
    lines.append((best, best.returns, GAIN, 1.6))

    def draw(above: Axes, below: Axes) -> None:
        curves = [STAKE * growth(returns)[1:] for _, returns, _, _ in lines]
        for (history, _, colour, width), curve in zip(lines, curves, strict=True):
            kept = thinned(curve)
            above.plot(history.times[kept], curve[kept], color=colour, linewidth=width)
        value_axis(above, np.concatenate(curves))
        fill_drawdown(below, best.times, drawdown(growth(best.returns))[1:])
        time_axis(below)
        below.margins(x=0)

    return Chart("The growth of each series, and the drawdown of the best", draw, 430, (5, 2))


def luck_chart(audit: Audit) -> Chart:
    ranked = audit.best_first()
    found = [series.t_statistic or 0 for series in ranked]
    return against_luck(
        found,
        ("Best" if len(ranked) > 1 else "This series", found[0]),
        audit.t_needed,
        lambda t: luck_at(t, ranked[0].degrees_of_freedom, audit.independent_trials),
        "t statistic of alpha",
        "The series against the best that luck gives",
    )
