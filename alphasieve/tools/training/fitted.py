"""A strategy with everything chosen: the same object runs on validation and on the holdout."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from threading import Lock
from weakref import ref

import numpy as np

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.seal import Split
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Backtest, Sweep, run_sweep
from alphasieve.tools.backtest.result import PreparedRun
from alphasieve.tools.backtest.window import Obstacles
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.days import day_figures
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.trials import BLOCKS
from alphasieve.tools.formulas.evaluator import Memo
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.fitting import Fit, fit_model, predict
from alphasieve.tools.training.trained import TrainedModel

_KEPT_FITS = 4
_KEPT_BYTES = 288 * 2**20  # room for both windows of 25 million bars
_PREDICTIONS = Memo(_KEPT_BYTES)
"""Those of the latest models. Each step of a cycle would otherwise build the inputs again."""


class LatestFits:
    """Fits for strategies that share a model, and differ in how they hold its prediction.

    They are made one at a time, so that only one matrix of inputs is in memory.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._fits = OrderedDict[Hashable, Fit]()

    def fit(
        self,
        strategy: CompiledStrategy,
        market: Market,
        validation_start: datetime,
        *,
        seed: int,
        progress: Progress,
    ) -> Fit:
        model = strategy.config.model, strategy.model_inputs, strategy.symbols, strategy.timeframe
        key = (model, ref(market), validation_start, seed)
        with self._lock:
            if key not in self._fits:
                self._fits[key] = fit_model(
                    strategy, market, validation_start, seed=seed, progress=progress
                )
            self._fits.move_to_end(key)
            fit = self._fits[key]
            while len(self._fits) > max(min(_KEPT_FITS, _KEPT_BYTES // fit.predictions.nbytes), 1):
                self._fits.popitem(last=False)
            return fit


@dataclass(frozen=True)
class Traded:
    """What a backtest showed, whichever engine ran it."""

    metrics: Metrics
    returns: DailyReturns
    figures: Mapping[str, float | None] = field(default_factory=dict)
    """That engine's own."""


@dataclass(frozen=True)
class Fitted:
    strategy: CompiledStrategy
    parameters: Mapping[str, int | float]
    model: TrainedModel | None
    _latest: list[PreparedRun] = field(default_factory=list, init=False, repr=False, compare=False)
    """Checks run it again and again at other costs, which changes none of its formulas."""

    def out_of_sample_start(self, split: Split) -> datetime | None:
        """Where the bars begin that a model was neither fitted nor chosen on; `None` for all."""
        spec = self.strategy.config.model
        return split.validation_start if spec and spec.uses_up_training else None

    def supplied(self, market: Market) -> dict[str, Floats]:
        if (model := self.model) is None:
            return {}
        compute = partial(predict, model, self.strategy, market)
        return {"prediction": _PREDICTIONS.get(self._key(model, market), compute)}

    @classmethod
    def of(cls, strategy: CompiledStrategy, fit: Fit, market: Market, training: Market) -> "Fitted":
        """At its default parameters. The fit's predictions serve the backtests that follow.

        `market` is the one that it was fitted on, and `training` its part before validation.
        """
        fitted = cls(strategy, strategy.defaults, fit.model)
        _PREDICTIONS.get(fitted._key(fit.model, market), lambda: fit.predictions)
        early, stored = fitted.listed_in(training), market.stored_at(strategy.timeframe)
        # Where bars are built from finer ones, the last before the cut may be only part of a bar.
        if stored and set(strategy.symbols) <= set(stored.symbols):
            symbols = early.strategy.symbols
            rows = len(training.panel(strategy.timeframe, symbols).times)
            part = partial(fit.predictions[:rows].compress, np.isin(strategy.symbols, symbols), 1)
            _PREDICTIONS.get(early._key(fit.model, training), part)
        return fitted

    def listed_in(self, market: Market) -> "Fitted":
        """Without the symbols that are listed later, which have nothing to train on."""
        strategy = self.strategy
        listed = set(market.symbols_at(strategy.timeframe)).intersection(strategy.symbols)
        return replace(self, strategy=replace(strategy, symbols=tuple(sorted(listed))))

    def judged(self, run: Backtest) -> Traded:
        returns = DailyReturns.of(run)
        return Traded(run.metrics, returns, day_figures(self.strategy.config, run, returns))

    def sweep(self, market: Market, costs: Costs, progress: Progress = unwatched) -> Sweep:
        """The grid that training chooses from."""
        return run_sweep(
            self.strategy,
            market,
            costs,
            skip_warm_up=True,
            supplied=self.supplied(market),
            blocks=BLOCKS,
            progress=progress,
        )

    def backtest(
        self,
        market: Market,
        costs: Costs,
        start: datetime | None = None,
        delay: int = 0,
        obstacles: Obstacles | None = None,
    ) -> Backtest:
        latest = self._latest
        if not any(own.market is market and own.delay == delay for own in latest):
            latest.clear()
            supplied = self.supplied(market)
            latest.append(PreparedRun(self.strategy, market, self.parameters, supplied, delay))
        return latest[0].run(costs, start, skip_warm_up=True, obstacles=obstacles)

    def _key(self, model: TrainedModel, market: Market) -> Hashable:
        strategy = self.strategy
        bars = ref(market), strategy.timeframe, strategy.symbols
        return model.digest, strategy.config.model, strategy.model_inputs, bars
