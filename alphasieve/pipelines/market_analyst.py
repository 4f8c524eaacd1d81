"""The analysis of one exchange. It shares nothing with another's but the data."""

import asyncio
from collections.abc import Callable

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.events import Events
from alphasieve.agents.watchlist.enrichment import EnrichmentAgent
from alphasieve.agents.watchlist.regime import RegimeAgent
from alphasieve.tools.watchlist.context import ExchangeView, WatchlistRun

Assessor = Callable[[ExchangeView], BaseAgent]


class MarketAnalystPipeline(BaseAgent):
    name: str = "market_analyst"
    exchange: str
    assignment: InstanceOf[WatchlistRun]
    assessor: Assessor | None

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        outlook = await asyncio.to_thread(self.assignment.view_of, self.exchange)
        steps: list[BaseAgent] = [RegimeAgent(outlook=outlook), EnrichmentAgent(outlook=outlook)]
        if self.assessor:
            steps.append(self.assessor(outlook))
        for step in steps:
            async for progress in step.run_async(ctx):
                yield progress
