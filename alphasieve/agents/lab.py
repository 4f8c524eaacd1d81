"""What the steps of one operation work with, beside session state."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic_core import core_schema

from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import StoppedError
from alphasieve.schemas.experiment import AnyTrainingResult
from alphasieve.schemas.requests import Study
from alphasieve.schemas.settings import Settings
from alphasieve.tools.cores import cores
from alphasieve.tools.execution.executors import Executor
from alphasieve.tools.scenarios.engine import ExecutionStrategy, Trained

if TYPE_CHECKING:
    from google.adk.agents import BaseAgent

LlmStaff = Callable[[], tuple[Callable[..., "BaseAgent"], Callable[..., "BaseAgent"]]]
"""Imports a scenario's designer and assessor that ask a language model."""

_JOBS_ON_A_CLUSTER = 256


@dataclass(frozen=True, eq=False)
class Lab:
    """It holds the data up to the seal and no further, so no step can reach the holdout."""

    operation_id: str
    request: Study
    settings: Settings
    store: Store
    execution: ExecutionStrategy[Any]
    executor: Executor
    ground: Any
    """What a design may use, as `execution.environment` gave it."""
    llm_staff: LlmStaff
    stop: threading.Event

    @cached_property
    def threads(self) -> ThreadPoolExecutor:
        """Steps take turns on these, which bounds memory. With a cluster they mostly wait."""
        usual = _JOBS_ON_A_CLUSTER if self.request.scheduler else cores()
        return ThreadPoolExecutor(self.request.workers or usual, thread_name_prefix="step")

    def experiment_id(self, cycle: int) -> str:
        """Known in advance, so that a resumed cycle cannot store a second experiment."""
        return f"{self.operation_id}-{cycle}"

    def trained(self, result: AnyTrainingResult, weights: str | None) -> Trained:
        return Trained(result, self.store.files.get(weights) if weights else None)

    def progress(self, done: int, total: int) -> None:
        """Cancelling a task does not end its thread: long work calls this, and ends here."""
        if self.stop.is_set():
            raise StoppedError("The run was stopped.")

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """Agents are pydantic models, and take a lab as it is."""
        return core_schema.is_instance_schema(cls)
