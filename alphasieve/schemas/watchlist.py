"""The daily watchlist: the document and its score."""

from datetime import date
from typing import Literal

from alphasieve.schemas.record import Instant, Keyed, Record
from alphasieve.schemas.usage import Usage
from alphasieve.schemas.watchlist_settings import (
    CatalystType,
    WatchlistSettings,
)

VixState = Literal["Low_Volatility", "Medium_Volatility", "High_Volatility", "Extreme_Volatility"]
AdxState = Literal["Ranging_Market", "Trending_Market", "Trend_Exhaustion"]
TimeOfDayState = Literal["Pre_Market", "Opening_Hour", "Midday_Lull", "Closing_Hour", "Closed"]
CandidateStatus = Literal["In_Play", "Watch", "Same_Bet", "Exhaustion", "Corporate_Action"]
Basis = Literal["pre_market", "previous_session"]


class MarketRegimeState(Record):
    exchange: str
    vix_value: float | None
    vix_state: VixState | None
    adx_value: float | None
    adx_state: AdxState | None
    time_of_day_state: TimeOfDayState
    regime_code: str
    timestamp: Instant
    """The time as of which these readings were taken."""
    proxy: str | None
    """The symbol whose ADX it is."""
    note: str | None = None
    """Written by a language model, if one was used."""


class PipelineScore(Record):
    name: str
    value: float | None


class CatalystDetail(Record):
    type: CatalystType
    headline: str
    source: str | None
    timestamp: str
    """When it was published: UTC, or the date where the data has no more."""


class StockCandidateObject(Record):
    code: str
    name: str | None
    exchange: str
    sector: str | None
    industry: str | None
    adjusted_close: float
    """The latest close as the data has it. No split or dividend had adjusted it by that time."""
    market_capitalization: float | None
    pre_market_high: float | None
    pre_market_low: float | None
    pre_market_volume: float | None
    last_price: float
    gap: float
    """The change since the last close. Without pre-market bars, the previous session's change."""
    adjusted_gap: float | None
    """That change by `adj_close`, which a split or a dividend does not enter."""
    relative_volume: float | None
    atr: float | None
    average_traded_value: float | None
    status: CandidateStatus
    status_reason: str
    correlation_cluster_id: int | None
    pipeline_scores: tuple[PipelineScore, ...]
    catalyst_details: tuple[CatalystDetail, ...]
    recent_closes: tuple[float, ...]
    explanation: str | None = None
    """Written by a language model, if one was used."""

    @property
    def moved_in(self) -> str:
        return "the previous session" if self.pre_market_high is None else "the pre-market"

    def score(self, name: str = "total_score") -> float | None:
        return next(score.value for score in self.pipeline_scores if score.name == name)


class ExchangeAnalysisResult(Record):
    market_regime: MarketRegimeState
    candidate_list: tuple[StockCandidateObject, ...]
    session: date
    """The trading day that the list is for."""
    timezone: str
    basis: Basis
    symbols_scanned: int
    movers: int
    liquid_movers: int
    gap_ranking: tuple[str, ...]
    """The liquid movers by the size of their gap alone, which the list is scored against."""
    warnings: tuple[str, ...]
    settings: WatchlistSettings
    assessor: str = "rules"
    """Who classified the headlines: `rules`, or a model."""
    usage: Usage | None = None

    @property
    def exchange(self) -> str:
        return self.market_regime.exchange


class ExchangeFailure(Record):
    exchange: str
    cause: str


class DailyWatchlistDocument(Keyed):
    """One day's watchlist for one dataset, with a list of candidates for each exchange.

    A later run on the same day adds its exchanges to the stored document.

    Attributes:
        id: The key under which the document is stored.
        dataset: The name or the path of the data that was scanned.
        simulated: Whether the data is made up, so that no stock in the list is real.
        day: The first day that was not yet over when the list was made.
        replay: Whether it was made for a past time. It is stored apart from that day's live list.
        analysis_timestamp_utc: The time as of which the latest run looked at the data.
        exchanges_scanned: Every exchange that was asked for, including those that failed.
        analysis_results: The market regime and the ranked candidates of each exchange.
        errors: The exchanges that could not be scanned, and why.

    Example:
        >>> import asyncio
        >>> import alphasieve
        >>> document = asyncio.run(alphasieve.build_watchlist(["NASDAQ"], data="simulated"))
        >>> for result in document.analysis_results:
        ...     codes = [stock.code for stock in result.candidate_list]
    """

    dataset: str
    simulated: bool
    day: date
    replay: bool
    analysis_timestamp_utc: Instant
    exchanges_scanned: tuple[str, ...]
    analysis_results: tuple[ExchangeAnalysisResult, ...]
    errors: tuple[ExchangeFailure, ...]


class Movement(Record):
    """How far a group of stocks moved in a session, on average."""

    range: float
    """The high minus the low, as a share of the open."""
    range_in_atrs: float | None
    """The high minus the low, divided by the stock's ATR of that morning."""
    open_to_close: float
    """The size of the move from open to close, up or down, as a share of the open."""


class ListScore(Record):
    """How the stocks of one exchange's list moved in the session that it was made for."""

    watchlist: str
    exchange: str
    session: date
    picks: Movement
    gap_ranking: Movement
    rest: Movement


class GroupComparison(Record):
    """The picks compared with another group of stocks, over all the scored lists."""

    measure: str
    against: Literal["rest", "gap_ranking"]
    picks: float
    others: float
    wins: int
    losses: int
    t_statistic: float | None


class WatchlistScore(Record):
    top: int
    comparisons: tuple[GroupComparison, ...]
    lists: tuple[ListScore, ...]
    unscored: tuple[str, ...]
    """Each list that was left out, and why."""
