from dataclasses import replace

import pytest

from alphasieve.schemas.dataset import Profile
from alphasieve.schemas.errors import DataError
from alphasieve.tools.watchlist.catalysts import classify
from tests.mornings import analyse, by_code, days, market, minutes, warned


def gapper(symbol="AAA", volume=60_000):
    return minutes(
        symbol,
        ("2024-03-08 08:00", 100, 10_000),  # before the clocks change
        ("2024-03-08 09:10", 100, 999_999),
        ("2024-03-08 15:55", 100, 1e6),
        ("2024-03-11 08:30", 100, 50_000),
        ("2024-03-11 15:55", 100, 1e6),
        ("2024-03-11 16:00", 150, 1e6),
        ("2024-03-12 04:00", 108, volume),
        ("2024-03-12 08:55", 105, volume),
        ("2024-03-12 09:00", 120, volume),
        ("2024-03-12 09:30", 200, volume),
    )


def test_a_gap_is_taken_from_one_series_and_whole_bars():
    result = analyse(market([days("AAA", price=50)], [gapper()]))
    [stock] = result.candidate_list
    assert result.basis == "pre_market"
    assert (stock.adjusted_close, stock.gap) == (100, pytest.approx(0.05))
    assert (stock.pre_market_low, stock.pre_market_high) == (104, 109)
    assert (stock.pre_market_volume, stock.relative_volume) == (120_000, 4)
    assert stock.status == "In_Play"


def test_a_bar_under_way_is_unseen_and_the_pre_market_ends_at_the_open():
    data = market([days("AAA")], [gapper()])
    prices = [
        analyse(data, f"2024-03-12T{time}").candidate_list[0].last_price
        for time in ("09:04:59", "09:05", "12:00")
    ]
    assert prices == [105, 120, 120]


def test_an_hour_that_spans_the_open_is_not_pre_market():
    bars = minutes(
        "AAA",
        ("2024-03-11 15:00", 100, 1e6),
        ("2024-03-12 08:00", 103, 1e6),
        ("2024-03-12 09:00", 120, 1e6),
    )
    result = analyse(market([days("AAA")], [bars], timeframe="1h"), "2024-03-12T11:00")
    assert result.candidate_list[0].last_price == 103


def test_thin_trading_is_no_move_unless_the_vendor_gives_no_volume_at_all():
    assert analyse(market([days("AAA")], [gapper(volume=10)])).candidate_list == ()
    result = analyse(market([days("AAA")], [gapper(volume=0)]))
    [stock] = result.candidate_list
    assert (stock.pre_market_volume, stock.relative_volume) == (None, None)
    assert warned(result, "min_volume was not applied")


def test_missing_pre_market_bars_are_told():
    data = market([days("AAA"), days("BBB", 0.1)], [gapper()])
    result = analyse(data, "2024-03-12T08:00", min_volume=0)
    assert warned(result, "1 of 2 symbols (BBB)")
    assert warned(result, "last 235 minutes")
    before_any = analyse(data, "2024-03-12T03:00")
    assert (before_any.basis, list(by_code(before_any))) == ("previous_session", ["BBB"])
    assert warned(before_any, "movers of the previous session, 2024-03-11")


def test_a_day_that_intraday_bars_leave_unfinished_is_told():
    bars = minutes("AAA", ("2024-03-08 15:55", 100, 1e6), ("2024-03-11 13:55", 110, 1e6))
    assert warned(analyse(market(intraday=[bars])), "stop 120 minutes before")


def test_only_liquid_movers_are_listed():
    result = analyse(
        market(
            [
                days("UP", 0.02),
                days("DOWN", -0.02),
                days("QUIET", 0.0199),
                days("CHEAP", 0.1, price=4, volume=1e8),
                days("THIN", 0.1, volume=150_000),
                days("NARROW", 0.1, price=6, volume=1e8),
                days("GONE", 0.1, end="2024-03-08"),
                days("QQQ", 0.1),
            ]
        )
    )
    assert set(by_code(result)) == {"UP", "DOWN"}
    assert (result.symbols_scanned, result.movers, result.liquid_movers) == (6, 5, 2)
    assert by_code(result)["UP"].pre_market_high is None
    assert warned(result, "1 symbol (GONE)")


def test_no_movers_is_an_empty_list():
    result = analyse(market([days("AAA"), days("BBB", 0.01)]))
    assert (result.candidate_list, result.symbols_scanned, result.movers) == ((), 2, 0)


def test_statuses_and_scores():
    split = days("SPLIT", -0.5)
    split["adj_close"] = split.close.where(split.time == split.time.max(), split.close / 2)
    tables = [days("NEWS", 0.05), days("PLAIN", 0.05), days("SPENT", 0.25), split]
    news = [("NEWS", "2024-03-12T11:00", "News Corp beats estimates")]
    result = analyse(market(tables, news=news), cluster_correlation=1)
    stocks = by_code(result)
    assert {code: stock.status for code, stock in stocks.items()} == {
        "NEWS": "In_Play", "PLAIN": "Watch", "SPENT": "Exhaustion", "SPLIT": "Corporate_Action",
    }  # fmt: skip
    best = result.candidate_list[0]
    assert best.status_reason == (
        "Up 5.0% in the previous session on 1.0 times the usual volume, with earnings news."
    )
    clarity = best.score("chart_clarity_score")
    assert best.score() == pytest.approx(0.4 * 1 + 0.3 * 0.2 + 0.15 * 0.5 + 0.15 * clarity)
    assert result.gap_ranking[:2] == ("SPLIT", "SPENT")
    assert list(by_code(analyse(market(tables, news=news), top=1))) == ["NEWS"]


