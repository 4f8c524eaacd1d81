"""The `confirm` task: one strategy of the user's choosing is tested on the holdout."""

import asyncio
from dataclasses import replace

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.agents.state import EXPERIMENT, TRACE
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.research import ResearchPipeline
from alphasieve.pipelines.results import report_campaign
from alphasieve.pipelines.study import Setup, set_up
from alphasieve.pipelines.verdict import Judge
from alphasieve.schemas.experiment import AnyExperiment
from alphasieve.schemas.requests import ConfirmRequest
from alphasieve.services.memory import learn
from alphasieve.services.signals import experiment_named


class ConfirmTask(BaseAgent):
    name: str = "confirm"
    operation: Run
    request: ConfirmRequest

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        store = self.operation.store
        setup, experiment = await asyncio.to_thread(self._set_up)
        campaign = store.campaigns.get(setup.lab.operation_id) or setup.new_campaign()
        yield event(ctx, setup.referee.introduction(setup.lab))
        if experiment is None:
            cycle = ResearchPipeline(lab=setup.lab, cycle=1, strategy=self.request.strategy)
            state = cycle.state(ctx)
            trace = setup.trace(campaign.trials_before, ())
            yield event(ctx, delta=state.write(TRACE, trace))
            async for step in cycle.run_async(ctx):
                yield step
            [experiment] = setup.typed([state[EXPERIMENT]])
            await asyncio.to_thread(learn, store, [experiment])
        judge = Judge(setup=setup, campaign=campaign, champion=experiment)
        async for step in judge.run_async(ctx):
            yield step
        await asyncio.to_thread(report_campaign, self.operation, setup)

    def _set_up(self) -> tuple[Setup, AnyExperiment | None]:
        request, store = self.request, self.operation.store
        experiment = experiment_named(store, request.experiment) if request.experiment else None
        if experiment:
            request = request.but(engine=experiment.context.engine)
        setup = set_up(self.operation, request, designing=False)
        referee, chosen = setup.referee.summon(setup.lab, experiment)
        return replace(setup, referee=referee), chosen
