"""The shape of a step in a research cycle, and what it has to work with."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, event
from alphasieve.agents.models import Model
from alphasieve.agents.state import BranchState, Delta
from alphasieve.firestore.research_store import ResearchStore
from alphasieve.schemas.requests import ResearchOptions
from alphasieve.schemas.settings import Settings
from alphasieve.tools.executors import Executor
from alphasieve.tools.progress import Progress
from alphasieve.tools.scenarios.engine import Engine


@dataclass(frozen=True, eq=False, kw_only=True)
class StepContext:
    """Neither its engine nor its store holds anything of the holdout, so no step can reach it."""

    operation_id: str
    cycle: int = 1
    request: ResearchOptions
    settings: Settings
    store: ResearchStore
    engine: Engine[Any, Any]
    executor: Executor
    """Runs a function of the engine, here or on a cluster."""
    threads: ThreadPoolExecutor
    """Steps take turns on these, which bounds memory."""
    workers: int
    """How many of those there are."""
    progress: Progress
    """Long work calls this. It raises once the run has been stopped."""
    fix_split: Callable[[], None]
    """Stores the seal. It is called before a trial is counted."""
    is_running: Callable[[str], bool]
    """Whether the operation with an id is running now, in any process."""
    designer_model: Model | None
    assessor_model: Model | None
    mines: bool = False
    """Whether the cycles mine factors and design books, beside rules."""

    @property
    def experiment_id(self) -> str:
        """Known in advance, so that a resumed cycle cannot store a second experiment."""
        return f"{self.operation_id}-{self.cycle}"

    def for_cycle(self, cycle: int) -> Self:
        return replace(self, cycle=cycle)

    def state(self, ctx: InvocationContext) -> BranchState:
        return BranchState(ctx.session.state, self.experiment_id)


class Step(Agent[StepContext]):
    """A deterministic step: read typed state, call a tool, write typed state."""

    is_quick: ClassVar[bool] = False
    """It neither computes for long nor waits, so it needs no thread."""

    def work(self, state: BranchState) -> tuple[str | None, Delta]:
        """Return a line for the user, and the changes of state."""
        raise NotImplementedError

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.context.state(ctx)
        if self.is_quick:
            yield event(ctx, *self.work(state))
        else:
            loop = asyncio.get_running_loop()
            yield event(ctx, *await loop.run_in_executor(self.context.threads, self.work, state))
