"""Markets and strategies for the engine's tests: written out bar by bar, or drawn from a seed."""

import random

import numpy as np
import pandas as pd

from alphasieve.schemas.backtest import Costs
from alphasieve.tools.backtest import run_backtest
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk
from tests.tools.backtest.reference_portfolio import PortfolioAccount
from tests.tools.backtest.reference_signals import SignalAccount

FREE = Costs(source="test", fee_bps=0, slippage_bps=0)
DEAR = Costs(
    source="test",
    fee_bps=7,
    slippage_bps=12,
    sales_tax_bps=30,
    spread_share=0.5,
    rollover_bps=9,
    borrow_rate=0.2,
    financing_rate=0.05,
    margin_rate=0.3,
)
LARGE = DEAR.but(capital=4e6, impact=0.7, max_participation=0.2)


def table_of(bars, symbol="AAA", *, start="2024-01-01", freq="D", **columns):
    """A bar is (open, high, low, close), (open, close), one price, or None where it is missing."""
    rows = []
    for bar in bars:
        prices = bar if isinstance(bar, tuple) else (bar, bar)
        flat = (prices[0], max(prices), min(prices), prices[-1]) if bar else (np.nan,) * 4
        rows.append(prices if len(prices) == 4 else flat)
    table = pd.DataFrame(rows, columns=["open", "high", "low", "close"])
    times = pd.date_range(start, periods=len(bars), freq=freq)
    return table.assign(symbol=symbol, time=times, **columns).dropna(subset="open")


def market_with(*tables, timeframe="1d", venue="generic"):
    return market_of(pd.concat(tables, ignore_index=True), timeframe, venue)


def strategy_of(market, logic, parameters=None, portfolio=None, **constraints):
    config = {"name": "case", "logic": logic, "portfolio": portfolio, "constraints": constraints}
    return compile_strategy(config | {"parameters": parameters or {}}, market)


def backtest(market, logic, costs=FREE, **constraints):
    return run_backtest(strategy_of(market, logic, **constraints), market, costs)


def simulate(strategy, market, costs, parameters=None, first_row=0):
    """Run the reference account."""
    kind = PortfolioAccount if strategy.rebalance else SignalAccount
    return kind(strategy, market, costs, parameters, first_row).run()


def rough_table(seed, symbols=4, bars=160, freq="B"):
    """Random bars with holes, a late listing, a delisting, spreads and, at times, a squeeze."""
    rng = np.random.default_rng(seed)
    names = [f"S{number:02}" for number in range(symbols)]
    table = walk(names, bars, seed=seed, freq=freq, holes=rng.choice([0, 0.15]), vol=0.02)
    times = np.sort(table["time"].unique())
    if rng.random() < 0.3:
        squeezed = (table["symbol"] == names[0]) & (table["time"] > rng.choice(times[20:]))
        table.loc[squeezed, ["open", "high", "low", "close"]] *= 12
    if rng.random() < 0.3:
        table["spread"] = rng.choice([0, np.nan, 0.05, 0.4], len(table))
    unlisted = (table["symbol"] == "S01") & (table["time"] < rng.choice(times[:-30]))
    delisted = (table["symbol"] == "S02") & (table["time"] > rng.choice(times[30:]))
    return table[~unlisted & ~delisted]


def with_halts_and_limits(table, seed):
    """Prices in cents, with some bars that did not trade and some that open at a 10% limit."""
    rng, prices, rows = np.random.default_rng(seed), ["open", "high", "low", "close"], []
    for _, bars in table.groupby("symbol"):
        last, scale = None, 1.0
        for bar in bars.to_dict("records"):
            event = rng.choice(["none", "halt", 1, -1], p=[0.82, 0.06, 0.06, 0.06])
            if last and event == "halt":
                scale = last / bar["close"]
                bar |= dict.fromkeys(prices, last) | {"volume": 0.0}
            else:
                way = int(event) if last and event in ("1", "-1") else 0
                if way:
                    limit = (round(last * 100) * (10 + way) + 5) // 10 / 100
                    scale = limit / bar["open"]
                bar |= {name: round(bar[name] * scale, 2) for name in prices}
            rows.append(bar)
            last = bar["close"]
    return pd.DataFrame(rows)


def rough_market(seed):
    draw = random.Random(seed)
    timeframe, freq = draw.choice([("1d", "B"), ("1d", "B"), ("1h", "h")])
    table = rough_table(seed, draw.choice([1, 3, 5, 11]), freq=freq)
    venue = draw.choice(["generic", "fx"] if freq == "h" else ["generic", "fx", "china", "china"])
    return market_of(
        with_halts_and_limits(table, seed) if venue == "china" else table, timeframe, venue
    )


