"""The deterministic agents that analyse one exchange. Its result is in `result_<EXCHANGE>`."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Agent, Events, children, event, fan_out
from alphasieve.agents.state import BranchState, Slot
from alphasieve.schemas.watchlist import ExchangeAnalysisResult
from alphasieve.tools.watchlist.context import ExchangeView
from alphasieve.tools.watchlist.regime import (
    Regime,
    TimeOfDay,
    Trend,
    Volatility,
    read_time_of_day,
    read_trend,
    read_volatility,
    regime_of,
)
from alphasieve.tools.watchlist.rendering import funnel
from alphasieve.tools.watchlist.scanner import scan

VOLATILITY = Slot[Volatility]("volatility")
TREND = Slot[Trend]("trend")
TIME_OF_DAY = Slot[TimeOfDay]("time_of_day")
REGIME = Slot[Regime]("regime")
RESULT = Slot("result", ExchangeAnalysisResult)


class ExchangeAgent(Agent[ExchangeView]):
    def state(self, ctx: InvocationContext) -> BranchState:
        return BranchState(ctx.session.state, self.context.name)


class ToolAgent(ExchangeAgent):
    """Calls its tool on a thread, and puts what that returns in its slot."""

    tool: Callable[[ExchangeView], object]
    slot: InstanceOf[Slot[Any]]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        found = await asyncio.to_thread(self.tool, self.context)
        yield event(ctx, delta=self.state(ctx).write(self.slot, found))


class RegimeAgent(ExchangeAgent):
    """Tells what kind of day it is."""

    name: str = "regime"
    sub_agents: list[BaseAgent] = children(
        partial(ToolAgent, name="vix", tool=read_volatility, slot=VOLATILITY),
        partial(ToolAgent, name="adx", tool=read_trend, slot=TREND),
        partial(ToolAgent, name="time_of_day", tool=read_time_of_day, slot=TIME_OF_DAY),
    )

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        exchange, state, failures = self.context, self.state(ctx), dict[str, Exception]()
        readers = {a.name: a.given(exchange) for a in self.sub_agents if isinstance(a, ToolAgent)}
        async for progress in fan_out(ctx, readers, failures):
            yield progress
        if failures:
            raise failures[min(failures)]
        regime = regime_of(exchange, state[VOLATILITY], state[TREND], state[TIME_OF_DAY])
        yield event(
            ctx, f"{exchange.name}: {regime.state.regime_code}", state.write(REGIME, regime)
        )


class EnrichmentAgent(ExchangeAgent):
    """Finds the exchange's movers, and adds what is known of them."""

    name: str = "scanner"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.state(ctx)
        result = await asyncio.to_thread(scan, self.context, state[REGIME])
        yield event(ctx, f"{result.exchange}: {funnel(result)}", state.write(RESULT, result))
