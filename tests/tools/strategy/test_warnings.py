import random

import pytest

from alphasieve.tools.formulas import Evaluator, Scope, parse
from alphasieve.tools.strategy.satisfiability import never_holds
from alphasieve.tools.strategy.validator import FieldValidator
from tests.markets import market_of, walk

TABLE = walk(("AAA", "BBB"), 200)
PLAIN = market_of(TABLE)
ADJUSTED = market_of(TABLE.assign(adj_close=TABLE.close * 0.9, eps=2.0))


def checked(logic, market=PLAIN, **rest):
    logic = {"entry": logic} if isinstance(logic, str) else logic
    return FieldValidator(market).validate({"name": "x", "logic": logic} | rest)


def kinds(findings):
    return [finding.kind for finding in findings]


@pytest.mark.parametrize(
    "logic",
    [
        "rsi(close, 14) > 100",
        "sma(rsi(close, 14), 3) < 0",
        "close < close",
        "close != close",
        "close > close + 1",
        "close <= 0",
        "close > 5 and close < 3",
        "3 > close > 5",
        "close > 5 and not close >= 5",
        "close == 5 and close == 6",
        "close > open and open > close",
        "close > highest(high, 20)",
        "high < low",
        "rank(close) > 80",
        "false",
        "1 > 2 or rsi(close, 2) < -1",
        "crosses_above(close, open) and crosses_below(close, open)",
        "crosses_above(rsi(close, 5), 100)",
        {"entry": "close > open", "exit": "open < close"},
        {"entry": "rsi(close, 5) < 30", "exit": "rsi(close, 5) < 70"},
        {"entry": "close > open", "exit": "true"},
        {"entry": "crosses_above(close, open)", "exit": "crosses_above(close, open)"},
        {"entry": "close > open", "exit": "rsi(close, 5) > 100"},
        {"rank_by": "close", "top": 1, "rebalance": "daily", "filter": "abs(close) < 0"},
    ],
    ids=str,
)
def test_a_rule_that_can_never_fire_is_an_error(logic):
    assert kinds(checked(logic).errors) == ["never_fires"]


def test_equal_entries_cancel_each_other():
    result = checked({"entry": "close > open", "short_entry": "close > open"})
    assert [error.path for error in result.errors] == ["logic.entry", "logic.short_entry"]


@pytest.mark.parametrize(
    "logic",
    [
        "true",
        "rsi(close, 14) >= 100",
        "close >= highest(close, 20)",
        "close > lag(highest(high, 20), 1)",
        "close >= 5 and close <= 5",
        "close > 5 or close < 3",
        "close > 5 and lag(close, 1) < 3",
        "close > 1000000",
        {"entry": "close > open", "exit": "false"},
        # The exit is undefined until its window is full, and the entry fires meanwhile.
        {"entry": "close > open", "exit": "rsi(close, 50) >= 0"},
    ],
    ids=str,
)
def test_a_rule_that_might_fire_is_let_be(logic):
    assert checked(logic).errors == ()


def test_a_rule_that_only_the_defaults_silence_is_a_warning():
    entry = "rsi(close, 5) > level"
    some = checked(entry, parameters={"level": {"default": 100, "range": [60, 100]}})
    every = checked(entry, parameters={"level": {"default": 100, "range": [100, 120]}})
    assert (some.is_valid, kinds(some.warnings)) == (True, ["never_fires"])
    assert kinds(every.errors) == ["never_fires"]


def test_what_is_proved_silent_is_silent_when_evaluated():
    rng = random.Random(0)
    values = ["close", "high", "rsi(close, 2)", "highest(close, 3)", "close + 1", "50", "100", "0"]

    def condition(depth):
        if depth == 0:
            sign = rng.choice(["<", "<=", ">", ">=", "==", "!="])
            return f"{rng.choice(values[:5])} {sign} {rng.choice(values)}"
        one, other = condition(rng.randrange(depth)), condition(rng.randrange(depth))
        return rng.choice([f"({one}) and ({other})", f"({one}) or ({other})", f"not ({one})"])

    evaluator = Evaluator(PLAIN, PLAIN.timeframes[0], PLAIN.symbols)
    scope = Scope({name: name for name in PLAIN.fields})
    proved = 0
    for _ in range(800):
        entry, blocker = parse(condition(2), scope), parse(condition(2), scope)
        if never_holds(entry, [blocker]):
            proved += 1
            assert not ((evaluator.values(entry) == 1) & (evaluator.values(blocker) != 1)).any()
    assert proved > 100


@pytest.mark.parametrize(
    ("entry", "warned"),
    [
        ("close > 5", True),
        ("10 < sma(close, 5)", True),
        ("close / eps < 15", True),
        ("close < 15 * eps", True),
        ("price:收盤價 > 5", False),
        ("raw_close / eps < 15", False),
        ("close > sma(close, 5) * 1.02", False),
        ("close / lag(close, 5) > 1.1", False),
        ("rsi(close, 5) < 30", False),
    ],
)
def test_an_adjusted_price_set_against_a_level(entry, warned):
    result = checked(entry, ADJUSTED)
    assert result.is_valid
    assert [w.suggestions for w in result.warnings] == ([("raw_close",)] if warned else [])


@pytest.mark.parametrize(
    ("score", "warned"),
    [
        ("-close", True),
        ("-raw_close", True),
        ("rank(1 / sma(close, 20))", True),
        ("-log(close)", True),
        ("atr(14)", True),
        ("macd(close, 12, 26, 9)", True),
        ("close / raw_close", True),
        ("neutralize(returns(close, 5), log(close))", True),
        ('zscore(close - symbol("AAA", close), 20)', True),
        ('zscore(close / symbol("AAA", close), 20)', False),
        ('zscore(log(close) - log(symbol("AAA", close)), 20)', False),
        ("log(close) - (log(high) + log(low)) / 2", False),
        ("exp(sma(log(close), 5)) / close", False),
        ("std(log(close), 20)", False),
        ("atr(14) / close", False),
        ("close / vwap(20)", False),
        ("sma(close * volume, 20)", False),
        ("where(close > open, high - low, 0) / (close + 1e-12)", False),
        ("sign(ema(close, 5) - ema(close, 20))", False),
    ],
)
def test_a_level_compared_across_symbols(score, warned):
    result = checked({"rank_by": score, "top": 1, "rebalance": "monthly"}, ADJUSTED)
    assert set(kinds(result.warnings)) == ({"adjusted_price"} if warned else set())


def test_prices_that_are_not_adjusted_draw_no_warning():
    assert checked("close > 5").warnings == ()


def test_other_warnings():
    wide = {"default": 1, "range": [1, 2_000], "step": 1}
    result = checked(
        "obv() > low",
        market_of(TABLE.assign(volume=0.0)),
        parameters={"low": wide, "idle": wide},
        model={"inputs": ["returns(close, 1)"]},
    )
    assert result.is_valid
    assert sorted(kinds(result.warnings)) == [
        "empty_field",
        "grid_too_large",
        "hidden_field",
        "unused_model",
        "unused_parameter",
    ]
