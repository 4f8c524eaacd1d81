"""Data with closes alone."""

import numpy as np
import pandas as pd
import pytest

import alphasieve
from alphasieve.schemas.timeframe import DAILY
from tests.markets import walk
from tests.studies import saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HOLD = {"name": "hold", "logic": {"entry": "true"}}
FREE = ("--fee-bps", 0, "--slippage-bps", 0, "--json")


def closes(symbols=("AAA", "BBB"), **options):
    return walk(symbols, 40, **options)[["symbol", "time", "close"]]


def csv(tmp_path, table, name="prices.csv"):
    table.to_csv(tmp_path / name, index=False)
    return tmp_path / name


def test_an_order_fills_at_the_next_close_and_the_user_is_told_once(cli, tmp_path):
    table = closes(["AAA"])
    added = cli("data", "add", csv(tmp_path, table), "--name", "mine")
    assert "Closes only AAA" in added.out
    outcome = cli("backtest", saved(tmp_path, HOLD), "--data", "mine", *FREE)
    [trade] = outcome.json["trades"]
    assert (trade["entry_time"], trade["entry_price"]) == ("2015-01-06", table["close"][1])
    assert added.out.count("fill at the next close") == 1
    assert outcome.err.count("Warning") == outcome.err.count("closes alone") == 1
    first = cli("data", "show", "mine", "--json").json["first"]
    assert [first[name] for name in ("open", "high", "low")] == [None] * 3


def test_numbers_beside_the_closes_become_fields_and_text_does_no_harm(tmp_path):
    table = closes().assign(contract="CLH5", carry=np.where(np.arange(80) % 30 == 29, 0.1, np.nan))
    market = alphasieve.load_data(csv(tmp_path, table))
    assert (market.closes_only, market.venue.market) == ({"AAA", "BBB"}, "futures")
    carry = market.panel(DAILY, market.symbols).field("carry")
    np.testing.assert_array_equal(carry.T.ravel(), table["carry"])


@pytest.mark.parametrize(
    "symbols",
    [("AAA", "BBB"), ("AAPL", "C", "LOW", "O", "T", "V"), ("1101", "1102", "2317", "2330")],
)
def test_a_column_for_each_symbol_is_the_same_data_as_a_long_table(tmp_path, symbols):
    table = closes(symbols).drop(range(40, 45)).drop(range(3))
    wide = table.pivot(index="time", columns="symbol", values="close")
    wanted = alphasieve.load_data(table).fingerprint
    assert alphasieve.load_data(wide).fingerprint == wanted
    assert alphasieve.load_data(csv(tmp_path, wide.reset_index())).fingerprint == wanted


@pytest.mark.parametrize("header", ["Date,Close", "Date,Adj Close", "observation_date,VIXCLS"])
def test_a_single_series(tmp_path, header):
    path = tmp_path / "VIXCLS.csv"
    path.write_text(f"{header}\n2024-02-05,31\n2024-02-06,.\n2024-02-07,33\n2024-02-08,32\n")
    market = alphasieve.load_data(path)
    assert market.panel(DAILY, ["VIXCLS"]).field("open").ravel().tolist() == [31, 33, 32]


def test_a_pandas_series_is_named_for_its_symbol():
    series = pd.Series([1.0, 2.0, 3.0], pd.date_range("2024-01-02", periods=3), name="Gold")
    assert alphasieve.load_data(series).closes_only == {"Gold"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (walk().drop(columns="high"), "no column for high"),
        (walk()[["time", "open"]], "no column for high, low, close"),
        (walk().rename(columns={"open": "x", "high": "y", "low": "z"}), "no column for open, high"),
        (closes().assign(close=np.sin(range(80))), "seem to be returns"),
        (closes(["AAA"], freq="7s"), "single trades"),
        (pd.DataFrame({"date": walk()["time"], "SMB": np.sin(range(300))}), "seem to be returns"),
        (
            closes(["CPI"], freq="MS")[["time", "close"]].set_axis(["date", "CPI"], axis=1),
            "no bars to trade. It has the dated fields CPI",
        ),
    ],
)
def test_what_only_looks_like_closes_is_refused(table, cause):
    with pytest.raises(alphasieve.DataError, match=cause):
        alphasieve.load_data(table)


def test_closes_never_replace_full_bars(cli, tmp_path):
    bars = walk(bars=40)
    cli("data", "add", csv(tmp_path, bars), "--name", "mine")
    refused = cli("data", "add", csv(tmp_path, closes(["AAA"])), "--name", "mine")
    assert (refused.code, "has full bars of AAA" in refused.err) == (1, True)
    ratios = csv(tmp_path, closes(["AAA"]).assign(pe=15.0))
    added = cli("data", "add", ratios, "--name", "mine", "--json").json
    assert (added["fields"]["pe"]["frequency"], added["closes_only"]) == ("daily", [])
    assert added["first"]["high"] == bars["high"][0]


def test_full_bars_replace_closes_and_keep_their_figures(cli, tmp_path):
    bars = walk(bars=40)
    cli("data", "add", csv(tmp_path, closes().assign(pe=15.0)), "--name", "mine")
    cli("data", "add", csv(tmp_path, bars), "--name", "mine")
    market = alphasieve.load_data("mine")
    panel = market.panel(DAILY, ["AAA"])
    assert market.closes_only == {"BBB"}
    assert (panel.field("pe") == 15).all()
    np.testing.assert_array_equal(panel.field("high").ravel(), bars["high"])


def test_real_futures_with_their_asset_classes(cli, shared):
    folder = shared / "market" / "futures"
    shown = cli("data", "add", folder, "--name", "futures", "--json").json
    assert (shown["market"], shown["rows"], len(shown["closes_only"])) == ("futures", 375_549, 42)
    assert shown["fields"]["derived_carry"]["frequency"] == "bar"
    assert not [warning for warning in shown["warnings"] if "split" in warning or "OHLC" in warning]
    assert alphasieve.load_data("futures").profiles["COCOA"].group("sector") == "Ags"
