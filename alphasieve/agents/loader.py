"""Loading what training reads, with a branch for each timeframe."""

from collections.abc import Callable

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, fan_out
from alphasieve.agents.state import DESIGN, BranchState, Delta
from alphasieve.agents.step import Step, StepContext


class PartLoader(Step):
    name: str = "load"
    load: Callable[[], str]

    def work(self, state: BranchState) -> tuple[str, Delta]:
        return self.load(), {}


class Loader(Agent[StepContext]):
    name: str = "loader"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        context = self.context
        prepared = context.engine.prepare(context.state(ctx)[DESIGN].strategy)
        branches = {
            f"load_{position}": PartLoader(load=load).given(context)
            for position, load in enumerate(prepared.loaders)
        }
        failures: dict[str, Exception] = {}
        async for loaded in fan_out(ctx, branches, failures):
            yield loaded
        # A strategy on some of its inputs would be another strategy.
        for name in branches:
            if name in failures:
                raise failures[name]
