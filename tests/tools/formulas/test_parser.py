import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphasieve.schemas.errors import FieldValidationError, FormulaError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.formulas import (
    FUNCTIONS,
    Constant,
    Field,
    Scope,
    bind,
    fields_in,
    parameters_in,
    parse,
    problems,
    symbols_in,
    timeframes_in,
    type_of,
    unparse,
    warm_up,
)
from tests.tools.formulas.examples import FIELDS, example

NAMES = FIELDS | {
    "price:收盤價": "raw_close",
    "monthly_revenue:去年同月增減(%)": "revenue_yoy",
    "price_earning_ratio:殖利率(%)": "yield",
    "yield": "yield",
    "本益比": "pe",
    "P/E ratio": "pe",
    "eps": "eps",
}
SCOPE = Scope(NAMES, parameters=["n", "k"], supplied=["prediction"], groups=["sector"])


def with_features(**features):
    return Scope(NAMES, parameters=["n"], features=features)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("close > 1 AND Not open > 2 oR high > 3", "close > 1 and not open > 2 or high > 3"),
        ("-close", "-close"),
        ("+close * -2", "close * -2"),
        ("1 < close <= 3", "1 < close and close <= 3"),
        ("  close > 1  # why\r\n\tand open > 2\n", "close > 1 and open > 2"),
        ("close\u00a0>\u30001", "close > 1"),
        ("price:收盤價>sma(price:收盤價,20)", "raw_close > sma(raw_close, 20)"),
        ("(monthly_revenue:去年同月增減(%))>10", "revenue_yoy > 10"),
        ("field('P/E ratio') + field(\"price:收盤價\") + 本益比", "pe + raw_close + pe"),
        ("yield > price_earning_ratio:殖利率(%)", "yield > yield"),
        ('timeframe("60 min", close)', 'timeframe("1h", close)'),
        ('time_is("9:05", "new york")', 'time_is("09:05", "America/New_York")'),
        ("sma(close, 2 * 5 + 1_0)", "sma(close, 20)"),
        ("volume % 2 + 5 % close + 7%2", "volume % 2 + 5 % close + 1"),
        ("close - (open - 1) / (2 * low)", "close - (open - 1) / (2 * low)"),
        ("(-2) ** close - (-close) ** 2", "(-2) ** close - (-close) ** 2"),
        ("TRUE", "1 == 1"),
    ],
)
def test_formulas_are_read_as_people_write_them(written, plain):
    assert unparse(parse(written, SCOPE)) == plain


