"""The real yfinance, with its requests sent to a loopback server that speaks Yahoo's chart API."""

from urllib.parse import urlsplit

import httpx
import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.datasets.sources import open_market
from tests.markets import walk

yfinance = pytest.importorskip("yfinance")
curl_cffi = pytest.importorskip("curl_cffi")

PRICES = ["open", "high", "low", "close"]


class Charts:
    def __init__(self):
        self.bars = {}
        self.busy = 0
        self.splits = {}
        self.zone = "America/New_York"

    def __call__(self, path, query):
        if "/chart/" not in path:
            return 200, "crumb" if "crumb" in path else {}
        if self.busy:
            self.busy -= 1
            return 429, "Too Many Requests"
        symbol = path.rpartition("/")[2]
        if symbol not in self.bars:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return 404, {"chart": {"result": None, "error": error}}
        age = pd.Timestamp.now("UTC").timestamp() - int(query.get("period1", 0))
        if query["interval"] == "5m" and age > 60 * 86_400:
            error = {"code": "Unprocessable Entity", "description": "Not within the last 60 days."}
            return 422, {"chart": {"result": None, "error": error}}
        table = self.bars[symbol]
        stamps = table["time"].to_numpy("datetime64[s]").astype(int)
        if query["interval"] == "1d":
            stamps = stamps + 14 * 3_600 + 1_800
        wanted = stamps >= int(query.get("period1", 0))
        table = table[wanted]
        days = sorted(set((stamps[wanted] // 86_400 * 86_400).tolist()))

        def periods(opens, closes):
            zone = {"timezone": "EST", "gmtoffset": -18_000}
            return [[{"start": d + opens * 3_600, "end": d + closes * 3_600} | zone] for d in days]

        meta = {
            "currency": "USD",
            "symbol": symbol,
            "instrumentType": "EQUITY",
            "exchangeTimezoneName": self.zone,
            "priceHint": 2,
            "validRanges": ["1d", "max"],
            "tradingPeriods": {
                "pre": periods(8, 14),
                "regular": periods(14, 21),
                "post": periods(21, 24),
            },
        }
        indicators = {
            "quote": [{name: table[name].tolist() for name in [*PRICES, "volume"]}],
            "adjclose": [{"adjclose": table.get("adj_close", table["close"]).tolist()}],
        }
        result = {"meta": meta, "timestamp": stamps[wanted].tolist(), "indicators": indicators}
        if splits := {int(stamps[row]): ratio for row, ratio in self.splits.items()}:
            events = {t: {"date": t, "numerator": r, "denominator": 1} for t, r in splits.items()}
            result["events"] = {"splits": events}
        return 200, {"chart": {"result": [result], "error": None}}


@pytest.fixture
def yahoo(loopback, monkeypatch, tmp_path_factory):
    def request(session, method, url, params=None, **_):
        reply = client.get(urlsplit(url).path, params=dict(params or {}))
        response = curl_cffi.requests.Response()
        response.url, response.content = url, reply.content
        response.status_code, response.ok = reply.status_code, reply.is_success
        return response

    def perform(*_, **__):
        pytest.fail("yfinance tried to use the network")

    monkeypatch.setattr(curl_cffi.requests.Session, "request", request)
    monkeypatch.setattr(curl_cffi.Curl, "perform", perform)
    assert isinstance(yfinance.data.YfData()._session, curl_cffi.requests.Session)
    yfinance.set_tz_cache_location(str(tmp_path_factory.mktemp("yfinance")))
    yfinance.data.YfData.cache_get.cache_clear()
    loopback.answer = Charts()
    with httpx.Client(base_url=loopback.url, trust_env=False) as client:
        yield loopback.answer


def history(symbol, bars=60):
    table = walk([symbol], bars, start="2023-01-03")
    return table.assign(adj_close=table["close"])


def starts(loopback, symbol):
    """The first day that each request for a symbol's history asked for."""
    asked = [q["period1"] for p, q in loopback.requests if p.endswith(symbol) and "period1" in q]
    return [str(np.datetime64(int(stamp), "s"))[:10] for stamp in asked]


def test_a_refresh_needs_only_the_name_and_asks_only_for_recent_bars(cli, yahoo, loopback, home):
    whole = history("AAA")
    yahoo.bars = {"AAA": whole[:40], "^VIX": history("^VIX")}
    assert cli("data", "fetch", "mine", "--symbols", "aaa", "--json").json["rows"] == 40
    cli("data", "fetch", "mine", "--symbols", "^VIX", "--reference")
    yahoo.bars["AAA"] = whole
    added = cli("data", "fetch", "mine", "--json").json
    assert (added["rows_added"], added["references"], added["market"]) == (20, ["^VIX"], "us")
    assert starts(loopback, "AAA")[1:] == ["2023-02-17"]
    panel = open_market("mine", home).panel(DAILY, ["AAA"])
    np.testing.assert_array_equal(panel.times, whole["time"])
    np.testing.assert_array_equal(panel.field("close")[:, 0], whole["close"])
    assert not cli("data", "fetch", "mine", "--json").json["changed"]


@pytest.mark.parametrize(("split", "dividend"), [(4, 1), (1, 0.9995)])
def test_a_split_or_dividend_between_fetches_leaves_no_jump(cli, yahoo, home, split, dividend):
    before, other = history("AAA"), history("BBB")
    yahoo.bars = {"AAA": before[:40], "BBB": other}
    first = cli("data", "fetch", "mine", "--symbols", "AAA,BBB", "--json").json
    after = before.copy()
    after[[*PRICES, "adj_close"]] /= split
    after.loc[:49, "adj_close"] *= dividend
    yahoo.bars["AAA"] = after
    second = cli("data", "fetch", "mine", "--json").json
    assert second["version"] == first["version"] + 1
    assert "rescaled the past of AAA," in second["warnings"][0]
    closes = open_market("mine", home).panel(DAILY, ["AAA", "BBB"]).field("close")
    np.testing.assert_allclose(closes, np.c_[after["adj_close"], other["close"]], rtol=1e-12)


@pytest.mark.parametrize("timeframe", ["1d", "1h"])
def test_raw_prices_and_volumes_are_the_traded_ones(cli, yahoo, home, timeframe):
    adjusted = history("AAA")
    if timeframe == "1h":
        days = pd.bdate_range(end=pd.Timestamp.now().normalize() - pd.Timedelta(days=3), periods=30)
        adjusted["time"] = days.repeat(2) + pd.to_timedelta([15, 16] * 30, "h")
    adjusted["volume"] = 8_000
    yahoo.bars, yahoo.splits = {"AAA": adjusted}, {20: 4, 40: 2}
    assert not cli("data", "fetch", "mine", "--symbols", "AAA", "--timeframe", timeframe).code
    panel = open_market("mine", home).panel(Timeframe.parse(timeframe), ["AAA"])
    later = np.repeat([8, 2, 1], 20)
    np.testing.assert_allclose(panel.field("close")[:, 0], adjusted["close"])
    np.testing.assert_allclose(panel.field("raw_open")[:, 0], adjusted["open"] * later)
    np.testing.assert_allclose(panel.field("volume")[:, 0], 8_000 / later)


def test_the_first_day_is_within_reach_on_every_clock(cli, yahoo):
    now = pd.Timestamp.now("UTC").tz_localize(None).floor("D")
    yahoo.zone = "Pacific/Kiritimati"
    yahoo.bars = {"NZD-USD": walk(["NZD-USD"], 8, start=now - pd.Timedelta(days=2), freq="5min")}
    assert not cli("data", "fetch", "mine", "--symbols", "NZD-USD", "--timeframe", "5m").code


def test_bars_beyond_the_vendors_reach_are_scaled_with_the_rest(cli, yahoo, home):
    whole = history("AAA")
    yahoo.bars = {"AAA": whole[:40]}
    cli("data", "fetch", "mine", "--symbols", "AAA")
    whole[[*PRICES, "adj_close"]] /= 2
    whole["volume"] *= 2
    yahoo.bars = {"AAA": whole[20:]}
    assert "beyond the vendor's reach" in cli("data", "fetch", "mine").out
    panel = open_market("mine", home).panel(DAILY, ["AAA"])
    for name in ("close", "raw_low", "volume"):
        np.testing.assert_allclose(panel.field(name)[:, 0], whole[name.removeprefix("raw_")])


def test_the_bar_that_is_still_forming_is_not_stored(cli, yahoo, home):
    now = pd.Timestamp.now("UTC").tz_localize(None).floor("h")
    table = walk(["BTC-USD"], 8, start=now - pd.Timedelta(hours=6), freq="h")
    yahoo.bars = {"BTC-USD": table}
    assert not cli("data", "fetch", "coins", "--symbols", "BTC-USD", "--timeframe", "60m").code
    times = open_market("coins", home).panel(Timeframe(3_600), ["BTC-USD"]).times
    assert times[0] == table["time"][0]
    assert times[-1] + pd.Timedelta(hours=1) <= pd.Timestamp.now("UTC").tz_localize(None)


def test_a_busy_vendor_is_asked_again(cli, yahoo):
    yahoo.bars, yahoo.busy = {"AAA": history("AAA")}, 4
    assert cli("data", "fetch", "mine", "--symbols", "AAA", "--json").json["rows"] == 60


def test_an_unknown_symbol_fails_the_command_and_the_others_are_stored(cli, yahoo):
    yahoo.bars = {"AAA": history("AAA")}
    outcome = cli("data", "fetch", "mine", "--symbols", "AAA,NOPE", "--json")
    assert (outcome.code, outcome.json["symbols"]) == (1, ["AAA"])
    assert "Yahoo has no prices for NOPE" in outcome.err
    assert cli("data", "fetch", "mine").code == 0


def test_an_outage_leaves_the_dataset_as_it_was(cli, yahoo):
    yahoo.bars = {"AAA": history("AAA")}
    before = cli("data", "fetch", "mine", "--symbols", "AAA", "--json").json
    yahoo.busy = 1_000
    outcome = cli("data", "fetch", "mine")
    assert (outcome.code, "mine is unchanged" in outcome.err) == (1, True)
    assert cli("data", "show", "mine", "--json").json["version"] == before["version"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--symbols", "A B"], "cannot be a symbol"),
        (["--symbols", "../A"], "cannot be a symbol"),
        (["--symbols", "A", "--timeframe", "4h"], "has no 4h bars"),
        (["--symbols", "A", "--news"], "for --vendor eodhd"),
        (["--vendor", "yahoo"], "which symbols"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused_unsent(cli, yahoo, loopback, options, message):
    outcome = cli("data", "fetch", "mine", *options)
    assert (outcome.code, message in outcome.err, loopback.requests) == (2, True, [])
