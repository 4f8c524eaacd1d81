from dataclasses import replace
from datetime import datetime

import pandas as pd
import pytest
import talib

from alphasieve import load_data
from alphasieve.tools.datasets.sources import open_market
from tests.mornings import analyse, by_code

NEW_YORK = "America/New_York"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the files have extra columns


def test_the_morning_of_16_march_2020(shared, cli):
    folder = shared / "market"
    stocks = [folder / name for name in ("us_daily", "tsx_daily", "us_news")]
    assert cli("data", "add", *stocks, "--name", "na").code == 0
    assert cli("data", "add", folder / "indices", folder / "vix", "--name", "na").code == 0
    asked = ("--data", "na", "--exchanges", "NASDAQ,NYSE,TSX", "--as-of", "2020-03-16T09:00-04:00")
    document = cli("watchlist", *asked, "--json").json
    indices = pd.read_parquet(folder / "indices/1d.parquet").query("time < '2020-03-16'")
    listed = pd.read_csv(folder / "us_daily/metadata.csv").set_index("symbol").exchange
    assert document["errors"] == []
    for result, proxy in zip(document["analysis_results"], ("QQQ", "SPY", "XIU.TO"), strict=True):
        regime, bars = result["market_regime"], indices[indices.symbol == proxy]
        assert regime["vix_value"] == 57.83
        assert regime["adx_value"] == talib.ADX(bars.high, bars.low, bars.close, 14).iloc[-1]
        assert regime["regime_code"] == "PREMARKET_TRENDING_EXTREME_VOL"
        codes = [stock["code"] for stock in result["candidate_list"]]
        assert [listed.get(code, "TSX") for code in codes] == [regime["exchange"]] * 20
    news = [
        c for s in document["analysis_results"][0]["candidate_list"] for c in s["catalyst_details"]
    ]
    assert news
    assert all("2020-03-13" <= catalyst["timestamp"] < "2020-03-16" for catalyst in news)


@pytest.mark.parametrize(("clock", "first"), [("06:02", 16), ("09:00", 1), ("09:30", 16)])
def test_real_pre_markets_equal_a_direct_calculation(shared, clock, first):
    path = shared / "market/us_premarket_alpaca/5m.parquet"
    data, bars = load_data(path), pd.read_parquet(path).query("symbol not in ('SPY', 'QQQ')")
    local = bars.time.dt.tz_convert(NEW_YORK)
    bars = bars.assign(day=local.dt.strftime("%F"))
    early = bars[
        (bars.session == "pre") & ((local + pd.Timedelta("5min")).dt.strftime("%R") <= clock)
    ]
    mornings = early.groupby(["day", "symbol"]).agg(
        {"high": "max", "low": "min", "close": "last", "volume": "sum"}
    )
    closes = bars[bars.session == "regular"].groupby(["day", "symbol"]).close.last().unstack()
    for day in closes.index[first:]:
        stocks = by_code(analyse(data, f"{day}T{clock}", min_gap=0, min_volume=0))
        assert len(stocks) == 8
        for code, stock in stocks.items():
            high, low, last, volume = mornings.loc[day, code]
            assert (stock.pre_market_high, stock.pre_market_low) == (high, low)
            assert stock.pre_market_volume == volume
            assert stock.gap == last / closes[code].shift()[day] - 1
            usual = mornings.volume[:, code].loc[:day].iloc[:-1].mean()
            assert stock.relative_volume == pytest.approx(volume / usual)


@pytest.mark.parametrize("as_of", ["2026-06-17T08:12", "2026-07-08T09:00", "2026-07-09T17:00"])
def test_deleting_the_future_changes_nothing(shared, as_of):
    bars = pd.read_parquet(shared / "market/us_premarket_alpaca/5m.parquet")
    known = bars[bars.time + pd.Timedelta("5min") <= pd.Timestamp(as_of, tz=NEW_YORK)]
    whole, cut = (analyse(load_data(table), as_of, min_gap=0.002) for table in (bars, known))
    assert whole.candidate_list
    assert whole == cut


def test_differently_adjusted_days_invent_no_gap(shared, home):
    folder = shared / "market"
    daily = pd.read_parquet(folder / "us_daily/1d.parquet", filters=[("symbol", "==", "IBM")])
    intraday = open_market(folder / "us_premarket_lean", home)
    data = replace(intraday, stored=(*intraday.stored, *load_data(daily).stored))
    as_of = datetime(2013, 10, 10, 9, 25).isoformat()
    ibm = by_code(analyse(data, as_of, "NYSE", min_gap=0, min_volume=0, min_atr=0))["IBM"]
    assert abs(ibm.gap) < 0.02 < ibm.adjusted_close / ibm.recent_closes[-1] - 1


def test_taiwan_by_its_own_clock(shared, cli):
    files = [shared / "market" / name for name in ("tw_daily/1d_raw.parquet", "vix")]
    assert cli("data", "add", *files, "--name", "tw").code == 0
    asked = ("--data", "tw", "--exchanges", "TWSE", "--as-of", "2018-02-07T08:30", "--json")
    [result] = cli("watchlist", *asked).json["analysis_results"]
    regime = result["market_regime"]
    assert regime["timestamp"].startswith("2018-02-07T00:30")
    assert (regime["vix_value"], regime["proxy"]) == (29.98, "0050")
    assert len(result["candidate_list"]) == 20
