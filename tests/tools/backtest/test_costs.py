import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import DataError, UsageError
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.backtest import amended, costs_for, run_sweep
from tests.markets import market_of
from tests.tools.backtest.cases import FREE, LARGE, backtest, market_with, strategy_of, table_of

ROUND_TRIP = {"entry": "cue == 1", "exit": "cue == 2"}


@pytest.mark.parametrize("market", VENUES)
def test_every_market_costs_something_until_both_figures_are_given(market):
    default, given = costs_for(VENUES[market]), costs_for(VENUES[market], 0, 0)
    assert min(default.fee_bps, default.slippage_bps) > 0
    assert (default.borrow_rate + default.financing_rate > 0) == (market != "futures")
    assert given == FREE.model_copy(update={"source": "as given"})


def test_one_figure_replaces_only_itself():
    assert costs_for(VENUES["taiwan"], fee_bps=3).describe() == (
        "3 bp fee and 5 bp slippage a side, 30 bp tax on sales (less for ETFs), 50% of the data's "
        "spread if it has one, 3% a year to borrow, 6% a year on borrowed cash (Taiwan defaults, "
        "fee as given)"
    )


@pytest.mark.parametrize("figure", [-1, 1e6, float("nan")])
def test_an_impossible_figure_is_refused(figure):
    with pytest.raises(UsageError, match=r"slippage is .* from 0 to 1,000"):
        costs_for(VENUES["us"], slippage_bps=figure)


def test_scaling_scales_every_charge_and_leaves_the_size():
    once, twice = (costs.model_dump(exclude={"source"}) for costs in (LARGE, LARGE.scaled(2)))
    size = {name: once[name] for name in ("capital", "max_participation")}
    assert twice == {name: 2 * figure for name, figure in once.items()} | size


def test_scaling_reaches_the_figures_that_follow_the_market():
    costs = (
        costs_for(VENUES["china"], costs={"fee_bps": 0, "slippage_bps": 0}).scaled(3).scaled(0.5)
    )
    assert costs.interest_rate() == pytest.approx(0.12)
    assert round_trip("600000.SH", "china", "2015-01-05", costs) == pytest.approx(-0.0015)


def round_trip(symbol, venue, start, costs=None):
    table = table_of([100] * 3, symbol, start=start, cue=[1, 2, 0])
    market = market_with(table, venue=venue)
    costs = costs or costs_for(market.venue, costs={"fee_bps": 0, "slippage_bps": 0})
    return backtest(market, ROUND_TRIP, costs).metrics.total_return


@pytest.mark.parametrize(
    ("symbol", "venue", "start", "expected"),
    [
        ("SH600000", "china", "2008-01-07", 0.997 / 1.003 - 1),
        ("SH600000", "china", "2008-09-18", -0.001),
        ("SH600000", "china", "2023-08-23", -0.001),
        ("SH600000", "china", "2023-08-26", -0.0005),
        ("510300.SH", "china", "2020-01-06", 0),
        ("2330", "taiwan", "2020-01-06", -0.003),
        ("0050.TW", "taiwan", "2020-01-06", -0.001),
        ("00631L", "taiwan", "2020-01-06", -0.001),
    ],
)
def test_taxes_follow_the_date_and_the_kind_of_security(symbol, venue, start, expected):
    assert round_trip(symbol, venue, start) == pytest.approx(expected)


def test_a_tax_that_is_given_holds_on_every_date():
    costs = costs_for(VENUES["china"], costs={"fee_bps": 0, "slippage_bps": 0, "sales_tax_bps": 5})
    assert round_trip("SH600000", "china", "2008-01-07", costs) == pytest.approx(-0.0005)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": {"fees": 1}}, "no cost `fees`. Did you mean `fee_bps`"),
        ({"costs": {"borrow_rate": 3}}, "from 0 to 1: 0.05 is 5% a year"),
        ({"costs": {"borrow_rate": "3%"}}, "Give a number"),
        ({"costs": {"impact": 0.5}}, "no effect while orders are small"),
        ({"fee_bps": 1, "costs": {"fee_bps": 1}}, "given twice"),
        ({"capital": 0}, "`capital` is 0"),
    ],
)
def test_costs_that_make_no_sense_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        costs_for(VENUES["us"], **options)


