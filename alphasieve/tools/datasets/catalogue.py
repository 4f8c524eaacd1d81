"""Adding to, describing and listing datasets: what the `data` commands do."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from alphasieve.schemas.dataset import Addition, Bar, DatasetEntry, DatasetSummary, Subscription
from alphasieve.schemas.errors import StoreError, UsageError, explain
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.tools.data.bars import PRICES, Bars, time_labels
from alphasieve.tools.data.gaps import gaps
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.reading import ReadOptions, read_paths
from alphasieve.tools.datasets.assembly import Change, add_tables, empty_market
from alphasieve.tools.datasets.built_in import BUILT_IN
from alphasieve.tools.datasets.listing import Listing
from alphasieve.tools.datasets.sources import open_any, stored_as
from alphasieve.tools.datasets.storage import Dataset, stored_datasets
from alphasieve.tools.progress import Progress, unwatched

Subscriptions = tuple[Subscription, ...]

_RESCALED = (
    "If the source has rescaled its past for a split or a dividend, add the whole history, or "
    "there will be a false jump where the old bars meet the new."
)


def add_files(
    paths: Sequence[Path],
    name: str,
    home: Path,
    options: ReadOptions | None = None,
    stated: Listing | None = None,
    progress: Progress = unwatched,
) -> Addition:
    """Add files, archives and folders to a new or stored dataset. If one fails, none is added."""
    dataset = Dataset(home, name)
    # Reading is about half of the work, and storing is the rest.
    tables = read_paths(paths, options or ReadOptions(), lambda done, of: progress(done, 2 * of))

    def apply(market: Market) -> Change:
        change = add_tables(market, tables, stated)
        return replace(change, notes=(*change.notes, _RESCALED)) if change.rows_replaced else change

    addition = change_dataset(dataset, apply)
    progress(1, 1)
    return addition


def change_dataset(
    dataset: Dataset,
    apply: Callable[[Market], Change],
    subscribe: Callable[[Subscriptions], Subscriptions] = tuple,
) -> Addition:
    """Store a change to the latest version, with no other writer in between."""
    with dataset.locked(), ThreadPoolExecutor(1) as pool:
        previous = dataset.manifest() if dataset.exists() else None
        before = dataset.read(previous) if previous else empty_market(dataset.name)
        change = apply(before)
        subscriptions = subscribe(previous.subscriptions if previous else ())
        # Loading a calendar is Python's work and writing is Arrow's, so they overlap well.
        missing = pool.submit(gaps, change.market)
        manifest = dataset.write(change.market, subscriptions, previous)
    warnings = (*change.notes, *change.market.warnings, *manifest.suspicions, *missing.result())
    summary = _summary(change.market, manifest.version, warnings)
    return Addition(
        **dict(summary),
        changed=manifest != previous,
        rows_added=summary.rows - before.rows,
        rows_replaced=change.rows_replaced,
    )


def describe(
    source: str,
    home: Path,
    options: ReadOptions | None = None,
    stated: Listing | None = None,
    progress: Progress = unwatched,
) -> DatasetSummary:
    """What a dataset, file or folder holds, with its whole quality report."""
    dataset = stored_as(source, home)
    has_options = options not in (None, ReadOptions()) or stated not in (None, Listing())
    if has_options and (dataset or source in BUILT_IN):
        add, show = Command("data add"), Command("data show")
        raise UsageError(
            f"{source} is a dataset, so it has been read already. The reading options are for "
            "files.",
            Remedy("Give them to ", add, ", or to ", show, " with a path."),
        )
    market = open_any(source, home, options, progress, stated)
    version = dataset.manifest().version if dataset else None
    return _summary(market, version, [*market.warnings, *gaps(market)])


def list_datasets(home: Path, warn: Callable[[str], None] = warnings.warn) -> list[DatasetEntry]:
    """The built-in datasets, then the stored ones. `warn` is told of any that cannot be listed."""
    entries = [_entry(build(), None) for build in BUILT_IN.values()]
    for dataset in stored_datasets(home):
        try:
            manifest = dataset.manifest()
        except StoreError as error:
            warn(f"{dataset.name} is not listed: {explain(error)}")
            continue
        entries.append(
            DatasetEntry(
                name=dataset.name,
                version=manifest.version,
                fingerprint=manifest.fingerprint,
                market=manifest.venue.market,
                symbols=tuple(sorted({s for bars in manifest.bars for s in bars.symbols})),
                timeframes=tuple(bars.timeframe for bars in manifest.bars),
                rows=sum(bars.rows for bars in manifest.bars),
            )
        )
    return entries


def _entry(market: Market, version: int | None) -> DatasetEntry:
    return DatasetEntry(
        name=market.name,
        version=version,
        fingerprint=market.fingerprint,
        market=market.venue.market,
        simulated=market.simulated,
        symbols=market.all_symbols,
        timeframes=tuple(str(bars.timeframe) for bars in market.stored),
        rows=market.rows,
    )


def _summary(market: Market, version: int | None, warnings: Sequence[str]) -> DatasetSummary:
    firsts = [(b, int(b.times.argmin())) for b in market.stored]
    lasts = [(b, int(b.times.argmax())) for b in market.stored]
    venues = map(market.venue_of, market.all_symbols)
    return DatasetSummary(
        **dict(_entry(market, version)),
        market_inferred=market.inferred,
        calendar=market.main_venue.calendar,
        timezone=market.main_venue.timezone,
        calendars=dict(Counter(venue.calendar or venue.market for venue in venues).most_common()),
        references=tuple(sorted(market.references)),
        first=_bar(market, *min(firsts, key=lambda at: at[0].times[at[1]])) if firsts else None,
        last=_bar(market, *max(lasts, key=lambda at: at[0].times[at[1]])) if lasts else None,
        fields=dict(market.field_info),
        profiles=len(market.profiles),
        headlines=len(market.news),
        closes_only=tuple(sorted(market.closes_only)),
        groups=market.groups,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _bar(market: Market, bars: Bars, row: int) -> Bar:
    volume = float(bars.columns["volume"][row]) if "volume" in bars.columns else None
    symbol = bars.owner_of(row)
    prices: dict[str, Any] = {name: float(bars.columns[name][row]) for name in PRICES}
    if symbol in market.closes_only:
        prices |= dict.fromkeys(("open", "high", "low"))
    return Bar(
        symbol=symbol,
        time=time_labels(bars.times[row : row + 1], bars.timeframe)[0],
        volume=None if volume is None or math.isnan(volume) else volume,
        **prices,
    )
