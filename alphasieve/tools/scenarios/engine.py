"""The one interface between the research cycle and a kind of scenario.

An engine only computes. The gates, the words and the seal are the same for all engines.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.design import Design, Plan, Proposal
from alphasieve.schemas.experiment import (
    Comparison,
    Evaluation,
    TableExperiment,
    TableTraining,
    TrainingResult,
)
from alphasieve.schemas.keys import digest
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.requests import ResearchOptions
from alphasieve.schemas.scenario import StoredScenario, TableScenario
from alphasieve.tools.arrays import Bools
from alphasieve.tools.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from alphasieve.tools.evidence.rows import Keys

S = TypeVar("S", bound=StoredScenario)
Data = TypeVar("Data")


@dataclass(frozen=True)
class Prepared:
    """A design that has been checked against the data."""

    fingerprint: str
    """Equal for designs that would give the same results."""
    context: Mapping[str, object] = field(default_factory=dict)
    """What it reads, to be noted in the experiment."""
    loaders: tuple[Callable[[], str], ...] = ()
    """Each loads a part of what training reads, and says what it loaded. They run at once."""


@dataclass(frozen=True)
class Trained:
    result: TrainingResult | TableTraining
    weights: bytes | None = None
    """Whatever else `validate` and `test` need of training."""


@dataclass(frozen=True)
class Validated:
    result: Evaluation
    returns: bytes | None = None
    """The series that the evidence is drawn from."""


class Engine(ABC, Generic[S, Data]):
    """Proposes, trains and validates designs. It holds only the data outside the seal.

    On a Dask cluster each worker gets a copy of it, so the workers must be able to import it.
    """

    reading: BriefReading | None = None
    """How its own designs follow the brief, if it reads briefs."""

    def __init__(self, scenario: S, research: Data, brief: str | None = None) -> None:
        self.scenario, self.research, self.brief = scenario, research, brief

    @property
    def step_bytes(self) -> int:
        """About how much memory one step needs. It limits how many steps run at once."""
        return 0

    @abstractmethod
    def propose(self, trace: Trace[Any], seed: int) -> Iterator[Proposal]:
        """The search designer's designs, the most wanted first. Those already run are skipped."""

    @abstractmethod
    def train(self, strategy: Any, seed: int, progress: Progress) -> Trained:
        """Choose its parameters and fit its model."""

    @abstractmethod
    def validate(self, strategy: Any, trained: Trained, progress: Progress) -> Validated:
        """Try it on data that training did not use."""

    @abstractmethod
    def test(self, strategy: Any, trained: Trained, sealed: Any) -> Any:
        """Try it, frozen, on data that only an opening of the seal can supply."""

    def first_proposal(self) -> Proposal | None:
        """The design that the brief itself states. It runs first, even if it has run before."""
        return None

    def prepare(self, strategy: Any) -> Prepared:
        """Check a design, or raise a `StrategyError` that says how to mend it."""
        return Prepared(digest(sorted(strategy.model_dump(exclude={"name"}).items())))

    def next_hypotheses(self, design: Design, parameters: dict[str, int | float]) -> list[str]:
        """What the search would test next on a design that did well."""
        return []


@dataclass(frozen=True, eq=False)
class Division:
    """A table, divided into the rows for research and the rows to seal."""

    rows: "pd.DataFrame"
    """All of them. The seal belongs to their values, whatever file they come in."""
    sealed: Bools
    research: Any
    holdout: Any
    """The two parts, in the form that the engine works on."""
    rules: tuple[object, ...] = ()
    """Plain values for whatever else would change a result."""
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of the scenario."""
    description: str | None = None
    """Shown when the run starts."""
    deliver: Callable[[TableExperiment], None] | None = None
    """Called with the champion after its test, for example to write a submission."""


class TableEngine(Engine[TableScenario, Data]):
    """An engine for the rows of a table."""

    plan: ClassVar[type[Plan]] = Plan
    """The fields of a design."""
    reply: ClassVar[type[BaseModel] | None] = None
    """The schema that a language model's design is held to, if any."""

    @classmethod
    @abstractmethod
    def divide(
        cls, request: ResearchOptions, keys_of: "Callable[[pd.DataFrame], Keys]"
    ) -> Division:
        """Read a request's data. `keys_of` gives each row a random key that it keeps for good."""

    @abstractmethod
    def test(self, strategy: Any, trained: Trained, sealed: Any) -> Comparison: ...

    def describe(self) -> str:
        """What a language model is told of the data, and of what a design may contain."""
        return type(self).__doc__ or ""
