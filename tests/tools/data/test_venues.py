import pandas as pd
import pytest

from alphasieve.tools.datasets.sources import open_market
from tests.markets import walk


@pytest.mark.parametrize(
    ("market", "symbols"),
    [
        ("fx", "EURUSD EUR/USD eurusd.r EURUSDm XAUUSD JPY=X GBPUSD=X broker_EURUSD_1h"),
        ("crypto", "BTCUSDT BTC-USD BTCUSD ETH/BTC PEPEUSDT"),
        ("canada", "RY.TO BIP-UN.TO ^GSPTSE"),
        ("taiwan", "0050 2330 00632R 2330.TW TAIEX"),
        ("china", "600519 600000.SH 000001.SZ"),
        ("us", "AAPL NA BRK.B BRK-B ^VIX aapl.us yahoo_AAPL_2020"),
        ("generic", "VOD.L 7203.T my_prices"),
    ],
)
def test_a_market_is_told_from_its_symbols(home, market, symbols):
    opened = open_market(walk(symbols.split(), 10), home)
    assert set(opened.markets.values()) == {market}
    assert (opened.venue.market, opened.inferred) == (market, True)


@pytest.mark.parametrize(
    ("start", "freq", "market"),
    [
        ("2015-01-05", "D", "generic"),
        ("2015-01-05", "h", "generic"),
        ("2015-01-05 14:30", "5min", "us"),
    ],
)
def test_a_plain_ticker_is_american_only_if_it_keeps_american_hours(home, start, freq, market):
    assert open_market(walk(bars=78, start=start, freq=freq), home).venue.market == market


@pytest.mark.parametrize(
    ("option", "value", "market"),
    [
        ("--exchange", "NASDAQ", "us"),
        ("--exchange", "nyse", "us"),
        ("--exchange", "TSX", "canada"),
        ("--exchange", "TWSE", "taiwan"),
        ("--exchange", "LSE", "generic"),
        ("--market", "crypto", "crypto"),
    ],
)
def test_a_stated_market_stands_through_later_adds(cli, tmp_path, option, value, market):
    path = tmp_path / "bars.csv"
    walk(bars=10).to_csv(path, index=False)
    assert "inferred" in cli("data", "add", path, "--name", "mine").out
    cli("data", "add", path, "--name", "mine", option, value)
    walk(bars=20).to_csv(path, index=False)
    added = cli("data", "add", path, "--name", "mine", "--json").json
    assert (added["market"], added["market_inferred"]) == (market, False)


def test_a_dataset_takes_the_market_of_most_of_its_symbols(home):
    assert open_market(walk(["VOD.L", "BP.L", "AAPL"], 10), home).venue.market == "generic"
    assert open_market(walk(["VOD.L", "AAPL"], 10), home).venue.market == "us"


def test_real_data_is_placed_without_help(shared, home):
    markets = {
        "fx_broker": "fx", "tsx_daily": "canada", "us_premarket_alpaca": "us",
        "us_premarket_lean": "us", "tw_daily/taiex_1d.parquet": "taiwan",
    }  # fmt: skip
    assert {path: open_market(shared / "market" / path, home).venue.market for path in markets} == (
        markets
    )


@pytest.mark.parametrize(("symbol", "stated"), [("NQ=F", ()), ("NQ1!", ()), ("NQ", ("futures",))])
def test_a_futures_day_begins_on_the_evening_before(cli, tmp_path, symbol, stated):
    hours = walk([symbol], 120, start="2024-01-21 18:00-05:00", freq="h")
    hours = hours[hours["time"].dt.hour != 17]
    hours.to_csv(tmp_path / "bars.csv", index=False)
    options = [word for market in stated for word in ("--market", market)]
    added = cli("data", "add", tmp_path / "bars.csv", "--name", "mine", "--json", *options).json
    assert (added["market"], added["warnings"]) == ("futures", [])
    days = cli("evaluate", "close", "--data", "mine", "--timeframe", "1d", "--json").json
    assert [day["time"] for day in days] == [f"2024-01-{day}" for day in range(22, 27)]
    assert [day["value"] for day in days] == hours["close"][hours["time"].dt.hour == 16].tolist()


def test_a_coin_and_a_stock_in_one_table_each_keep_their_market(home):
    table = pd.concat([walk(["BTC-USD"], 14, freq="D"), walk(["SPY"], 10)])
    assert open_market(table, home).markets == {"BTC-USD": "crypto", "SPY": "us"}
