"""What is cleaned on the way in, and what is only reported."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.data.gaps import gaps
from alphasieve.tools.data.quality import quality_warnings
from alphasieve.tools.datasets.sources import open_market
from tests.markets import market_of, walk
from tests.studies import saved

PRICES = ["open", "high", "low", "close"]


@pytest.fixture
def report(home):
    def of(source):
        market = open_market(source, home)
        return "\n".join([*market.warnings, *gaps(market)])

    return of


def january(symbols=("AAA",)):
    """Sessions on which New York was open."""
    return walk(symbols, 19, start="2015-01-20")


def test_clean_bars_draw_no_warning(report):
    assert report(january()) == ""


def test_an_index_beside_its_members_is_named(report, tmp_path):
    (folder := tmp_path / "bars").mkdir()
    january(["AAA", "BBB"]).assign(in_universe=1).to_csv(folder / "members.csv", index=False)
    assert report(folder) == ""
    january(["INDEX"]).to_csv(folder / "index.csv", index=False)
    assert "Always a member: in_universe has no value for INDEX," in report(folder)


@pytest.mark.parametrize("price", [0, -1, np.nan])
@pytest.mark.parametrize("column", PRICES)
def test_a_bar_without_a_usable_price_is_left_out_and_named(home, column, price):
    table = january()
    table.loc[3, column] = price
    market = open_market(table, home)
    assert market.rows == 18
    assert "1 row with a missing or non-positive price" in market.warnings[0]
    assert "AAA at 2015-01-23" in market.warnings[0]


@pytest.mark.parametrize("value", [0, -1, np.nan])
def test_an_unusable_adjusted_close_invents_no_jump(home, value):
    table = january().assign(adj_close=lambda t: t["close"] / 2)
    table.loc[[0, 7], "adj_close"] = value
    market = open_market(table, home)
    np.testing.assert_allclose(market.panel(DAILY, ["AAA"]).field("low")[:, 0], table["low"] / 2)
    assert "2 bars with a missing or non-positive adj_close" in market.warnings[0]


def test_symbols_under_an_unknown_header_are_not_merged(home):
    with pytest.raises(DataError, match=r"several series as one: 40 of its 80 rows.*'symbol':"):
        open_market(walk(["A", "B"], 40).rename(columns={"symbol": "Papier"}), home)


def test_duplicates_are_counted_and_the_later_stands(home):
    table = january()
    market = open_market(pd.concat([table, table[2:4], table[5:6].assign(volume=7.0)]), home)
    assert (market.rows, market.stored[0].columns["volume"][5]) == (19, 7)
    assert "2 duplicate rows left out" in market.warnings[0]
    assert "AAA at 2015-01-27 (volume" in market.warnings[1]


def test_the_same_bars_with_fewer_columns_erase_nothing(home, tmp_path):
    table = january()
    table.to_csv(tmp_path / "a.csv", index=False)
    table.drop(columns="volume").to_csv(tmp_path / "b.csv", index=False)
    volumes = open_market(tmp_path, home).stored[0].columns["volume"]
    np.testing.assert_array_equal(volumes, table["volume"])


def test_raw_and_adjusted_files_of_one_symbol_are_not_spliced(home, tmp_path):
    adjusted = walk(bars=100)
    raw = adjusted[:60].copy()
    raw[PRICES] *= 2
    adjusted[10:].to_csv(tmp_path / "adjusted.csv", index=False)
    raw.to_csv(tmp_path / "raw.csv", index=False)
    market = open_market(tmp_path, home)
    np.testing.assert_allclose(market.stored[0].columns["close"], adjusted["close"][10:])
    assert "only adjusted.csv, the longer, is kept" in market.warnings[0]


def test_a_high_below_the_low_is_kept_and_named(report):
    table = january()
    table.loc[4, ["high", "low"]] = table.loc[4, ["low", "high"]].tolist()
    assert "1 bar with a high below the low, kept as written. The first is AAA at 2015-01-26" in (
        report(table)
    )


def test_a_stale_run_is_found(report):
    table = january(["A", "B"])
    table.loc[15:22, PRICES] = 100.0  # four of A and four of B
    assert "Stale" not in report(table)
    table.loc[14, PRICES] = 100.0
    assert "The longest, of 5, starts with A at 2015-02-09" in report(table)


@pytest.mark.parametrize("ratio", [2, 1.5, 7, 0.1])
def test_a_split_is_suspected_unless_it_is_adjusted_for(report, ratio):
    table = january().assign(adj_close=lambda t: t["close"] / ratio)
    table.loc[10:, PRICES] /= ratio
    assert "split" not in report(table)
    assert "split in the 1d bars: AAA at 2015-02-03" in report(table.drop(columns="adj_close"))


def test_survivorship_is_noted_when_no_symbol_ends(report):
    table = walk(["A", "B", "C"], 100)
    assert "Survivorship" in report(table)
    assert "Survivorship" not in report(table[:-30])


def test_one_ended_symbol_among_many_does_not_silence_survivorship(report):
    table = walk([f"S{n}" for n in range(40)], 60, freq="MS")
    assert "Survivorship: 1 of the 40 symbols ends, which is 0.51% of" in report(table[:-10])


def test_a_missing_session_is_a_gap_and_a_holiday_is_not(report):
    table = walk(bars=30).set_index("time").drop(["2015-01-19"])
    assert "Gaps" not in report(table.reset_index())
    found = report(table.drop(["2015-01-23", "2015-01-26"]).reset_index())
    assert "2 sessions missing" in found
    assert "follows AAA at 2015-01-22" in found


def test_a_hole_in_a_session_is_a_gap_and_a_daily_break_is_not(report):
    table = walk(["BTCUSDT"], 24 * 12 * 5, freq="5min")
    table = table[table["time"].dt.hour != 21]
    assert "Gaps" not in report(table)
    assert "1 hole of an hour or more" in report(table.drop(range(300, 320)))


def test_real_vix_bars_load_with_a_warning(shared, home):
    market = open_market(shared / "market" / "vix" / "1d.parquet", home)
    assert market.rows == 9_235
    assert "47 bars with an open or close outside" in market.warnings[0]


@pytest.mark.parametrize(
    ("last_hour", "scale", "is_reported"), [(21, 1, False), (23, 1, True), (21, 0.9, True)]
)
def test_stored_days_must_close_as_the_hours_do(last_hour, scale, is_reported):
    """In winter an FX day ends with the hour from 21:00 UTC."""
    hours = walk(bars=24 * 20, freq="h")
    days = hours[last_hour::24].assign(
        time=lambda t: t["time"].dt.floor("D"), adj_close=lambda t: t["close"] * scale
    )
    market = market_of(hours, "1h", "fx")
    market = replace(market, stored=(*market.stored, *market_of(days).stored))
    found = "1h and the 1d bars of AAA close at different prices" in "".join(
        quality_warnings(market)
    )
    assert found == is_reported


@pytest.mark.parametrize(("days", "is_reported"), [(19, False), (10, True)])
def test_stored_days_that_stop_before_the_hours_are_reported(days, is_reported):
    market = market_of(walk(bars=24 * 20, freq="h"), "1h")
    market = replace(market, stored=(*market.stored, *market_of(walk(bars=days, freq="D")).stored))
    found = "1d bars of AAA end before the 1h bars do" in "".join(quality_warnings(market))
    assert found == is_reported


def test_a_position_that_is_held_through_a_negative_close_is_ruined(cli, tmp_path):
    (tmp_path / "CL=F.csv").write_text(
        "Date,Open,High,Low,Close\n2020-04-15,20,21,19,20\n2020-04-16,20,21,19,19.5\n"
        "2020-04-17,19.5,20,17,18\n2020-04-20,18,18,-30,-25\n2020-04-21,-10,12,-12,10\n"
        "2020-04-22,11,15,10,14\n2020-04-23,14,22,13,21\n"
    )
    hold = saved(tmp_path, {"name": "hold", "logic": {"entry": "true"}})
    free = ("--fee-bps", 0, "--slippage-bps", 0)
    outcome = cli("backtest", hold, "--data", tmp_path / "CL=F.csv", *free, "--json")
    [trade] = outcome.json["trades"]
    assert (trade["exit_reason"], trade["exit_time"]) == ("ruin", "2020-04-20")
    assert outcome.json["metrics"]["total_return"] == pytest.approx(-2.25)
    assert "1 bar with a close below zero" in outcome.err
    assert "left out, the first being CL=F at 2020-04-21" in outcome.err
