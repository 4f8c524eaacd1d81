import pytest

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.scenario import Environment
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.brief.reader import read_brief

FX = ("EURUSD", "GBPUSD", "USDJPY")
STOCKS = (
    "A",
    "AAPL",
    "ALL",
    "BRK-B",
    "FAST",
    "LOW",
    "MA",
    "MSFT",
    "ON",
    "RY.TO",
    *(f"S{n}" for n in range(20)),
)


def wishes(brief, symbols=FX):
    environment = Environment(
        venue=VENUES["generic"], symbols=symbols, references=("VIX",), timeframes=("5m",),
        fields=("volume", "roe_ttm"), bars=1_000, training_days=600, validation_days=200,
    )  # fmt: skip
    return read_brief(brief, environment, "mine")


@pytest.mark.parametrize(
    ("brief", "among", "symbols"),
    [
        ("RSI for eurusd and GBP/USD.", FX, ("EURUSD", "GBPUSD")),
        ("All pairs except USDJPY", FX, ("EURUSD", "GBPUSD")),
        ("EURUSD, not AUDUSD", FX, ("EURUSD",)),
        ("在EURUSD上用RSI", FX, ("EURUSD",)),
        ("Trade when VIX is high", FX, ()),
        ("FIND A GOOD TREND STRATEGY", FX, ()),
        ("ONLY use RSI, NO leverage, max DD 10%", FX, ()),
        ("A fast rule on all of them that buys low", STOCKS, ()),
        ("An MA crossover for AAPL", STOCKS, ("AAPL",)),
        ("Trade ON, LOW and msft", STOCKS, ("LOW", "MSFT", "ON")),
        ("Trade MA and AAPL", STOCKS, ("AAPL", "MA")),
        ("AAPL's dips, BRK-B and RY too", STOCKS, ("AAPL", "BRK-B", "RY.TO")),
        ("Momentum on the S&P 500", ("COMP", "SPX"), ("SPX",)),
        ("2330 and 0050 since 2015", ("0050", "2015", "2330"), ("0050", "2330")),
        ("EURUSD", ("EURUSD=X", "GBPUSD=X"), ("EURUSD=X",)),
    ],
)
def test_symbols(brief, among, symbols):
    assert wishes(brief, among).symbols == symbols


@pytest.mark.parametrize(
    ("brief", "among", "missing"),
    [
        ("RSI on AUDUSD", FX, "AUDUSD"),
        ("trade eur/chf", FX, "eur/chf"),
        ("Use TSLA and EURUSD", FX, "TSLA"),
        ("RSI FOR TSLA", FX, "TSLA"),
        ("Momentum on 2454", ("2330", "1101"), "2454"),
    ],
)
def test_a_missing_symbol_is_named_beside_those_that_are_there(brief, among, missing):
    with pytest.raises(DataError, match=f"names {missing}, .* It has {', '.join(among)}\\."):
        wishes(brief, among)


@pytest.mark.parametrize(
    ("brief", "timeframes"),
    [
        ("both 1h and 5m", ("5m", "1h")),
        ("15-minute bars with a daily filter", ("15m", "1d")),
        ("H4 and M15", ("15m", "4h")),
        ("60 min", ("1h",)),
        ("a 20-day average, hold for 4 hours, rebalance weekly", ()),
        ("a $5M account", ()),
        ("the 48 hour high", ()),
    ],
)
def test_timeframes(brief, timeframes):
    assert wishes(brief).timeframes == timeframes


@pytest.mark.parametrize(
    ("brief", "expected"),
    [
        ("Train on RSI", {"model": True, "indicators": ("rsi",)}),
        ("An LSTM", {"model": True, "model_kind": "gru"}),
        ("Rules, without a model", {"model": False}),
        (
            "Don't use RSI or MACD, try Bollinger bands",
            {"indicators": ("bollinger",), "unwanted": ("rsi", "macd")},
        ),
        (
            "long-only breakout, stop loss of 2.5% and 5% target",
            {"side": "long", "themes": ("breakout",), "stop_loss": 0.025, "take_profit": 0.05},
        ),
        ("Rank by ROE TTM", {"fields": ("roe_ttm",), "themes": ("cross_section",)}),
    ],
)
def test_other_wishes(brief, expected):
    assert wishes(brief).model_dump(include=set(expected)) == expected
