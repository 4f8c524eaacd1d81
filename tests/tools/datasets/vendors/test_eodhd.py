"""Against a loopback server that answers as EODHD documents."""

import logging
import traceback
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.dataset import Subscription
from alphasieve.schemas.errors import VendorError
from alphasieve.schemas.timeframe import DAILY, Timeframe
from alphasieve.tools.datasets.sources import open_market
from alphasieve.tools.datasets.vendors.fetching import fetch, refresh
from tests.markets import walk

KEY = "made-up.0123456789"
PRICES = ["open", "high", "low", "close"]
TODAY = pd.Timestamp.now("UTC").tz_localize(None).normalize()
EODHD = ("data", "fetch", "mine", "--vendor", "eodhd")


class Api:
    def __init__(self):
        self.days = walk(bars=40, start=TODAY - pd.Timedelta(days=70))
        self.days["adjusted_close"] = self.days["close"]
        self.minutes = None
        self.articles = []
        self.statuses = []
        self.notices = []

    def __call__(self, path, query):
        if query["api_token"] != KEY or query["fmt"] != "json":
            return 401, f"Unauthenticated: {query['api_token']}"
        if self.statuses:
            return self.statuses.pop(), f"Trouble with {KEY}"
        match path.split("/")[1:]:
            case ["eod", "AAA.US" | "SHOP.TO"]:
                days = self.days[self.days["time"] >= query.get("from", "1970")]
                dated = days.assign(date=days["time"].dt.strftime("%Y-%m-%d"))
                return 200, self.records(dated) + self.notices
            case ["intraday", "AAA.US"]:
                assert int(query["to"]) - int(query["from"]) <= 120 * 86_400
                stamps = self.minutes["time"].to_numpy("datetime64[s]").astype(int)
                wanted = (stamps >= int(query["from"])) & (stamps <= int(query["to"]))
                return 200, self.records(self.minutes.assign(timestamp=stamps)[wanted])
            case ["fundamentals", "SHOP.TO"]:
                general = {"Name": "Shop", "Exchange": "TO", "Sector": "Tech", "Industry": "NA"}
                shares = {"SharesOutstanding": 1_000}
                return 200, {"General": general, "Highlights": "NA", "SharesStats": shares}
            case ["news"]:
                first = int(query["offset"])
                return 200, self.articles[first : first + int(query["limit"])]
        return 404, "Ticker Not Found."

    @staticmethod
    def records(table):
        return table.drop(columns=["symbol", "time"]).to_dict("records")


@pytest.fixture
def api(loopback, monkeypatch):
    monkeypatch.setenv("EODHD_BASE_URL", loopback.url)
    monkeypatch.setenv("EODHD_API_TOKEN", KEY)
    loopback.answer = Api()
    return loopback.answer


def test_a_split_between_fetches_leaves_no_jump_in_daily_or_minute_bars(api, home):
    days = api.days
    # One bar in the pre-market and one late, after midnight UTC, on each day.
    minutes = pd.concat(
        days.assign(time=days["time"] + pd.Timedelta(hours=hour)) for hour in (9, 15, 16, 24.5)
    ).sort_values("time", ignore_index=True)
    api.days, api.minutes = days[:25], minutes[:100]
    for timeframe in ("1d", "1m"):
        fetch("mine", home, Subscription(vendor="eodhd", symbols=("AAA",), timeframe=timeframe))
    api.days, api.minutes = days.copy(), minutes.copy()
    api.days.loc[30:, PRICES] /= 3
    api.minutes.loc[120:, PRICES] /= 3
    api.days["adjusted_close"] /= 3
    assert not refresh("mine", home).failed
    market = open_market("mine", home)
    for timeframe, table in ((DAILY, days), (Timeframe(60), minutes)):
        panel = market.panel(timeframe, ["AAA"])
        np.testing.assert_array_equal(panel.times, table["time"])
        np.testing.assert_allclose(panel.field("close")[:, 0], table["close"] / 3)
        assert panel.field("raw_close")[0, 0] == table["close"][0]


