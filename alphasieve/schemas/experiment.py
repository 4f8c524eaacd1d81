"""The record of one research cycle, and the results of its steps."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, SerializeAsAny

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.checks import Check
from alphasieve.schemas.design import Design, Idea, Plan, Strategy
from alphasieve.schemas.model import ModelReport
from alphasieve.schemas.record import Instant, Keyed, OpenRecord, Record
from alphasieve.schemas.scenario import TRADING_ENGINES, TradingEngineName
from alphasieve.schemas.seal import Split, Trials
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.schemas.usage import Usage

Status = Literal["completed", "gate_rejected_training", "gate_rejected_backtest"]
Rating = Literal["promising", "inconclusive", "poor", "rejected"]
"""What one experiment seems to show. Only a test on the holdout gives a verdict on an edge."""


class _SharedTraining(Record):
    test_accuracy: float | None = None
    """On the validation data. A rule that was never in the market has none."""
    test_loss: float | None = None
    """Models only, scaled so that an uninformed guess scores ln 2."""
    parameters: dict[str, int | float]
    trials: Trials


class TrainingResult(_SharedTraining):
    """What training chose for a trading strategy."""

    metrics: Metrics
    """Of the chosen parameters on the training window. The choice makes them look too good."""
    model: ModelReport | None = None

    @property
    def is_random(self) -> bool:
        """Whether another seed is another trial."""
        return self.model is not None and self.model.kind != "ridge"

    @property
    def loss_decrease(self) -> float | None:
        """The share by which training lowered a model's loss on the fitted rows."""
        return 1 - self.model.final_loss / self.model.initial_loss if self.model else None


class TableTraining(_SharedTraining, OpenRecord):
    """What training chose for a design on a table."""

    seed: int | None = None
    """`None` if nothing in it was random."""
    loss_decrease: float | None = None

    @property
    def is_random(self) -> bool:
        return self.seed is not None


class Training(Record):
    result: TrainingResult | TableTraining = Field(union_mode="left_to_right")
    weights: str | None
    """The key of the model's file."""


class Edge(Record):
    """Daily returns after costs, regressed on the benchmark."""

    alpha: float
    """A year's worth of the intercept."""
    alpha_sharpe: float
    t_statistic: float
    days: int


class Comparison(Record):
    """One metric beside its baselines. Research on a table reports this."""

    metric: str
    value: float | None
    baselines: dict[str, float | None]
    z_score: float | None
    """Of its gain over an uninformed guess."""
    rows: int

    def __getitem__(self, name: str) -> Any:
        """Programs may read the holdout's metrics of a competition as a dict."""
        return dict(self)[name]


class Evaluation(OpenRecord):
    """What a trained design showed on the validation data. Its fields go into the experiment."""

    metrics: Metrics | Comparison
    score: float | None
    """What experiments are ranked by. Higher is better."""
    figures: dict[str, float | None] = Field(default_factory=dict)
    """What else the engine reports, under its own names."""
    returns: str | None = None
    """The key of the file of daily returns, once that is stored."""
    validation_edge: Edge | None = None
    research_edge: Edge | None = None
    """On training and validation together."""
    failed_check: Check | None = None


class Rejection(Record):
    status: Literal["gate_rejected_training", "gate_rejected_backtest"]
    reason: str


class Assessment(Record):
    source: str
    """`rules`, or the id of the language model that wrote the text. Code gives the verdict."""
    verdict: Rating
    observations: tuple[str, ...]
    hypotheses: tuple[str, ...]


class Provenance(Record):
    """Which request, data and scenario an experiment came from."""

    brief: str | None
    dataset: str
    dataset_hash: str
    simulated: bool
    seed: int
    engine: str = "native"
    seal: str
    scenario: str
    """The scenario's key."""
    gates_bypassed: bool


class Context(Provenance):
    """Also what a trading experiment traded, on which dates, and at what costs."""

    engine: TradingEngineName = "native"
    symbols: tuple[str, ...]
    timeframes: tuple[str, ...]
    split: Split
    costs: Costs


class TableContext(Provenance, OpenRecord):
    """Also whatever a scenario on a table notes of a design."""


