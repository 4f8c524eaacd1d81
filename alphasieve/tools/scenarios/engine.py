"""What the steps of a cycle need from a scenario."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from alphasieve.schemas.design import AnyDesign, Proposal
from alphasieve.schemas.experiment import (
    AnyExecutionResult,
    AnyExperiment,
    AnyTrainingResult,
    Comparison,
    Loaded,
    Rejection,
)
from alphasieve.schemas.gates import GateConfig
from alphasieve.schemas.keys import digest
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.trace import AnyTrace
from alphasieve.tools.evidence.assessment import AnyFindings
from alphasieve.tools.evidence.gates import accuracy_fault, loss_fault
from alphasieve.tools.progress import Progress
from alphasieve.tools.text import comparison_text

Data = TypeVar("Data")


@dataclass(frozen=True)
class Prepared:
    """A design that has been checked against the data."""

    meaning: str
    """Equal for designs that would give the same results."""
    context: Mapping[str, object] = field(default_factory=dict)
    """What it reads, to be noted in the experiment."""
    loaders: tuple[Callable[[], Loaded], ...] = ()
    """Run at once before training, each in a branch of its own."""


@dataclass(frozen=True)
class Trained:
    result: AnyTrainingResult
    weights: bytes | None = None
    """Whatever else `run` needs of training."""


@dataclass(frozen=True)
class Executed:
    result: AnyExecutionResult
    returns: bytes | None = None
    """The series that the evidence is drawn from."""


class ExecutionStrategy(ABC, Generic[Data]):
    """Provisional. Four methods are required; the others suit metrics that are a `Comparison`.

    Each `scenario` is the one that the kind's `admit` made. Each `strategy` is a design's, as it
    came back from state or the store.
    """

    reply: ClassVar[type[BaseModel] | None] = None
    """The schema that a language model's design is held to, if any."""
    experiment: ClassVar[type[AnyExperiment]] = AnyExperiment

    def __init__(self, research: Data) -> None:
        """`research` already ends at the seal. It is all that a worker of a cluster gets."""
        self.research = research

    @abstractmethod
    def proposals(self, trace: AnyTrace, ground: Any, seed: int) -> Iterator[Proposal]:
        """The search designer's designs, the most wanted first. Those already run are skipped."""

    @abstractmethod
    def train(self, scenario: Any, strategy: Any, seed: int, progress: Progress) -> Trained: ...

    @abstractmethod
    def run(self, scenario: Any, strategy: Any, trained: Trained, progress: Progress) -> Any:
        """Try it on the validation data, and give whatever `parse` reads."""

    @abstractmethod
    def hold_out(self, scenario: Any, strategy: Any, trained: Trained, sealed: Any) -> Any:
        """Try it, frozen, on data that only an opening of the seal can supply."""

    def environment(self, scenario: Any, brief: str | None) -> Any:
        """What a design may use. The designers get it as their `ground`."""
        return type(self).__doc__

    def prepare(self, strategy: Any) -> Prepared:
        """Check a design, raising a `StrategyError` that says how to mend it."""
        return Prepared(digest(sorted(strategy.model_dump(exclude={"name"}).items())))

    def parse(self, raw: Any) -> Executed:
        """Read a run's output. A figure that is missing from it is an error."""
        return Executed(raw)

    def training_fault(self, result: AnyTrainingResult, gates: GateConfig) -> str | None:
        fault = accuracy_fault(result.test_accuracy, gates)
        return fault or loss_fault(result.test_loss, None, gates)

    def run_fault(self, result: AnyExecutionResult, gates: GateConfig) -> str | None:
        return "no_score (validation gave nothing to rank it by)" if result.score is None else None

    def headline(self, result: AnyExecutionResult) -> str:
        return comparison_text(Comparison.of(result.metrics))

    def findings(
        self,
        training: AnyTrainingResult,
        result: AnyExecutionResult | None,
        rejection: Rejection | None,
        trials: Trials,
    ) -> AnyFindings:
        return AnyFindings(training, result, rejection, trials)

    def questions(self, design: AnyDesign, training: AnyTrainingResult, ground: Any) -> list[str]:
        """The hypotheses that the search would test next on a design that did well."""
        return []