_CONDITIONS = [
    "close > sma(close, n)",
    "close <= sma(close, n) * (1 + k)",
    "abs(sma(close, 3) - sma(close, n)) / close >= k",
    "-returns(close, 2) > k",
    "crosses_above(close, sma(close, n) * (1 - k))",
    "crosses_below(close, lag(close, n))",
    "not crosses_below(close, sma(close, n))",
    "not (close > open and returns(close, n) < k)",
    "not (close < lag(close, n) or volume < 30000)",
    "close == highest(close, n)",
    "low != lowest(low, n)",
    "not lag(close > open, n)",
    "1 / (close - highest(close, n) * (1 + k)) < -0.5",
    "volume > 50000 or k > 0.015",
]
_LIMITS = {
    "stop_loss": [0.03, 0.0005, "0.01 + k", "2 * std(returns(close, 1), n)"],
    "take_profit": [0.04, "0.02 + k", "returns(close, 3)"],
    "trailing_stop": [0.03, "3 * (high - low) / close"],
    "max_holding_bars": [1, 6, "n"],
    "min_holding_days": [0, 1, 4],
    "max_position_size": [1, 0.4, "volume / 100000"],
}
PARAMETERS = {
    "n": {"default": 6, "range": [3, 9], "step": 3},
    "k": {"default": 0.01, "range": [0, 0.02], "step": 0.01},
}


_ENTRY_PRICES = {
    "entry_stop": "highest(high, 2) * (1 + k / 7)",
    "entry_limit": "low * (1 - k / 7)",
    "short_entry_stop": "lowest(low, 2) * (1 - k / 7)",
    "short_entry_limit": "high * (1 + k / 7)",
}
_RANKS = [
    {"top": 2},
    {"top": "n / 3"},
    {"top": 1, "bottom": 1},
    {"top": 3, "bottom": 2},
    {"top": "30%", "bottom": "20%", "keep_within": "60%"},
    {"top": 2, "keep_within": "n"},
    {"top": 2, "bottom": 1, "weight": "0.005 / std(returns(close, 1), n)"},
]
_WEIGHTS = ["5 * returns(close, n)", "rank(close / open) - 0.5", "0.2 + 10 * k", "-volume / 2e5"]
_PORTFOLIO = {
    "gross": [0.8, 2, "1 + 100 * k"],
    "volatility_target": [0.1, 0.6],
    "max_weight": [0.15, 0.6],
    "max_leverage": [0.7, 3],
    "band": [0.02, "k"],
    "trade_rate": [0.5, 0.9],
}


def _some(draw, choices, chance):
    return {name: draw.choice(of) for name, of in choices.items() if draw.random() < chance}


def random_strategy(seed, market):
    """Half have entries and exits; the rest are portfolios of ranks or of weights."""
    draw = random.Random(f"strategy {seed}")
    if seed % 2:
        sides = draw.choice([[""], ["short_"], ["", "short_"], ["", "short_"]])
        names = [f"{side}entry" for side in sides]
        names += [f"{side}exit" for side in sides if draw.random() < 0.5]
        logic = dict(zip(names, draw.sample(_CONDITIONS, len(names)), strict=True))
        for side in sides if draw.random() < 0.5 else []:
            if kind := draw.choice(["stop", "stop", "limit", None]):
                logic[f"{side}entry_{kind}"] = _ENTRY_PRICES[f"{side}entry_{kind}"]
        return strategy_of(market, logic, PARAMETERS, **_some(draw, _LIMITS, 0.3))
    scores = ["returns(close, n)", "k * volume / 1e4 - returns(close, n)", "sign(close - open)"]
    logic = {"rank_by": draw.choice(scores), **draw.choice(_RANKS)}
    if draw.random() < 0.4:
        logic = {"weight": draw.choice(_WEIGHTS)}
    logic["rebalance"] = draw.choice(["bar", "daily", "weekly", "weekly", "monthly", "quarterly"])
    if draw.random() < 0.4:
        logic["filter"] = draw.choice(_CONDITIONS)
    limits = {name: of for name, of in _LIMITS.items() if "holding" not in name}
    portfolio = _some(draw, _PORTFOLIO, draw.choice([0, 0.4]))
    return strategy_of(market, logic, PARAMETERS, portfolio, **_some(draw, limits, 0.2))
