"""The scenario of trading strategies on our own engine."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial

from alphasieve.schemas.design import AnyDesign, Proposal
from alphasieve.schemas.errors import TrainingDataError
from alphasieve.schemas.evidence import Stress
from alphasieve.schemas.experiment import (
    AnyExecutionResult,
    AnyTrainingResult,
    ExecutionResult,
    Experiment,
    Input,
    Loaded,
    Rejection,
    TrainingResult,
)
from alphasieve.schemas.gates import GateConfig
from alphasieve.schemas.scenario import Environment, Scenario
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.schemas.trace import AnyTrace, Trace
from alphasieve.tools.brief.reader import read_brief
from alphasieve.tools.data.market import Market
from alphasieve.tools.evidence.assessment import Findings
from alphasieve.tools.evidence.champion import price_of_complexity
from alphasieve.tools.evidence.gates import backtest_fault, training_fault
from alphasieve.tools.evidence.returns import DailyReturns
from alphasieve.tools.evidence.split import moment_label
from alphasieve.tools.evidence.trials import trials_of
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.engine import Executed, ExecutionStrategy, Prepared, Trained
from alphasieve.tools.search.designer import next_questions, search_proposals
from alphasieve.tools.search.environment import environment_of
from alphasieve.tools.search.space import SearchSpace
from alphasieve.tools.strategy import CompiledStrategy, compile_strategy
from alphasieve.tools.text import headline, listing
from alphasieve.tools.training.fitted import Fitted, Traded
from alphasieve.tools.training.fitting import fit_model
from alphasieve.tools.training.network import TrainedModel
from alphasieve.tools.training.parameters import choose_point

_MAX_BRANCHES = 8  # per timeframe: past that, a branch loads several symbols
_MIN_SCORED_TRADES = 20


@dataclass(frozen=True)
class Runs:
    strategy: CompiledStrategy
    validation: Traded
    research: Traded
    """As much of training and validation as no model was fitted to."""


class BacktestExecution(ExecutionStrategy[Market]):
    experiment = Experiment

    def environment(self, scenario: Scenario, brief: str | None) -> SearchSpace:
        environment = self._environment(scenario)
        return SearchSpace(environment, read_brief(brief, environment, self.research.name))

    def _environment(self, scenario: Scenario) -> Environment:
        return environment_of(self.research, scenario.split)

    def proposals(self, trace: AnyTrace, ground: SearchSpace, seed: int) -> Iterator[Proposal]:
        return search_proposals(Trace.of(trace), ground, seed)

    def questions(
        self, design: AnyDesign, training: AnyTrainingResult, ground: SearchSpace
    ) -> list[str]:
        return next_questions(design, training.parameters, ground)

    def prepare(self, strategy: StrategyConfig) -> Prepared:
        compiled = self._compile(strategy)
        size = -(-len(compiled.symbols) // _MAX_BRANCHES)
        inputs = tuple(
            Input(symbols=compiled.symbols[first : first + size], timeframe=str(timeframe))
            for timeframe in compiled.timeframes
            for first in range(0, len(compiled.symbols), size)
        )
        timeframes = tuple(map(str, compiled.timeframes))
        return Prepared(
            compiled.fingerprint,
            context={"symbols": compiled.symbols, "timeframes": timeframes},
            loaders=tuple(partial(self._load, wanted) for wanted in inputs),
        )

    def _load(self, wanted: Input) -> Loaded:
        panel = self.research.panel(Timeframe.parse(wanted.timeframe), wanted.symbols)
        return Loaded(**dict(wanted), bars=int(panel.present.sum()))

    def train(
        self, scenario: Scenario, strategy: StrategyConfig, seed: int, progress: Progress
    ) -> Trained:
        compiled = self._compile(strategy)
        boundary = scenario.split.validation_start
        self._require_both_windows(compiled, scenario)
        fit = None
        if strategy.model:
            fit = fit_model(compiled, self.research, boundary, seed=seed, progress=progress)
        training = self.research.until(boundary)
        fitted = Fitted(compiled, compiled.defaults, fit.model if fit else None)
        sweep = fitted.listed_in(training).sweep(training, scenario.costs, progress)
        shape = [len(values) for values in compiled.axes.values()]
        point = choose_point(sweep.metrics["alpha_sharpe"], sweep.metrics["total_trades"], shape)
        chosen, metrics = sweep.row(point)
        parameters = {**compiled.defaults, **chosen}
        accuracy: float | None
        if fit:
            accuracy = fit.report.test_accuracy
        else:
            fitted = Fitted(compiled, parameters, None)
            accuracy = fitted.backtest(self.research, scenario.costs, boundary).hit_rate
        result = TrainingResult(
            test_accuracy=accuracy,
            test_loss=fit.report.test_loss if fit else None,
            parameters=parameters,
            trials=trials_of(sweep),
            metrics=metrics,
            model=fit.report if fit else None,
        )
        return Trained(result, fit.model.to_bytes() if fit else None)

    def run(
        self, scenario: Scenario, strategy: StrategyConfig, trained: Trained, progress: Progress
    ) -> Runs:
        fitted = self._fitted(strategy, trained)
        start = scenario.split.validation_start
        validation = self._trade(scenario, fitted, self.research, start, progress=progress)
        if fitted.out_of_sample_start(scenario.split):
            return Runs(fitted.strategy, validation, validation)
        research = self._trade(scenario, fitted, self.research, None, progress=progress)
        return Runs(fitted.strategy, validation, research)

    def parse(self, raw: Runs) -> Executed:
        returns = raw.research.returns
        edge, score = returns.edge(), None
        if edge and raw.research.metrics.total_trades >= _MIN_SCORED_TRADES:
            score = edge.t_statistic - price_of_complexity(raw.strategy)
        result = ExecutionResult(
            metrics=raw.validation.metrics,
            validation_edge=raw.validation.returns.edge(),
            research_edge=edge,
            score=score,
            figures=dict(raw.validation.figures),
        )
        return Executed(result, returns.to_bytes())

    def stress(self, scenario: Scenario, strategy: StrategyConfig, trained: Trained) -> Stress:
        fitted, dearer = (
            self._fitted(strategy, trained),
            scenario.but(costs=scenario.costs.scaled(2)),
        )
        start = fitted.out_of_sample_start(scenario.split)
        return Stress(
            doubled_costs=self._trade(dearer, fitted, self.research, start).metrics,
            delayed_one_bar=self._trade(scenario, fitted, self.research, start, delay=1).metrics,
        )

    def hold_out(
        self,
        scenario: Scenario,
        strategy: StrategyConfig,
        trained: Trained,
        sealed: tuple[Market, datetime],
    ) -> Traded:
        """`sealed` is the whole market, and the start of its unseen bars."""
        return self._trade(scenario, self._fitted(strategy, trained), *sealed)

    def training_fault(self, result: AnyTrainingResult, gates: GateConfig) -> str | None:
        return training_fault(TrainingResult.of(result), gates)

    def run_fault(self, result: AnyExecutionResult, gates: GateConfig) -> str | None:
        return backtest_fault(ExecutionResult.of(result).metrics, gates)

    def headline(self, result: AnyExecutionResult) -> str:
        return headline(ExecutionResult.of(result).metrics)

    def findings(
        self,
        training: AnyTrainingResult,
        result: AnyExecutionResult | None,
        rejection: Rejection | None,
        trials: Trials,
    ) -> Findings:
        executed = ExecutionResult.of(result) if result else None
        return Findings(TrainingResult.of(training), executed, rejection, trials)

    def _trade(
        self,
        scenario: Scenario,
        fitted: Fitted,
        market: Market,
        start: datetime | None,
        delay: int = 0,
        progress: Progress = unwatched,
    ) -> Traded:
        """Every backtest that is judged comes through here, for another engine to take over."""
        run = fitted.backtest(market, scenario.costs, start, delay)
        return Traded(run.metrics, DailyReturns.of(run))

    def _compile(self, strategy: StrategyConfig) -> CompiledStrategy:
        return _compiled(strategy.model_dump_json(), self.research)

    def _fitted(self, strategy: StrategyConfig, trained: Trained) -> Fitted:
        model = TrainedModel.from_bytes(trained.weights) if trained.weights else None
        return Fitted(self._compile(strategy), trained.result.parameters, model)

    def _require_both_windows(self, strategy: CompiledStrategy, scenario: Scenario) -> None:
        panel = self.research.panel(strategy.timeframe, strategy.symbols)
        training = panel.row_at(scenario.split.validation_start)
        validation = len(panel.times) - training
        if min(training, validation) < 2:
            boundary = moment_label(scenario.split.validation_start, self.research.venue)
            raise TrainingDataError(
                f"{listing(strategy.symbols)} has {training} {strategy.timeframe} bars before "
                f"{boundary} to train on and {validation} after it to validate on. Use a finer "
                "timeframe or a longer history, or move the split with `data reseal`."
            )


@lru_cache(maxsize=32)
def _compiled(strategy: str, market: Market) -> CompiledStrategy:
    """Once for all the steps of a cycle."""
    return compile_strategy(StrategyConfig.model_validate_json(strategy), market)
