"""One document for a dataset and a day, which each run adds to."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.keys import digest
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.watchlist import (
    DailyWatchlistDocument,
    ExchangeAnalysisResult,
    ExchangeFailure,
)
from alphasieve.tools.data.market import Market
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.datasets.sources import stored_as
from alphasieve.tools.watchlist.context import WatchlistRun

FRAME = "DataFrame"
"""The name of data that was handed over in memory."""
_MOST_BYTES = 512 * 1024  # half of what Firestore takes


def document_of(
    run: WatchlistRun,
    results: Sequence[ExchangeAnalysisResult],
    causes: Mapping[str, str],
    home: Path,
) -> DailyWatchlistDocument:
    """Build a run's document.

    It is dated by the first day that is not over, so a run in the evening does not replace that
    morning's list.
    """
    day = min(run.view_of(result.exchange).clock.day for result in results)
    dataset = source_of(run.market.name, home)
    kind = "replay" if run.replay else "live"
    document = DailyWatchlistDocument(
        id=f"{_key(dataset, run.market)}_{day}_{kind}",
        dataset=dataset,
        simulated=run.market.simulated,
        day=day,
        replay=run.replay,
        analysis_timestamp_utc=max(result.market_regime.timestamp for result in results),
        exchanges_scanned=(*(result.exchange for result in results), *causes),
        analysis_results=tuple(results),
        errors=tuple(ExchangeFailure(exchange=name, cause=cause) for name, cause in causes.items()),
    )
    return _bounded(document)


def merged(stored: DailyWatchlistDocument, new: DailyWatchlistDocument) -> DailyWatchlistDocument:
    """Add a new run to a stored document, replacing lists for the same exchange and session."""
    results = {(r.exchange, r.session): r for r in stored.analysis_results + new.analysis_results}
    errors = [error for error in stored.errors if error.exchange not in new.exchanges_scanned]
    both = new.but(
        exchanges_scanned=list(dict.fromkeys(stored.exchanges_scanned + new.exchanges_scanned)),
        analysis_results=list(results.values()),
        errors=[*errors, *new.errors],
    )
    return _bounded(both)


def source_of(name: str, home: Path) -> str:
    """A dataset's name, or else a path that leads to it from any folder."""
    is_named = name in BUILT_IN or name == FRAME or stored_as(name, home)
    return name if is_named else str(Path(name).expanduser().resolve())


def _key(source: str, market: Market) -> str:
    if source == FRAME:
        return f"frame-{digest(market.all_symbols)[:8]}"
    if not Path(source).is_absolute():
        return source
    stem = re.sub(r"[^A-Za-z0-9]+", "-", Path(source).stem)[:40].strip("-")
    return f"{stem or 'file'}-{digest(source)[:8]}"


def _bounded(document: DailyWatchlistDocument) -> DailyWatchlistDocument:
    if (size := len(document.model_dump_json().encode())) > _MOST_BYTES:
        raise UsageError(
            f"The watchlist {document.id} would take {size // 1024:,} KiB, and the most is "
            f"{_MOST_BYTES // 1024} KiB.",
            Remedy("Lower ", Option("top"), ", or scan fewer exchanges."),
        )
    return document
