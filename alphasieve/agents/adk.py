"""How our agents fit into ADK: their context, their events, their results, and fanning out."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from typing import Any, Generic, Self, TypeVar

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event, EventActions
from google.genai import types
from pydantic import Field, PrivateAttr

from alphasieve.agents.state import Delta

C = TypeVar("C")
T = TypeVar("T")
A = TypeVar("A", bound=BaseAgent)
Events = AsyncGenerator[Event, None]

# A chat renders lines as Markdown, and they quote users and models. A space ends a link or a tag.
_ACTIVE = re.compile(r"(?<!\\)(?:\\\\)*(?:\](?=[(\[:])|<(?=[A-Za-z/!]))")


class Agent(BaseAgent, Generic[C]):
    """Declared once, so that ADK can draw the tree. A run uses a copy that has its own context.

    The context is not in session state, so no other agent can reach it.
    """

    _context: C = PrivateAttr()

    @property
    def context(self) -> C:
        return self._context

    def given(self, context: C) -> Self:
        copy = self.model_copy()
        copy._context = context
        return copy

    def child(self, kind: type[A]) -> A:
        """The sub-agent of that class."""
        return next(agent for agent in self.sub_agents if type(agent) is kind)


def children(*kinds: Callable[[], BaseAgent]) -> Any:
    """The default of `sub_agents`. Each parent makes its own, since an agent has one parent."""
    return Field(default_factory=lambda: [kind() for kind in kinds])


def event(
    ctx: InvocationContext,
    text: str | None = None,
    delta: Delta | None = None,
    author: str | None = None,
) -> Event:
    """A line for the user, a change of state, or both, from the agent that is running."""
    assert ctx.agent is not None  # noqa: S101
    return Event(
        invocation_id=ctx.invocation_id,
        author=author or ctx.agent.name,
        branch=ctx.branch,
        content=types.Content(role="model", parts=[types.Part(text=_ACTIVE.sub(r"\g<0> ", text))])
        if text
        else None,
        actions=EventActions(state_delta=delta or {}),
    )


def text_of(content: types.Content | None) -> str:
    return "".join(part.text or "" for part in content.parts or ()) if content else ""


def returning(ctx: InvocationContext, result: object) -> Event:
    """The event with which an agent returns its result, since a generator cannot `return` one."""
    return event(ctx).model_copy(update={"output": result})


class SubRun(Generic[T]):
    """An agent's run. Its events are passed on, and what it returned is left in `result`."""

    result: T

    def __init__(self, events: Events) -> None:
        self._events = events

    async def events(self) -> Events:
        async with aclosing(self._events) as events:
            async for said in events:
                if said.output is None:
                    yield said
                else:
                    self.result = said.output


async def fan_out(
    ctx: InvocationContext, branches: Mapping[str, BaseAgent], failures: dict[str, Exception]
) -> Events:
    """Yield the branches' events as they come, and put each one's error in `failures`.

    ADK's own parallel agents would cancel every branch when one fails.
    """
    queue: asyncio.Queue[tuple[Event, asyncio.Event] | None] = asyncio.Queue()

    async def run(name: str, agent: BaseAgent) -> None:
        branch = f"{ctx.branch}.{name}" if ctx.branch else name
        try:
            async with aclosing(agent.run_async(ctx.model_copy(update={"branch": branch}))) as run:
                async for said in run:
                    # The branch's next step must see this event's state, so it waits its turn.
                    committed = asyncio.Event()
                    queue.put_nowait((said, committed))
                    await committed.wait()
        except Exception as error:  # noqa: BLE001
            failures[name] = error
        finally:
            queue.put_nowait(None)

    tasks = [asyncio.create_task(run(name, agent)) for name, agent in branches.items()]
    try:
        for _ in tasks:
            while (item := await queue.get()) is not None:
                yield item[0]
                item[1].set()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
