"""Bringing a dataset up to date from its vendors, asking only for what is new."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from alphasieve.schemas.dataset import Addition, Subscription, VendorName
from alphasieve.schemas.errors import DataError, UsageError, VendorError, explain
from alphasieve.schemas.remedies import Command, Option, Remedy
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.arrow import times_of
from alphasieve.tools.data.cleaning import bars_from
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.data.resampling import closing_times
from alphasieve.tools.data.sessions import utc_time
from alphasieve.tools.data.venues import inferred_venue
from alphasieve.tools.datasets.assembly import Change, add_tables, empty_market
from alphasieve.tools.datasets.catalogue import Subscriptions, change_dataset
from alphasieve.tools.datasets.listing import Listing
from alphasieve.tools.datasets.storage import Dataset
from alphasieve.tools.datasets.vendors.eodhd import Eodhd
from alphasieve.tools.datasets.vendors.finlab import Finlab, check_fields, is_bar_field
from alphasieve.tools.datasets.vendors.rescaling import factors, superseded
from alphasieve.tools.datasets.vendors.retries import OutageError, RefusalError
from alphasieve.tools.datasets.vendors.yahoo import Yahoo
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.text import listing

_DAILY_OVERLAP, _INTRADAY_OVERLAP = timedelta(days=10), timedelta(days=4)
_FIRST_NEWS = timedelta(days=30)
_AT_ONCE = 4
# Once this many requests have run out of retries, the vendor is down and is left alone.
_OUTAGES = 3
_SYMBOL = re.compile(r"[\^A-Z0-9][A-Z0-9=&._-]{0,31}")
_TIMEFRAMES = {"yahoo": Yahoo.timeframes, "eodhd": Eodhd.timeframes, "finlab": Finlab.timeframes}


def fetch(
    name: str,
    home: Path,
    wanted: Subscription,
    stated: Listing | None = None,
    progress: Progress = unwatched,
) -> Addition:
    """Fetch into a dataset, new or not, which remembers the request for `refresh`."""
    wanted = _checked(wanted)
    download = _Download(Dataset(home, name), progress, is_refresh=False)
    download.ask(wanted)
    if wanted.symbols:
        delivered = tuple(symbol for symbol in wanted.symbols if symbol not in download.failed)
        if not delivered:
            raise download.failure()
        wanted = wanted.but(symbols=delivered)
    return download.store(stated, lambda known: _subscribed(known, wanted))


def refresh(name: str, home: Path, progress: Progress = unwatched) -> Addition:
    """Fetch what is new of all that a dataset has ever fetched.

    A symbol that fails keeps its bars and is listed in `failed`. If all do, this raises.
    """
    dataset = Dataset(home, name)
    subscriptions = dataset.manifest().subscriptions
    if not subscriptions:
        example = Command(f"data fetch {name} --vendor yahoo --symbols A,B")
        remedy = Remedy("Name one with ", example, ".")
        raise UsageError(f"{name} came from files, so it has no vendor to refresh it from.", remedy)
    download = _Download(dataset, progress, is_refresh=True)
    for wanted in subscriptions:
        download.ask(wanted)
    return download.store(None, tuple)


def usual_vendor(name: str, home: Path) -> VendorName:
    """The vendor that a dataset last fetched from, or else Yahoo, which needs no key."""
    dataset = Dataset(home, name)
    subscriptions = dataset.manifest().subscriptions if dataset.exists() else ()
    return subscriptions[-1].vendor if subscriptions else "yahoo"


@dataclass
class _Download:
    """What the vendors have delivered so far. The dataset is not locked until it is stored."""

    dataset: Dataset
    progress: Progress
    is_refresh: bool
    tables: list[DataTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        dataset = self.dataset
        self._outage = False
        self.known = dataset.read(dataset.manifest()) if dataset.exists() else empty_market("")

    def ask(self, wanted: Subscription) -> None:
        if wanted.vendor == "finlab":
            self._ask_finlab(wanted)
            return
        vendor = Yahoo() if wanted.vendor == "yahoo" else Eodhd()
        self._each(wanted.symbols, "", lambda symbol: self._bars(vendor, wanted, symbol))
        if isinstance(vendor, Eodhd):
            priced = [symbol for symbol in wanted.symbols if symbol not in self.failed]
            # A profile costs ten calls and seldom changes, so a refresh asks only for new ones.
            named = {s for s, profile in self.known.profiles.items() if profile.name}
            unnamed = [s for s in priced if vendor.stored_symbol(s) not in named]
            if wanted.profiles:
                self._each(unnamed if self.is_refresh else priced, " profile", vendor.profile)
            if wanted.news:
                self._each(priced, " news", lambda s: self._news(vendor, wanted, s))

    def store(
        self, stated: Listing | None, subscribe: Callable[[Subscriptions], Subscriptions]
    ) -> Addition:
        if not self.tables:
            raise self.failure()
        addition = change_dataset(self.dataset, lambda m: self._applied(m, stated), subscribe)
        return addition.but(failed=self.failed)

    def failure(self) -> VendorError:
        causes = " ".join(list(dict.fromkeys(self.failed.values()))[:3])
        kind = OutageError if self._outage else VendorError
        return kind(f"Nothing was fetched, and {self.dataset.name} is unchanged. {causes}")

    def _each(self, names: Sequence[str], what: str, request: Callable[[str], DataTable]) -> None:
        halts: list[DataError] = []

        def attempt(name: str) -> DataTable | DataError:
            if len(halts) >= _OUTAGES or any(isinstance(h, RefusalError) for h in halts):
                return halts[-1]
            try:
                return request(name)
            except DataError as error:
                if isinstance(error, OutageError | RefusalError):
                    halts.append(error)
                    self._outage |= isinstance(error, OutageError)
                return error

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for done, answer in enumerate(pool.map(attempt, names)):
                if isinstance(answer, DataError):
                    self.failed[names[done] + what] = explain(answer)
                elif len(answer.rows):
                    self.tables.append(answer)
                self.progress(done + 1, len(names))

    def _ask_finlab(self, wanted: Subscription) -> None:
        """finlab's client keeps its own copy up to date, so each table is asked for whole."""
        finlab = Finlab(self.dataset.home)
        try:
            catalogue = finlab.catalogue()
            self.notes += catalogue.warnings
            if not self.is_refresh:
                check_fields(wanted.fields, catalogue.fields)
            bars = finlab.bars(wanted)
        except VendorError as error:
            self.failed |= dict.fromkeys(wanted.symbols or ["finlab"], str(error))
            return
        self.tables.append(bars)
        absent = set(wanted.symbols) - set(bars.rows["symbol"].unique().to_pylist())
        self.failed |= {symbol: f"finlab has no prices for {symbol}." for symbol in sorted(absent)}
        fields = [name for name in wanted.fields if not is_bar_field(name)]
        for done, name in enumerate(fields):
            try:
                self.tables.append(finlab.field(name, wanted))
            except VendorError as error:
                self.failed[name] = str(error)
            self.progress(done + 1, len(fields))

    def _bars(self, vendor: Yahoo | Eodhd, wanted: Subscription, symbol: str) -> DataTable:
        timeframe, kept_as = Timeframe.parse(wanted.timeframe), vendor.stored_symbol(symbol)
        stored = self.known.stored_at(timeframe)
        if stored and kept_as in stored.symbols and (self.is_refresh or not wanted.start):
            last = stored.times[stored.rows_of(kept_as)][-1].item().date()
            overlap = _INTRADAY_OVERLAP if timeframe.is_intraday else _DAILY_OVERLAP
            recent = vendor.bars(symbol, timeframe, last - overlap)
            change = factors(stored, bars_from(recent, timeframe)[0], kept_as)
            if change == {}:
                return self._complete(recent, timeframe)
            if change is None:
                self.notes.append(
                    f"The new {timeframe} bars of {kept_as} do not reach back to the stored ones, "
                    "so a split in between could not be checked for."
                )
        return self._complete(vendor.bars(symbol, timeframe, wanted.start), timeframe)

    def _complete(self, table: DataTable, timeframe: Timeframe) -> DataTable:
        """Drop the bar that has not closed yet."""
        bars, _ = bars_from(table, timeframe)
        symbol = bars.symbols[0]
        is_known = symbol in self.known.markets
        venue = self.known.venue_of(symbol) if is_known else inferred_venue(bars, symbol)
        now = utc_time(datetime.now(UTC))
        closed = closing_times(times_of(table.rows["time"]), timeframe, venue) <= now
        if not closed.any():
            raise VendorError(f"No {timeframe} bar of {symbol} has closed yet.")
        return replace(table, rows=table.rows.filter(closed))

    def _news(self, vendor: Eodhd, wanted: Subscription, symbol: str) -> DataTable:
        times = self.known.news.of(vendor.stored_symbol(symbol)).times
        if len(times) and (self.is_refresh or not wanted.start):
            since: date = times[-1].item().date() - timedelta(days=1)
        else:
            since = wanted.start or datetime.now(UTC).date() - _FIRST_NEWS
        return vendor.news(symbol, since)

    def _applied(self, market: Market, stated: Listing | None) -> Change:
        stored, rescaled, older = [], [], []
        fresh = add_tables(empty_market(""), [t for t in self.tables if t.kind == "bars"]).market
        for bars in market.stored:
            new = fresh.stored_at(bars.timeframe)
            kept, symbols, unreached = superseded(bars, new) if new else (bars, [], [])
            stored += [kept] if kept.symbols else []
            rescaled += symbols
            older += unreached
        notes = list(self.notes)
        if rescaled:
            notes.append(
                f"The vendor has rescaled the past of {listing(rescaled)}, as after a split or a "
                "dividend, so each was fetched whole."
            )
        if older:
            notes.append(
                f"The oldest bars of {listing(older)} are beyond the vendor's reach, and were "
                "scaled by the same factor."
            )
        change = add_tables(replace(market, stored=tuple(stored)), self.tables, stated)
        return replace(change, notes=(*notes, *change.notes))


