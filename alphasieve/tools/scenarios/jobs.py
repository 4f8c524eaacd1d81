"""The heavy steps of a cycle, as jobs that any executor can run."""

from dataclasses import dataclass
from typing import Any

from alphasieve.schemas.design import AnyStrategy
from alphasieve.schemas.scenario import AnyScenario
from alphasieve.tools.progress import Progress
from alphasieve.tools.scenarios.engine import Executed, ExecutionStrategy, Trained


@dataclass(frozen=True)
class TrainingJob:
    execution: type[ExecutionStrategy[Any]]
    scenario: AnyScenario
    strategy: AnyStrategy
    seed: int

    def __call__(self, research: object, progress: Progress) -> Trained:
        return self.execution(research).train(self.scenario, self.strategy, self.seed, progress)


@dataclass(frozen=True)
class RunJob:
    execution: type[ExecutionStrategy[Any]]
    scenario: AnyScenario
    strategy: AnyStrategy
    trained: Trained

    def __call__(self, research: object, progress: Progress) -> Executed:
        execution = self.execution(research)
        return execution.parse(execution.run(self.scenario, self.strategy, self.trained, progress))
