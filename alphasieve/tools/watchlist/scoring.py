"""Stored watchlists against what followed: did the picks move more than the others?"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from itertools import product
from operator import attrgetter
from statistics import fmean
from typing import Literal

import numpy as np

from alphasieve.schemas.errors import DataError, explain
from alphasieve.schemas.record import now
from alphasieve.schemas.watchlist import (
    DailyWatchlistDocument,
    ExchangeAnalysisResult,
    GroupComparison,
    ListScore,
    Movement,
    WatchlistScore,
)
from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.market import Market
from alphasieve.tools.watchlist.context import ExchangeView, WatchlistRun, clock_at
from alphasieve.tools.watchlist.daily_bars import daily_bars_of, liquidity_of, minutes_missing
from alphasieve.tools.watchlist.movers import stocks_of

_GROUPS: tuple[Literal["rest", "gap_ranking"], ...] = ("rest", "gap_ranking")
_FEWEST_DAYS = 10  # for a t statistic


def score_watchlists(
    documents: Iterable[DailyWatchlistDocument], market: Market, top: int
) -> WatchlistScore:
    """Compare each list's top candidates with the largest gaps, and with other liquid stocks."""
    lists, unscored = [], []
    for document in documents:
        for result in document.analysis_results:
            try:
                lists.append(_score(document.id, result, market, top))
            except DataError as error:
                unscored.append(f"{document.id}, {result.exchange}: {explain(error)}")
    if not lists:
        raise DataError("\n".join(["No list can be scored.", *unscored[:10]]))
    # A list made at the weekend and one made on Monday morning are for the same session.
    sessions = {(score.exchange, score.session): score for score in lists}
    comparisons = tuple(_comparisons(list(sessions.values())))
    return WatchlistScore(
        top=top, comparisons=comparisons, lists=tuple(lists), unscored=tuple(unscored)
    )


def _score(key: str, result: ExchangeAnalysisResult, market: Market, top: int) -> ListScore:
    as_of = result.market_regime.timestamp
    view = WatchlistRun(market, as_of, True, result.settings).view_of(result.exchange)
    picks = [stock.code for stock in result.candidate_list[:top]]
    if not picks:
        raise DataError("It has no candidates.")
    if view.clock.now > view.clock.opens[-1]:
        raise DataError("It was made after the open, when part of the move was known.")
    movements, liquid = _movements(view)
    groups = {
        "picks": picks,
        "gap_ranking": result.gap_ranking[:top],
        "rest": sorted(liquid.difference(picks)),
    }
    means = {}
    for name, symbols in groups.items():
        if not (known := [movements[symbol] for symbol in symbols if symbol in movements]):
            who = name.replace("_", " ")
            raise DataError(f"The data has no bars of {result.session} for the {who}.")
        means[name] = _mean(known)
    return ListScore(watchlist=key, exchange=result.exchange, session=result.session, **means)


def _movements(view: ExchangeView) -> tuple[Mapping[str, Movement], set[str]]:
    """How each stock moved in the session, and which were liquid before it."""
    market, clock = view.market, view.clock
    closing: datetime = clock.closes[-1].item().replace(tzinfo=UTC)
    if closing > now():
        raise DataError(f"The session of {clock.session} is not over.")
    symbols, _ = stocks_of(view)
    before = daily_bars_of(market, symbols, clock)
    after = daily_bars_of(market, before, clock_at(view.exchange.calendar, closing))
    traded = {symbol: days for symbol, days in after.items() if days.last_day == clock.sessions[-1]}
    if missing := minutes_missing(traded, clock.closes[-1]):
        raise DataError(
            f"The bars of {clock.session} stop {missing} minutes before its close. Fetch the rest."
        )
    movements, liquid = {}, set()
    for symbol, history in traded.items():
        opening, high, low, close = (history[p][-1] for p in ("open", "high", "low", "close"))
        liquidity = liquidity_of(before[symbol], view.settings)
        if liquidity.is_liquid:
            liquid.add(symbol)
        # An ATR is in the prices of its own series, so both go through shares of the price.
        usual = liquidity.atr / before[symbol]["close"][-1] if liquidity.atr else None
        spread = (high - low) / opening
        movements[symbol] = Movement(
            range=spread,
            range_in_atrs=spread / usual if usual else None,
            open_to_close=abs(close / opening - 1),
        )
    return movements, liquid


def _mean(movements: Sequence[Movement]) -> Movement:
    in_atrs = [m.range_in_atrs for m in movements if m.range_in_atrs is not None]
    return Movement(
        range=fmean(m.range for m in movements),
        range_in_atrs=fmean(in_atrs) if in_atrs else None,
        open_to_close=fmean(m.open_to_close for m in movements),
    )


def _comparisons(lists: Sequence[ListScore]) -> Iterator[GroupComparison]:
    for measure, group in product(Movement.model_fields, _GROUPS):
        figures = attrgetter("session", f"picks.{measure}", f"{group}.{measure}")
        if rows := [row for row in map(figures, lists) if None not in row]:
            sessions, picks, others = zip(*rows, strict=True)
            leads = np.subtract(picks, others).round(12)  # the same stocks in another order tie
            yield GroupComparison(
                measure=measure,
                against=group,
                picks=fmean(picks),
                others=fmean(others),
                wins=int((leads > 0).sum()),
                losses=int((leads < 0).sum()),
                t_statistic=_t_statistic(sessions, leads),
            )


def _t_statistic(sessions: Sequence[date], leads: Floats) -> float | None:
    """The t statistic of the mean lead. Exchanges move together, so a day counts once."""
    _, day = np.unique(np.array(sessions, "datetime64[D]"), return_inverse=True)
    daily = np.bincount(day, leads) / np.bincount(day)
    if len(daily) < _FEWEST_DAYS or not daily.std():
        return None
    return float(daily.mean() / daily.std(ddof=1) * math.sqrt(len(daily)))