class _SharedExperiment(Keyed):
    timestamp: Instant
    operation_id: str
    cycle: int
    parent_id: str | None
    strategy_name: str
    strategy: Strategy
    meaning: str
    source: str
    idea: Idea
    brief_reading: BriefReading | None = None
    status: Status = "completed"
    gate_rejection_reason: str | None = None
    score: float | None = None
    figures: dict[str, float | None] = Field(default_factory=dict)
    assessment: Assessment
    usage: Usage | None
    weights: str | None
    returns: str | None = None
    failed_check: Check | None = None

    @property
    def design(self) -> Design:
        same = ("source", "strategy", "meaning", "idea", "parent_id", "brief_reading")
        return Design(at=self.timestamp, **{name: getattr(self, name) for name in same})


class Experiment(_SharedExperiment):
    """One trading strategy that was designed, trained, backtested and assessed.

    Nothing in it comes from the holdout.

    Attributes:
        id: What commands such as `report` and `signals` take.
        parent_id: The experiment that this one is a variation of, if any.
        strategy: The strategy file, with the ranges of its parameters.
        meaning: The strategy's fingerprint, which is equal for strategies that do the same.
        source: Who designed it: `search`, `user`, or the id of a language model.
        idea: The hypothesis that it tests, and the reason for trying it.
        brief_reading: The phrases of the brief that it follows, and those that it ignores.
        context: The brief, data, symbols, split and costs.
        status: `completed`, or the gate that rejected it, with `gate_rejection_reason`.
        training_result: The chosen parameters, and how many trials it took to choose them.
        backtest_result: The metrics of the validation window, if it was backtested.
        validation_edge: Its alpha in the validation window.
        research_edge: Its alpha in training and validation together.
        score: The t statistic of that alpha, less a charge for complexity. Campaigns rank by it.
        failed_check: Why it could not have been traded, if it looked promising and could not.
        assessment: A rating, observations, and what to test next.
        usage: The tokens and money that language models used, if any was called.

    Example:
        >>> cycle = asyncio.run(alphasieve.start_research("RSI on SPX"))
        >>> cycle.experiment.context.symbols
        ('SPX',)
    """

    strategy: StrategyConfig
    context: Context
    training_result: TrainingResult
    backtest_result: Metrics | None
    validation_edge: Edge | None = None
    research_edge: Edge | None = None

    @property
    def is_judged_on_validation(self) -> bool:
        """Whether its model was fitted or chosen on the training window, which then proves nothing.

        Example:
            >>> asyncio.run(alphasieve.start_research("RSI")).experiment.is_judged_on_validation
            False
        """
        return self.strategy.model is not None and self.strategy.model.uses_up_training

    @property
    def pinned_strategy(self) -> StrategyConfig:
        """With the symbols and timeframe that it ran on, whatever the data has gained since."""
        timeframe = self.strategy.timeframe or self.context.timeframes[0]
        return self.strategy.but(symbols=self.context.symbols, timeframe=timeframe)

    def trades_like(self, other: "Experiment") -> bool:
        """Whether the two have the same rules, the same chosen parameters and the same model."""
        mine, theirs = (
            (e.meaning, e.training_result.parameters, e.weights, e.context.engine)
            for e in (self, other)
        )
        return mine == theirs


class TableExperiment(_SharedExperiment, OpenRecord):
    """One design that was trained and validated on the rows of a table."""

    strategy: SerializeAsAny[Plan]
    context: TableContext
    training_result: TableTraining
    backtest_result: Comparison | None


StoredExperiment = Experiment | TableExperiment


def read_experiment(fields: Mapping[str, Any]) -> StoredExperiment:
    """The engine in its context tells which of the two kinds it is."""
    context = fields.get("context")
    engine = context.get("engine", "native") if isinstance(context, dict) else "native"
    return (Experiment if engine in TRADING_ENGINES else TableExperiment).model_validate(fields)


class Checkpoint(Keyed):
    """What an unfinished cycle has done so far. Its id is that of the experiment to come."""

    design: Design | None = None
    training: Training | None = None
    execution: Evaluation | None = None


class Reservation(Keyed):
    """A design that an operation is about to run. It binds only while that operation is running."""

    operation_id: str
