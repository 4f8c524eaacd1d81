"""A watchlist's candidates, grouped and drawn."""

from collections import defaultdict
from collections.abc import Sequence

from matplotlib.axes import Axes

from alphasieve.schemas.watchlist import DailyWatchlistDocument, StockCandidateObject
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, LOSS, Chart
from alphasieve.tools.text import ratio


def by_cluster(
    candidates: Sequence[StockCandidateObject],
) -> list[tuple[int | None, list[StockCandidateObject]]]:
    """The clusters of several stocks, in the order of their best, and then the rest together."""
    clusters: dict[int | None, list[StockCandidateObject]] = defaultdict(list)
    for stock in candidates:
        clusters[stock.correlation_cluster_id].append(stock)
    shared = {n: stocks for n, stocks in clusters.items() if n is not None and len(stocks) > 1}
    alone = [stock for stock in candidates if stock.correlation_cluster_id not in shared]
    return [*shared.items(), *([(None, alone)] if alone else [])]


def summary_rows(candidates: Sequence[StockCandidateObject]) -> list[tuple[str, ...]]:
    return [
        (
            stock.code,
            stock.status.replace("_", " ").lower(),
            f"{stock.gap:+.1%}",
            ratio(stock.relative_volume),
            str(stock.correlation_cluster_id or ""),
        )
        for stock in candidates
    ]


def shared_warnings(watchlist: DailyWatchlistDocument) -> list[str]:
    """Those that hold for every exchange, and so are said once."""
    warnings = [result.warnings for result in watchlist.analysis_results]
    return [w for first in warnings[:1] for w in first if all(w in other for other in warnings)]


def sparkline(stock: StockCandidateObject) -> Chart:
    """Recent closes, ending in the move that put the stock on the list."""
    pre_market = [] if stock.pre_market_high is None else [stock.last_price]
    prices = [*stock.recent_closes, *pre_market]

    def draw(axes: Axes) -> None:
        axes.plot(prices[:-1], color=FAINT)
        move = range(len(prices))[-2:]
        colour = GAIN if stock.gap > 0 else LOSS
        axes.plot(move, prices[-2:], "o-", color=colour, markevery=[-1], markersize=5)
        axes.margins(0.02, 0.1)
        axes.set_axis_off()

    return Chart(f"The last {len(stock.recent_closes)} closes, and the move", draw, height=76)