def test_daily_volumes_are_the_traded_ones(cli, api, home):
    api.days["volume"] = 9_000.0
    api.days.loc[:29, PRICES] *= 3
    api.days.loc[:9, "adjusted_close"] *= 0.98
    assert not cli(*EODHD, "--symbols", "AAA").code
    volume = open_market("mine", home).panel(DAILY, ["AAA"]).field("volume")[:, 0]
    np.testing.assert_allclose(volume, [3_000] * 30 + [9_000] * 10)


@pytest.mark.parametrize("place", ["bar", "row", "alone"])
def test_a_history_that_the_plan_cuts_short_is_reported(cli, api, place):
    warning = "Data is limited by one year as you have free subscription"
    if place == "bar":
        api.days["warning"] = pd.Series([None] * 39 + [warning], dtype=object)
    else:
        api.notices, api.days = [{"warning": warning}], api.days[: 40 if place == "row" else 0]
    outcome = cli(*EODHD, "--symbols", "AAA")
    assert (outcome.code, warning in " ".join((outcome.out + outcome.err).split())) == (
        place == "alone", True,
    )  # fmt: skip


def test_a_long_intraday_range_is_asked_for_in_pieces_that_meet(cli, api, loopback):
    api.minutes = walk(bars=300, start=TODAY - pd.Timedelta(days=305, hours=9), freq="D")
    start = (TODAY - pd.Timedelta(days=310)).date()
    added = cli(*EODHD, "--symbols", "AAA.US", "--timeframe", "1m", "--start", start, "--json").json
    assert (added["rows"], added["symbols"]) == (300, ["AAA"])
    ranges = [query for path, query in loopback.requests if "intraday" in path]
    assert [int(b["from"]) - int(a["to"]) for a, b in pairwise(ranges)] == [1, 1]


def test_profiles_and_all_pages_of_news_are_stored_once(cli, api, loopback, home):
    api.articles = [
        {"date": "2024-01-02T09:30:00-05:00", "title": f"Item {n}", "link": "https://a.example/x"}
        for n in range(1_005)
    ]
    assert not cli(*EODHD, "--symbols", "SHOP.TO", "--profiles", "--news").code
    assert not cli("data", "fetch", "mine", "--json").json["changed"]
    market = open_market("mine", home)
    assert market.profiles["SHOP.TO"].model_dump(exclude_defaults=True) == {
        "name": "Shop", "exchange": "TSX", "sector": "Tech", "shares": 1_000,
    }  # fmt: skip
    news = market.news.of("SHOP.TO")
    assert (len(news), str(news.times[0]), news.sources[0]) == (
        1_005, "2024-01-02T14:30:00", "a.example",
    )  # fmt: skip
    assert sum("fundamentals" in path for path, _ in loopback.requests) == 1


def test_passing_faults_are_retried(cli, api):
    api.statuses = [429, 503, 500]
    assert cli(*EODHD, "--symbols", "AAA", "--json").json["rows"] == 40


def test_a_spent_quota_stops_the_asking(cli, api, loopback):
    api.statuses = [402] * 100
    outcome = cli(*EODHD, "--symbols", ",".join(f"S{n}" for n in range(100)))
    assert (outcome.code, "calls are used up" in outcome.err) == (1, True)
    assert len(loopback.requests) <= 4


@pytest.mark.parametrize("status", [200, 302, 401, 403, 404, 500])
def test_the_key_reaches_no_error_log_or_file(api, home, caplog, status):
    wanted = Subscription(vendor="eodhd", symbols=("AAA",))
    caplog.set_level(logging.DEBUG)
    fetch("mine", home, wanted)
    api.statuses = [status] * 10
    with pytest.raises(VendorError) as failure:
        refresh("mine", home)
    assert "api_token=hidden" in caplog.text
    assert KEY not in caplog.text + "".join(traceback.format_exception(failure.value))
    assert not any(KEY.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


def test_a_missing_key_is_named(cli, api, monkeypatch):
    monkeypatch.delenv("EODHD_API_TOKEN")
    assert "EODHD_API_TOKEN" in cli(*EODHD, "--symbols", "AAA").err