@pytest.mark.parametrize("options", [{}, {"fee_bps": 4}, {"fee_bps": 4, "slippage_bps": 0}])
def test_amending_costs_keeps_what_was_given_before(options):
    venue, changes = VENUES["taiwan"], {"borrow_rate": 0.2}
    first = costs_for(venue, **options, costs={"impact": 2}, capital=5)
    expected = costs_for(venue, **options, costs={"impact": 2} | changes, capital=1e6)
    assert amended(first, venue, changes, 1e6) == expected


def test_taiwan_taxes_the_sale_only():
    market = market_with(table_of([100] * 3, cue=[1, 2, 0]), venue="taiwan")
    result = backtest(market, ROUND_TRIP, costs_for(market.venue, slippage_bps=0))
    assert result.equity.tolist() == pytest.approx([1, 1 / 1.001425, (1 - 0.004425) / 1.001425])


@pytest.mark.parametrize(("rule", "rate"), [("entry", 0.01), ("short_entry", 0.11)])
def test_carry_is_charged_by_the_night_weekends_too(rule, rate):
    market = market_with(table_of([100] * 4, start="2024-01-04", freq="B"))
    costs = FREE.model_copy(update={"financing_rate": 0.01, "borrow_rate": 0.1})
    result = backtest(market, {rule: "close > 0"}, costs)
    assert result.equity.tolist() == pytest.approx([1 - rate * n / 365 for n in (0, 0, 3, 4)])
    assert result.metrics.costs_paid == pytest.approx(rate * 4 / 365)


def test_a_bars_own_spread_is_charged_in_place_of_the_rollovers():
    """Bars at 16:55, 17:00 and 17:05 in New York. The last has no spread recorded."""
    table = table_of([2.0] * 3, start="2024-01-02 21:55", freq="5min", cue=[1, 2, 0])
    market = market_with(table.assign(spread=[0.0, 0.004, 0.0]), timeframe="5m", venue="fx")
    (trade,) = backtest(market, ROUND_TRIP, costs_for(market.venue)).trades
    assert (trade.entry_price, trade.exit_price) == pytest.approx((2.0021, 1.9991))


@pytest.mark.parametrize("spread", [[12, 9, 11], [0.5, -0.5, 1], [0.01] * 9 + [200]])
def test_a_spread_in_points_or_one_that_is_a_price_change_is_refused(spread):
    market = market_with(table_of([110] * len(spread), spread=spread))
    with pytest.raises(DataError, match=r"`spread` of AAA is (12|-0.5|200) at 2024-01-"):
        backtest(market, {"entry": "close > 0"}, costs_for(market.venue))
    assert backtest(market, {"entry": "close > 0"}, costs_for(market.venue, 1, 1)).trades


@pytest.mark.parametrize("side", ["", "short_"])
@pytest.mark.parametrize("symbol", ["EURUSD", "GBPUSD", "USDJPY"])
def test_the_false_edge_at_the_rollover_loses_money_and_so_do_its_neighbours(shared, symbol, side):
    table = pd.read_parquet(shared / "market/fx_histdata/5m.parquet").query("symbol == @symbol")
    clock = table["time"].dt.tz_convert("America/New_York").dt
    table = table[["symbol", "open", "high", "low", "close"]].assign(
        time=table["time"].dt.tz_localize(None), fill_at=clock.hour * 60 + clock.minute + 5
    )
    market = market_of(table, "5m", "fx")
    logic = {f"{side}entry": "fill_at == first", f"{side}exit": "fill_at == first + minutes"}
    parameters = {
        "first": {"default": 17 * 60 + 5, "range": [16 * 60, 18 * 60 + 30], "step": 5},
        "minutes": {"default": 65, "range": [5, 120], "step": 5},
    }
    strategy = strategy_of(market, logic, parameters, max_holding_bars=24)

    gross, net = (run_sweep(strategy, market, c).metrics for c in (FREE, costs_for(market.venue)))

    assert np.max(gross["sharpe"]) > 1.5
    assert np.min(net["total_trades"]) > 400
    assert np.max(net["total_return"]) < 0
