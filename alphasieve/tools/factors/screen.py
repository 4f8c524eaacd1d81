"""Scoring candidates by what they add to a pool of factors, on the training window alone.

The next returns are regressed on the pool. A candidate is regressed on it too, and what is left of
the candidate is held as a book against what is left of the returns. Its gain is the t statistic of
that book's weekly profit. A third of the weeks are held back: breeding never sees their result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np

from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.factors.analysis import forward_returns
from alphasieve.tools.factors.batch import BatchEvaluator, Cells, Singles
from alphasieve.tools.factors.library import Vocabulary
from alphasieve.tools.factors.scoring import LEAST_SYMBOLS, standard_ranks
from alphasieve.tools.formulas import Evaluator, Scope, members_of, parse

HORIZON = 5
VOLATILITY = "std(returns(close, 1), 60)"

_MOST_CELLS = 4_000_000  # of the panel. Past this, the miner works on a sample of the symbols.
_RUN = 12  # scored bars in a row that are bred on, or held back, together
_FAR = 4.0  # standard deviations, at which a return is clipped
_RIDGE = 1e-3
_SHARD = 32
_DECIMALS = 4  # so that the last bits of a machine's arithmetic choose nothing


def exposure_formula(factor: str, pooled: bool) -> str:
    """How a factor enters a model: on one scale with the others, and neutral where undefined."""
    if pooled:
        return f"coalesce(clip({factor} / sqrt(ewm({factor} * {factor}, 0.002)), -2, 2), 0)"
    return f"coalesce(rank({factor}) - 0.5, 0)"


@dataclass(frozen=True, eq=False)
class Score:
    """One candidate against one pool. All but `sign` describe it after `sign` is applied."""

    formula: str
    sign: int
    coverage: float
    ic: float
    gain: float
    bred_gain: float
    held_back_gain: float
    likeness: float
    """The share of its variance that the pool explains."""
    turnover: float
    profits: Floats
    """Of what it adds, on each bar that is bred on."""


@dataclass(frozen=True, eq=False)
class _Fit:
    """The returns, regressed on a pool."""

    formulas: tuple[str, ...]
    exposures: Singles
    """By factor and cell."""
    inverse: Floats
    """Of the factors' covariances."""
    residual: Singles
    profits: Floats
    """Of each factor against the residual, by bar."""


