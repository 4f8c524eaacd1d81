"""The one door to session state. Only records are saved, so no NaN or numpy scalar can get in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from alphasieve.schemas.chat import Conversation
from alphasieve.schemas.design import Design
from alphasieve.schemas.experiment import (
    Assessment,
    Evaluation,
    Rejection,
    StoredExperiment,
    Training,
)
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.record import Record
from alphasieve.tools.search.book_search import Arm

R = TypeVar("R")
Delta = dict[str, Any]


@dataclass(frozen=True)
class Slot(Generic[R]):
    name: str
    record: type[R] | None = None
    """What it is saved as. Without this it holds any object, for the present run alone."""

    def key(self, branch: str) -> str:
        key = f"{self.name}_{branch}"
        return key if self.record else f"temp:{key}"


@dataclass(frozen=True)
class BranchState:
    """The slots of one branch. A write takes effect when an event carries its delta."""

    state: Mapping[str, Any]
    branch: str

    @property
    def keys(self) -> list[str]:
        return [key for key in self.state if key.endswith(f"_{self.branch}")]

    def get(self, slot: Slot[R]) -> R | None:
        return self[slot] if slot in self else None  # noqa: SIM401

    def __getitem__(self, slot: Slot[R]) -> R:
        value: R = self.state[slot.key(self.branch)]
        if slot.record and issubclass(slot.record, Record):
            return slot.record.model_validate(value)
        return value

    def __contains__(self, slot: Slot[Any]) -> bool:
        return self.state.get(slot.key(self.branch)) is not None

    def write(self, slot: Slot[R], value: R | None) -> Delta:
        if slot.record and isinstance(value, Record):
            return {slot.key(self.branch): value.model_dump(mode="json")}
        return {slot.key(self.branch): value}


OPERATION = Slot("operation", Operation)
CONVERSATION = Slot("conversation", Conversation)
TRACE = Slot[Trace[Any]]("trace")
ARMS = Slot[list[Arm]]("arms")
PROPOSED = Slot[tuple[str, list[tuple[str, str]]]]("proposed")
"""A language model's id, and the formula and hypothesis of each factor that it proposes."""
DESIGN = Slot("design", Design)
TRAINING = Slot("training", Training)
EVALUATION = Slot("execution", Evaluation)
REJECTION = Slot("rejection", Rejection)
ASSESSMENT = Slot("assessment", Assessment)
EXPERIMENT = Slot[StoredExperiment]("experiment")
