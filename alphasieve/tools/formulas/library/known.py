"""Factors from the literature, which any formula may use by name.

Each is signed so that its source expects a higher value to earn more. Windows are in daily bars.
Where a paper sorts on something that we cannot compute, the formula is its usual stand-in.
"""

from collections.abc import Mapping
from typing import NamedTuple


class KnownFactor(NamedTuple):
    family: str
    formula: str
    source: str


_R = "returns(close, 1)"
_MARKET = f"cs_mean({_R})"
_VOLATILITY = f"std({_R}, 60)"
_TRADED = "raw_close * volume"

_JT = "Jegadeesh and Titman (1993)"
_LPS = "Lou, Polk and Skouras (2019)"
_ANG = "Ang, Hodrick, Xing and Zhang (2006)"
_GKM = "Gervais, Kaniel and Mingelgrin (2001)"
_MOP = "Moskowitz, Ooi and Pedersen (2012)"
_CARVER = "Carver, Systematic Trading (2015)"
_ALPHAS = "Kakushadze, 101 Formulaic Alphas (2016)"
_FF = "Fama and French (1992)"


def _trend(bars: int) -> tuple[str, str]:
    return f"returns(close, {bars}) / {_VOLATILITY}", _MOP


def _crossover(bars: int) -> tuple[str, str]:
    return f"(ema(close, {bars}) / ema(close, {4 * bars}) - 1) / {_VOLATILITY}", _CARVER


_BY_FAMILY: dict[str, dict[str, tuple[str, str]]] = {
    "momentum": {
        "momentum_12_1": ("lag(returns(close, 230), 20)", _JT),
        "momentum_6_1": ("lag(returns(close, 100), 20)", _JT),
        "momentum_3": ("returns(close, 60)", _JT),
        "near_year_high": ("close / highest(close, 250)", "George and Hwang (2004)"),
        "steady_gains": (f"sma(sign({_R}), 120)", "Da, Gurun and Warachka (2014)"),
        "same_month_last_year": ("lag(returns(close, 21), 231)", "Heston and Sadka (2008)"),
        "overnight_month": ("sma(open / lag(close, 1) - 1, 20)", _LPS),
        "overnight_half_year": ("sma(open / lag(close, 1) - 1, 120)", _LPS),
    },
    "reversal": {
        "reversal_day": (f"-{_R}", "Lo and MacKinlay (1990)"),
        "reversal_week": ("-returns(close, 5)", "Lehmann (1990)"),
        "reversal_month": ("-returns(close, 20)", "Jegadeesh (1990)"),
        "reversal_years": ("-lag(returns(close, 500), 250)", "De Bondt and Thaler (1985)"),
        "reversal_intraday": ("-sma(close / open - 1, 10)", _LPS),
        "below_average": ("-zscore(close, 20)", "Han, Zhou and Zhu (2016)"),
        "weak_closes": (
            "sma((high + low - 2 * close) / close, 20) / sma((high - low) / close, 20)",
            "Pagonidis (2013)",
        ),
        "below_vwap": ("sma(vwap / close - 1, 3)", _ALPHAS),
    },
    "risk": {
        "low_volatility_month": (f"-std({_R}, 20)", _ANG),
        "low_volatility_year": (f"-std({_R}, 250)", "Blitz and van Vliet (2007)"),
        "low_own_volatility": (f"-std({_R} - {_MARKET}, 60)", _ANG),
        "falling_volatility": (f"-std({_R}, 20) / std({_R}, 120)", _ANG),
        "low_beta": (f"-beta({_R}, {_MARKET}, 250)", "Frazzini and Pedersen (2014)"),
        "moves_with_market": (
            f"corr({_R}, {_MARKET}, 60)",
            "Morck, Yeung and Yu (2000)",
        ),
        "no_lottery": (f"-highest({_R}, 20)", "Bali, Cakici and Whitelaw (2011)"),
        "low_skew": (f"-skew({_R}, 60)", "Amaya, Christoffersen, Jacobs and Vasquez (2015)"),
        "high_kurtosis": (f"kurt({_R}, 60)", "Amaya, Christoffersen, Jacobs and Vasquez (2015)"),
        "narrow_range": ("-sma((high - low) / close, 10)", "Blau and Whitby (2017)"),
    },
    "liquidity": {
        "little_traded": (
            f"-sma({_TRADED}, 60)",
            "Brennan, Chordia and Subrahmanyam (1998)",
        ),
        "illiquidity": (f"sma(abs({_R}), 20) / sma({_TRADED}, 20)", "Amihud (2002)"),
        "low_share_turnover": (
            f"-sma({_TRADED}, 20) / market_value",
            "Datar, Naik and Radcliffe (1998)",
        ),
        "volume_shock_week": ("sma(volume, 5) / sma(volume, 60)", _GKM),
        "volume_shock_month": ("sma(volume, 20) / sma(volume, 250)", _GKM),
        "steady_volume": (
            "-std(volume, 20) / sma(volume, 20)",
            "Chordia, Subrahmanyam and Anshuman (2001)",
        ),
        "price_against_volume": ("-corr(close, volume, 10)", _ALPHAS),
        "return_against_volume": (f"-corr({_R}, volume, 60)", _ALPHAS),
        "buying_pressure": (
            f"sum(sign({_R}) * volume, 20) / sum(volume, 20)",
            "Granville, New Key to Stock Market Profits (1963)",
        ),
    },
    "size": {"small_size": ("-log(market_value)", "Banz (1981)")},
    "value": {
        "book_to_price": ("1 / pb", _FF),
        "earnings_yield": ("1 / pe", "Basu (1977)"),
        "high_dividend": ("dividend_yield", "Litzenberger and Ramaswamy (1979)"),
    },
    "quality": {
        "high_roe": ("roe", "Hou, Xue and Zhang (2015)"),
        "high_trailing_roe": ("roe_ttm", "Haugen and Baker (1996)"),
        "high_roa": ("roa", "Balakrishnan, Bartov and Faurel (2010)"),
        "low_leverage": ("equity / total_assets", "Asness, Frazzini and Pedersen (2019)"),
    },
    "growth": {
        "revenue_growth": ("revenue_yoy", "Jegadeesh and Livnat (2006)"),
        "earnings_growth": (
            "change(eps_ttm, 250) / (abs(eps_ttm) + abs(lag(eps_ttm, 250)))",
            "Chan, Jegadeesh and Lakonishok (1996)",
        ),
        "low_asset_growth": ("-returns(total_assets, 250)", "Cooper, Gulen and Schill (2008)"),
    },
    "trend": {
        "trend_month": _trend(20),
        "trend_quarter": _trend(60),
        "trend_year": _trend(250),
        "crossover_fast": _crossover(16),
        "crossover_slow": _crossover(64),
        "breakout_half_year": (
            "(close - lowest(close, 120)) / (highest(close, 120) - lowest(close, 120)) - 0.5",
            _CARVER,
        ),
    },
    "carry": {
        "carry_to_risk": (
            f"ewm(carry, 0.05) / {_VOLATILITY}",
            "Koijen, Moskowitz, Pedersen and Vrugt (2018)",
        ),
    },
}

KNOWN: Mapping[str, KnownFactor] = {
    name: KnownFactor(family, *entry)
    for family, entries in _BY_FAMILY.items()
    for name, entry in entries.items()
}
