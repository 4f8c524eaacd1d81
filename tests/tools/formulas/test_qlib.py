"""Qlib's expressions and Alpha158. tests/tools/qlib compares with Qlib itself, if it is there."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasieve
from alphasieve.schemas.errors import FieldValidationError, FormulaError
from alphasieve.tools.formulas import Evaluator, Scope, bind, parse, problems, unparse
from alphasieve.tools.formulas.library.qlib import FACTORS
from alphasieve.tools.formulas.registry import QLIB_OPERATORS
from alphasieve.tools.strategy import compile_strategy
from tests.markets import market_of, walk
from tests.tools.formulas.examples import FIELDS, SCOPE, frame

TABLE = walk(("AAA",), 200)
MARKET = market_of(TABLE)
C, O, V = TABLE.close, TABLE.open, TABLE.volume  # noqa: E741
UP = (C > O) * 1.0


def windows(compute, n=7):
    return C.rolling(n).apply(compute, raw=True)


def line(x):
    return np.polyfit(np.arange(len(x)), x, 1)


BY_PANDAS = {
    "Ref($close, 3)": C.shift(3),
    "Delta($close, 3)": C.diff(3),
    "Sum($close, 7)": C.rolling(7).sum(),
    "Mean($close > $open, 7)": UP.rolling(7).mean(),
    "WMA($close, 7)": windows(lambda x: np.average(x, weights=np.arange(1, 8)) / 7),
    "EMA($close, 12)": C.ewm(span=12).mean(),
    "EMA(Ref($close, 2), 0.3)": C.shift(2).ewm(alpha=0.3).mean(),
    "Std($close, 7)": C.rolling(7).std(),
    "Var($close, 7)": C.rolling(7).var(),
    "Skew($volume, 7)": V.rolling(7).skew(),
    "Kurt($volume, 7)": V.rolling(7).kurt(),
    "Mad($close, 7)": windows(lambda x: np.abs(x - x.mean()).mean()),
    "Max($close, 7)": C.rolling(7).max(),
    "Min($close, 7)": C.rolling(7).min(),
    "IdxMax($close, 7)": windows(np.argmax) + 1,
    "IdxMin($close, 7)": windows(np.argmin) + 1,
    "Med($close, 7)": C.rolling(7).median(),
    "Quantile($close, 7, 0.8)": C.rolling(7).quantile(0.8),
    "Rank($close, 7)": C.rolling(7).rank(pct=True),
    "Count(Ref($close, 9), 7)": C.shift(9).rolling(7).count(),
    "Slope($close, 7)": windows(lambda x: line(x)[0]),
    "Rsquare($close, 7)": windows(lambda x: np.corrcoef(x, np.arange(7))[0, 1] ** 2),
    "Resi($close, 7)": windows(lambda x: x[-1] - np.polyval(line(x), 6)),
    "Corr($close, Log($volume + 1), 7)": C.rolling(7).corr(np.log(V + 1)),
    "Cov($close, $open, 7)": C.rolling(7).cov(O),
    "Abs($close - $open) * Sign($open - $close)": O - C,
    "Greater($close, $open) - Less($close, 100)": np.maximum(C, O) - np.minimum(C, 100),
    "If($close > $open, $close, 0)": C * UP,
    "If(Greater($close - $open, 0), 2, 1)": UP + 1,
    "($close > $open) & ($volume > 50000) | ($close < 95)": (C > O) & (V > 50_000) | (C < 95),
    "Not($close > $open) & ($volume > 50000)": (C <= O) & (V > 50_000),
    "Or(And(Gt($close, $open), Le($volume, 5e4)), Lt($close, 95))": (C > O) & (V <= 5e4) | (C < 95),
    "Ge($close, $open) * 1 + Eq($close, $close) * 2 + Ne($close, $close)": UP + 2,
    "Div(Mul(Add($close, 1), Sub($open, 1)), Power($CLOSE, 2))": (C + 1) * (O - 1) / C**2,
    "Mask($close, 'AAA') / ChangeInstrument('AAA', $open)": C / O,
}


@pytest.mark.parametrize("text", BY_PANDAS)
def test_an_operator_means_what_it_does_in_qlib(text):
    assert_allclose(frame(text, MARKET)["AAA"], BY_PANDAS[text] * 1.0, rtol=1e-6, atol=1e-9)


def test_every_operator_is_tested():
    assert [name for name in QLIB_OPERATORS if f"{name}(" not in " ".join(BY_PANDAS)] == []


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("Max($close, 20) - max($close, 20)", "highest(close, 20) - max(close, 20)"),
        ("rank(Rank($close, 5))", "rank(ts_rank(close, 5))"),
        ("(close > 1) And (open > 1) Or (low > 1)", "close > 1 and open > 1 or low > 1"),
        ("Not (close - open) > 0", "not close - open > 0"),
        ("$low > 1 and Or($open > 1, $high > 1)", "low > 1 and (open > 1 or high > 1)"),
        ("RSQR5 + Alpha158:MA5", "rsquare(close, 5) + sma(close, 5) / close"),
        (" MA20 ", "sma(close, 20) / close"),
    ],
)
def test_both_spellings_are_one_term(theirs, ours):
    assert unparse(parse(theirs, SCOPE)) == ours


def test_a_field_may_have_any_name_that_qlib_takes():
    scope = Scope({name: name for name in ("52w_high", "市盈率（TTM）")})
    term = parse("$52w_high/$市盈率（TTM）", scope)
    assert unparse(term) == 'field("52w_high") / field("市盈率（TTM）")'


def test_a_window_may_be_a_parameter_and_a_dollar_is_always_the_field():
    scope = Scope(FIELDS, ["n"], {"close": "open", "KMID": "low"})
    term = bind(parse("EMA($close, n) + close + KMID + KSFT", scope), {"n": 3})
    assert unparse(term) == "ewm(close, 0.5) + open + low + (2 * close - high - low) / open"
    with pytest.raises(FormulaError, match="future"):
        bind(parse("Ref($close, n)", scope), {"n": -1})


@pytest.mark.parametrize(
    ("text", "kind", "place", "said"),
    [
        ("Ref($close, -2)/Ref($close, 1) - 1", "window", "-2", "Ref by -2 would read the future"),
        ("Mean(Delta($close, -1), 5)", "window", "-1", "future"),
        ("Mean($close, 0)", "window", "0", "wherever a query"),
        ("Ref($close, 0)", "window", "0", "wherever a query"),
        ("Mean($close, 0.5)", "window", "0.5", "EMA(x, 0.5)"),
        ("$open + Max($close, $open)", "type", "$open", "`n` of Max"),
        ("Rank($close)", "arguments", "Rank($close)", "Rank(x, n)"),
        ("Mean($clsoe, 5)", "unknown_field", "clsoe", "close"),
        ("Meen($close, 5)", "unknown_function", "Meen", "Mean(x, n)"),
        ("$close > 1 | $open > 2", "syntax", "|", "brackets"),
        ("And($close, $open > 1)", "type", "$close", "a condition is needed"),
        ("P($close)", "unknown_function", "P", "dated field"),
        ("$$close", "syntax", "$$", "dated table"),
        ("close > MA20", "unknown_field", "MA20", "Alpha158:MA20"),
        ("1 + VWAP0", "unknown_field", "VWAP0", "needs vwap"),
        ("rank(Alpha158)", "type", "Alpha158", "many factors"),
    ],
)
def test_a_fault_is_placed_and_named(text, kind, place, said):
    (problem,) = problems(text, SCOPE)
    assert (problem.kind, text[problem.start : problem.end]) == (kind, place)
    assert said in problem.message


def test_the_set_is_evaluated_factor_by_factor():
    values = alphasieve.evaluate("Alpha158", market_of(TABLE.assign(vwap=C * 1.01)))
    assert len(values) == 158
    assert list(values)[:4] == ["KMID", "KLEN", "KMID2", "KUP"]
    move = V.diff()
    expected = {
        "VWAP0": pd.Series(1.01, C.index),
        "KLOW2": (np.minimum(O, C) - TABLE.low) / (TABLE.high - TABLE.low),
        "ROC60": C.shift(60) / C,
        "CNTD10": np.sign(C.diff()).rolling(10).mean(),
        "VSUMD20": move.rolling(20).sum() / move.abs().rolling(20).sum(),
    }
    for name, series in expected.items():
        assert_allclose(values[name]["AAA"], series, rtol=1e-9, atol=1e-9, err_msg=name)
    assert set(FACTORS) - set(alphasieve.evaluate("alpha158", MARKET)) == {"VWAP0"}


@pytest.mark.parametrize("holes", [0, 0.1])
def test_factors_computed_together_equal_each_alone_and_share_no_memory(holes):
    market = market_of(walk(("AAA", "BBB"), 150, holes=holes))
    together = alphasieve.evaluate({"set": "Alpha158", "again": "KMID", "bare": "close"}, market)
    plain = Evaluator(market, market.timeframes[0], market.symbols)
    for name in FACTORS.keys() - {"VWAP0"}:
        np.testing.assert_array_equal(together[name], plain.values(parse(name, SCOPE)), name)
    for values in together.values():
        assert not (values == -7).any(axis=None)
        values.iloc[:] = -7
    assert not (plain.panel.field("close") == -7).any()


def with_inputs(*inputs):
    return {"name": "x", "model": {"inputs": inputs}, "logic": {"entry": "prediction > 0"}}


def test_the_set_is_a_models_inputs():
    strategy = with_inputs("rsi(close, 14)", "Alpha158", "$volume")
    compiled = compile_strategy(strategy, MARKET)
    names = compiled.config.model.inputs
    assert len(names) == 159
    assert compiled.model_inputs == tuple(parse(name, SCOPE) for name in names)
    assert compile_strategy(compiled.config, MARKET).fingerprint == compiled.fingerprint
    assert alphasieve.FieldValidator(MARKET).validate(strategy).is_valid


def test_a_set_that_cannot_be_used_gets_one_error():
    with pytest.raises(FieldValidationError, match=r"(?s)has an error.*CORR5 needs volume"):
        compile_strategy(with_inputs("Alpha158"), market_of(TABLE.drop(columns="volume")))
    with pytest.raises(FormulaError, match="314 inputs"):
        compile_strategy(with_inputs("Alpha158", "Alpha158"), MARKET)


def test_a_slip_after_a_dollar_is_corrected_in_place():
    strategy = {"name": "x", "logic": {"entry": "$close > Mean($clsoe, 5)"}}
    corrected, result = alphasieve.FieldValidator(MARKET).correct(strategy)
    assert result.is_valid
    assert corrected["logic"]["entry"] == "$close > Mean($close, 5)"
