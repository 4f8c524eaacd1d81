"""Compiles the kernels into the image, by running each path that a request can take.

A kernel that this misses still works: it is compiled in each new instance, in a few seconds.
"""

import asyncio
import os
import tempfile
import warnings

import pandas as pd

import alphasieve
from alphasieve.tools.formulas import FUNCTIONS
from alphasieve.tools.formulas.function import Argument, Fixed, Quoted
from alphasieve.tools.simulation import EDGE_KINDS, MarketSpec, simulate

WINDOW = {"window": {"default": 20, "range": [10, 40], "step": 10}}
RULE = {"entry": "close > sma(close, window)", "exit": "crosses_below(close, ema(close, 10))"}
PORTFOLIO = {"rank_by": "returns(close, window)", "top": 1, "rebalance": "weekly"}
LABELS = ("forward_return", "triple_barrier", "zigzag")


def example(argument: Argument, position: int) -> str:
    if isinstance(argument, Quoted):
        return f'"{argument.example}"'
    if isinstance(argument, Fixed):
        return str(5 + position if argument.whole else min(0.5, argument.most))
    return "(close > open)" if argument.type == "condition" else ("close", "open")[position % 2]


def formulas() -> list[str]:
    """One for every function that computes something."""
    texts = []
    for function in FUNCTIONS.values():
        parts = [example(argument, at) for at, argument in enumerate(function.arguments)]
        if function.operator:
            texts.append(" ".join([*parts[:-1], function.operator, parts[-1]]))
        elif function.over != "source" and not function.name.startswith("group_"):
            texts.append(f"{function.name}({', '.join(parts)})")
    return texts


def bars(symbols: int, *, holes: bool) -> pd.DataFrame:
    """Kernels differ by the shape of the data: few symbols or many, with holes or without."""
    prices = alphasieve.evaluate(["open", "high", "low", "close", "volume"], "sample")
    one = pd.DataFrame({name: table["SPX"] for name, table in prices.items()}).reset_index()
    table = pd.concat([one.assign(symbol=f"S{n}") for n in range(symbols)], ignore_index=True)
    return table.drop(table.index[::97]) if holes else table


async def main() -> None:
    for data in ("sample", bars(1, holes=False), bars(20, holes=False), bars(20, holes=True)):
        market = alphasieve.load_data(data)
        alphasieve.evaluate(formulas(), market)
        for logic in (RULE, PORTFOLIO):
            strategy = {"name": "warm", "parameters": WINDOW, "logic": logic}
            alphasieve.backtest(strategy, market)
            alphasieve.sweep(strategy, market)
    for label in LABELS:
        model = {"kind": "linear", "inputs": ["rsi(close, 14)"], "label": {"kind": label}}
        strategy = {"name": "warm", "model": model, "logic": {"entry": "prediction > 0"}}
        alphasieve.backtest(strategy, "sample")
    for normalize in ("rank", "zscore"):
        model = {"kind": "ensemble", "inputs": ["rsi(close, 14)"], "label": {"kind": "rank"}}
        strategy["model"] = model | {"normalize": normalize}
        alphasieve.backtest(strategy, "sample")
    simulate(MarketSpec(seed=0, edge=next(iter(EDGE_KINDS))))
    for data in ("sample", "simulated"):
        campaign = await alphasieve.run_campaign(data=data, cycles=12)
        if campaign.error:
            raise SystemExit(campaign.error)
    await alphasieve.build_watchlist(["NASDAQ"])


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # advice on results that nobody reads
    # Nothing of these runs may stay: their trials would count against the user's own research.
    with tempfile.TemporaryDirectory() as home:
        os.environ["ALPHASIEVE_HOME"] = home
        asyncio.run(main())
