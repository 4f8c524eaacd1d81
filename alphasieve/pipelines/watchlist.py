"""The `watchlist` task: every exchange at once, and one stored document."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Agent, Events, children, event, fan_out, returning
from alphasieve.agents.models import model_named
from alphasieve.agents.state import BranchState
from alphasieve.agents.watchlist import RESULT, EnrichmentAgent, ExchangeAgent, RegimeAgent
from alphasieve.pipelines.task import Answer, Task
from alphasieve.schemas.errors import DataError, explain
from alphasieve.schemas.requests import WatchlistRequest
from alphasieve.schemas.watchlist import ExchangeAnalysisResult
from alphasieve.services.datasets import data_home
from alphasieve.tools.text import counted
from alphasieve.tools.watchlist.context import WatchlistRun, watchlist_run
from alphasieve.tools.watchlist.day_document import document_of, merged
from alphasieve.tools.watchlist.rendering import watchlist_summary


@dataclass(frozen=True)
class ExchangePlan:
    scan: WatchlistRun
    exchange: str
    assessor: ExchangeAgent | None


class MarketAnalystPipeline(Agent[ExchangePlan]):
    """The analysis of one exchange. It shares nothing with another's but the data."""

    name: str = "market_analyst"
    sub_agents: list[BaseAgent] = children(RegimeAgent, EnrichmentAgent)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        plan = self.context
        view = await asyncio.to_thread(plan.scan.view_of, plan.exchange)
        steps = (self.child(RegimeAgent), self.child(EnrichmentAgent), plan.assessor)
        for step in filter(None, steps):
            async for progress in step.given(view).run_async(ctx):
                yield progress


class WatchlistTask(Task):
    name: str = "watchlist"
    description: str = (
        "Tells what kind of day it is on each exchange, and which stocks are in play."
    )
    sub_agents: list[BaseAgent] = children(MarketAnalystPipeline)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        scan, plans = await asyncio.to_thread(self._set_up)
        states = {plan.exchange: BranchState(ctx.session.state, plan.exchange) for plan in plans}
        # An earlier request in this session must not answer for an exchange that fails now.
        for state in (state for state in states.values() if RESULT in state):
            yield event(ctx, delta=state.write(RESULT, None))
        pipelines = {p.exchange: self.child(MarketAnalystPipeline).given(p) for p in plans}
        failures: dict[str, Exception] = {}
        async for progress in fan_out(ctx, pipelines, failures):
            yield progress
        causes = {name: explain(failures[name]) for name in states if name in failures}
        if len(causes) == len(states):
            raise _all_failed(causes) from next(iter(failures.values()))
        results = [state[RESULT] for name, state in states.items() if name not in causes]
        yield returning(ctx, await asyncio.to_thread(self._store, scan, results, causes))

    def _set_up(self) -> tuple[WatchlistRun, list[ExchangePlan]]:
        request = self.context.request
        assert isinstance(request, WatchlistRequest)  # noqa: S101
        settings = request.settled()
        assessors = {name: self._assessor(name) for name in request.exchanges}
        scan = watchlist_run(self.context.open_market(), request.as_of, settings)
        return scan, [ExchangePlan(scan, *pair) for pair in assessors.items()]

    def _assessor(self, exchange: str) -> ExchangeAgent | None:
        run, request, key = self.context, self.context.request, self.context.operation.id
        model = model_named(request.model, run.settings, request.budget)
        if model is None:
            return None
        from alphasieve.agents.llm.budget import SpendingAccount
        from alphasieve.agents.llm.watchlist_assessor import WatchlistAssessor

        store = run.store.for_research
        account = SpendingAccount(store, run.settings, key, f"{key}-{exchange}", request.budget)
        return WatchlistAssessor(model=model, account=account)

    def _store(
        self, scan: WatchlistRun, results: list[ExchangeAnalysisResult], causes: dict[str, str]
    ) -> Answer:
        """The answer is the day's whole document, with the exchanges of its earlier runs."""
        run = self.context
        home = data_home(run.settings, scan.market.name)
        document = new = document_of(scan, results, causes, home)
        if not run.store.watchlists.create(new):
            document = run.store.watchlists.update(new.id, lambda stored: merged(stored, new))
        found = counted(sum(len(r.candidate_list) for r in new.analysis_results), "candidate")
        failed = "".join(f", {error.exchange} failed" for error in new.errors)
        outcome = f"{found}{failed}: watchlist {document.id}"
        return Answer(document, watchlist_summary(document), outcome, document.id)


def _all_failed(causes: Mapping[str, str]) -> DataError:
    lines = "".join(f"\n{name}: {cause}" for name, cause in causes.items())
    return DataError(f"Every exchange failed, so no watchlist was stored.{lines}")
