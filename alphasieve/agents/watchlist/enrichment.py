"""The agent that finds an exchange's movers and adds what is known of them."""

import asyncio

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.agents.watchlist.slots import REGIME, RESULT
from alphasieve.agents.watchlist.tool_agent import ExchangeAgent
from alphasieve.tools.watchlist.rendering import funnel
from alphasieve.tools.watchlist.scanner import scan


class EnrichmentAgent(ExchangeAgent):
    name: str = "scanner"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.state(ctx)
        result = await asyncio.to_thread(scan, self.outlook, state[REGIME])
        yield event(ctx, f"{result.exchange}: {funnel(result)}", state.write(RESULT, result))
