"""Halts, price limits and the size of orders, in both kinds of strategy."""

import numpy as np
import pandas as pd
import pytest

import alphasieve
from alphasieve.schemas.errors import DataError
from tests.tools.backtest.cases import FREE, backtest, market_with, table_of

KINDS = pytest.mark.parametrize(
    "logic", [{"entry": "w > 0"}, {"weight": "w", "rebalance": "daily"}], ids=["signals", "weights"]
)


def is_blocked(symbol, venue, day, last, opening, *, scale=1.0, age=30, locked=False, **columns):
    """Whether an order that goes the way of the gap is refused at this open."""
    way = 1 if opening > last else -1
    close = opening if locked else opening - way * 0.02 * last
    bars = [(last * 0.99 * scale, last * scale)] * age + [(opening * scale, close * scale)]
    start = pd.Timestamp(day) - pd.Timedelta(days=age)
    table = table_of(bars, symbol, start=start, cue=[0] * (age - 1) + [1, 0], **columns)
    older = table_of([1] * 41, "OTHER", start=pd.Timestamp(day) - pd.Timedelta(days=40), cue=0)
    result = backtest(
        market_with(table, older, venue=venue), {"entry" if way > 0 else "short_entry": "cue > 0"}
    )
    assert result.metrics.blocked_orders + len(result.trades) == 1
    return not result.trades


@pytest.mark.parametrize("scale", [1.0, 3.7137])
@pytest.mark.parametrize(
    ("symbol", "day", "last", "limit"),
    [
        ("600000.SH", "2019-03-05", 10.05, 11.06),
        ("600000.SH", "2019-03-05", 10.05, 9.05),
        ("SZ000001", "2024-03-05", 1.24, 1.36),
        ("SZ300750", "2020-08-21", 50, 55),
        ("SZ300750", "2020-08-24", 50, 60),
        ("688981.SH", "2021-03-05", 50, 40),
        ("830799.BJ", "2023-03-06", 20, 26),
    ],
)
def test_chinas_limits_follow_the_board_and_the_date(symbol, day, last, limit, scale):
    inside = round(limit - 0.01 * np.sign(limit - last), 2)
    assert is_blocked(symbol, "china", day, last, limit, scale=scale, factor=scale)
    assert not is_blocked(symbol, "china", day, last, inside, scale=scale, factor=scale)


@pytest.mark.parametrize(
    ("symbol", "day", "last", "limit", "inside"),
    [
        ("2330", "2015-05-29", 100, 107, 106.5),
        ("2330", "2015-06-01", 100, 110, 109.5),
        ("2330", "2015-06-01", 104, 114, 113.5),
        ("2330", "2020-03-05", 111.5, 100.5, 101),
        ("2330", "2020-03-05", 9.5, 10.45, 10.4),
        ("0050", "2020-03-05", 104, 114.4, 114.35),
    ],
)
def test_taiwans_limits_are_rounded_inward_to_the_tick(symbol, day, last, limit, inside):
    assert is_blocked(symbol, "taiwan", day, last, limit)
    assert not is_blocked(symbol, "taiwan", day, last, inside)
    assert is_blocked(symbol, "taiwan", day, last, limit, scale=2.3456)


def test_where_a_limit_does_not_apply():
    assert not is_blocked("AAPL", "us", "2020-03-05", 100, 110)
    assert not is_blocked("688981.SH", "china", "2021-03-05", 50, 60, age=3)
    assert is_blocked("688981.SH", "china", "2021-03-05", 50, 60, age=5)


def test_a_day_that_is_locked_at_5_percent_shows_special_treatment():
    assert is_blocked("600000.SH", "china", "2019-03-05", 10, 10.5, locked=True)
    assert not is_blocked("600000.SH", "china", "2019-03-05", 10, 10.5)


@KINDS
def test_a_blocked_exit_waits(logic):
    table = table_of([10, 10, 9, 8.1, 7.5], "600000.SH", w=[1, 0, 0, 0, 0])
    result = backtest(market_with(table, venue="china"), logic)
    assert [(t.exit_time, t.exit_price) for t in result.trades] == [("2024-01-05", 7.5)]
    assert result.metrics.blocked_orders == (2 if "rebalance" in logic else 1)  # one a rebalance
    assert [o.action for o in backtest(market_with(table[:4], venue="china"), logic).orders] == [
        "exit"
    ]


