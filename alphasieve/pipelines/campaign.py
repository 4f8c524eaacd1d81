"""The `campaign` task: rounds of cycles, with memory updated between them, then a verdict."""

import asyncio
import time

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.results import report_campaign
from alphasieve.pipelines.rounds import Round, done_before_round_of, next_round
from alphasieve.pipelines.study import Setup, set_up
from alphasieve.pipelines.verdict import Judge
from alphasieve.schemas.campaign import AnyCampaign, Failure
from alphasieve.schemas.errors import (
    BudgetError,
    CampaignError,
    ClusterError,
    ExhaustedError,
    StoreError,
    explain,
)
from alphasieve.schemas.experiment import AnyExperiment, Checkpoint
from alphasieve.schemas.record import now
from alphasieve.schemas.requests import CampaignRequest
from alphasieve.schemas.trace import AnyTrace
from alphasieve.services.memory import learn, recall

LEADERBOARD = "leaderboard"
"""The author of the events that show the standings."""

_FAILURES_IN_A_ROW = 5


class CampaignTask(BaseAgent):
    name: str = "campaign"
    operation: Run
    request: CampaignRequest

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        setup = await asyncio.to_thread(set_up, self.operation, self.request)
        campaign, recalled, own = await asyncio.to_thread(self._begin, setup)
        yield event(ctx, f"Campaign {campaign.id}\n{setup.referee.introduction(setup.lab)}")
        while campaign.ended_by is None:
            started = time.monotonic()
            trace = await asyncio.to_thread(self._trace, setup, campaign, recalled, own)
            cycles = next_round(campaign.cycles_done, self.request.cycles_wanted)
            played = Round(lab=setup.lab, trace=trace, cycles=cycles)
            async for change in played.run_async(ctx):
                yield change
            own += played.experiments
            campaign = await asyncio.to_thread(
                self._close, campaign, played, own, time.monotonic() - started
            )
            for failure in campaign.failures:
                if failure.cycle in cycles:
                    yield event(ctx, f"Cycle {failure.cycle} failed: {failure.error}")
            standings = setup.referee.standings(campaign, own, self.request.cycles_wanted)
            yield event(ctx, standings, author=LEADERBOARD)
        judge = Judge(
            setup=setup, campaign=campaign, champion=setup.referee.choose(own), rivals=own
        )
        async for step in judge.run_async(ctx):
            yield step
        await asyncio.to_thread(report_campaign, self.operation, setup)

    def _begin(self, setup: Setup) -> tuple[AnyCampaign, list[AnyExperiment], list[AnyExperiment]]:
        """The campaign, the experiments from before it, and those of its finished rounds."""
        store, referee = self.operation.store, setup.referee
        if campaign := store.any_campaigns.get(self.operation.operation.id):
            campaign = self._rewound(campaign)
            own = [
                e for e in store.any_experiments_of(campaign.id) if e.cycle <= campaign.cycles_done
            ]
            recalled = setup.typed(map(store.any_experiments.require, campaign.recalled))
            return campaign, recalled, setup.typed(own)
        recalled = setup.typed(recall(store, referee.scenario))
        if incumbent := referee.incumbent(recalled):
            design = incumbent.design.but(at=now())
            store.checkpoints.create(Checkpoint(id=setup.lab.experiment_id(1), design=design))
        campaign = setup.new_campaign().but(recalled=tuple(e.id for e in recalled))
        store.any_campaigns.put(campaign)
        return campaign, recalled, []

    def _rewound(self, campaign: AnyCampaign) -> AnyCampaign:
        """Cycles that have failed since the last experiment run again: the cause may be mended."""
        failed, first = {failure.cycle for failure in campaign.failures}, campaign.cycles_done + 1
        if campaign.ended_by or campaign.cycles_done not in failed:
            return campaign
        while first - 1 in failed:
            first -= 1
        done = done_before_round_of(first, self.request.cycles_wanted)
        failures = [failure for failure in campaign.failures if failure.cycle <= done]
        return campaign.but(cycles_done=done, failures=failures)

    def _trace(
        self,
        setup: Setup,
        campaign: AnyCampaign,
        recalled: list[AnyExperiment],
        own: list[AnyExperiment],
    ) -> AnyTrace:
        trials = sum((e.training_result.trials for e in own), campaign.trials_before)
        trace = setup.trace(trials, [*recalled, *own])
        return trace.but(pending=tuple(f.design for f in campaign.failures if f.design))

    def _close(
        self, campaign: AnyCampaign, played: Round, own: list[AnyExperiment], seconds: float
    ) -> AnyCampaign:
        """Learn from a round and save the campaign. If this raises, a resume replays the round."""
        request, failures, limit = self.request, list(campaign.failures), None
        for cycle, error in sorted(played.errors.items()):
            stopping = isinstance(error, BudgetError | ExhaustedError)
            if isinstance(error, StoreError | ClusterError) or (stopping and not own):
                raise error
            if stopping:
                limit = "budget" if isinstance(error, BudgetError) else "ideas"
            else:
                design = played.designs.get(cycle)
                failures.append(Failure(cycle=cycle, error=explain(error), design=design))
        done = played.cycles.stop - 1
        streak = done - (own[-1].cycle if own else 0)
        if not limit and streak >= min(_FAILURES_IN_A_ROW, request.cycles_wanted):
            which = f"The last {streak} cycles" if streak > 1 else "The only cycle"
            settle = f" With `--cycles {own[-1].cycle}` it ends without them." if own else ""
            raise CampaignError(
                f"{which} failed. The latest: {failures[-1].error}\nOnce that is mended, "
                f"`alphasieve {request.task} --resume {campaign.id}` tries again.{settle}"
            ) from played.errors[done]
        seconds += campaign.seconds
        if not limit and done >= request.cycles_wanted:
            limit = "cycles"
        if not limit and request.minutes and seconds >= 60 * request.minutes:
            limit = "time"
        learn(self.operation.store, played.experiments)
        closed = campaign.but(cycles_done=done, seconds=seconds, failures=failures, ended_by=limit)
        self.operation.store.any_campaigns.put(closed)
        return closed
