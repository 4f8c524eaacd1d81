from dataclasses import replace

import pytest

from alphasieve.schemas.errors import (
    ConfigParseError,
    DataError,
    FieldValidationError,
    FormulaError,
)
from alphasieve.tools.formulas import Constant, bind, unparse
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk

DAILY = market_of(walk(("AAA", "BBB", "VIX"), 30), references=("VIX",))
HOURLY = market_of(walk(("CCC",), 30, freq="h"), "1h")
MIXED = replace(DAILY, stored=(*HOURLY.stored, *DAILY.stored))


def compiled(entry="close > open", market=DAILY, **rest):
    return compile_strategy({"name": "x", "logic": {"entry": entry}} | rest, market)


def test_features_aliases_and_parameters_become_terms():
    strategy = compiled(
        'timeframe("1w", up) and symbol("VIX", close) < 20',
        required_fields=[{"field": "price:收盤價", "alias": "px"}],
        parameters={"w": {"default": 5, "range": [5, 10], "step": 5}, "stop": 0.02},
        features={"up": "px > mean", "mean": "sma(px, w)"},
        constraints={"stop_loss": "stop", "take_profit": "250%", "max_holding_bars": 3},
        model={"inputs": ["rsi(close, w)"]},
    )
    assert unparse(strategy.rules["entry"]) == (
        'timeframe("1w", raw_close > sma(raw_close, w)) and symbol("VIX", close) < 20'
    )
    assert bind(strategy.rules["stop_loss"], strategy.defaults) == Constant(0.02)
    assert strategy.rules["take_profit"] == Constant(2.5)
    assert [unparse(term) for term in strategy.model_inputs] == ["rsi(close, 5)"]
    assert (strategy.symbols, strategy.references) == (("AAA", "BBB"), ("VIX",))
    assert list(map(str, strategy.timeframes)) == ["1d", "1w"]
    assert strategy.axes == {"w": (5, 10)}


def test_common_features_need_no_definition_and_can_be_given_one():
    parameters = {"short_window": 3, "long_window": 9, "momentum_period": 4}
    strategy = compiled(
        "short_ma > long_ma and momentum > 0", parameters=parameters, features={"long_ma": "open"}
    )
    assert unparse(bind(strategy.rules["entry"], parameters)) == (
        "sma(close, 3) > open and returns(close, 4) > 0"
    )
    with pytest.raises(FieldValidationError, match="add the parameter 'momentum_period'"):
        compiled("momentum > 0")


def test_a_parameter_may_take_a_fields_name_without_breaking_indicators():
    strategy = compiled("atr(3) > low", parameters={"low": 2})
    assert unparse(bind(strategy.rules["entry"], strategy.defaults)) == "atr(3) > 2"


@pytest.mark.parametrize(
    ("given", "symbols", "timeframe"),
    [
        ({}, ("CCC",), "1h"),
        ({"timeframe": "daily"}, ("AAA", "BBB", "CCC"), "1d"),
        ({"symbols": ["CCC", "AAA"]}, ("AAA", "CCC"), "1d"),
    ],
)
def test_default_symbols_and_timeframe(given, symbols, timeframe):
    strategy = compiled(market=MIXED, **given)
    assert (strategy.symbols, str(strategy.timeframe)) == (symbols, timeframe)


@pytest.mark.parametrize(
    ("spec", "values"),
    [
        ({"default": 0.1, "range": [0.1, 0.7], "step": 0.1}, (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)),
        ({"default": 5, "range": [5, 20], "step": 10}, (5, 15, 20)),
        ({"default": 2, "range": [2, 5]}, (2, 3, 4, 5)),
        ({"default": 2, "range": [2, 2]}, (2,)),
        ({"default": 50, "range": [20, 200]}, tuple(range(20, 201, 10))),
        ({"default": 0.02, "range": [0.01, 0.05]}, tuple(n / 1000 for n in range(10, 51, 2))),
        ({"default": 1, "range": [1, 3], "type": "float"}, tuple(n / 10 for n in range(10, 31))),
    ],
)
def test_a_range_has_both_ends_and_no_drift(spec, values):
    assert repr(compiled("close > p", parameters={"p": spec}).axes["p"]) == repr(values)


def test_a_huge_grid_compiles_and_is_refused_only_for_a_sweep():
    wide = {"default": 5, "range": [1, 50_000], "step": 1}
    strategy = compiled("sma(close, a) > sma(close, a + b)", parameters={"a": wide, "b": wide})
    assert strategy.defaults == {"a": 5, "b": 5}
    with pytest.raises(ConfigParseError, match="50,000 of a x 50,000 of b"):
        _ = strategy.axes


