"""The root agent. Every research cycle, campaign, confirmation and watchlist comes through it."""

import asyncio
from contextlib import aclosing

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.apps import App
from pydantic import Field, InstanceOf

from alphasieve.agents.adk import Events, SubRun, children, event, returning
from alphasieve.pipelines.campaign import CampaignTask
from alphasieve.pipelines.chat.turn import Chat, catch_up
from alphasieve.pipelines.dry_run import dry_run
from alphasieve.pipelines.research import ConfirmTask, ResearchTask
from alphasieve.pipelines.task import Answer, Task
from alphasieve.pipelines.watchlist import WatchlistTask
from alphasieve.schemas.errors import explain
from alphasieve.schemas.remedies import for_chat
from alphasieve.schemas.requests import CampaignRequest, ResearchRequest
from alphasieve.services.operations import Run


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
    chat: InstanceOf[Chat] = Field(default_factory=Chat, exclude=True)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        async with aclosing(self._answer(ctx)) as events:
            async for said in events:
                if not (self.operation or said.partial):
                    await catch_up(ctx)
                yield said

    async def _answer(self, ctx: InvocationContext) -> Events:
        run, work = self.operation, self._carry_out
        try:
            async with aclosing(work(ctx, run) if run else self.chat.turn(ctx, work)) as events:
                async for said in events:
                    yield said
        except Exception as error:
            # ADK shows nothing of an event that has only an error code, so this one has words.
            yield event(ctx, f"Failed: {explain(error, for_chat)}")
            if not self.chat.keeps_going:
                raise

    async def _carry_out(self, ctx: InvocationContext, run: Run) -> Events:
        """Run the request's task as a recorded operation, and return its answer."""
        if isinstance(run.request, ResearchRequest) and run.request.dry_run:
            yield returning(ctx, await asyncio.to_thread(dry_run, run))
            return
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
            answer = work.result
            if answer.awaits_opening:
                await asyncio.to_thread(run.pause, answer.outcome)
            else:
                await asyncio.to_thread(run.complete, answer.outcome, answer.result_id)
        yield returning(ctx, answer)


def build_app(operation: Run | None = None, *, chat: Chat | None = None) -> App:
    root = CoordinatorAgent(operation=operation, chat=chat or Chat())
    return App(name="alphasieve", root_agent=root)
