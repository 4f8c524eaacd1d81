"""The tasks of one cycle: `research`, and `confirm`, which goes on to the holdout."""

import asyncio
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Events, children, event, returning
from alphasieve.agents.state import EXPERIMENT, TRACE
from alphasieve.holdout.market import MarketKeeper
from alphasieve.pipelines.cycle import DesignStage, ExperimentStage
from alphasieve.pipelines.task import Answer, ResearchContext, Task, set_up
from alphasieve.pipelines.verdict import Nomination, VerdictAgent
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.operation import ResearchResult
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.requests import ConfirmRequest, ResearchRequest
from alphasieve.schemas.scenario import TRADING_ENGINES
from alphasieve.services.memory import learn, recall, trace_of
from alphasieve.services.queries import find_trading_experiment, holdout_tests
from alphasieve.tools.reports.summaries import experiment_summary


class OneCycleTask(Task):
    async def cycle(self, ctx: InvocationContext, research: ResearchContext) -> Events:
        """Run a cycle and learn from it. Its experiment is left in its branch's state."""
        steps, state = research.steps, research.steps.state(ctx)
        yield event(ctx, delta=state.write(TRACE, await asyncio.to_thread(_trace, research)))
        for stage in (self.child(DesignStage), self.child(ExperimentStage)):
            async for progress in stage.given(steps).run_async(ctx):
                yield progress
        await asyncio.to_thread(learn, self.context.store, [state[EXPERIMENT]])


class ResearchTask(OneCycleTask):
    name: str = "research"
    description: str = "Designs, trains, backtests and assesses one strategy."
    sub_agents: list[BaseAgent] = children(DesignStage, ExperimentStage)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        run = self.context
        assert isinstance(run.request, ResearchRequest)  # noqa: S101
        research = await asyncio.to_thread(set_up, run, run.request)
        yield event(ctx, research.keeper.introduction(self.context.settings.home))
        async for progress in self.cycle(ctx, research):
            yield progress
        experiment = research.steps.state(ctx)[EXPERIMENT]
        result = ResearchResult(
            status="completed" if experiment.status == "completed" else "gate_rejected",
            experiment=experiment if isinstance(experiment, Experiment) else None,
            strategy=experiment.strategy if isinstance(experiment, Experiment) else None,
            brief_reading=experiment.brief_reading or research.steps.engine.reading,
            operation_id=run.operation.id,
            duration_seconds=run.seconds,
        )
        outcome = f"{experiment.status}: experiment {experiment.id}"
        tests = await asyncio.to_thread(holdout_tests, run.store, experiment)
        summary = experiment_summary(experiment, tests)
        yield returning(ctx, Answer(result, summary, outcome, experiment.id))


class ConfirmTask(OneCycleTask):
    name: str = "confirm"
    description: str = "Tests one strategy of the user's choosing on the sealed holdout."
    sub_agents: list[BaseAgent] = children(DesignStage, ExperimentStage, VerdictAgent)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        research, chosen = await asyncio.to_thread(self._set_up)
        campaign = self.context.store.campaigns.get(research.steps.operation_id)
        campaign = campaign or research.new_campaign()
        yield event(ctx, research.keeper.introduction(self.context.settings.home))
        if chosen is None:
            async for progress in self.cycle(ctx, research):
                yield progress
        champion: StoredExperiment = chosen or research.steps.state(ctx)[EXPERIMENT]
        nomination = Nomination(research, campaign, champion, chosen_by_user=True)
        async for progress in self.child(VerdictAgent).given(nomination).run_async(ctx):
            yield progress

    def _set_up(self) -> tuple[ResearchContext, Experiment | None]:
        run, request = self.context, self.context.request
        assert isinstance(request, ConfirmRequest)  # noqa: S101
        if request.engine not in TRADING_ENGINES:
            raise UsageError(
                "Sealed rows are opened only for a campaign's champion, and every campaign tests "
                "its own.",
                Remedy(Command("report ID"), " shows that test."),
            )
        chosen = (
            find_trading_experiment(run.store, request.experiment) if request.experiment else None
        )
        keeps_costs = request.fee_bps is None and request.slippage_bps is None
        research = set_up(run, request, chosen.context.costs if chosen and keeps_costs else None)
        assert isinstance(research.keeper, MarketKeeper)  # noqa: S101
        return research, research.keeper.prepare_confirmation(chosen)


def _trace(research: ResearchContext) -> Trace[Any]:
    store, scenario = research.run.store, research.keeper.scenario
    return trace_of(store, scenario, research.keeper.trials(), recall(store, scenario))
