"""Scores, order, clusters and status. Code decides them, whoever classified the headlines."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from alphasieve.schemas.watchlist import (
    CandidateStatus,
    CatalystDetail,
    PipelineScore,
    StockCandidateObject,
)
from alphasieve.schemas.watchlist_settings import WatchlistSettings
from alphasieve.tools.arrays import Floats
from alphasieve.tools.watchlist.daily_bars import DailyBars

ScoreParts = Mapping[str, float | None]
MIN_RETURNS = 10


def scores_of(
    catalysts: Iterable[CatalystDetail],
    relative_volume: float | None,
    gap: float,
    clarity: float | None,
    settings: WatchlistSettings,
) -> ScoreParts:
    """Score each part from 0 to 1. The total is the weighted mean of the parts that are known."""
    rvol = None if relative_volume is None else min(relative_volume / settings.full_score_rvol, 1)
    parts = {
        "catalyst_score": max((settings.catalyst_scores[c.type] for c in catalysts), default=0),
        "rvol_score": rvol,
        "gap_score": min(abs(gap) / settings.full_score_gap, 1),
        "chart_clarity_score": clarity,
    }
    known = [(part, w) for name, w in settings.weights if (part := parts[name]) is not None]
    weight = sum(w for _, w in known)
    return parts | {"total_score": sum(part * w for part, w in known) / weight if weight else None}


def chart_clarity(closes: Floats, gap: float) -> float | None:
    """Half for how straight a path of closes is, half for how many its end has cleared.

    Straightness is Kaufman's efficiency ratio: the net change over the distance travelled.
    """
    if len(closes) < 3:
        return None
    travelled = np.abs(closes[1:] - closes[:-1]).sum()
    straightness = abs(closes[-1] - closes[0]) / travelled if travelled else 0
    cleared = np.count_nonzero((closes[-1] - closes[:-1]) * gap > 0) / (len(closes) - 1)
    return float(straightness + cleared) / 2


def precedence(symbol: str, gap: float, total: float | None) -> tuple[float, float, str]:
    """The key that sorts the best candidate first."""
    return -(total or 0), -abs(gap), symbol


def ranked(
    candidates: Iterable[StockCandidateObject], settings: WatchlistSettings
) -> tuple[StockCandidateObject, ...]:
    """Score the candidates by their headlines as now classified, sort them, and set statuses."""
    scored = [_scored(candidate, settings) for candidate in candidates]
    scored.sort(key=lambda c: precedence(c.code, c.gap, c.score()))
    judged: list[StockCandidateObject] = []
    for candidate in scored:
        status, reason = _status(candidate, judged, settings)
        judged.append(candidate.but(status=status, status_reason=reason))
    return tuple(judged)


def pipeline_scores(scores: ScoreParts) -> tuple[PipelineScore, ...]:
    return tuple(PipelineScore(name=name, value=value) for name, value in scores.items())


def _scored(stock: StockCandidateObject, settings: WatchlistSettings) -> StockCandidateObject:
    clarity = stock.score("chart_clarity_score")
    scores = scores_of(stock.catalyst_details, stock.relative_volume, stock.gap, clarity, settings)
    news = sorted(stock.catalyst_details, key=lambda c: -settings.catalyst_scores[c.type])
    return stock.but(pipeline_scores=pipeline_scores(scores), catalyst_details=news)


def _status(
    stock: StockCandidateObject, above: Sequence[StockCandidateObject], settings: WatchlistSettings
) -> tuple[CandidateStatus, str]:
    rvol, news = stock.relative_volume, stock.catalyst_details
    has_catalyst = bool(news) and (stock.score("catalyst_score") or 0) >= settings.in_play_catalyst
    facts = f"{'Down' if stock.gap < 0 else 'Up'} {abs(stock.gap):.1%} in {stock.moved_in}"
    if stock.adjusted_gap is not None and abs(stock.adjusted_gap) < abs(stock.gap) / 2 - 1e-4:
        why = f"but {stock.adjusted_gap:+.1%} once adjusted: a split or a dividend"
        return "Corporate_Action", f"{facts}, {why}."
    facts += "" if rvol is None else f" on {rvol:.1f} times the usual volume"
    kind = news[0].type.replace("_", " ").lower() if has_catalyst else None
    facts += f", with {kind} news." if kind else ", with no catalyst found."
    if round(abs(stock.gap), 12) >= settings.exhaustion_gap:
        return "Exhaustion", f"{facts} From {settings.exhaustion_gap:.0%} a move may be spent."
    for other in above:
        if (
            stock.correlation_cluster_id is not None
            and stock.correlation_cluster_id == other.correlation_cluster_id
            and stock.gap * other.gap > 0
        ):
            return "Same_Bet", f"{facts} It moves with {other.code}, which ranks higher."
    is_busy = rvol is not None and rvol >= settings.in_play_rvol
    return "In_Play" if has_catalyst or is_busy else "Watch", facts


def clusters_of(histories: Mapping[str, DailyBars], settings: WatchlistSettings) -> dict[str, int]:
    """Numbers from 1, in the order given. A stock with too few days to compare has none.

    Each stock joins the cluster with which its daily returns correlate best on average, if that
    is well enough. The average keeps a chain of look-alikes from joining everything.
    """
    import pandas as pd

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
