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
        running, is_first = SubRun[Answer](work(ctx)), True
        with trace.use_span(_UNTRACED) if self._is_campaign else nullcontext():
            async with aclosing(running.events()) as events:
                async for said in events:
                    ctx.session.state.update(said.actions.state_delta)
                    words = text_of(said.content)
                    if not self._is_campaign:
                        if words or any(map(_is_kept, said.actions.state_delta)):
                            self._heard.put_nowait(said)
                    elif words and is_first:
                        self._heard.put_nowait(said)
                        is_first = said.author == "refresh"
                    elif words and said.author != RECORDER:
                        # The page joins partial events, and the next whole one takes their place.
                        progress = event(ctx, f"{words}\n\n", author=said.author)
                        self._heard.put_nowait(progress.model_copy(update={"partial": True}))
        return running.result


def _is_kept(key: str) -> bool:
    return not key.startswith("temp:")
