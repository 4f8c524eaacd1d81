"""The deterministic agent that calls one tool."""

import asyncio
from collections.abc import Callable
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.events import Events, event
from alphasieve.agents.state import BranchState, Slot
from alphasieve.schemas.record import Record
from alphasieve.tools.watchlist.context import ExchangeView


class ExchangeAgent(BaseAgent):
    """An agent that works on one exchange."""

    outlook: InstanceOf[ExchangeView]

    def state(self, ctx: InvocationContext) -> BranchState:
        return BranchState(ctx.session.state, self.outlook.name)


class ToolAgent(ExchangeAgent):
    """Calls its tool on a thread, and puts what that returns in its slot."""

    tool: Callable[[ExchangeView], Record]
    slot: InstanceOf[Slot[Any]]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        record = await asyncio.to_thread(self.tool, self.outlook)
        yield event(ctx, delta=self.state(ctx).write(self.slot, record))
