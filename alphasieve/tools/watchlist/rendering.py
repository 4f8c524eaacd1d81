"""A watchlist as text and rows: for the terminal, Markdown, a spreadsheet and TradingView."""

import re
from collections.abc import Iterator
from typing import Any
from zoneinfo import ZoneInfo

from alphasieve.schemas.watchlist import (
    DailyWatchlistDocument,
    ExchangeAnalysisResult,
    MarketRegimeState,
    StockCandidateObject,
    WatchlistScore,
)
from alphasieve.schemas.watchlist_settings import Weights
from alphasieve.tools.reports.summaries import table, text
from alphasieve.tools.reports.tables import csv_text
from alphasieve.tools.text import counted, ratio, usage_text

_MEASURES = {
    "range": ("Range", ".2%"),
    "range_in_atrs": ("Range in ATRs", ".2f"),
    "open_to_close": ("Open to close", ".2%"),
}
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


def watchlist_summary(document: DailyWatchlistDocument) -> str:
    parts = [f"## {text(title(document))}"]
    for result in document.analysis_results:
        parts += [
            f"### {text(heading(result))}",
            *map(text, introduction(result)),
            table(*candidate_table(result)),
            "\n".join(f"- **{text(code)}** {text(why)}" for code, why in reasons(result)),
            *map(text, footnotes(result)),
        ]
    return "\n\n".join(filter(None, [*parts, *map(text, ending(document))]))


def title(document: DailyWatchlistDocument) -> str:
    data = "simulated data: no stock here is real" if document.simulated else document.dataset
    return f"Watchlist for {document.day}{' (replay)' if document.replay else ''} on {data}"


def heading(result: ExchangeAnalysisResult) -> str:
    local = result.market_regime.timestamp.astimezone(ZoneInfo(result.timezone))
    return f"{result.exchange} as of {local:%Y-%m-%d %H:%M %Z}: {result.market_regime.regime_code}"


def introduction(result: ExchangeAnalysisResult) -> list[str]:
    regime = result.market_regime
    note = [f"Note by a language model: {regime.note}"] if regime.note else []
    return [f"{regime_line(regime)}. {funnel(result)}.", *note]


def regime_line(regime: MarketRegimeState) -> str:
    readings = {
        "VIX": (regime.vix_value, regime.vix_state),
        f"{regime.proxy} ADX" if regime.proxy else "ADX": (regime.adx_value, regime.adx_state),
    }
    parts = [
        f"{name} {ratio(value)}" + (f" ({_words(state)})" if state else "")
        for name, (value, state) in readings.items()
    ]
    return ", ".join([*parts, _words(regime.time_of_day_state)])


def funnel(result: ExchangeAnalysisResult) -> str:
    scanned = f"{counted(result.symbols_scanned, 'stock')} scanned"
    if not result.movers:
        return f"{scanned}, no movers"
    movers = f"{counted(result.movers, 'mover')}, {result.liquid_movers:,} liquid"
    return f"{scanned}, {movers}, {len(result.candidate_list)} listed"


def candidate_table(result: ExchangeAnalysisResult) -> tuple[list[str], list[list[str]]]:
    is_pre_market = result.basis == "pre_market"
    move = ["Gap", "Low", "High"] if is_pre_market else ["Change"]
    rows = [
        [
            stock.code,
            stock.status,
            ratio(stock.score()),
            ratio(stock.last_price),
            f"{stock.gap:+.1%}",
            *(map(ratio, (stock.pre_market_low, stock.pre_market_high)) if is_pre_market else ()),
            ratio(stock.relative_volume),
            str(stock.correlation_cluster_id or ""),
        ]
        for stock in result.candidate_list
    ]
    return ["Code", "Status", "Score", "Last", *move, "RVOL", "Cluster"], rows


def reasons(result: ExchangeAnalysisResult) -> Iterator[tuple[str, str]]:
    """Each candidate's code, and on one line why it is there."""
    for stock in result.candidate_list:
        parts = [f"({stock.name})" if stock.name else "", stock.status_reason]
        if stock.score("catalyst_score"):
            parts.append(f'"{stock.catalyst_details[0].headline}"')
        if stock.explanation:
            parts.append(f"By a language model: {stock.explanation}")
        yield stock.code, " ".join(" ".join(parts).split())


def footnotes(result: ExchangeAnalysisResult) -> list[str]:
    spent = [f"Language models: {usage_text(result.usage)}."] if result.usage else []
    return [*(f"Warning: {warning}" for warning in result.warnings), *spent]


def ending(document: DailyWatchlistDocument) -> list[str]:
    failures = [f"{error.exchange} failed: {error.cause}" for error in document.errors]
    return [*failures, f"Stored as watchlist {document.id}."]


def score_table(score: WatchlistScore) -> tuple[list[str], list[list[str]]]:
    rows = []
    for row in score.comparisons:
        measure, style = _MEASURES[row.measure]
        figures = [f"{row.picks:{style}}", f"{row.others:{style}}", str(row.wins), str(row.losses)]
        rows.append([measure, _words(row.against), *figures, ratio(row.t_statistic)])
    return ["Move", "Against", "Picks", "Others", "Won", "Lost", "t"], rows


def _words(state: str) -> str:
    return state.replace("_", " ").lower().replace("pre market", "pre-market")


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