@pytest.mark.parametrize(
    ("text", "kind", "culprit", "advice"),
    [
        ("close.shift(1)", "forbidden", "close.shift(1)", "Attribute access"),
        ("().__class__", "forbidden", "().__class__", "Attribute access"),
        ("import os", "forbidden", "import", "imports"),
        ("__import__('os')", "forbidden", "__import__", "Imports"),
        ("close[2] > 1", "forbidden", "close[2]", "lag(close, 2)"),
        ("lambda:close", "forbidden", "lambda:close", "lambda"),
        ("[x for x in close]", "forbidden", "[x for x in close]", "comprehension"),
        ("sma(*close, 2)", "forbidden", "*close", "not allowed"),
        ("lag(close, -1)", "window", "-1", "negative lag"),
        ("returns(close, 2 - 3)", "window", "2 - 3", "future"),
        ("sma(close, 0)", "window", "0", "at least 1"),
        ("sma(close, 2.5)", "window", "2.5", "whole number"),
        ("sma(close, 1 / 0)", "window", "1 / 0", "undefined"),
        ("sma(close, 10 ** 9)", "window", "10 ** 9", "limit of 100,000"),
        ("sma(close, 9 ** 9 ** 9)", "window", "9 ** 9 ** 9", "undefined"),
        ("quantile(close, 5, 80)", "window", "80", "limit of 1"),
        ("close > 1 & open > 2", "syntax", "&", "`and`"),
        ("(close > 1) && (open > 2)", "syntax", "&&", "`and`"),
        ("close > 1 | (open > 2)", "syntax", "|", "`or`"),
        ("!(close > 1)", "syntax", "!", "`not`"),
        ("close = 5", "syntax", "=", "`==`"),
        ("close => 5", "syntax", "=>", "`>=`"),
        ("close ^ 2", "syntax", "^", "`**`"),
        ("close > $5", "syntax", "$", "a field's name"),
        ("returns(close, 1) > 5%", "syntax", "5%", "0.05"),
        ("close > 2.5 % and open > 1", "syntax", "2.5 %", "0.025"),
        ("close > 5% - open", "syntax", "5%", "0.05"),
        ("sma(close, 20d)", "syntax", "20d", "count of bars"),
        ("rsi(close, period=14)", "arguments", "period=", "by position"),
        ("sma（close", "syntax", "（", "ASCII"),
        ('symbol("SPY, close)', "syntax", '"', "never closed"),
        ("sma(close, 20", "syntax", "(", "never closed"),
        ("close > 1 # why and open > 2\n", "syntax", "# why and open > 2", "joins lines"),
        ("close >", "syntax", ">", "missing"),
        (" \n", "syntax", "", "empty"),
        ("volume > 1,000", "syntax", "volume > 1,000", "comma"),
        ("1 if close > 2 else 3", "syntax", "1 if close > 2 else 3", "where(close > 2, 1, 3)"),
        ("1e999", "limit", "1e999", "too large"),
        ("本益比 > clsoe", "unknown_field", "clsoe", "Did you mean 'close'"),
        ("本益比 > 1 and\nprice:成交量 > 1", "unknown_field", "price:成交量", "not a field"),
        ("a:去年增減(%) > 1", "unknown_field", "a:去年增減(%)", "not a field"),
        ("price:收盤價格", "unknown_field", "price:收盤價格", "price:收盤價"),
        ("field('nope')", "unknown_field", "nope", "not a field"),
        ("rsi > 70", "unknown_field", "rsi", "rsi(x, n)"),
        ("RSI(close, 14)", "unknown_function", "RSI", "rsi(x, n)"),
        ("mean(close, 14)", "unknown_function", "mean", "sma(x, n)"),
        ("eval('1')", "unknown_function", "eval", "not a function"),
        ("pow(close, 2)", "unknown_function", "pow", "x ** y"),
        ("atr(close, 14)", "arguments", "atr(close, 14)", "atr(n)"),
        ('timeframe("often", close)', "arguments", '"often"', "not a timeframe"),
        ('hour("New Yrok")', "arguments", '"New Yrok"', "America/New_York"),
        ('hour("EST")', "arguments", '"EST"', "not a time zone"),
        ('time_is("5pm")', "arguments", '"5pm"', "24-hour"),
        ("close and open > 1", "type", "close", "`close > 0`"),
        ("not volume", "type", "volume", "condition is needed"),
        ("sma(close, volume)", "type", "volume", "number or a parameter"),
        ("symbol(SPY, close)", "type", "SPY", "in quotes"),
        ("sma('close', 5)", "type", "'close'", "field('close')"),
        ("lag_reports(eps * 2, 1)", "type", "eps * 2", "name of a field"),
        ('timeframe("1d", prediction)', "type", "prediction", "outside"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_its_fix(text, kind, culprit, advice):
    (problem,) = problems(text, SCOPE)
    assert (problem.kind, text[problem.start : problem.end]) == (kind, culprit)
    assert advice in problem.message
    with pytest.raises(FieldValidationError if kind == "unknown_field" else FormulaError):
        parse(text, SCOPE)


def test_all_faults_come_at_once_and_in_order():
    found = problems("smaa(clsoe, 5) > lag(opne, -1) && volume > 5%", SCOPE)
    kinds = ["unknown_function", "unknown_field", "unknown_field", "window", "syntax", "syntax"]
    assert [problem.kind for problem in found] == kinds


def test_an_indicator_names_the_field_that_the_data_lacks():
    (problem,) = problems("obv()", Scope({"close": "close"}))
    assert (problem.kind, problem.name) == ("unknown_field", "volume")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(close > 1) * 2", "number"),
        ("lag(close > 1, 1)", "condition"),
        ('timeframe("1d", symbol("A", close > 1))', "condition"),
        ("where(close > 1, open > 1, False)", "condition"),
        ("where(close > 1, open > 1, 2)", "number"),
        ("n > 1", "condition"),
    ],
)
def test_types_survive_binding(text, expected):
    assert type_of(bind(parse(text, SCOPE), {"n": 2})) == expected
    assert bool(problems(text, SCOPE, "condition")) == (expected == "number")
    assert not problems(text, SCOPE, "number")


def test_features_are_written_out():
    scope = with_features(fast="sma(close, n)", up="close > fast")
    assert parse("not up", scope) == parse("not close > sma(close, n)", scope)


def test_a_fault_in_a_feature_belongs_to_that_feature():
    scope = with_features(fast="sma(clsoe, 5)")
    assert problems("close > fast", scope) == []
    with pytest.raises(FieldValidationError, match=r"sma\(clsoe, 5\)"):
        parse("close > fast", scope)


def test_circular_features_are_named():
    (problem,) = problems("close > a", with_features(a="b + 1", b="lag(a, 1)"))
    assert (problem.kind, problem.start, problem.end) == ("circular", 8, 9)
    assert "a -> b -> a" in problem.message


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("close + " * 100_000 + "1", {}),
        ("(" * 500 + "close" + ")" * 500, {}),
        ("-" * 3_900 + "close", {}),
        ("low+" * 900 + "1", {}),
        ("low>1 or " * 400 + "low>1", {}),
        ("abs(" * 150 + "close" + ")" * 150, {}),
        ("f45", {"f0": "close"} | {f"f{i + 1}": f"f{i} + f{i}" for i in range(45)}),
        ("f5000", {"f0": "close"} | {f"f{i + 1}": f"f{i}" for i in range(5_000)}),
    ],
    ids=["long", "brackets", "signs", "sum", "or", "calls", "doubling", "chain"],
)
def test_a_formula_past_a_limit_is_refused(text, features):
    assert [problem.kind for problem in problems(text, with_features(**features))] == ["limit"]
    with pytest.raises(FormulaError, match="past the limit"):
        parse(text, with_features(**features))


