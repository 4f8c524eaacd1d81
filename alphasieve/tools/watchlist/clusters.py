"""Stocks that move together, and so are one bet."""

from collections.abc import Mapping

import pandas as pd

from alphasieve.schemas.watchlist_settings import WatchlistSettings
from alphasieve.tools.watchlist.history import History

MIN_RETURNS = 10


def clusters_of(histories: Mapping[str, History], settings: WatchlistSettings) -> dict[str, int]:
    """Numbers from 1, in the order given. A stock with too few days to compare has none.

    Each stock joins the cluster with which its daily returns correlate best on average, if that
    is well enough. The average keeps a chain of look-alikes from joining everything.
    """
    recent = slice(-settings.cluster_days - 1, None)
    returns = {
        symbol: pd.Series(history["close"][recent], history.days[recent]).pct_change()
        for symbol, history in histories.items()
        if len(history) > MIN_RETURNS
    }
    correlations = pd.DataFrame(returns).corr(min_periods=MIN_RETURNS).fillna(0).to_numpy()
    clusters: list[list[int]] = []
    for stock in range(len(returns)):
        likeness = [correlations[stock, members].mean() for members in clusters]
        if likeness and max(likeness) >= settings.cluster_correlation:
            clusters[likeness.index(max(likeness))].append(stock)
        else:
            clusters.append([stock])
    symbols = list(returns)
    return {symbols[s]: number for number, members in enumerate(clusters, 1) for s in members}
