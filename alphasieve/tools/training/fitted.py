"""A strategy with everything chosen: the same object runs on validation and on the holdout."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.seal import Split
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Backtest, Sweep, run_backtest, run_sweep
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.trials import BLOCKS
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.fitting import predict
from alphasieve.tools.training.network import TrainedModel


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

    def out_of_sample_start(self, split: Split) -> datetime | None:
        """Where a model stops predicting bars that it was fitted to; `None` if it never does."""
        spec = self.strategy.config.model
        return split.validation_start if spec and not spec.refit_every else None

    def supplied(self, market: Market) -> dict[str, Floats]:
        return {"prediction": predict(self.model, self.strategy, market)} if self.model else {}

    def listed_in(self, market: Market) -> "Fitted":
        """Without the symbols that are listed later, which have nothing to train on."""
        strategy = self.strategy
        listed = set(market.symbols_at(strategy.timeframe)).intersection(strategy.symbols)
        return replace(self, strategy=replace(strategy, symbols=tuple(sorted(listed))))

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
        self, market: Market, costs: Costs, start: datetime | None = None, delay: int = 0
    ) -> Backtest:
        return run_backtest(
            self.strategy,
            market,
            costs,
            parameters=self.parameters,
            start=start,
            skip_warm_up=True,
            supplied=self.supplied(market),
            delay=delay,
        )
