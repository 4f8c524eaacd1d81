"""Dated fields: no figure before its date, or after it expires."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphasieve.schemas.timeframe import DAILY, WEEKLY
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.data.fundamentals import EXPIRY_DAYS, DatedField
from alphasieve.tools.data.reading import ReadOptions
from alphasieve.tools.datasets.catalogue import add_files
from alphasieve.tools.datasets.sources import open_market
from tests.markets import walk

QUARTERS = """symbol,year,quarter,roe,filed
2330,2015,1,1,2015-05-12
2330,2015,2,2,2015-08-11
2330,2015,1,1.5,2015-09-15
2330,2015,3,,2015-11-10
2330,2015,4,4,2016-03-15
"""


@pytest.fixture
def add(tmp_path, home):
    """Adds a table's text to a dataset of daily bars, and gives the warnings."""
    walk(["2317", "2330"], 700).assign(score=1.0).to_csv(tmp_path / "bars.csv", index=False)
    add_files([tmp_path / "bars.csv"], "tw", home)

    def text(content, name="figures.csv", available_at=None):
        (tmp_path / name).write_text(content)
        options = ReadOptions(available_at=available_at)
        return "\n".join(add_files([tmp_path / name], "tw", home, options).warnings)

    return text


@pytest.fixture
def changes(home):
    """The days on which a field of 2330 changes, with its new value."""

    def of(name, reports_ago=0, timeframe=DAILY):
        panel = open_market("tw", home).panel(timeframe, ["2317", "2330"])
        assert np.isnan(panel.field(name, reports_ago)[:, 0]).all()
        values = [None if np.isnan(v) else v for v in panel.field(name, reports_ago)[:, 1]]
        steps = zip(panel.times, values, [None, *values], strict=False)
        return {str(day)[:10]: value for day, value, before in steps if value != before}

    return of


def test_a_figure_shows_from_the_next_session_until_it_expires(add, changes):
    add(QUARTERS, available_at="filed")
    assert changes("roe") == {
        "2015-05-13": 1, "2015-08-12": 2, "2015-11-11": None, "2016-03-16": 4, "2016-09-19": None,
    }  # fmt: skip


def test_a_restatement_changes_an_earlier_report_from_its_own_date(add, changes):
    add(QUARTERS, available_at="filed")
    assert changes("roe", 1) == {
        "2015-08-12": 1, "2015-09-16": 1.5, "2015-11-11": 2, "2016-03-16": None,
    }  # fmt: skip


def test_a_week_shows_what_was_known_at_its_close(add, changes):
    add("symbol,year,quarter,roe,filed\n2330,2015,1,1,2015-05-14\n2330,2015,2,2,2015-08-14\n",
        available_at="filed")  # fmt: skip
    assert list(changes("roe", timeframe=WEEKLY))[:2] == ["2015-05-11", "2015-08-17"]


@pytest.mark.parametrize(
    ("text", "first_day", "wait"),
    [
        ("symbol,year,quarter,x\n2330,2015,1,1", "2015-06-03", "63 days"),
        ("symbol,year,quarter,x\n2330,2015,4,1", "2016-05-02", "121 days"),
        ("symbol,month,x\n2330,2015-03,1", "2015-04-21", "20 days"),
        ("symbol,year,x\n2330,2014,1", "2015-05-04", "121 days"),
    ],
)
def test_an_undated_figure_waits_for_a_stated_deadline(add, changes, text, first_day, wait):
    assert f"count as known {wait} after their period ends" in add(text)
    assert next(iter(changes("x"))) == first_day


def test_a_true_date_replaces_an_assumed_one(add, changes):
    add("symbol,year,quarter,roe\n2330,2015,1,1")
    add("symbol,year,quarter,roe,filed\n2330,2015,1,1,2015-07-01", available_at="filed")
    assert next(iter(changes("roe"))) == "2015-07-02"