def test_five_chip_makers_are_one_bet():
    chips = [days(f"CHIP{n}", 0.03 + n / 100, seed=1) for n in range(5)]
    stocks = by_code(analyse(market([*chips, days("BANK", 0.04), days("LOSER", -0.03, seed=1)])))
    cluster = stocks["CHIP4"].correlation_cluster_id
    assert {stocks[f"CHIP{n}"].correlation_cluster_id for n in range(5)} == {cluster}
    assert stocks["BANK"].correlation_cluster_id != cluster
    same = {code for code, stock in stocks.items() if stock.status == "Same_Bet"}
    assert same == {"CHIP0", "CHIP1", "CHIP2", "CHIP3"}


def test_a_short_history_gives_nulls_and_an_estimate_of_liquidity():
    result = analyse(market([days("NEW", 0.05, count=2), days("THIN", 0.05, count=5, volume=1e5)]))
    [stock] = result.candidate_list
    assert (stock.atr, stock.correlation_cluster_id, stock.name) == (None, None, None)
    assert stock.average_traded_value == pytest.approx(102.5e6)
    assert warned(result, "No ATR")
    assert warned(result, "estimated from the days there are")


def test_bars_without_volume():
    result = analyse(market([days("AAA", 0.05).drop(columns="volume")]))
    assert result.candidate_list[0].average_traded_value is None
    assert warned(result, "traded value was not checked")


def test_market_value_is_that_mornings_where_shares_are_known():
    profiles = {
        "AAA": Profile(exchange="NMS", shares=10, market_cap=1),
        "BBB": Profile(exchange="NASDAQ", market_cap=7),
    }
    stocks = by_code(
        analyse(replace(market([days("AAA", 0.5), days("BBB", 0.5)]), profiles=profiles))
    )
    assert [stocks[code].market_capitalization for code in profiles] == [1_500, 7]


def test_data_that_is_too_old_or_too_new():
    data = market([days("AAA", 0.05, end="2024-03-07")])
    with pytest.raises(DataError, match=r"2024-03-07, 5 days before 2024-03-12 \(2 sessions"):
        analyse(data)
    assert warned(analyse(data, max_stale_sessions=2), "The data is old")
    with pytest.raises(DataError, match="later `as_of=`"):
        analyse(data, "2020-03-12")


def test_which_symbols_belong_to_an_exchange():
    tables = [days(symbol, 0.05) for symbol in ("AAA", "BBB", "CCC.TO", "^IXIC")]
    bare = market(tables, listed={})
    assert set(by_code(result := analyse(bare))) == {"AAA", "BBB"}
    assert warned(result, "Assumed to be on NASDAQ: 2 symbols")
    assert set(by_code(result := analyse(bare, exchange="TSX"))) == {"CCC.TO"}
    assert warned(result, "ending in .TO")
    assert set(by_code(result := analyse(market(tables, listed={"AAA": "NASDAQ"})))) == {"AAA"}
    assert warned(result, "not stated: BBB")
    with pytest.raises(DataError, match=r"on NYSE\. Its exchanges are NASDAQ"):
        analyse(market(tables), exchange="NYSE")


def test_a_later_listing_or_headline_leaves_no_trace():
    known = [days("AAA", 0.05)]
    later = [*known, days("BBB", count=5, end="2024-03-18")]
    news = [("AAA", "2024-03-12", "AAA beats estimates")]
    assert analyse(market(later, listed={}, news=news)) == analyse(market(known, listed={}))


@pytest.mark.parametrize(
    ("time", "is_seen"),
    [
        ("2024-03-11T19:59", False),
        ("2024-03-11T20:00", True),
        ("2024-03-12T13:00", True),
        ("2024-03-12T13:01", False),
        ("2024-03-08", False),
        ("2024-03-11", True),
        ("2024-03-12", False),
    ],
)
def test_news_is_from_the_previous_close_until_now(time, is_seen):
    data = market([days("AAA", 0.05)], news=[("AAA", time, "FDA approves it")])
    seen = analyse(data).candidate_list[0].catalyst_details
    assert [(c.type, c.timestamp[: len(time)]) for c in seen] == [("Regulatory", time)] * is_seen


@pytest.mark.parametrize(
    ("headline", "kind"),
    [
        ("Acme Q3 EPS $1.10 Beats $0.95 Estimate", "Earnings"),
        ("Acme cuts full-year guidance", "Guidance"),
        ("Big Co agrees to acquire Acme", "Merger"),
        ("Acme's Phase 3 trial meets its goal", "Regulatory"),
        ("Acme prices $50 million public offering", "Offering"),
        ("Acme sued over patents", "Legal"),
        ("Broker upgrades Acme after earnings", "Analyst_Rating"),
        ("Acme's chief steps down", "Management"),
        ("Acme wins a navy contract", "Business"),
        ("12 stocks to watch before earnings", "Market_Roundup"),
        ("Acme keeps its steps small", "Other"),
    ],
)
def test_keywords(headline, kind):
    assert classify(headline) == kind
