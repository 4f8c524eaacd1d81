from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from alphasieve.schemas.errors import DataError, FormulaError
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.data.fundamentals import DatedField
from alphasieve.tools.formulas import Evaluator, Scope, evaluate_formulas, parse, warm_up
from alphasieve.tools.formulas.evaluator import Memo
from tests.markets import market_of, walk
from tests.tools.formulas.examples import FIELDS, SCOPE, frame


def five_minute(days=2, start="2021-01-04", symbols=("AAA",)):
    return walk(symbols, 288 * days, start=start, freq="5min")


def closes(table, symbol="AAA"):
    return table[table.symbol == symbol].set_index("time").close


def with_reference(market, table, timeframe, kind=None):
    (bars,) = market_of(table, timeframe).stored
    markets = dict.fromkeys(bars.symbols, kind) if kind else {}
    stored = (*market.stored, bars)
    return replace(market, stored=stored, references=frozenset(bars.symbols), markets=markets)


def test_an_hour_shows_on_its_last_five_minute_bar():
    table = five_minute()
    shown, close = frame('timeframe("1h", close)', market_of(table, "5m"))["AAA"], closes(table)
    assert shown["2021-01-04 11:50"] == close["2021-01-04 10:55"]
    assert set(shown["2021-01-04 11:55":"2021-01-04 12:50"]) == {close["2021-01-04 11:55"]}


def test_an_hour_whose_last_bar_is_missing_shows_on_the_next():
    table = five_minute(symbols=("AAA", "BBB"))
    gone = (table.time == "2021-01-04 11:55") | (table.time.dt.hour == 14)
    table = table[~gone | (table.symbol == "BBB")]
    shown, close = frame('timeframe("1h", close)', market_of(table, "5m"))["AAA"], closes(table)
    assert shown["2021-01-04 11:50"] == close["2021-01-04 10:55"]
    assert np.isnan(shown["2021-01-04 11:55"])
    assert shown["2021-01-04 12:00"] == close["2021-01-04 11:50"]
    assert shown["2021-01-04 15:00"] == close["2021-01-04 13:55"]


@pytest.mark.parametrize(("start", "hours"), [("2021-03-12", 23), ("2021-11-05", 25)])
def test_a_day_shows_at_five_in_new_york_when_the_clocks_change(start, hours):
    table = five_minute(5, start)
    shown = frame('timeframe("1d", close)', market_of(table, "5m", "fx"))["AAA"].dropna()
    changes = shown[shown != shown.shift()]
    local = changes.index.tz_localize("UTC").tz_convert("America/New_York")
    assert set(local.strftime("%H:%M")) == {"16:55"}
    assert pd.Timedelta(hours=hours) in np.diff(changes.index)
    assert_array_equal(changes, closes(table)[changes.index])


def test_a_week_with_a_saturday_session_does_not_show_it_on_friday():
    days = pd.to_datetime(["2016-01-22", "2016-01-28", "2016-01-29", "2016-01-30", "2016-02-01"])
    table = walk(bars=5).assign(time=days)
    shown = frame('timeframe("1w", close)', market_of(table, "1d", "taiwan"))["AAA"]
    assert shown["2016-01-29"] != closes(table)["2016-01-30"]
    assert shown["2016-02-01"] == closes(table)["2016-01-30"]


def test_windows_inside_count_the_slower_bars_and_timeframes_nest():
    market = market_of(five_minute(4), "5m")
    formula = 'timeframe("1h", sma(close, 3) - timeframe("1d", lag(high, 1)))'
    shown = frame(formula, market)["AAA"]
    hourly, daily = frame("sma(close, 3)", market, "1h"), frame("high", market, "1d")
    expected = hourly.at["2021-01-06 09:00", "AAA"] - daily.at["2021-01-04", "AAA"]
    assert shown["2021-01-06 10:20"] == expected
    assert shown.isna().sum() == warm_up(parse(formula, SCOPE), Timeframe.parse("5m"))


def test_a_finer_timeframe_gives_its_last_bar_if_the_data_has_it():
    table = five_minute()
    shown = frame('timeframe("5m", lag(close, 1))', market_of(table, "5m"), "1h")["AAA"]
    assert shown["2021-01-04 11:00"] == closes(table)["2021-01-04 11:50"]
    with pytest.raises(DataError, match="cannot give 1m bars"):
        frame('timeframe("1m", close)', market_of(table, "5m"))


def test_another_symbol_is_read_on_its_own_bars_as_of_the_close():
    table = walk(("AAA", "SPY"), 60, holes=0.2)
    shown = frame('symbol("SPY", sma(close, 3))', market_of(table, references=["SPY"]))
    expected = closes(table, "SPY").rolling(3).mean().reindex(shown.index, method="ffill")
    assert_allclose(shown["AAA"], expected)
    with pytest.raises(DataError, match="no QQQ"):
        frame('symbol("QQQ", close)', market_of(table))