def test_columns_that_share_a_name_are_kept_apart(add, changes, home):
    def quarters(value):
        rows = (f"2330,{y},{q},{value},{value}" for y in (2015, 2016) for q in (1, 2, 3, 4))
        return "\n".join(["symbol,year,quarter,eps,score", *rows])

    assert "is called score_quarterly" in add(quarters(1), "one.csv")
    assert "is called eps_annual" in add("symbol,year,eps\n2330,2014,9", "years.csv")
    assert "is called eps_quarterly" in add(quarters(2), "other.csv")
    fingerprint = open_market("tw", home).fingerprint
    add(quarters(2), "other.csv")
    assert open_market("tw", home).fingerprint == fingerprint
    for name, value in {"eps": 1, "eps_annual": 9, "eps_quarterly": 2}.items():
        assert set(changes(name).values()) - {None} == {value}


def test_a_corrected_figure_is_reported(add, changes):
    add("symbol,year,quarter,roe\n2330,2015,1,1")
    assert "2330 for 2015-03-31 (1, then 3)" in add("symbol,year,quarter,roe\n2330,2015,1,3")
    assert changes("roe")["2015-06-03"] == 3


def test_figures_whose_symbols_have_no_bars_are_pointed_out(add):
    assert "no symbol in roe (2330.TW) has bars" in add("symbol,year,roe\n2330.TW,2015,1")


def test_until_cuts_figures_too(add, home):
    add(QUARTERS, available_at="filed")
    early = open_market("tw", home).until(datetime(2015, 9, 15, 12, tzinfo=UTC))
    assert sorted(early.reports["roe"].values) == [1, 2]


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 600), st.integers(0, 5)), st.sampled_from([np.nan, 1, 2, 3, 4])
    ),
    st.integers(0, 2),
)
def test_any_filings_equal_a_replay_of_them_one_by_one(filings, reports_ago):
    start = np.datetime64("2020-01-01", "s")
    days, periods = (start + np.array([key[n] for key in filings], int) * 86_400 for n in (0, 1))
    owners, values = np.zeros(len(filings), int), np.array(list(filings.values()), float)
    reports = DatedField("x", "x", "quarterly", ("A",), owners, periods, days, values)
    sessions = np.arange(0, 900, 7)
    shown = reports.as_known(start + sessions * 86_400, ["A"], VENUES["us"], reports_ago)
    for session, value in zip(sessions, shown[:, 0], strict=True):
        book, newest_came = {}, None
        for day, period in sorted(key for key in filings if key[0] < session):
            if period > max(book, default=-1):
                book[period], newest_came = filings[day, period], day
            elif period in book and not np.isnan(filings[day, period]):
                book[period] = filings[day, period]
        live = len(book) > reports_ago and session - newest_came <= EXPIRY_DAYS["quarterly"]
        np.testing.assert_equal(value, list(book.values())[-1 - reports_ago] if live else np.nan)


def test_a_rule_on_real_roe_buys_only_on_figures_that_were_known(cli, shared, tmp_path, home):
    folders = [shared / "market" / name for name in ("tw_daily", "tw_fundamentals")]
    added = cli("data", "add", *folders, "--name", "tw", "--available-at", "assumed_available")
    assert added.code == 0
    filed = pd.read_csv(folders[1] / "quarterly.csv", dtype={"symbol": str})
    filed["time"] = pd.to_datetime(filed["assumed_available"]).astype("datetime64[s]")
    market = open_market("tw", home)
    panel = market.panel(DAILY, market.symbols)
    rows, columns = np.nonzero(panel.present)
    bars = pd.DataFrame({"time": panel.times[rows], "symbol": np.array(panel.symbols)[columns]})
    known = pd.merge_asof(
        bars, filed.sort_values("time"), on="time", by="symbol",
        allow_exact_matches=False, tolerance=pd.Timedelta(days=185),
    )["derived_roe_ttm_pct"]  # fmt: skip
    np.testing.assert_array_equal(panel.field("derived_roe_ttm_pct")[rows, columns], known)

    from alphasieve.tools.backtest import costs_for, run_backtest
    from alphasieve.tools.strategy import compile_strategy

    rule = {"name": "quality", "logic": {"entry": "derived_roe_ttm_pct > 20"}}
    trades = run_backtest(compile_strategy(rule, market), market, costs_for(market.venue)).trades
    decided = bars.assign(roe=known.groupby(bars["symbol"]).shift()).set_index(["symbol", "time"])
    entries = [(trade.symbol, pd.Timestamp(trade.entry_time)) for trade in trades]
    assert len(entries) > 50
    assert (decided.loc[entries, "roe"] > 20).all()
