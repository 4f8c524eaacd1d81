"""The `campaign` task: rounds of cycles, with memory updated between them, then a verdict."""

import asyncio
import math
import time
from dataclasses import dataclass, field, replace
from typing import Any, Self

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Events, SubRun, children, event
from alphasieve.holdout.market import MarketKeeper
from alphasieve.pipelines.rounds import (
    Round,
    RoundPlan,
    RoundResult,
    done_before_round_of,
    next_round,
)
from alphasieve.pipelines.task import ResearchContext, Task, set_up
from alphasieve.pipelines.verdict import Nomination, VerdictAgent
from alphasieve.schemas.campaign import Campaign, Failure
from alphasieve.schemas.errors import (
    BudgetError,
    CampaignError,
    ClusterError,
    ExhaustedError,
    StoreError,
    explain,
)
from alphasieve.schemas.experiment import Checkpoint, StoredExperiment
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.requests import CampaignRequest
from alphasieve.services.memory import learn, recall, trace_of
from alphasieve.tools.reports.summaries import leaderboard

LEADERBOARD = "leaderboard"
"""The author of the events that show the standings."""

_FAILURES_IN_A_ROW = 5


class CampaignTask(Task):
    name: str = "campaign"
    description: str = "Searches over many cycles, and says whether the best strategy has an edge."
    sub_agents: list[BaseAgent] = children(Round, VerdictAgent)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        run, request = self.context, self.context.request
        assert isinstance(request, CampaignRequest)  # noqa: S101
        research = await asyncio.to_thread(set_up, run, request)
        search = await asyncio.to_thread(_Search.begin, research, request)
        introduction = research.keeper.introduction(run.settings.home)
        yield event(ctx, f"Campaign {search.campaign.id}\n{introduction}")
        while search.campaign.ended_by is None:
            started, plan = time.monotonic(), await asyncio.to_thread(search.next_round)
            round_ = SubRun[RoundResult](self.child(Round).given(plan).run_async(ctx))
            async for change in round_.events():
                yield change
            search = await asyncio.to_thread(
                search.after, round_.result, time.monotonic() - started
            )
            for failure in search.campaign.failures:
                if failure.cycle in plan.cycles:
                    yield event(ctx, f"Cycle {failure.cycle} failed: {failure.error}")
            standings = leaderboard(search.campaign, search.own, request.cycles_wanted)
            yield event(ctx, standings, author=LEADERBOARD)
        champion = research.keeper.choose_champion(search.own)
        nomination = Nomination(research, search.campaign, champion, rivals=search.own)
        async for step in self.child(VerdictAgent).given(nomination).run_async(ctx):
            yield step


@dataclass(frozen=True)
class _Search:
    """How a campaign stands between two rounds."""

    research: ResearchContext
    request: CampaignRequest
    campaign: Campaign
    recalled: list[StoredExperiment]
    """The experiments from before it."""
    own: list[StoredExperiment] = field(default_factory=list)
    """Those of its finished rounds."""

    @classmethod
    def begin(cls, research: ResearchContext, request: CampaignRequest) -> Self:
        store, keeper = research.run.store, research.keeper
        if campaign := store.campaigns.get(research.run.operation.id):
            campaign = _rewound(campaign, request.cycles_wanted)
            own = [e for e in store.experiments_of(campaign.id) if e.cycle <= campaign.cycles_done]
            recalled = list(map(store.experiments.require, campaign.recalled))
            return cls(research, request, campaign, recalled, own)
        recalled = recall(store, keeper.scenario)
        if incumbent := keeper.incumbent(recalled):
            first = research.steps.for_cycle(1).experiment_id
            store.checkpoints.create(Checkpoint(id=first, design=incumbent.design.but(at=now())))
        campaign = research.new_campaign().but(recalled=tuple(e.id for e in recalled))
        store.campaigns.put(campaign)
        return cls(research, request, campaign, recalled)

    def next_round(self) -> RoundPlan:
        research, campaign = self.research, self.campaign
        trials = sum((e.training_result.trials for e in self.own), campaign.trials_before)
        if research.steps.mines:
            stages = research.run.store.mining.find({"operation_id": campaign.id})
            trials = sum((s.trials for s in stages if s.cycle <= campaign.cycles_done), trials)
        history = [*self.recalled, *self.own]
        trace = trace_of(research.run.store, research.keeper.scenario, trials, history)
        failed = tuple(failure.design for failure in campaign.failures if failure.design)
        cycles = next_round(campaign.cycles_done, self.request.cycles_wanted)
        return RoundPlan(research.steps, replace(trace, pending=failed), cycles)

    def after(self, played: RoundResult, seconds: float) -> Self:
        """Learn from a round and save the campaign. If this raises, a resume replays the round."""
        request, own = self.request, [*self.own, *played.experiments]
        failures, limit = list(self.campaign.failures), None
        for cycle, error in sorted(played.errors.items()):
            stopping = isinstance(error, BudgetError | ExhaustedError)
            if isinstance(error, StoreError | ClusterError) or (stopping and not own):
                raise error
            if stopping:
                limit = "budget" if isinstance(error, BudgetError) else "ideas"
            else:
                design = played.designs.get(cycle)
                failures.append(Failure(cycle=cycle, error=explain(error), design=design))
        done, last_stored = played.cycles.stop - 1, own[-1].cycle if own else 0
        if not limit and done - last_stored >= min(_FAILURES_IN_A_ROW, request.cycles_wanted):
            raise self._broken_off(done, last_stored, failures[-1]) from played.errors[done]
        seconds += self.campaign.seconds
        if not limit and done >= request.cycles_wanted:
            limit = "cycles"
        if not limit and request.minutes and seconds >= 60 * request.minutes:
            limit = "time"
        if not limit and done >= (request.min_cycles or math.inf) and self._has_a_book(own):
            limit = "evidence"
        store = self.research.run.store
        learn(store, played.experiments)
        campaign = self.campaign.but(
            cycles_done=done, seconds=seconds, failures=failures, ended_by=limit
        )
        store.campaigns.put(campaign)
        return replace(self, campaign=campaign, own=own)

    def _has_a_book(self, own: list[Any]) -> bool:
        """More cycles would then only raise the bar for it."""
        keeper = self.research.keeper
        if not (self.research.steps.mines and isinstance(keeper, MarketKeeper)):
            return False
        champion = keeper.choose_champion(own)
        if champion is None or champion.failed_check:
            return False
        return champion.strategy.is_book and keeper.stands_out(champion, own)

    def _broken_off(self, done: int, last_stored: int, latest: Failure) -> CampaignError:
        streak = done - last_stored
        which = f"The last {streak} cycles" if streak > 1 else "The only cycle"
        settle = (" With ", Option("cycles", str(last_stored)), " it ends without them.")
        return CampaignError(
            f"{which} failed. The latest: {latest.error}",
            Remedy(
                "Once that is mended, try again with ",
                Option("resume", self.campaign.id),
                ".",
                *(settle if last_stored else ()),
            ),
        )


def _rewound(campaign: Campaign, cycles_wanted: int) -> Campaign:
    """Cycles that have failed since the last experiment run again: the cause may be mended."""
    failed, first = {failure.cycle for failure in campaign.failures}, campaign.cycles_done + 1
    if campaign.ended_by or campaign.cycles_done not in failed:
        return campaign
    while first - 1 in failed:
        first -= 1
    done = done_before_round_of(first, cycles_wanted)
    failures = [failure for failure in campaign.failures if failure.cycle <= done]
    return campaign.but(cycles_done=done, failures=failures)