def _checked(wanted: Subscription) -> Subscription:
    symbols = tuple(sorted({symbol.upper() for symbol in wanted.symbols}))
    timeframe = str(Timeframe.parse(wanted.timeframe))
    offered = _TIMEFRAMES[wanted.vendor]
    if odd := [repr(symbol) for symbol in symbols if not _SYMBOL.fullmatch(symbol)]:
        raise UsageError(f"{listing(odd)} cannot be a symbol. Put commas between symbols.")
    if timeframe not in offered:
        raise UsageError(
            f"{wanted.vendor} has no {timeframe} bars. Choose among {listing(offered)}; slower "
            "timeframes are built from those."
        )
    if wanted.vendor != "finlab" and not symbols:
        remedy = Remedy("Say which symbols to fetch, as in ", Option("symbols", "A,B"), ".")
        raise UsageError("No symbol was named.", remedy)
    if wanted.vendor != "finlab" and wanted.fields:
        remedy = Remedy("Use ", Option("fields"), " only with ", Option("vendor", "finlab"), ".")
        raise UsageError(f"{wanted.vendor} has no fields to choose.", remedy)
    if wanted.vendor != "eodhd" and (wanted.profiles or wanted.news):
        remedy = Remedy("Those are for ", Option("vendor", "eodhd"), ".")
        raise UsageError(f"{wanted.vendor} has no profiles or news.", remedy)
    return wanted.but(symbols=symbols, timeframe=timeframe)


def _subscribed(known: Subscriptions, new: Subscription) -> Subscriptions:
    """Add a request to those that a dataset remembers.

    A symbol's bars of one timeframe come from the latest request that named it.
    """
    kept = []
    for old in known:
        if old.vendor == new.vendor == "finlab":
            symbols = old.symbols and new.symbols and sorted({*old.symbols, *new.symbols})
            fields = tuple(dict.fromkeys([*old.fields, *new.fields]))
            new = new.but(symbols=tuple(symbols), fields=fields)
        elif old.timeframe != new.timeframe or not old.symbols:
            kept.append(old)
        elif old.but(symbols=new.symbols) == new:
            new = new.but(symbols=tuple(sorted({*old.symbols, *new.symbols})))
        elif rest := tuple(symbol for symbol in old.symbols if symbol not in new.symbols):
            kept.append(old.but(symbols=rest))
    return (*kept, new)