@pytest.mark.parametrize(
    ("window", "spec", "message"),
    [
        ("w", {"default": 5, "range": [0, 9]}, "With w = 0"),
        ("w / 2", {"default": 4, "range": [2, 8], "step": 1}, "With w = 3"),
        ("w", {"default": 5, "range": [1, 900_000], "step": 1}, "With w = 900000"),
    ],
)
def test_windows_must_be_valid_at_every_grid_point(window, spec, message):
    with pytest.raises(FormulaError, match=message):
        compiled(f"close > sma(close, {window})", parameters={"w": spec})


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"constraints": {"stop_loss": 5}}, ConfigParseError, "write 0.05 or 5%"),
        ({"constraints": {"stop_loss": "150%"}}, ConfigParseError, "below 1"),
        ({"constraints": {"stop_loss": -0.02}}, ConfigParseError, "above 0"),
        ({"constraints": {"take_profit": 10}}, ConfigParseError, "write 1000%"),
        ({"constraints": {"max_position_size": 50}}, ConfigParseError, "write 0.5 or 50%"),
        ({"constraints": {"max_holding_bars": 2.5}}, ConfigParseError, "whole number"),
        ({"constraints": {"max_holding_bars": "close"}}, FormulaError, "cannot follow the data"),
        ({"constraints": {"stop_loss": "close > open"}}, FormulaError, "is a condition"),
        (
            {
                "parameters": {"s": {"default": 0.1, "range": [0, 0.2]}},
                "constraints": {"stop_loss": "s"},
            },
            ConfigParseError,
            "With s = 0",
        ),
        ({"features": {"a": "b", "b": "a"}}, ConfigParseError, "circular"),
        ({"model": {"inputs": ["prediction"]}}, ConfigParseError, "its own `prediction`"),
        ({"entry": "clsoe > 1"}, FieldValidationError, "Did you mean 'close'"),
        ({"entry": "prediction > 0"}, FieldValidationError, "output of a `model`"),
        ({"entry": "close"}, FormulaError, "a condition is needed"),
        ({"symbols": ["ZZZ"]}, DataError, "It has AAA, BBB"),
        ({"symbols": ["VIX"]}, DataError, "reference series"),
        ({"timeframe": "5m"}, DataError, "cannot give 5m bars"),
        ({"entry": 'symbol("SPY", close) > 1'}, DataError, "no symbol 'SPY'"),
        ({"entry": 'timeframe("1h", close) > 1'}, DataError, "cannot give 1h bars"),
        (
            {"entry": 'timeframe("1h", close) > 1', "symbols": ["AAA"], "market": MIXED},
            DataError,
            "cannot give 1h bars for AAA",
        ),
    ],
)
def test_each_refusal_has_its_class_and_message(given, error, message):
    with pytest.raises(error, match=r"has an error|circular") as caught:
        compiled(**given)
    assert type(caught.value) is error
    assert message in str(caught.value)


def test_a_rule_that_never_fires_still_compiles():
    assert unparse(compiled("rsi(close, 5) > 100").rules["entry"]) == "rsi(close, 5) > 100"


def test_meaning_ignores_names_spacing_and_order_and_nothing_else():
    spec = {"default": 5, "range": [5, 9]}
    entry = "close > sma(close, w) and volume > 7 and open < high"
    meaning = compiled(entry, parameters={"w": spec}).fingerprint
    same = compiled(
        "high>open AND (k < volume and up)",
        name="other",
        symbols=["BBB", "AAA"],
        parameters={"k": 7, "n": spec | {"step": 1}},
        features={"up": "sma(close,n) < close"},
    )
    assert same.fingerprint == meaning
    others = [
        compiled(entry.replace("> 7", "> 8"), parameters={"w": spec}),
        compiled(entry.replace("open <", "open <="), parameters={"w": spec}),
        compiled(entry, parameters={"w": spec | {"step": 2}}),
        compiled(entry, parameters={"w": spec}, symbols=["AAA"]),
        compiled(entry, parameters={"w": spec}, constraints={"stop_loss": 0.1}),
        compiled("sma(close, a) > ema(close, a)", parameters={"a": spec}),
        compiled("sma(close, a) > ema(close, b)", parameters={"a": spec, "b": spec}),
    ]
    assert len({meaning, *(other.fingerprint for other in others)}) == len(others) + 1
