"""The scan of one exchange: find the movers, keep the liquid ones, and enrich the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.watchlist import (
    CatalystDetail,
    ExchangeAnalysisResult,
    StockCandidateObject,
)
from alphasieve.tools.text import listing, shortened
from alphasieve.tools.watchlist.catalysts import catalysts_of
from alphasieve.tools.watchlist.context import ExchangeView
from alphasieve.tools.watchlist.daily_bars import DailyBars, Liquidity, daily_bars_of, liquidity_of
from alphasieve.tools.watchlist.movers import Move, Moves, find_moves, stocks_of
from alphasieve.tools.watchlist.ranking import (
    MIN_RETURNS,
    ScoreParts,
    chart_clarity,
    clusters_of,
    pipeline_scores,
    precedence,
    ranked,
    scores_of,
)
from alphasieve.tools.watchlist.regime import Regime


@dataclass(frozen=True)
class _LiquidMover:
    move: Move
    history: DailyBars
    liquidity: Liquidity
    catalysts: Sequence[CatalystDetail]
    scores: ScoreParts


def scan(view: ExchangeView, regime: Regime) -> ExchangeAnalysisResult:
    settings = view.settings
    symbols, assumed = stocks_of(view)
    found = _with_known_volumes(find_moves(view, symbols))
    movers = {
        move.symbol: move
        for move in found.moves
        # Rounded, so that a gap which is 2% on paper is 2%.
        if round(abs(move.gap), 12) >= settings.min_gap
        and (move.volume is None or move.volume >= settings.min_volume)
    }
    histories = daily_bars_of(view.market, movers, view.clock)
    liquid = list(_liquid_movers(view, movers, histories))
    liquid.sort(key=lambda p: precedence(p.move.symbol, p.move.gap, p.scores["total_score"]))
    best = liquid[: settings.top]
    clusters = clusters_of({p.move.symbol: p.history for p in best}, settings)
    candidates = [_candidate(view, p, clusters.get(p.move.symbol)) for p in best]
    by_gap = sorted(precedence(p.move.symbol, p.move.gap, None) for p in liquid)
    notes = (*view.warnings, *regime.warnings, *assumed, *found.warnings)
    return ExchangeAnalysisResult(
        market_regime=regime.state,
        candidate_list=ranked(candidates, settings),
        session=view.clock.session,
        timezone=view.clock.venue.timezone,
        basis=found.basis,
        symbols_scanned=len(found.moves),
        movers=len(movers),
        liquid_movers=len(liquid),
        gap_ranking=tuple(symbol for *_, symbol in by_gap[: settings.top]),
        warnings=(*notes, *_missing_data(view, best, histories)),
        settings=settings,
    )


def _with_known_volumes(found: Moves) -> Moves:
    """Some vendors write 0 for the volume of every pre-market bar."""
    if any(move.volume for move in found.moves):
        return found
    moves = [replace(move, volume=None) for move in found.moves]
    warning = "The latest bars have no volume, so min_volume was not applied."
    return Moves(found.basis, moves, [*found.warnings, warning])


def _liquid_movers(
    view: ExchangeView, movers: Mapping[str, Move], histories: Mapping[str, DailyBars]
) -> Iterator[_LiquidMover]:
    settings, catalysts = view.settings, catalysts_of(view, movers)
    for symbol, history in histories.items():
        if (liquidity := liquidity_of(history, settings)).is_liquid:
            move, news, path = movers[symbol], catalysts.get(symbol, []), history["close"]
            if move.high is not None:
                # The gap, not the price, carries over: the days may be adjusted differently.
                path = np.append(path[-settings.chart_days :], path[-1] * (1 + move.gap))
            clarity = chart_clarity(path[-settings.chart_days - 1 :], move.gap)
            scores = scores_of(news, move.relative_volume, move.gap, clarity, settings)
            yield _LiquidMover(move, history, liquidity, news, scores)


def _candidate(
    view: ExchangeView, mover: _LiquidMover, cluster: int | None
) -> StockCandidateObject:
    """Build a candidate. Its status is set later, because it depends on the others."""
    move, liquidity = mover.move, mover.liquidity
    profile = view.market.profiles.get(move.symbol, Profile())
    return StockCandidateObject(
        code=move.symbol,
        name=profile.name and shortened(profile.name, 100),
        exchange=view.name,
        sector=profile.sector and shortened(profile.sector, 100),
        industry=profile.industry and shortened(profile.industry, 100),
        adjusted_close=move.close,
        market_capitalization=profile.shares * move.close if profile.shares else profile.market_cap,
        pre_market_high=move.high,
        pre_market_low=move.low,
        pre_market_volume=None if move.high is None else move.volume,
        last_price=move.last_price,
        gap=move.gap,
        adjusted_gap=move.adjusted_gap,
        relative_volume=move.relative_volume,
        atr=liquidity.atr,
        average_traded_value=liquidity.traded_value,
        status="Watch",
        status_reason="",
        correlation_cluster_id=cluster,
        pipeline_scores=pipeline_scores(mover.scores),
        catalyst_details=tuple(mover.catalysts),
        recent_closes=tuple(mover.history["close"][-view.settings.chart_days :].tolist()),
    )


def _missing_data(
    view: ExchangeView, best: Sequence[_LiquidMover], histories: Mapping[str, DailyBars]
) -> Iterator[str]:
    """Warn of what the data could not tell about the movers."""
    settings = view.settings
    lacking = {
        f"No ATR, with under {settings.atr_days + 1} days of history": [
            symbol for symbol, history in histories.items() if len(history) <= settings.atr_days
        ],
        f"Liquidity is estimated from the days there are, under {settings.volume_days}": [
            symbol for symbol, history in histories.items() if len(history) < settings.volume_days
        ],
        f"No cluster, with under {MIN_RETURNS + 1} days of history": [
            p.move.symbol for p in best if len(p.history) <= MIN_RETURNS
        ],
        "No daily volume, so the traded value was not checked": [
            p.move.symbol for p in best if p.liquidity.traded_value is None
        ],
        "No usual volume to compare with": [
            p.move.symbol for p in best if p.move.volume and not p.move.usual_volume
        ],
    }
    yield from (f"{what}: {listing(who, 5)}." for what, who in lacking.items() if who)
    if best and not view.market.news.known_by(view.clock.now, view.clock.today):
        yield "The data has no news, so no catalyst could be found."
