"""The agent that tells what kind of day it is."""

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.events import Events, event
from alphasieve.agents.fan_out import fan_out
from alphasieve.agents.watchlist.slots import REGIME, TIME_OF_DAY, TREND, VOLATILITY
from alphasieve.agents.watchlist.tool_agent import ExchangeAgent, ToolAgent
from alphasieve.tools.watchlist.regime import (
    read_time_of_day,
    read_trend,
    read_volatility,
    regime_of,
)


class RegimeAgent(ExchangeAgent):
    name: str = "regime"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        outlook, state, failures = self.outlook, self.state(ctx), dict[str, Exception]()
        readers = [
            ToolAgent(name="vix", outlook=outlook, tool=read_volatility, slot=VOLATILITY),
            ToolAgent(name="adx", outlook=outlook, tool=read_trend, slot=TREND),
            ToolAgent(name="time_of_day", outlook=outlook, tool=read_time_of_day, slot=TIME_OF_DAY),
        ]
        async for progress in fan_out(ctx, {reader.name: reader for reader in readers}, failures):
            yield progress
        if failures:
            raise failures[min(failures)]
        regime = regime_of(outlook, state[VOLATILITY], state[TREND], state[TIME_OF_DAY])
        yield event(ctx, f"{outlook.name}: {regime.state.regime_code}", state.write(REGIME, regime))
