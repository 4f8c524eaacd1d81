"""A dataset in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

import numpy as np

from alphasieve.schemas.dataset import FieldInfo, Profile
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import WEEKLY, Timeframe
from alphasieve.schemas.venue import MarketKind, Venue
from alphasieve.tools.arrays import digest_of
from alphasieve.tools.data.bars import RAW_PRICES, Bars
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.data.news import News
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.data.resampling import period_starts, resample
from alphasieve.tools.data.sessions import ONE_DAY, session_of
from alphasieve.tools.text import listing

_KEPT_PANELS = 16
_KEPT_CUTS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Market:
    """What `load_data` returns. It never changes: `until` gives a new one that ends earlier."""

    name: str
    venue: Venue
    stored: tuple[Bars, ...]
    """One entry per timeframe, finest first, with prices as written."""
    references: frozenset[str] = frozenset()
    """Symbols that formulas can read and nothing trades."""
    warnings: tuple[str, ...] = ()
    simulated: bool = False
    reports: Mapping[str, DatedField] = field(default_factory=dict)
    """The dated fields, by the names that formulas use."""
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    news: News = field(default_factory=News)
    markets: Mapping[str, MarketKind] = field(default_factory=dict)
    """Where each symbol trades. `venue` is that of most of the tradable ones."""
    inferred: bool = False
    """Whether the venue was told from symbols and times, and not stated."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """How the sources wrote those columns of the bars that have another name here."""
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
        """The references too."""
        return tuple(sorted({symbol for bars in self.stored for symbol in bars.symbols}))

    @property
    def rows(self) -> int:
        return sum(len(bars.times) for bars in self.stored)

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
        columns = [name for bars in self.stored for name in bars.columns]
        return {
            name: FieldInfo(frequency="bar", written=self.headers.get(name, name))
            for name in ([*columns, *RAW_PRICES] if columns else [])
        } | {
            name: FieldInfo(frequency=reports.frequency, written=reports.written)
            for name, reports in self.reports.items()
        }

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that formulas can read, whatever its name and wherever it came from."""
        dated = sorted((name, reports.digest) for name, reports in self.reports.items())
        return digest_of(([bars.digest for bars in self.stored], dated))[:16]

    def stored_at(self, timeframe: Timeframe) -> Bars | None:
        return next((bars for bars in self.stored if bars.timeframe == timeframe), None)

    def symbols_at(self, timeframe: Timeframe) -> tuple[str, ...]:
        """The tradable symbols whose bars are fine enough to build a timeframe."""
        found = {
            s for bars in self.stored if bars.timeframe.builds(timeframe) for s in bars.symbols
        }
        return tuple(sorted(found - self.references))

    def panel(self, timeframe: Timeframe, symbols: Sequence[str]) -> Panel:
        """Adjusted bars, each symbol's built from the slowest stored timeframe that fits."""
        key = (timeframe, tuple(sorted(set(symbols))))
        panel = self._panels.get(key)
        if panel is None:
            panel = Panel(timeframe, self._build(*key), self.venue, self.reports)
            if len(self._panels) >= _KEPT_PANELS:
                self._panels.clear()
            self._panels[key] = panel
        return panel

    def until(self, end: datetime) -> "Market":
        """Only what was complete by an instant. A day counts once the next one has begun."""
        # Every cycle cuts at the same few dates, and a cut that is kept keeps its panels.
        cut = self._cuts.get(end)
        if cut is None:
            cut = self._cut(end)
            if len(self._cuts) >= _KEPT_CUTS:
                self._cuts.clear()
            self._cuts[end] = cut
        return cut

    def require(self, symbols: Iterable[str]) -> None:
        """Fail, listing what there is, unless the data has all of these."""
        missing = sorted(set(symbols) - set(self.symbols) - self.references)
        if missing:
            raise DataError(
                f"{self.name} has no {listing(missing)}. It has {listing(self.symbols)}. "
                "Choose among those, or pass other data with --data."
            )

    def _cut(self, end: datetime) -> "Market":
        instant = np.datetime64(end.astimezone(UTC).replace(tzinfo=None), "s")
        today = np.datetime64(session_of(end, self.venue), "s")

        def complete(bars: Bars) -> Bars:
            if bars.timeframe.is_intraday:
                return bars.before(instant - np.timedelta64(bars.timeframe.seconds - 1, "s"))
            current = period_starts(np.array([today]), bars.timeframe)[0]
            # A week may be dated by the Sunday before it.
            return bars.before(current - ONE_DAY if bars.timeframe == WEEKLY else current)

        return replace(
            self,
            stored=tuple(bars for bars in map(complete, self.stored) if bars.symbols),
            reports={n: r.take(r.known(self.venue) < today) for n, r in self.reports.items()},
            news=self.news.known_by(instant, today),
        )

    def _build(self, timeframe: Timeframe, symbols: tuple[str, ...]) -> list[Bars]:
        self.require(symbols)
        parts, left = [], set(symbols)
        for bars in reversed(self.stored):
            if bars.timeframe.builds(timeframe) and left.intersection(bars.symbols):
                parts.append(resample(bars.of(left).adjusted(), timeframe, self.venue))
                left -= set(parts[-1].symbols)
        if left or not parts:
            stored = ", ".join(str(b.timeframe) for b in self.stored if left & set(b.symbols))
            raise DataError(
                f"{self.name} cannot give {timeframe} bars for {listing(sorted(left))}: it has "
                f"{stored} bars. Use a timeframe that those add up to, or add finer data."
            )
        return parts

    def __repr__(self) -> str:
        timeframes = ", ".join(map(str, self.timeframes))
        return f"<Market {self.name}: {listing(self.symbols)} at {timeframes}>"
