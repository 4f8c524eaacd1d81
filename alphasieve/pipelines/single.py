"""The `research` task: one cycle."""

import asyncio

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.agents.state import EXPERIMENT, TRACE
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.research import ResearchPipeline
from alphasieve.pipelines.scenarios import summary_of
from alphasieve.pipelines.study import Setup, set_up
from alphasieve.schemas.requests import ResearchRequest
from alphasieve.schemas.trace import AnyTrace
from alphasieve.services.memory import learn, recall


class ResearchTask(BaseAgent):
    name: str = "research"
    operation: Run
    request: ResearchRequest

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        setup, trace = await asyncio.to_thread(self._set_up)
        cycle = ResearchPipeline(lab=setup.lab, cycle=1, strategy=self.request.strategy)
        state = cycle.state(ctx)
        yield event(ctx, setup.referee.introduction(setup.lab), state.write(TRACE, trace))
        async for progress in cycle.run_async(ctx):
            yield progress
        experiment = state[EXPERIMENT]
        await asyncio.to_thread(learn, self.operation.store, [experiment])
        self.operation.outcome = f"{experiment.status}: experiment {experiment.id}"
        self.operation.summary = summary_of(experiment)

    def _set_up(self) -> tuple[Setup, AnyTrace]:
        setup = set_up(self.operation, self.request, designing=self.request.strategy is None)
        history = recall(self.operation.store, setup.referee.scenario)
        return setup, setup.trace(setup.referee.trials(), history)