def test_a_daily_reference_shows_on_intraday_bars_only_once_its_day_has_closed():
    vix = walk(("VIX",), 5, start="2021-01-04")
    market = with_reference(market_of(five_minute(3), "5m", "us"), vix, "1d")
    shown, close = frame('symbol("VIX", close)', market)["AAA"], closes(vix, "VIX")
    assert shown["2021-01-05 20:50"] == close["2021-01-04"]
    assert shown["2021-01-05 20:55"] == close["2021-01-05"]


def test_a_reference_from_a_market_that_closes_later_shows_the_next_day():
    spy = walk(("SPY",), 5, start="2021-01-04", seed=1)
    market = with_reference(
        market_of(walk(bars=5, start="2021-01-04"), "1d", "taiwan"), spy, "1d", "us"
    )
    assert_array_equal(frame('symbol("SPY", close)', market)["AAA"], closes(spy, "SPY").shift())


def test_a_rank_is_among_the_evaluated_symbols_wherever_it_stands():
    market = market_of(walk(("AAA", "BBB", "CCC", "SPY"), 20), references=["SPY"])
    ranks = frame("rank(close)", market)
    assert set(ranks.to_numpy().ravel()) == {1 / 3, 2 / 3, 1}
    assert_array_equal(frame('symbol("BBB", rank(close))', market)["AAA"], ranks["BBB"])


def test_reports_are_counted_back_from_the_latest_known():
    ends = np.array(["2014-09-30", "2014-12-31", "2015-03-31"], "datetime64[s]")
    filed = ends + np.timedelta64(30, "D")
    eps = DatedField(
        "eps", "test", "quarterly", ("AAA",), np.zeros(3, int), ends, filed, np.arange(3.0)
    )
    market = replace(market_of(walk(bars=100)), reports={"eps": eps})
    earlier = frame("lag_reports(eps, 1)", market)["AAA"]
    assert_array_equal(earlier[["2015-01-20", "2015-04-29", "2015-05-04"]], [np.nan, 0, 1])
    with pytest.raises(DataError, match="no reports"):
        frame("lag_reports(close, 1)", market)


def test_supplied_series_are_read_on_bars_only_and_left_untouched():
    market = market_of(walk(("AAA", "BBB"), 30, holes=0.2))
    panel = market.panel(DAILY, market.symbols)
    ones, term = np.ones(panel.shape), parse("-prediction", Scope(FIELDS, supplied=["prediction"]))
    values = Evaluator(market, DAILY, market.symbols, {"prediction": ones}).values(term)
    assert_array_equal(values, np.where(panel.present, -1, np.nan))
    assert (ones == 1).all()
    assert not values.flags.writeable
    with pytest.raises(FormulaError, match="prediction"):
        Evaluator(market, DAILY, market.symbols).values(term)


def test_equal_formulas_are_computed_once():
    evaluator = Evaluator(market_of(walk()), DAILY, ["AAA"])
    one, other = (parse(text, SCOPE) for text in ("sma(close, 10)", "sma( close, 2 * 5 )"))
    assert evaluator.values(one) is evaluator.values(other)


def test_each_named_result_is_the_callers_own_to_change():
    market = market_of(walk())
    formulas = {"a": "close", "b": "close", "c": "sma(close, 3)", "d": "sma(close, 3)"}
    panel, values = evaluate_formulas(formulas, market, FIELDS)
    values["a"][:] = values["c"][:] = 0
    assert values["b"].all()
    assert values["d"].all()
    assert panel.field("close").all()


def test_the_deepest_and_the_largest_formulas_evaluate():
    market = market_of(walk(("AAA", "BBB"), 400, holes=0.05))
    deep = "zscore(" * 99 + "close" + ", 3)" * 99
    assert warm_up(parse(deep, SCOPE), DAILY) == 198
    assert frame(deep, market).notna().any(axis=None)
    features = {"f0": "close"} | {f"f{i + 1}": f"f{i} + f{i}" for i in range(12)}
    doubled = Evaluator(market, DAILY, market.symbols).values(
        parse("f12", Scope(FIELDS, (), features))
    )
    assert_array_equal(doubled, frame("close * 4096", market))


def test_threads_compute_a_value_once_and_the_memo_keeps_its_bound():
    memo, computed = Memo(capacity=2 * 80), Counter()

    def get(key):
        return memo.get(key, lambda: computed.update([key]) or np.zeros(10))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(get, "ab" * 200))
    for key in "acab":
        get(key)
    assert computed == {"a": 1, "b": 2, "c": 1}


def test_a_traded_symbol_of_an_earlier_market_keeps_its_own_clock():
    table = walk(("2330", "IBM", "SPY"), 5, start="2021-01-04")
    market = replace(market_of(table, "1d", "us"), markets={"2330": "taiwan"})
    shown, spy = frame('symbol("SPY", close)', market), closes(table, "SPY")
    assert_array_equal(shown["IBM"], spy)
    assert_array_equal(shown["2330"], spy.shift())
