"""A dataset in memory."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from threading import Lock
from weakref import WeakSet

import numpy as np

from alphasieve.schemas.dataset import FieldInfo, Profile
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.timeframe import DAILY, WEEKLY, Timeframe
from alphasieve.schemas.venue import VENUES, MarketKind, Venue
from alphasieve.tools.arrays import digest_of
from alphasieve.tools.capacity import require_memory
from alphasieve.tools.data.bars import RAW_PRICES, Bars
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.data.news import News
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.periods import latest_ends, odd_day
from alphasieve.tools.data.resampling import resample
from alphasieve.tools.data.sessions import ONE_DAY, SUNDAY, session_of, utc_time, weekdays_of
from alphasieve.tools.data.splits import splits_in
from alphasieve.tools.text import listing

_KEPT_PANELS = 16
_CELL_BYTES = 64  # with what is computed from it
_KEPT_CELLS = 20_000_000  # in the panels of all markets together
_KEPT_CUTS = 3
_holders: "WeakSet[Market]" = WeakSet()
_freeing = Lock()


@dataclass(frozen=True, eq=False, repr=False)
class Market:
    """A dataset in memory: its bars, fundamentals, profiles and news.

    Get one from `load_data`. A market never changes, so `until` returns a new one that ends
    earlier.

    Attributes:
        name: The name of the dataset, or the path that it was read from.
        venue: The market of most of the tradable symbols, which sets the default costs, and the
            clock by which the data is split into days. See also `venue_of`.
        stored: The bars of each timeframe, finest first, with prices as the source wrote them.
        references: The symbols that formulas can read but no strategy trades.
        warnings: What was assumed in reading the data, and what looks wrong with it.
        simulated: Whether the prices are made up.
        reports: The dated fields, such as fundamentals, by the names that formulas use.
        profiles: What is known of each company, such as its name and its sector.
        news: The headlines, with the time at which each became known.
        markets: The market of each symbol, which may differ from that of `venue`.
        inferred: Whether the venue was inferred from symbols and times, rather than stated.
        headers: The source's own name for each column of the bars that was renamed.
        closes_only: The symbols whose source has closes alone. Their open, high and low repeat the
            close, so an order for the next open fills at the next close.
        venues: The symbols that keep the calendar of an exchange that `markets` does not name.

    Example:
        >>> from datetime import UTC, datetime
        >>> import alphasieve
        >>> market = alphasieve.load_data("sample")
        >>> market.symbols
        ('COMP', 'SPX')
        >>> early = market.until(datetime(2000, 1, 2, tzinfo=UTC))
        >>> early.panel(market.timeframes[0], ["SPX"]).field("close").shape
        (252, 1)
    """

    name: str
    venue: Venue
    stored: tuple[Bars, ...]
    references: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()
    simulated: bool = False
    reports: Mapping[str, DatedField] = field(default_factory=dict)
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    news: News = field(default_factory=News)
    markets: Mapping[str, MarketKind] = field(default_factory=dict)
    inferred: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)
    closes_only: frozenset[str] = frozenset()
    venues: Mapping[str, Venue] = field(default_factory=dict)
    _later_splits: Mapping[str, float] = field(default_factory=dict)
    """If this market was cut, how many of a profile's shares each share at the cut became."""
    _panels: dict[tuple[Timeframe, tuple[str, ...]], Panel] = field(
        default_factory=dict, init=False
    )
    _cuts: dict[datetime, "Market"] = field(default_factory=dict, init=False)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The symbols that can be traded, sorted."""
        return tuple(symbol for symbol in self.all_symbols if symbol not in self.references)

    @cached_property
    def all_symbols(self) -> tuple[str, ...]:
        """The symbols that have bars, sorted. The references are among them."""
        return tuple(sorted({symbol for bars in self.stored for symbol in bars.symbols}))

    @property
    def rows(self) -> int:
        """The number of bars, over all symbols and timeframes."""
        return sum(len(bars.times) for bars in self.stored)

    @property
    def nbytes(self) -> int:
        """The memory that the bars take."""
        return sum(8 * len(bars.times) * (1 + len(bars.columns)) for bars in self.stored)

    @cached_property
    def timeframes(self) -> tuple[Timeframe, ...]:
        """The stored timeframes that hold something to trade, finest first."""
        return tuple(b.timeframe for b in self.stored if set(b.symbols) - self.references)

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """Every name that `Panel.field` takes."""
        return tuple(self.field_info)

    @cached_property
    def field_info(self) -> Mapping[str, FieldInfo]:
        """Each field's frequency, and its name in the source."""
        columns = [name for bars in self.stored for name in bars.columns]
        return {
            name: FieldInfo(frequency="bar", written=self.headers.get(name, name))
            for name in ([*columns, *RAW_PRICES] if columns else [])
        } | {
            name: FieldInfo(frequency=reports.frequency, written=reports.written)
            for name, reports in self.reports.items()
        }

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The names for which `Profile.group` has an answer in at least one profile."""
        profiles = self.profiles.values()
        further = sorted({name for profile in profiles for name in profile.groups})
        names = ("sector", "industry", "exchange", *further)
        return tuple(name for name in names if any(profile.group(name) for profile in profiles))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the bars and dated fields. The name and the source do not enter it."""
        dated = sorted((name, reports.digest) for name, reports in self.reports.items())
        return digest_of(([bars.digest for bars in self.stored], dated))[:16]

    @cached_property
    def main_venue(self) -> Venue:
        """The venue that most symbols of the main market keep."""
        kind, symbols = self.venue.market, self.symbols or self.all_symbols
        own = (self.own_venue(s) for s in symbols if self.markets.get(s) == kind)
        counts = Counter(own if self.venues else ())
        return max(counts, key=counts.__getitem__, default=self.venue)

    def venue_of(self, symbol: str) -> Venue:
        """Return the market, calendar and time zone of one symbol.

        A symbol that was not recognised goes with most of the others.

        Args:
            symbol: A symbol of this market.

        Example:
            >>> load_data("sample").venue_of("SPX").calendar
            'XNYS'
        """
        own = self.own_venue(symbol)
        return self.main_venue if own.market == "generic" and own.calendar is None else own

    def own_venue(self, symbol: str) -> Venue:
        """The same as `venue_of`, but a symbol that was not recognised is `generic`, in UTC."""
        return self.venues.get(symbol) or VENUES[self.markets.get(symbol, self.venue.market)]

    def by_venue(self, bars: Bars) -> dict[Venue, Bars]:
        """Divide some of this market's bars by the venues of their symbols."""
        symbols: dict[Venue, list[str]] = {}
        for symbol in bars.symbols:
            symbols.setdefault(self.venue_of(symbol), []).append(symbol)
        return {venue: bars.of(own) for venue, own in symbols.items()}

    def stored_at(self, timeframe: Timeframe) -> Bars | None:
        """The stored bars of a timeframe, or None if the data has none of that length."""
        return next((bars for bars in self.stored if bars.timeframe == timeframe), None)

    def symbols_at(self, timeframe: Timeframe) -> tuple[str, ...]:
        """The tradable symbols whose bars are fine enough to build a timeframe."""
        found = {
            s for bars in self.stored if bars.timeframe.builds(timeframe) for s in bars.symbols
        }
        return tuple(sorted(found - self.references))

    def panel(self, timeframe: Timeframe, symbols: Sequence[str]) -> Panel:
        """The adjusted bars of some symbols, as arrays with a row per time and a column per symbol.

        Args:
            timeframe: The length of a bar. Each symbol's bars are built from the slowest stored
                timeframe that adds up to it.
            symbols: The symbols, in any order. The panel's columns are sorted.

        Raises:
            DataError: If a symbol is missing, or has no bars that are fine enough, or if the arrays
                cannot fit in memory.
        """
        key = (timeframe, tuple(sorted(set(symbols))))
        panel = self._panels.get(key)
        if panel is None:
            _free_panels(self.rows * len(key[1]) // max(len(self.all_symbols), 1))
            parts, venues = self._build(*key), {s: self.venue_of(s) for s in key[1]}
            panel = Panel(timeframe, parts, self._usual(venues.values()), self.reports, venues)
            require_memory(
                self.nbytes + _CELL_BYTES * math.prod(panel.shape),
                f"A table of {len(panel.times):,} times by {len(panel.symbols):,} symbols",
                "Use fewer symbols, a shorter history or a slower timeframe",
            )
            if len(self._panels) >= _KEPT_PANELS:
                self._panels.clear()
            self._panels[key] = panel
            with _freeing:
                _holders.add(self)
        panel.used = time.monotonic()
        return panel

    def until(self, end: datetime) -> "Market":
        """The same market without anything that was not yet complete at an instant.

        Args:
            end: The instant, with a time zone. A day is complete once the next one has begun.
        """
        # Every cycle cuts at the same few dates, and a cut that is kept keeps its panels.
        cut = self._cuts.get(end)
        if cut is None:
            cut = self._cut(end)
            if len(self._cuts) >= _KEPT_CUTS:
                self._cuts.clear()
            self._cuts[end] = cut
        return cut

    def require(self, symbols: Iterable[str]) -> None:
        """Raise a `DataError` that lists the symbols here, unless all of these are among them."""
        missing = sorted(set(symbols) - set(self.symbols) - self.references)
        if missing:
            raise DataError(
                f"{self.name} has no {listing(missing)}. It has {listing(self.symbols)}.",
                Remedy("Choose among those, or pass other data with ", Option("data"), "."),
            )

    def labels(self) -> dict[str, str]:
        """Each symbol, with its company's name after it where a profile gives one."""
        names = {symbol: profile.name for symbol, profile in self.profiles.items()}
        return {s: f"{s} {names.get(s) or ''}".strip() for s in self.all_symbols}

    def profile_shares(self, symbol: str) -> float | None:
        """Return the number of shares in a symbol's profile, or `None` if it has none.

        In a market from `until`, the splits that came after its end are undone.

        Args:
            symbol: A symbol of this market.

        Example:
            >>> load_data("sample").profile_shares("SPX") is None
            True
        """
        profile = self.profiles.get(symbol)
        shares = profile.shares if profile else None
        return shares / self._later_splits.get(symbol, 1.0) if shares else None

    def _cut(self, end: datetime) -> "Market":
        instant = utc_time(end)
        today = np.datetime64(session_of(end, self.venue), "s")

        def complete(bars: Bars) -> Bars:
            if bars.timeframe.is_intraday:
                return bars.before(instant - np.timedelta64(bars.timeframe.seconds - 1, "s"))
            if bars.timeframe == DAILY:
                return bars.before(today)
            ends = []
            for symbol in bars.symbols:
                dated = bars.times[bars.rows_of(symbol)], bars.timeframe, self.venue_of(symbol)
                ends.append(latest_ends(*dated, odd_day(*dated)))
            return bars.where(np.concatenate(ends) <= today)

        stored = tuple(bars for bars in map(complete, self.stored) if bars.symbols)
        later = dict(self._later_splits)
        if any(profile.shares for profile in self.profiles.values()):
            whole, kept = (set(splits_in(bars, self.venue)) for bars in (self.stored, stored))
            for symbol, _, ratio in sorted(whole - kept):
                later[symbol] = later.get(symbol, 1.0) * ratio
        return replace(
            self,
            stored=stored,
            _later_splits=later,
            reports={n: r.take(r.known(self.venue) < today) for n, r in self.reports.items()},
            news=self.news.known_by(instant, today),
        )

    def _usual(self, venues: Iterable[Venue]) -> Venue:
        """The main venue, unless it is not among these."""
        counts = Counter(venues)
        return self.main_venue if self.main_venue in counts else counts.most_common(1)[0][0]

    def _build(self, timeframe: Timeframe, symbols: tuple[str, ...]) -> list[Bars]:
        self.require(symbols)
        parts, left = [], set(symbols)
        for bars in reversed(self.stored):
            if bars.timeframe.builds(timeframe) and left.intersection(bars.symbols):
                wanted = bars.of(left).adjusted()
                if bars.timeframe == timeframe:
                    parts.append(wanted)
                else:
                    parts += [resample(b, timeframe, at) for at, b in self.by_venue(wanted).items()]
                left.difference_update(*(part.symbols for part in parts))
        if left or not parts:
            stored = ", ".join(str(b.timeframe) for b in self.stored if left & set(b.symbols))
            raise DataError(
                f"{self.name} cannot give {timeframe} bars for {listing(sorted(left))}: it has "
                f"{stored} bars. Use a timeframe that those add up to, or add finer data."
            )
        return _dated_alike(parts) if timeframe == WEEKLY and self.venues else parts

    def __repr__(self) -> str:
        timeframes = ", ".join(map(str, self.timeframes))
        return f"<Market {self.name}: {listing(self.symbols)} at {timeframes}>"


def _free_panels(wanted: int) -> None:
    """Make room for so many cells. The panels that were used longest ago go, of any market."""
    with _freeing:
        kept = [(p, m._panels, key) for m in _holders for key, p in list(m._panels.items())]
        for panel, panels, key in sorted(kept, key=lambda held: -held[0].used):
            wanted += math.prod(panel.shape)
            if wanted > _KEPT_CELLS:
                panels.pop(key, None)


def _dated_alike(weeks: list[Bars]) -> list[Bars]:
    """Put weeks that start on Sunday in one row with those of the same days from Monday."""
    sundays = [weekdays_of(bars.times) == SUNDAY for bars in weeks]
    if all(marks.all() for marks in sundays):
        return weeks
    return [
        replace(bars, times=bars.times + ONE_DAY) if marks.all() else bars
        for bars, marks in zip(weeks, sundays, strict=True)
    ]


def forget_cuts(market: Market) -> None:
    """Free the shorter copies that `until` has kept."""
    market._cuts.clear()
