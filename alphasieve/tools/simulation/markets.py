"""A market from its spec, and the built-in dataset `simulated` of made-up companies."""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from alphasieve.schemas.dataset import Profile
from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.bars import PRICES
from alphasieve.tools.data.market import Market
from alphasieve.tools.simulation.edges import rule_of
from alphasieve.tools.simulation.noise import Noise, draw_noise
from alphasieve.tools.simulation.spec import MarketSpec

_COMPANIES = {
    "SIMA": ("Imaginary Chips", "NASDAQ", "Technology", "Semiconductors"),
    "SIMB": ("Pretend Software", "NASDAQ", "Technology", "Software"),
    "SIMC": ("Placebo Therapeutics", "NASDAQ", "Health Care", "Biotechnology"),
    "SIMD": ("Make-Believe Media", "NASDAQ", "Communication Services", "Entertainment"),
    "SIME": ("Notional Bank", "NYSE", "Financials", "Banks"),
    "SIMF": ("Hypothetical Motors", "NYSE", "Consumer Discretionary", "Automobiles"),
    "SIMG": ("Fictional Foods", "NYSE", "Consumer Staples", "Packaged Foods"),
    "SIMH": ("Unreal Aerospace", "NYSE", "Industrials", "Aerospace"),
    "SIMI.TO": ("Mirage Mining", "TSX", "Materials", "Gold"),
    "SIMJ.TO": ("Phantom Pipelines", "TSX", "Energy", "Pipelines"),
    "SIMK.TO": ("Nowhere Railway", "TSX", "Industrials", "Railways"),
    "SIML.TO": ("Invented Insurance", "TSX", "Financials", "Insurance"),
}
_INDICES = {"QQQ": "NASDAQ", "SPY": "NYSE", "XIU.TO": "TSX"}
_SPEC = MarketSpec(years=12, symbols=len(_COMPANIES), drift=0.1, volatility=0.3, correlation=0.4)
_DAYS_TO_TURN_OVER = 150  # shares in issue, over a day's volume


def simulate(spec: MarketSpec) -> Market:
    """The same spec gives the same market. An edge is added to the noise of the same seed."""
    noise = draw_noise(spec, np.random.default_rng(spec.seed))
    if spec.edge is None:
        return noise.market(as_recorded=True)

    # These load the engine and numba, which a market without an edge does not need.
    from alphasieve.tools.simulation.many_factors import factor_drift
    from alphasieve.tools.simulation.planting import drift_for, drift_sides

    if spec.edge == "many_factors":
        return noise.market(factor_drift(noise), as_recorded=True)
    rule = rule_of(spec)
    drift = drift_for(rule, spec)
    return noise.market(drift * drift_sides(rule, noise, drift), as_recorded=True)


@cache
def simulated_market() -> Market:
    noise = draw_noise(_SPEC, np.random.default_rng(_SPEC.seed))
    stocks = noise.columns()
    exchanges = np.array([exchange for _, exchange, _, _ in _COMPANIES.values()])
    references = {
        symbol: _index({name: values[:, exchanges == exchange] for name, values in stocks.items()})
        for symbol, exchange in _INDICES.items()
    } | {"VIX": _volatility_index(noise)}
    columns = {
        name: np.column_stack([values, *(series[name] for series in references.values())])
        for name, values in stocks.items()
    }
    shares = np.round(stocks["volume"].mean(axis=0) * _DAYS_TO_TURN_OVER, -6)
    profiles = {
        symbol: Profile(name=name, exchange=exchange, sector=sector, industry=industry, shares=held)
        for (symbol, (name, exchange, sector, industry)), held in zip(
            _COMPANIES.items(), shares.tolist(), strict=True
        )
    }
    return Market(
        "simulated",
        _SPEC.venue,
        (noise.bars([*_COMPANIES, *references], columns),),
        references=frozenset(references),
        simulated=True,
        profiles=profiles,
    )


def _index(members: Mapping[str, Floats]) -> dict[str, Floats]:
    """Equal weights, restored at each close, from 100."""
    previous = np.vstack([members["open"][:1], members["close"][:-1]])
    relative = {name: (members[name] / previous).mean(axis=1) for name in PRICES}
    level = 100 * np.cumprod(relative["close"]) / relative["close"]
    prices = {name: level * ratio for name, ratio in relative.items()}
    return prices | {"volume": members["volume"].sum(axis=1)}


def _volatility_index(noise: Noise) -> dict[str, Floats]:
    """The true volatility of what the stocks have in common, in percent a year."""
    close = 100 * _SPEC.annual_volatility * math.sqrt(_SPEC.correlation) * np.sqrt(noise.activity)
    opening = np.concatenate([close[:1], close[:-1]])
    return {
        "open": opening,
        "high": np.maximum(opening, close),
        "low": np.minimum(opening, close),
        "close": close,
        "volume": np.zeros(len(close)),
    }
