"""A strategy's return, split among factors that are built from the dataset itself.

Each factor is formed at a month's last close, from what was known then, and held for a month.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.checks import Attribution
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.evidence.alpha import MIN_DAYS, edge_in, regress_on_factors, varies
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.formulas import Evaluator, Field, members_of
from alphasieve.tools.formulas.groups import group_labels
from alphasieve.tools.formulas.kernels.recursive import hold
from alphasieve.tools.formulas.market_value import MARKET_VALUE, shares_field, uses_profile_shares

FEWEST_RANKED = 9
"""With fewer symbols, a third of them is a bet on single names and no factor."""
_FEWEST_IN_A_SECTOR = 3
_MOST_SECTORS = 30
_YEAR = 12  # months
_DAYS_A_FACTOR = 5

_Factor = tuple[str, str]
"""Its kind, and for a sector its name."""


def attribute(returns: DailyReturns, market: Market, timeframe: Timeframe) -> Attribution | None:
    """Regress the daily returns on all the factors at once. `None` if they are too few or flat."""
    if len(returns.sessions) < MIN_DAYS or not varies(returns.strategy):
        return None
    timeframe = max(timeframe, DAILY)
    evaluator = Evaluator(market, timeframe, market.symbols_at(timeframe))
    panel = evaluator.panel
    rows = np.searchsorted(panel.times, returns.sessions).clip(max=len(panel.times) - 1)
    factors = {
        key: x[rows] for key, x in _factor_returns(panel, market, _sizes(evaluator, market)).items()
    }
    if varies(returns.benchmark):
        factors["market", ""] = returns.benchmark
    factors = {key: series for key, series in factors.items() if varies(series)}
    if len(rows) < _DAYS_A_FACTOR * len(factors):
        return None
    fit = regress_on_factors(
        returns.strategy, np.array([*factors.values()]).reshape(-1, len(rows)).T
    )
    parts: dict[str, float] = defaultdict(float)
    for ((kind, _), series), slope in zip(factors.items(), fit.slopes, strict=True):
        parts[kind] += slope * series.mean() * returns.per_year
    return Attribution(
        total=returns.strategy.mean() * returns.per_year,
        unexplained=fit.intercept * returns.per_year,
        t_statistic=edge_in(fit, returns.per_year).t_statistic if varies(fit.residuals) else 0.0,
        loadings={kind: x for (kind, name), x in zip(factors, fit.slopes, strict=True) if not name},
        **parts,
    )


def _sizes(evaluator: Evaluator, market: Market) -> Floats | None:
    """Market values or, where those are unknown, the value that is traded."""
    panel = evaluator.panel
    if MARKET_VALUE in market.fields or shares_field(market) or uses_profile_shares(market):
        return evaluator.values(Field(MARKET_VALUE))
    if panel.has("turnover"):
        return panel.field("turnover")
    is_in_shares = panel.has("volume") and market.venue.market not in ("fx", "futures")
    return panel.field("volume") * panel.field("raw_close") if is_in_shares else None


def _factor_returns(panel: Panel, market: Market, sizes: Floats | None) -> dict[_Factor, Floats]:
    """Each factor's return on each row. It is 0 until the factor can be formed."""
    close, members = hold(panel.field("close")), members_of(panel) & panel.present
    months = panel.times.astype("datetime64[M]")
    ends = np.flatnonzero(np.append(months[1:] != months[:-1], True))
    sectors = np.array([label or "" for label in group_labels(market, "sector", panel.symbols)])
    returns: dict[_Factor, Floats] = defaultdict(lambda: np.zeros(len(close)))
    for month, (start, end) in enumerate(pairwise(ends)):
        held = members[start] & (close[start] > 0)
        if not held.any():
            continue
        growth = close[start : end + 1] / np.where(held, close[start], np.nan)
        whole, rows = _held(growth, held), slice(start + 1, end + 1)
        returns["market", ""][rows] = whole
        for name, inside in _sectors(sectors, held):
            returns["sector", name][rows] = _held(growth, inside) - whole
        for kind, scores in _styles(close, sizes, ends[: month + 1].tolist()):
            ranked = np.flatnonzero(held & np.isfinite(scores))
            if len(ranked) >= FEWEST_RANKED and np.ptp(scores[ranked]):
                ranked, third = ranked[np.argsort(scores[ranked])], len(ranked) // 3
                top, bottom = (_held(growth, leg) for leg in (ranked[-third:], ranked[:third]))
                returns[kind, ""][rows] = top - bottom
    return returns


def _held(growth: Floats, columns: Bools | Ints) -> Floats:
    """The returns of equal amounts of some symbols, bought on the first row."""
    worth = growth[:, columns].mean(axis=1)
    return np.asarray(worth[1:] / worth[:-1] - 1)


def _sectors(labels: NDArray[np.str_], held: Bools) -> Iterator[tuple[str, Bools]]:
    names, counts = np.unique(labels[labels != ""], return_counts=True)
    for name in names[np.argsort(-counts, kind="stable")][:_MOST_SECTORS].tolist():
        inside = held & (labels == name)
        if _FEWEST_IN_A_SECTOR <= inside.sum() < held.sum():
            yield name, inside


def _styles(close: Floats, sizes: Floats | None, ends: list[int]) -> Iterator[tuple[str, Floats]]:
    """The scores on the last of these month ends. The factor buys the third that scores highest."""
    now = ends[-1]
    if len(ends) > 1 and sizes is not None:
        yield (
            "size",
            -np.ma.masked_invalid(sizes[ends[-2] + 1 : now + 1]).mean(axis=0).filled(np.nan),
        )
    if len(ends) > _YEAR:
        year = close[ends[-_YEAR - 1] : now + 1]
        year = np.where(year > 0, year, np.nan)
        yield "momentum", close[ends[-2]] / year[0]
        yield "volatility", -(year[1:] / year[:-1]).std(axis=0)
