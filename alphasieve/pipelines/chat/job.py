"""A run that a chat has started. It works on a session of its own, and the chat hears a little.

ADK's page draws every stored event, and a campaign's steps make about a thousand. Also, a second
message makes the chat's session stale, so that any event stored after it would end the run.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, nullcontext

from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from opentelemetry import trace

from alphasieve.agents.adk import Events, SubRun, event, text_of
from alphasieve.agents.recorder import RECORDER
from alphasieve.pipelines.task import Answer
from alphasieve.schemas.requests import CampaignRequest
from alphasieve.services.operations import Run

# The page also draws a span for each step, unless their parent is one that is not sampled.
_UNTRACED = trace.NonRecordingSpan(trace.SpanContext(trace_id=1, span_id=1, is_remote=False))


class Job:
    def __init__(
        self, ctx: InvocationContext, run: Run, work: Callable[[InvocationContext], Events]
    ) -> None:
        self.run, self._is_campaign = run, isinstance(run.request, CampaignRequest)
        self._is_introduced = False
        self._heard: asyncio.Queue[Event | None] = asyncio.Queue()
        session = ctx.session.model_copy(update={"state": dict(ctx.session.state), "events": []})
        self.task = asyncio.create_task(
            self._work(ctx.model_copy(update={"session": session}), work)
        )
        self.task.add_done_callback(lambda _: self._heard.put_nowait(None))

    async def events(self) -> Events:
        """What the chat is to show, until the run ends."""
        while said := await self._heard.get():
            yield said

    def stop(self) -> None:
        """It is cancelled only once, since a second time would cut its tidying short."""
        if not self.task.cancelling():
            self.task.cancel()

    async def _work(
        self, ctx: InvocationContext, work: Callable[[InvocationContext], Events]
    ) -> Answer:
        running = SubRun[Answer](work(ctx))
        with trace.use_span(_UNTRACED) if self._is_campaign else nullcontext():
            async with aclosing(running.events()) as events:
                async for said in events:
                    ctx.session.state.update(said.actions.state_delta)
                    if shown := self._for_the_chat(ctx, said):
                        self._heard.put_nowait(shown)
        return running.result

    def _for_the_chat(self, ctx: InvocationContext, said: Event) -> Event | None:
        words = text_of(said.content)
        if not self._is_campaign:
            keeps_state = any(not key.startswith("temp:") for key in said.actions.state_delta)
            return said if words or keeps_state else None
        if not words or said.author == RECORDER:
            return None
        if not self._is_introduced:
            self._is_introduced = said.author != "refresh"
            return event(ctx, words.replace("\n", "\n\n"), author=said.author)
        # The page joins partial events, and the next whole one takes their place.
        return event(ctx, f"{words}\n\n", author=said.author).model_copy(update={"partial": True})
