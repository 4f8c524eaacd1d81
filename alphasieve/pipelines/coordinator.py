"""The root agent. Every research cycle, campaign, confirmation and watchlist comes through it."""

import asyncio
from contextlib import aclosing

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.apps import App
from pydantic import InstanceOf

from alphasieve.agents.adk import Events, SubRun, children, event, returning, text_of
from alphasieve.agents.state import OPERATION, BranchState
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.campaign import CampaignTask
from alphasieve.pipelines.chat import attachments, followed, interpret
from alphasieve.pipelines.research import ConfirmTask, ResearchTask
from alphasieve.pipelines.task import Answer, Task
from alphasieve.pipelines.watchlist import WatchlistTask
from alphasieve.schemas.errors import explain
from alphasieve.schemas.remedies import for_chat
from alphasieve.schemas.requests import CampaignRequest
from alphasieve.schemas.settings import read_settings
from alphasieve.services.operations import Run

_LATEST = "latest"
"""The branch whose `OPERATION` slot holds the session's latest operation."""
_FOLLOWED = "followed"
"""The branch for the earlier one that follow-ups refer to."""


class CoordinatorAgent(BaseAgent):
    name: str = "alphasieve"
    description: str = (
        "Designs, trains and backtests trading strategies, and says whether an edge is real. "
        "Send a brief in plain words, or a request as JSON."
    )
    sub_agents: list[BaseAgent] = children(ResearchTask, CampaignTask, ConfirmTask, WatchlistTask)
    operation: InstanceOf[Run] | None = None
    """For a caller that has parsed its request already. It gets the `Answer` as an event's output.

    Without this, the request is read from the user's message, and the answer is said in words.
    """
    keeps_going: bool = False
    """A failure is told and not raised, for a chat that an exception would end."""

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        try:
            answering = self._carry_out(ctx, self.operation) if self.operation else self._chat(ctx)
            async with aclosing(answering) as events:
                async for said in events:
                    yield said
        except Exception as error:
            # ADK shows nothing of an event that has only an error code, so this one has words.
            yield event(ctx, f"Failed: {explain(error, for_chat)}")
            if not self.keeps_going:
                raise

    async def _chat(self, ctx: InvocationContext) -> Events:
        state, earlier = (BranchState(ctx.session.state, name) for name in (_LATEST, _FOLLOWED))
        message, settings = text_of(ctx.user_content), read_settings()
        with open_store(settings) as store:
            latest = await asyncio.to_thread(
                followed, store, state.get(OPERATION), earlier.get(OPERATION)
            )
            request = await asyncio.to_thread(interpret, message, latest, store)
            if isinstance(request, str):
                yield event(ctx, request)
                return
            run = await asyncio.to_thread(Run, settings, store, request)
            kept = earlier.write(OPERATION, latest) if latest else {}
            yield event(ctx, delta=kept | state.write(OPERATION, run.operation))
            work = SubRun[Answer](self._carry_out(ctx, run))
            async with aclosing(work.events()) as events:
                async for progress in events:
                    yield progress
            yield event(ctx, work.result.summary, state.write(OPERATION, run.operation))
            async for attached in attachments(ctx, run, work.result.result_id):
                yield attached

    async def _carry_out(self, ctx: InvocationContext, run: Run) -> Events:
        """Run the request's task as a recorded operation, and return its answer."""
        is_campaign = isinstance(run.request, CampaignRequest)  # a competition is one too
        task = self.find_sub_agent("campaign" if is_campaign else run.request.task)
        assert isinstance(task, Task)  # noqa: S101
        async with run.recorded():
            # Research that has begun must go on with the bars that it began with.
            if run.request.refresh and run.operation.scenario is None:
                yield event(ctx, await asyncio.to_thread(run.refresh_data), author="refresh")
            work = SubRun[Answer](task.given(run).run_async(ctx))
            async with aclosing(work.events()) as events:
                async for progress in events:
                    yield progress
            await asyncio.to_thread(run.complete, work.result.outcome, work.result.result_id)
        yield returning(ctx, work.result)


def build_app(operation: Run | None = None, *, keeps_going: bool = False) -> App:
    root = CoordinatorAgent(operation=operation, keeps_going=keeps_going)
    return App(name="alphasieve", root_agent=root)