@KINDS
@pytest.mark.parametrize(("volume", "entry"), [([5, 0, 5], "03"), ([0, 0, 0], "02")])
def test_only_a_symbol_that_has_volume_can_be_halted(logic, volume, entry):
    (trade,) = backtest(market_with(table_of([10] * 3, w=1, volume=volume)), logic).trades
    assert trade.entry_time == f"2024-01-{entry}"


@KINDS
def test_a_large_order_is_carried_over_both_ways(logic):
    market = market_with(table_of([10] * 8, w=[1] * 4 + [0] * 4, volume=400))
    result = backtest(market, logic, FREE.but(capital=1_000, impact=0))
    assert result.weights[:, 0].tolist() == pytest.approx([0, 0.4, 0.8, 1, 1, 0.6, 0.2, 0])
    assert result.metrics.partial_orders >= 2


@KINDS
@pytest.mark.parametrize(("capital", "impact"), [(100, 0.0002), (10_000, 0.002)])
def test_impact_grows_with_the_square_root_of_size(logic, capital, impact):
    market = market_with(table_of([(100, 101, 99, 100), 100], w=1, volume=10_000))
    (trade,) = backtest(market, logic, FREE.but(capital=capital)).trades
    assert trade.entry_price == pytest.approx(100 * (1 + impact))


def test_a_capital_needs_volume():
    with pytest.raises(DataError, match="how much of AAA was traded"):
        backtest(market_with(table_of([10] * 3)), {"entry": "close > 0"}, FREE.but(capital=1e6))


def purchases(result, bars):
    """The bars on which a trade began."""
    trades = pd.DataFrame({"symbol": t.symbol, "time": t.entry_time} for t in result.trades)
    times = trades["time"].astype(bars["time"].dtype)
    return trades.assign(time=times).merge(bars.astype({"symbol": str}))


CHASE = {"name": "chase", "logic": {"entry": "returns(close, 1) > 0.065"}}


@pytest.mark.filterwarnings("ignore")
def test_no_purchase_fills_at_a_limit_up_open_in_china(shared):
    bars = pd.read_parquet(shared / "market/cn_csi300/1d.parquet").query("'2015' < time < '2016'")
    result = alphasieve.backtest(CHASE, bars)
    last = (bars.groupby("symbol")["close"].shift().astype(float) / bars["factor"]).round(2)
    bars["short"] = np.floor(last * 110 + 0.500001) - (bars["open"] / bars["factor"] * 100).round()
    bought = purchases(result, bars)
    assert len(bought) > 3_000
    assert result.metrics.blocked_orders > 100
    assert (bought["short"] != 0).all()
    assert (bought["short"] < 5).any()


@pytest.mark.filterwarnings("ignore")
def test_taiwans_adjusted_prices_block_the_opens_that_its_traded_prices_do(shared):
    files = [
        pd.read_parquet(shared / f"market/tw_daily/1d_{kind}.parquet")
        for kind in ("adjusted", "raw")
    ]
    gaps = files[0]["open"] / files[0].groupby("symbol")["close"].shift() - 1
    bought = purchases(alphasieve.backtest(CHASE, files[0]), files[0].assign(gap=gaps))
    assert bought.query("high == low and gap > 0.06").empty
    raw = files[1].assign(last=files[1].groupby("symbol")["close"].shift())
    traded = bought[["symbol", "time"]].merge(raw.astype({"symbol": str}))
    ticks = np.select(
        [traded["open"] < edge for edge in (10, 50, 100, 500, 1000)], [0.01, 0.05, 0.1, 0.5, 1], 5
    )
    room = traded["last"] * np.where(traded["time"] < "2015-06-01", 1.07, 1.1) - traded["open"]
    assert len(traded) > 1_000
    assert not room.between(-1e-9, ticks - 1e-9).any()