class Screen:
    """Every fifth bar of the training window, and the next returns. Threads may share it."""

    def __init__(
        self,
        training: Market,
        symbols: Sequence[str],
        vocabulary: Vocabulary,
        horizon: int = HORIZON,
    ) -> None:
        listed = sorted(set(symbols).intersection(training.symbols_at(DAILY)))
        longest = max(int(np.diff(bars.starts).max()) for bars in training.stored[-1:])
        evaluator = Evaluator(training, DAILY, listed[:: -(-len(listed) * longest // _MOST_CELLS)])
        self._scope, self._pooled = Scope(vocabulary.names), vocabulary.pooled
        returns = forward_returns(evaluator.panel, horizon)
        if self._pooled:
            with np.errstate(all="ignore"):
                returns = returns / evaluator.values(parse(VOLATILITY, self._scope))
        chosen = np.isfinite(returns) & members_of(evaluator.panel) & _can_enter(evaluator.panel)
        chosen[np.arange(len(chosen)) % horizon > 0] = False
        chosen &= chosen.sum(axis=1, keepdims=True) >= LEAST_SYMBOLS
        self._cells = cells = Cells(chosen)
        self._batch = BatchEvaluator(evaluator, cells)
        self._returns = self._standardised(
            self._standardised(cells.take(returns)).clip(-_FAR, _FAR)
        )
        self._held_back = np.arange(len(cells.rows)) // _RUN % 3 == 2
        self._before = cells.before()[1::4].ravel()  # a sample is enough for turnover
        self._lock, self._fit = Lock(), self._regressed(())

    @property
    def bars(self) -> int:
        return len(self._cells.rows)

    def scores(self, formulas: Sequence[str], pool: tuple[str, ...]) -> list[Score]:
        """Score some formulas, which share their subterms. Each must be a valid formula."""
        with self._lock:
            if self._fit.formulas != pool:
                self._fit = self._regressed(pool, self._fit)
            fit = self._fit
        exposures, coverages = self._exposures(formulas)
        flat, count = exposures.reshape(len(formulas), -1), len(self._cells.places)
        covariances = (flat @ fit.exposures.T).astype(np.float64) / count
        loadings = covariances @ fit.inverse
        profits = np.einsum("frs,rs->fr", exposures, fit.residual) - loadings @ fit.profits
        explained = (loadings * covariances).sum(axis=1)
        return [
            self._score(*each)
            for each in zip(formulas, exposures, coverages, profits, explained, strict=True)
        ]

    def _score(
        self, formula: str, exposure: Singles, coverage: float, profits: Floats, explained: float
    ) -> Score:
        flat, count = exposure.ravel(), len(self._cells.places)
        variance = float(np.einsum("c,c", flat, flat)) / count
        sign = -1 if profits[~self._held_back].sum() < 0 else 1
        profits = sign * profits
        later = exposure[1::4].ravel()
        earlier = np.where(self._before < 0, 0, flat[self._before])
        spread = np.sqrt(np.einsum("c,c", later, later) * np.einsum("c,c", earlier, earlier))
        figures = {
            "coverage": coverage,
            "ic": sign * np.einsum("c,c", flat, self._returns.ravel()) / count,
            "gain": _t_statistic(profits),
            "bred_gain": _t_statistic(profits[~self._held_back]),
            "held_back_gain": _t_statistic(profits[self._held_back]),
            "likeness": explained / variance if variance else 1.0,
            "turnover": 1 - np.einsum("c,c", later, earlier) / spread if spread else 1.0,
        }
        rounded = {name: round(float(figure), _DECIMALS) for name, figure in figures.items()}
        return Score(formula, sign, profits=profits[~self._held_back], **rounded)

    def _exposures(self, formulas: Sequence[str]) -> tuple[Singles, list[float]]:
        """Each formula's table, and the share of the cells on which that tells symbols apart."""
        texts = [exposure_formula(f"({f})", True) for f in formulas] if self._pooled else formulas
        computed = self._batch.values([parse(text, self._scope) for text in texts])
        tables, coverages = np.empty((len(texts), *self._cells.shape), np.float32), []
        for table, values in zip(tables, computed, strict=True):
            table[:] = values if self._pooled else standard_ranks(values)
            coverages.append(int(np.count_nonzero(np.abs(table) > 0)) / len(self._cells.places))
            if self._pooled:
                table[:] = self._standardised(table.astype(np.float64))
        return tables, coverages

    def _standardised(self, table: Floats | Singles) -> Singles:
        """To a mean of 0 and a variance of 1: on each bar, or over them all if they are pooled."""
        filled, axis = self._cells.filled, None if self._pooled else 1
        if not table.size:
            return table.astype(np.float32)
        centred = np.where(filled, table - table.mean(axis, where=filled, keepdims=True), 0)
        spread = centred.std(axis, where=filled, keepdims=True)
        return np.asarray(centred / np.where(spread > 1e-9, spread, np.inf), np.float32)

    def _regressed(self, pool: tuple[str, ...], earlier: _Fit | None = None) -> _Fit:
        rows = dict(zip(earlier.formulas, earlier.exposures, strict=True)) if earlier else {}
        for shard in shards_of([formula for formula in pool if formula not in rows]):
            rows |= zip(shard, self._exposures(shard)[0].reshape(len(shard), -1), strict=True)
        shape, count = self._returns.shape, max(len(self._cells.places), 1)
        exposures = np.array([rows[f] for f in pool], np.float32).reshape(len(pool), np.prod(shape))
        covariances = (exposures @ exposures.T).astype(np.float64) / count
        inverse = np.linalg.inv(covariances + _RIDGE * np.eye(len(pool)))
        weights = inverse @ np.einsum("fc,c->f", exposures, self._returns.ravel()) / count
        fitted = np.einsum("f,fc->c", weights.astype(np.float32), exposures)
        residual = self._returns - fitted.reshape(shape)
        profits = np.einsum("frs,rs->fr", exposures.reshape(len(pool), *shape), residual)
        return _Fit(
            pool, exposures, inverse.astype(np.float64), residual, profits.astype(np.float64)
        )


def shards_of(formulas: Sequence[str]) -> list[Sequence[str]]:
    """The batches that are scored together. They do not depend on who scores them."""
    return [formulas[first : first + _SHARD] for first in range(0, len(formulas), _SHARD)]


def _can_enter(panel: Panel) -> Bools:
    """Not before a halt, nor before a bar that is locked at one price where bars have a range."""
    has_range = panel.field("high") > panel.field("low")
    trades = panel.present & (has_range | (has_range.sum(axis=0) < panel.present.sum(axis=0) / 2))
    return np.vstack([trades[1:], np.zeros((1, len(panel.symbols)), np.bool_)])


def _t_statistic(profits: Floats) -> float:
    spread = float(profits.std()) if len(profits) > 2 else 0.0
    return float(profits.mean()) / spread * float(np.sqrt(len(profits))) if spread > 1e-4 else 0.0
