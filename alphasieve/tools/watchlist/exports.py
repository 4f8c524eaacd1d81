"""A watchlist for a spreadsheet, and for TradingView."""

import re
from typing import Any

from alphasieve.schemas.watchlist import (
    DailyWatchlistDocument,
    ExchangeAnalysisResult,
    StockCandidateObject,
)
from alphasieve.schemas.watchlist_settings import Weights
from alphasieve.tools.reports.tables import csv_text

_NESTED = {"pipeline_scores", "catalyst_details", "recent_closes"}
_COLUMNS = (
    "session",
    "basis",
    "regime_code",
    *(name for name in StockCandidateObject.model_fields if name not in _NESTED),
    "total_score",
    *Weights.model_fields,
    "catalyst_type",
    "headline",
    "simulated",
)


def csv_of(document: DailyWatchlistDocument) -> str:
    """A row for each candidate."""
    rows = [
        _row(result, stock) | {"simulated": document.simulated}
        for result in document.analysis_results
        for stock in result.candidate_list
    ]
    return csv_text(rows, _COLUMNS)


def tradingview_list(document: DailyWatchlistDocument) -> str:
    """`EXCHANGE:SYMBOL`, with commas between."""
    symbols = (
        f"{result.exchange}:{_ticker(stock.code, result)}"
        for result in document.analysis_results
        for stock in result.candidate_list
    )
    return ",".join(dict.fromkeys(symbols)) + "\n"


def _row(result: ExchangeAnalysisResult, stock: StockCandidateObject) -> dict[str, Any]:
    row = stock.model_dump(exclude=_NESTED) | {s.name: s.value for s in stock.pipeline_scores}
    if news := stock.catalyst_details:
        row |= {"catalyst_type": news[0].type, "headline": news[0].headline}
    code = result.market_regime.regime_code
    return row | {"session": result.session, "basis": result.basis, "regime_code": code}


def _ticker(code: str, result: ExchangeAnalysisResult) -> str:
    """TradingView has no vendor's endings, and writes a class of shares after a dot."""
    suffix = result.settings.exchange(result.exchange).suffix or ".US"
    return re.sub(r"[^\w&]+", ".", code.upper().removesuffix(suffix))
