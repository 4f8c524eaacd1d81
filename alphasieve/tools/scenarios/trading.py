"""Trading strategies, on our own backtester."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache, partial
from threading import Lock
from typing import TypeVar

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.design import Design, Proposal
from alphasieve.schemas.errors import StrategyError, TrainingDataError
from alphasieve.schemas.evidence import Stress
from alphasieve.schemas.experiment import Evaluation, TrainingResult
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.scenario import Environment, Scenario
from alphasieve.schemas.strategy import TRAINED_SIZE, StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.brief.reader import read_brief
from alphasieve.tools.brief.writing import constrained, settle
from alphasieve.tools.capacity import release_memory, require_memory
from alphasieve.tools.checks import first_failure
from alphasieve.tools.checks.candidate import Candidate
from alphasieve.tools.data.market import Market, forget_cuts
from alphasieve.tools.evidence.assessment import FEW_DAYS, FEW_TRADES, PROMISING_T
from alphasieve.tools.evidence.champion import book_score, price_of_complexity
from alphasieve.tools.evidence.days import activity, too_little
from alphasieve.tools.evidence.split import moment_label
from alphasieve.tools.evidence.trials import trials_of
from alphasieve.tools.factors.screen import Screen
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.engine import Engine, Prepared, Trained, Validated
from alphasieve.tools.search.books import BookSpace, book_space
from alphasieve.tools.search.designer import next_questions, search_proposals
from alphasieve.tools.search.environment import environment_of
from alphasieve.tools.search.space import SearchSpace
from alphasieve.tools.search.stated import stated_proposal, varied_proposals
from alphasieve.tools.strategy import CompiledStrategy, compile_strategy
from alphasieve.tools.text import listing
from alphasieve.tools.training.fitted import Fitted, LatestFits, Traded
from alphasieve.tools.training.fitting import fit_model
from alphasieve.tools.training.parameters import choose_point
from alphasieve.tools.training.sizing import leaves_size_to_training, trained_size
from alphasieve.tools.training.trained import TrainedModel

_LISTED_SYMBOLS = 8
_BOOK_FITS = LatestFits()
_screening = Lock()
_STEP_ARRAYS = 20  # each with a value for every bar
_COPIES = 2.4  # of the bars: the whole, the part before the seal, and the training window
_LARGE_STEP_BYTES = 2 * 2**30
_KEPT = 32

_Kept = TypeVar("_Kept")


class TradingEngine(Engine[Scenario, Market]):
    reading: BriefReading

    def __init__(
        self,
        scenario: Scenario,
        research: Market,
        brief: str | None = None,
        amendments: Sequence[str] = (),
    ) -> None:
        """Raises at once if the brief names symbols that the data does not have."""
        super().__init__(scenario, research, brief)
        environment = self._environment()
        settled = settle(read_brief(brief, environment, research.name, amendments), environment)
        self.space = SearchSpace(environment, settled.brief)
        self.stated, self.reading = settled.strategy, settled.reading
        self._compiled: dict[Hashable, CompiledStrategy] = {}
        self._traded: dict[Hashable, Traded] = {}

    def first_proposal(self) -> Proposal | None:
        return stated_proposal(self.stated, self.space) if self.stated else None

    @cached_property
    def books(self) -> BookSpace | None:
        """`None` if a campaign on this data and brief is not to mine."""
        return book_space(self.research, self.space)

    def screen(self) -> Screen:
        """What the miner scores on. Each process builds it once."""
        with _screening:
            return _screen_of(self)

    @staticmethod
    def require_room_for(market: Market) -> None:
        """Refuse data on which not even one step at a time would fit in memory."""
        require_memory(
            int(_COPIES * market.nbytes) + _STEP_ARRAYS * 8 * market.rows,
            f"Research on the {market.rows:,} bars of {market.name}",
            "Use fewer symbols, years or columns",
        )

    @property
    def step_bytes(self) -> int:
        return _STEP_ARRAYS * 8 * self.research.rows

    def release_screen(self) -> None:
        """Free its memory for the fits that follow."""
        _screen_of.cache_clear()

    def propose(self, trace: Trace, seed: int) -> Iterator[Proposal]:
        if self.stated:
            yield from filter(self._runs, varied_proposals(self.stated, trace, self.space))
            return
        for proposal in search_proposals(trace, self.space, seed):
            assert isinstance(proposal.strategy, StrategyConfig)  # noqa: S101
            strategy = constrained(proposal.strategy, self.space.brief, self.space.environment)
            yield proposal._replace(strategy=strategy)

    def _runs(self, proposal: Proposal) -> bool:
        """A range around one of the brief's numbers may hold a value that is not valid."""
        try:
            return isinstance(proposal.strategy, StrategyConfig) and bool(
                self.prepare(proposal.strategy)
            )
        except StrategyError:
            return False

    def next_hypotheses(self, design: Design, parameters: dict[str, int | float]) -> list[str]:
        return next_questions(design, parameters, self.space)

    def prepare(self, strategy: StrategyConfig) -> Prepared:
        compiled = self._compile(strategy)
        timeframes = compiled.timeframes
        return Prepared(
            compiled.fingerprint,
            context={"symbols": compiled.symbols, "timeframes": tuple(map(str, timeframes))},
            loaders=tuple(partial(self._load, compiled, timeframe) for timeframe in timeframes),
        )

    def train(self, strategy: StrategyConfig, seed: int, progress: Progress) -> Trained:
        compiled = self._compile(strategy)
        boundary, costs = self.scenario.split.validation_start, self.scenario.costs
        fit, fitted = None, Fitted(compiled, compiled.defaults, None)
        if strategy.model:
            self._make_room()
            fit_once = _BOOK_FITS.fit if strategy.is_mined else fit_model
            fit = fit_once(compiled, self.research, boundary, seed=seed, progress=progress)
            fitted = Fitted.of(compiled, fit, self.research, self.research.until(boundary))
        training = self.research.until(boundary)
        sweep = fitted.listed_in(training).sweep(training, costs, progress)
        shape = [len(values) for values in compiled.axes.values()]
        point = choose_point(sweep.metrics["alpha_sharpe"], activity(strategy, sweep), shape)
        chosen, metrics = sweep.row(point)
        fitted = replace(fitted, parameters={**compiled.defaults, **chosen})
        if leaves_size_to_training(compiled):
            size = trained_size(fitted.listed_in(training), training, costs)
            fitted = replace(fitted, parameters={**fitted.parameters, TRAINED_SIZE: size})
            metrics = fitted.listed_in(training).backtest(training, costs).metrics
        result = TrainingResult(
            test_accuracy=fit.report.test_accuracy if fit else self._hit_rate(fitted),
            test_loss=fit.report.test_loss if fit else None,
            parameters=dict(fitted.parameters),
            trials=trials_of(sweep),
            metrics=metrics,
            model=fit.report if fit else None,
        )
        return Trained(result, fit.model.to_bytes() if fit else None)

    def validate(self, strategy: StrategyConfig, trained: Trained, progress: Progress) -> Validated:
        fitted, split = self._fitted(strategy, trained), self.scenario.split
        trade = partial(self._trade, fitted, self.research, self.scenario.costs, progress=progress)
        validation = trade(split.validation_start)
        # The score uses as much of training and validation as no model was fitted to.
        research = validation if fitted.out_of_sample_start(split) else trade(None)
        edge, score = research.returns.edge(), None
        if edge and not too_little(research.metrics, research.figures, FEW_TRADES, FEW_DAYS):
            score = edge.t_statistic - price_of_complexity(fitted.strategy)
            if strategy.is_book:
                score = book_score(edge, research.returns, research.metrics)
        # Only what could lead the search is worth the further backtests that checks may take.
        is_promising = edge and edge.t_statistic >= PROMISING_T
        result = Evaluation(
            metrics=validation.metrics,
            validation_edge=edge if research is validation else validation.returns.edge(),
            research_edge=edge,
            score=score,
            figures=dict(validation.figures),
            failed_check=first_failure(self._candidate(fitted)) if is_promising else None,
        )
        return Validated(result, research.returns.to_bytes())

    def test(
        self, strategy: StrategyConfig, trained: Trained, sealed: tuple[Market, datetime]
    ) -> Traded:
        """`sealed` is the whole market, and the start of its unseen bars."""
        market, start = sealed
        self._make_room()
        return self._trade(self._fitted(strategy, trained), market, self.scenario.costs, start)

    def training_metrics(self, strategy: StrategyConfig, trained: Trained) -> Metrics:
        """Those of the chosen parameters on the training window, at this scenario's costs."""
        training = self.research.until(self.scenario.split.validation_start)
        fitted = self._fitted(strategy, trained).listed_in(training)
        return fitted.backtest(training, self.scenario.costs).metrics

    def stress(self, strategy: StrategyConfig, trained: Trained) -> Stress:
        fitted, costs = self._fitted(strategy, trained), self.scenario.costs
        start = fitted.out_of_sample_start(self.scenario.split)
        return Stress(
            doubled_costs=self._trade(fitted, self.research, costs.scaled(2), start).metrics,
            delayed_one_bar=self._trade(fitted, self.research, costs, start, delay=1).metrics,
        )

    def candidate(self, strategy: StrategyConfig, trained: Trained) -> Candidate:
        """The strategy as the checks take it. They always run on our own backtester."""
        return self._candidate(self._fitted(strategy, trained))

    def _candidate(self, fitted: Fitted) -> Candidate:
        start = fitted.out_of_sample_start(self.scenario.split)
        return Candidate(fitted, self.research, self.scenario.costs, start)

    def _make_room(self) -> None:
        """On large data, free what is quick to build again before the steps that need the most."""
        if self.step_bytes > _LARGE_STEP_BYTES:
            _screen_of.cache_clear()
            forget_cuts(self.research)
            release_memory()

    def _environment(self) -> Environment:
        return environment_of(self.research, self.scenario.split)

    def _trade(
        self,
        fitted: Fitted,
        market: Market,
        costs: Costs,
        start: datetime | None,
        delay: int = 0,
        progress: Progress = unwatched,
    ) -> Traded:
        """Every backtest that is judged comes through here, so that Qlib can take it over."""
        if done := self._traded.get(_backtest_key(fitted, market, costs, start, delay)):
            return done
        return fitted.judged(fitted.backtest(market, costs, start, delay))

    def _hit_rate(self, rule: Fitted) -> float | None:
        """A rule's accuracy in validation. The backtest is kept, since `validate` wants it next."""
        window = self.research, self.scenario.costs, self.scenario.split.validation_start
        run = rule.backtest(*window)
        latest = {_backtest_key(rule, *window, 0): rule.judged(run)}
        self._traded = _latest(self._traded) | latest
        return run.hit_rate

    def _compile(self, strategy: StrategyConfig) -> CompiledStrategy:
        """Once for all the steps of a cycle."""
        text = strategy.model_dump_json()
        if (compiled := self._compiled.get(text)) is None:
            compiled = compile_strategy(StrategyConfig.model_validate_json(text), self.research)
            self._compiled = _latest(self._compiled) | {text: compiled}
        return compiled

    def _fitted(self, strategy: StrategyConfig, trained: Trained) -> Fitted:
        model = TrainedModel.from_bytes(trained.weights) if trained.weights else None
        return Fitted(self._compile(strategy), trained.result.parameters, model)

    def _load(self, strategy: CompiledStrategy, timeframe: Timeframe) -> str:
        """Build the panels of both windows. Their markets keep them, as far as there is room."""
        panel = self.research.panel(timeframe, strategy.symbols)
        if timeframe == strategy.timeframe:
            self._require_both_windows(strategy)
        training = self.research.until(self.scenario.split.validation_start)
        if listed := set(training.symbols_at(timeframe)).intersection(strategy.symbols):
            training.panel(timeframe, sorted(listed))
        bars = dict(zip(panel.symbols, panel.present.sum(axis=0).tolist(), strict=True))
        if len(bars) > _LISTED_SYMBOLS:
            bars = {f"{len(bars):,} symbols": sum(bars.values())}
        loaded = [f"{name} {timeframe}: {count:,} bars" for name, count in bars.items()]
        return "\n".join([*loaded, *(strategy.warnings if timeframe == strategy.timeframe else ())])

    def _require_both_windows(self, strategy: CompiledStrategy) -> None:
        boundary = self.scenario.split.validation_start
        panel = self.research.panel(strategy.timeframe, strategy.symbols)
        training = panel.row_at(boundary)
        validation = len(panel.times) - training
        if min(training, validation) < 2:
            raise TrainingDataError(
                f"{listing(strategy.symbols)} has {training} {strategy.timeframe} bars before "
                f"{moment_label(boundary, self.research.venue)} to train on and {validation} "
                "after it to validate on.",
                Remedy(
                    "Use a finer timeframe or a longer history, or move the split with ",
                    Command("data reseal"),
                    ".",
                ),
            )


@lru_cache(maxsize=1)
def _screen_of(engine: TradingEngine) -> Screen:
    assert engine.books is not None  # noqa: S101
    training = engine.research.until(engine.scenario.split.validation_start)
    return Screen(training, engine.space.symbols, engine.books.vocabulary)


def _latest(kept: dict[Hashable, _Kept]) -> dict[Hashable, _Kept]:
    """A copy, so that no thread changes what another is reading."""
    return dict(list(kept.items())[-_KEPT:])


def _backtest_key(
    rule: Fitted, market: Market, costs: Costs, start: datetime | None, delay: int
) -> Hashable:
    strategy = rule.strategy.config.model_dump_json()
    return strategy, tuple(sorted(rule.parameters.items())), id(market), costs, start, delay
