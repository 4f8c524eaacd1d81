"""The `watchlist` task: every exchange at once, and one stored document."""

import asyncio
from collections.abc import Mapping

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.agents.fan_out import fan_out
from alphasieve.agents.staff import model_named
from alphasieve.agents.state import BranchState
from alphasieve.agents.watchlist.slots import RESULT
from alphasieve.firestore.spending import Account
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.market_analyst import Assessor, MarketAnalystPipeline
from alphasieve.pipelines.operations import Ending, Run
from alphasieve.schemas.errors import DataError, explain
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.watchlist import (
    DailyWatchlistDocument,
    ExchangeAnalysisResult,
    WatchlistRequest,
)
from alphasieve.services.datasets import data_home
from alphasieve.tools.text import counted
from alphasieve.tools.watchlist.context import ExchangeView, WatchlistRun, watchlist_run
from alphasieve.tools.watchlist.documents import document_of, merged
from alphasieve.tools.watchlist.rendering import watchlist_summary


class WatchlistTask(BaseAgent):
    name: str = "watchlist"
    operation: Run
    request: WatchlistRequest

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        assignment, assessor = await asyncio.to_thread(self._set_up)
        states = {name: BranchState(ctx.session.state, name) for name in self.request.exchanges}
        # An earlier request in this session must not answer for an exchange that fails now.
        for state in (state for state in states.values() if RESULT in state):
            yield event(ctx, delta=state.write(RESULT, None))
        pipelines = {
            name: MarketAnalystPipeline(exchange=name, assignment=assignment, assessor=assessor)
            for name in states
        }
        failures: dict[str, Exception] = {}
        async for progress in fan_out(ctx, pipelines, failures):
            yield progress
        causes = {name: explain(failures[name]) for name in states if name in failures}
        if len(causes) == len(states):
            raise _all_failed(causes) from next(iter(failures.values()))
        results = [state[RESULT] for name, state in states.items() if name not in causes]
        await asyncio.to_thread(self._store, assignment, results, causes)

    def _set_up(self) -> tuple[WatchlistRun, Assessor | None]:
        settings, assessor = self.request.settled(), self._assessor()
        return watchlist_run(self.operation.open_market(), self.request.as_of, settings), assessor

    def _assessor(self) -> Assessor | None:
        run, budget = self.operation, self.request.budget
        model = model_named(self.request.model, run.settings, budget)
        if model is None:
            return None
        from alphasieve.agents.watchlist.assessor import WatchlistAssessor

        def assessor(outlook: ExchangeView) -> BaseAgent:
            key = run.operation.id
            account = Account(run.store, run.settings, key, f"{key}-{outlook.name}", budget)
            return WatchlistAssessor(outlook=outlook, model=model, account=account)

        return assessor

    def _store(
        self,
        assignment: WatchlistRun,
        results: list[ExchangeAnalysisResult],
        causes: dict[str, str],
    ) -> None:
        run = self.operation
        home = data_home(run.settings, assignment.market.name)
        document = new = document_of(assignment, results, causes, home)
        if not run.store.watchlists.create(new):
            document = run.store.watchlists.update(new.id, lambda stored: merged(stored, new))
        run.note(result=document.id)
        found = counted(sum(len(r.candidate_list) for r in new.analysis_results), "candidate")
        failed = "".join(f", {error.exchange} failed" for error in new.errors)
        run.outcome = f"{found}{failed}: watchlist {document.id}"
        run.summary = watchlist_summary(document)


def watchlist_result(ending: Ending) -> DailyWatchlistDocument:
    """The day's whole document, with the exchanges of its earlier runs."""
    if ending.error:
        raise ending.error
    with open_store(read_settings()) as store:
        operation = store.operations.require(str(ending.operation_id))
        return store.watchlists.require(str(operation.result))


def _all_failed(causes: Mapping[str, str]) -> DataError:
    lines = "".join(f"\n{name}: {cause}" for name, cause in causes.items())
    return DataError(f"Every exchange failed, so no watchlist was stored.{lines}")