def test_binding_folds_constants_and_checks_windows():
    term = parse("sma(close, round(n / 2)) > where(k > 0, n, 0) * 2", SCOPE)
    assert parameters_in(term) == {"n", "k"}
    assert unparse(bind(term, {"n": 9, "k": 1})) == "sma(close, 5) > 18"
    with pytest.raises(FormulaError, match=r"sma\(close, round\(n / 2\)\).*future"):
        bind(term, {"n": -4, "k": 1})
    with pytest.raises(FormulaError, match="`k`"):
        bind(term, {"n": 4})
    assert bind(parse("n * 2", SCOPE), {"n": 2}) == Constant(4)


def test_a_term_tells_what_it_reads():
    term = parse('timeframe("1H", atr(3)) > symbol("^VIX", eps)', SCOPE)
    assert fields_in(term) == {"high", "low", "close", "eps"}
    assert (symbols_in(term), timeframes_in(term)) == ({"^VIX"}, {"1h"})
    assert pickle.loads(pickle.dumps(term)) == term


def test_nested_windows_add_up():
    assert warm_up(parse("sma(rsi(lag(close, 2), 14), 10) > sma(close, 20)", SCOPE), DAILY) == 25


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_prints_as_it_parses(name):
    term = parse(example(name), SCOPE)
    assert (term.function, parse(unparse(term), SCOPE)) == (name, term)


def test_a_field_that_is_no_identifier_prints_in_quotes():
    assert unparse(Field("P/E ratio")) == 'field("P/E ratio")'


PIECES = [*"()[]{},.:%&|=<>!-*'\"\\#@;\n\0 é1_", "close", "sma(", "price:收盤價", "and", "1_", "5%"]
PIECES += ["lambda", "if", "None", "field(", "f'", "0x", "1e", "**", "\ud800", "symbol("]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_a_term_or_has_problems_within_it(text):
    found = problems(text, SCOPE)
    assert all(0 <= problem.start <= problem.end <= len(text) for problem in found)
    if not found:
        term, canonical = parse(text, SCOPE), Scope({name: name for name in NAMES.values()})
        assert parse(unparse(term), canonical) == term
