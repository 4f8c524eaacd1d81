"""Measuring factors: their correlation with later returns, its decay, quantiles and turnover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.factors import FactorReport, Horizon, Slice
from alphasieve.schemas.model import LabelSpec
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.tools.arrays import Bools, Floats, Times
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.factors.batch import Cells
from alphasieve.tools.factors.scoring import (
    LEAST_SYMBOLS,
    rank_correlations,
    row_correlations,
    standard_error,
)
from alphasieve.tools.formulas import members_of
from alphasieve.tools.formulas.kernels.order import rank_rows
from alphasieve.tools.formulas.kernels.packing import Packing
from alphasieve.tools.training.labels import returns_known_before

MOST_HORIZON = 1_000
MOST_HORIZONS = 12
MOST_QUANTILES = 100
DELAYS = (0, 1, 2, 5, 10, 20)


@dataclass(frozen=True, eq=False)
class Measured:
    report: FactorReport
    times: Times
    rank_ics: dict[int, Floats]
    """By horizon, the rank IC at each of those times."""


def forward_returns(panel: Panel, horizon: int) -> Floats:
    """From each bar's next open to the open `horizon` of the symbol's own bars after that one."""
    return returns_known_before(len(panel.times), LabelSpec(horizon=horizon), panel)


def check_settings(horizons: Sequence[int], quantiles: int) -> None:
    if not 0 < len(horizons) <= MOST_HORIZONS or not all(
        isinstance(h, int | np.integer) and 1 <= h <= MOST_HORIZON for h in horizons
    ):
        raise UsageError(
            f"A horizon is a whole number of bars from 1 to {MOST_HORIZON:,}.",
            Remedy(f"Give from 1 to {MOST_HORIZONS} of those as ", Option("horizons"), "."),
        )
    if not (isinstance(quantiles, int | np.integer) and 2 <= quantiles <= MOST_QUANTILES):
        raise UsageError(
            f"The symbols cannot be divided into {quantiles} quantiles.",
            Remedy(f"Give from 2 to {MOST_QUANTILES} as ", Option("quantiles"), "."),
        )


class FactorAnalysis:
    """The returns of a panel's members, ready to be compared with any number of factors."""

    def __init__(
        self, market: Market, panel: Panel, horizons: Sequence[int], quantiles: int
    ) -> None:
        members = panel.present & members_of(panel)
        counts = members.sum(axis=1, keepdims=True)
        if counts.max() < LEAST_SYMBOLS:
            raise DataError(
                f"A factor is measured across symbols, and {market.name} never has more than "
                f"{counts.max()} at once. It takes {LEAST_SYMBOLS}.",
                Remedy("Pass data with more symbols as ", Option("data"), "."),
            )
        self._cells = cells = Cells(members & (counts >= LEAST_SYMBOLS))
        self._quantiles, self._times = quantiles, panel.sessions[cells.rows]
        self._returns = {h: cells.take(forward_returns(panel, h)) for h in map(int, horizons)}
        self._delayed = dict(zip(DELAYS, map(cells.take, _delayed_returns(panel)), strict=True))
        self._before = cells.before()
        self._group = next((name for name in market.groups if name != "exchange"), None)
        self._members = dict(self._groups(market, panel))

    def measure(self, formula: str, values: Floats) -> Measured:
        table = self._cells.take(values)
        ranks = rank_rows(table).astype(np.float32)  # in order, however large or close the values
        horizons, rank_ics = [], {}
        for horizon, returns in self._returns.items():
            rank_ics[horizon] = rank_correlations(ranks, returns)
            horizons.append(self._horizon(horizon, table, rank_ics[horizon]))
        report = FactorReport(
            formula=formula,
            coverage=np.count_nonzero(~np.isnan(table)) / len(self._cells.places),
            turnover=self._turnover(table),
            horizons=tuple(horizons),
            decay={
                delay: _mean(rank_correlations(ranks, returns))
                for delay, returns in self._delayed.items()
            },
            group=self._group,
        )
        return Measured(report, self._times, rank_ics)

    def _horizon(self, horizon: int, table: Floats, rank_ics: Floats) -> Horizon:
        returns, years = self._returns[horizon], self._times.astype("datetime64[Y]")
        ics = row_correlations(table, returns)
        rank_ic, error = _mean(rank_ics), standard_error(_defined(rank_ics), horizon)
        return Horizon(
            horizon=horizon,
            ic=_mean(ics),
            rank_ic=rank_ic,
            t_statistic=rank_ic / error if rank_ic is not None and error else None,
            ic_error=standard_error(_defined(ics), horizon),
            rank_ic_error=error,
            quantile_returns=tuple(self._quantile_returns(table, returns)),
            bars=len(_defined(rank_ics)),
            years=tuple(
                _slice(str(year), ics[years == year], rank_ics[years == year])
                for year in np.unique(years[~np.isnan(rank_ics)])
            ),
            groups=tuple(
                _slice(name, *_correlations(group.take(table), group.take(returns)))
                for name, group in self._members.items()
            ),
        )

    def _quantile_of(self, table: Floats) -> Floats:
        """From 0 for the lowest. Tied values stay together, so a quantile may be empty."""
        counts = np.count_nonzero(~np.isnan(table), axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            places = (np.round(2 * rank_rows(table) * counts) - 2) / (2 * counts - 2)
        # These are the cuts of pandas' qcut, at which a value on an edge goes below it.
        return np.asarray(np.maximum(np.ceil(places * self._quantiles - 1e-9) - 1, 0))

    def _quantile_returns(self, table: Floats, returns: Floats) -> Iterator[float | None]:
        both = ~np.isnan(table + returns)
        both &= both.sum(axis=1, keepdims=True) >= LEAST_SYMBOLS
        quantile = self._quantile_of(np.where(both, table, np.nan))
        rows, columns = np.nonzero(~np.isnan(quantile))
        bins = rows * self._quantiles + quantile[rows, columns].astype(np.int64)
        size = len(table) * self._quantiles
        with np.errstate(all="ignore"):
            means = np.bincount(bins, returns[rows, columns], size) / np.bincount(bins, None, size)
        return map(_mean, means.reshape(-1, self._quantiles).T)

    def _turnover(self, table: Floats) -> float | None:
        top = self._quantile_of(table) == self._quantiles - 1
        stayed = top & top.ravel()[self._before] & (self._before >= 0)
        counts = top.sum(axis=1)
        compared = np.flatnonzero((counts[1:] > 0) & (counts[:-1] > 0)) + 1
        return _mean(1 - stayed.sum(axis=1)[compared] / counts[compared])

    def _groups(self, market: Market, panel: Panel) -> Iterator[tuple[str, Cells]]:
        """Symbols with no group are left out: a blank often marks a company that later died."""
        if self._group is None:
            return
        profiles = [market.profiles.get(symbol) for symbol in panel.symbols]
        labels = [profile.group(self._group) if profile else None for profile in profiles]
        columns = self._cells.take(
            np.broadcast_to(np.arange(len(labels), dtype=float), panel.shape)
        )
        for label in sorted(set(filter(None, labels))):
            inside: Bools = np.isin(columns, [at for at, own in enumerate(labels) if own == label])
            inside &= inside.sum(axis=1, keepdims=True) >= LEAST_SYMBOLS
            if inside.any():
                yield label, Cells(inside)


def _delayed_returns(panel: Panel) -> Iterator[Floats]:
    packing = Packing(panel.present)
    packed = packing.pack(forward_returns(panel, 1))
    for delay in DELAYS:
        later = np.full(panel.shape, np.nan)
        later[: max(len(later) - delay, 0)] = packed[delay:]
        packing.unpack(later)
        yield later


def _correlations(table: Floats, returns: Floats) -> tuple[Floats, Floats]:
    return row_correlations(table, returns), rank_correlations(rank_rows(table), returns)


def _slice(name: str, ics: Floats, rank_ics: Floats) -> Slice:
    return Slice(name=name, ic=_mean(ics), rank_ic=_mean(rank_ics), bars=len(_defined(rank_ics)))


def _defined(series: Floats) -> Floats:
    return np.asarray(series[~np.isnan(series)])


def _mean(series: Floats) -> float | None:
    defined = _defined(series)
    return float(defined.mean()) if len(defined) else None
