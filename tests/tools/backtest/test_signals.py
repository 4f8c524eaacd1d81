"""The rules for entries, exits, stops and the account, on bars that are worked out by hand."""

import pytest

from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.errors import BacktestError
from tests.tools.backtest.cases import backtest, market_with, table_of

# Tests write their signals in the `cue` column.
ON_CUE = {"entry": "cue == 1", "exit": "cue == 2"}
BOTH_WAYS = ON_CUE | {"short_entry": "cue == 3", "short_exit": "cue == 4"}


def cued(bars, cues, symbol="AAA", **options):
    return table_of(bars, symbol, cue=[*cues, *[0] * (len(bars) - len(cues))], **options)


def story(result):
    """Each trade as (day of entry, day of exit, reason)."""
    return [(int(t.entry_time[8:10]), int(t.exit_time[8:10]), t.exit_reason) for t in result.trades]


@pytest.mark.parametrize("side", ["long", "short"])
@pytest.mark.parametrize(
    ("bars", "price", "reason", "day"),
    [
        ([100, (100, 106, 94, 100)], 95, "stop_loss", 3),
        ([100, (90, 91, 89, 90)], 90, "stop_loss", 3),
        ([100, (110, 110, 94, 96)], 110, "take_profit", 3),
        ([100, (100, 101, 95, 100)], 95, "stop_loss", 3),
        ([100, (100, 105, 99, 100)], 105, "take_profit", 3),
        ([(100, 101, 94, 100), 100], 95, "stop_loss", 2),
        ([100, (100, 104.99, 95.01, 100)], 100, "end_of_data", 4),
    ],
)
def test_a_stop_and_a_target_of_five_percent_from_100(bars, price, reason, day, side):
    if side == "short":
        bars = [b if b == 100 else tuple(200 - b[i] for i in (0, 2, 1, 3)) for b in bars]
        price = 200 - price
    market = market_with(cued([100, *bars, 100], [1 if side == "long" else 3]))

    result = backtest(market, BOTH_WAYS, stop_loss=0.05, take_profit=0.05)

    assert story(result) == [(2, day, reason)]
    assert (result.trades[0].side, result.trades[0].exit_price) == (side, pytest.approx(price))
    gain = price / 100 - 1
    assert result.metrics.total_return == pytest.approx(gain if side == "long" else -gain)


def test_a_level_that_binary_floats_miss_is_still_touched():
    market = market_with(cued([100, 100, (100, 110, 100, 100)], [1]))
    assert story(backtest(market, ON_CUE, take_profit=0.1)) == [(2, 3, "take_profit")]


def test_an_exit_that_is_already_ordered_goes_before_the_stop():
    market = market_with(cued([100, 100, 90], [1, 2]))
    assert story(backtest(market, ON_CUE, stop_loss=0.05)) == [(2, 3, "signal")]


def test_a_trailing_stop_follows_completed_bars_only():
    bars = [100, (100, 120, 99, 119), (119, 150, 109, 140), (140, 141, 130, 131)]
    (trade,) = backtest(market_with(cued(bars, [1])), ON_CUE, trailing_stop=0.1).trades
    assert (trade.exit_time, trade.exit_reason) == ("2024-01-04", "trailing_stop")
    assert trade.exit_price == pytest.approx(135)


def test_a_stop_from_a_formula_is_read_when_the_entry_is_decided():
    table = cued([100, 100, (100, 100, 80, 100)], [1], width=[0.1, 0.01, 0.01])
    (trade,) = backtest(market_with(table), ON_CUE, stop_loss="width").trades
    assert trade.exit_price == pytest.approx(90)


def test_a_rule_cannot_earn_the_bar_that_it_was_read_on():
    market = market_with(table_of([100, (100, 150), 160, 160]))
    result = backtest(market, {"entry": "close > open"})
    assert [(t.entry_price, t.exit_price) for t in result.trades] == [(160, 160)]
    assert result.metrics.total_return == 0


def test_a_level_enters_again_at_the_close_of_the_bar_that_stopped_it_out():
    market = market_with(cued([100, (100, 100, 90, 100), 100], [1, 1]))
    result = backtest(market, ON_CUE, stop_loss=0.05)
    assert story(result) == [(2, 2, "stop_loss"), (3, 3, "end_of_data")]


@pytest.mark.parametrize(
    ("logic", "cues", "constraints", "expected"),
    [
        ({"entry": "cue == 1"}, [1, 1], {}, [(2, 4, "signal")]),
        ({"entry": "cue == 1"}, [1], {"trailing_stop": 0.5}, [(2, 8, "end_of_data")]),
        ({"entry": "cue == 1"}, [1], {"max_holding_bars": 3}, [(2, 5, "max_holding")]),
        ({"entry": "cue == 1"}, [1], {"min_holding_days": 3}, [(2, 5, "signal")]),
        ({"short_entry": "cue == 3"}, [3], {}, [(2, 3, "signal")]),
        (ON_CUE, [1, 2, 0, 0, 2], {"min_holding_days": 3}, [(2, 6, "signal")]),
        (ON_CUE, [1, 0, 2], {"max_holding_bars": 2}, [(2, 4, "signal")]),
        (
            ON_CUE,
            [1, 1, 1],
            {"max_holding_bars": 1},
            [(2, 3, "max_holding"), (4, 5, "max_holding")],
        ),
        (ON_CUE, [0, 0, 0, 0, 0, 0, 0, 1], {}, []),
        ({"entry": "cue > 0", "exit": "cue == 2"}, [2], {}, []),
        ({"entry": "cue > 0", "short_entry": "cue == 3"}, [3], {}, []),
        (BOTH_WAYS, [1, 0, 3, 4], {}, [(2, 4, "signal"), (4, 5, "signal")]),
    ],
)
def test_when_positions_open_and_close(logic, cues, constraints, expected):
    assert story(backtest(market_with(cued([100] * 8, cues)), logic, **constraints)) == expected


def test_a_minimum_holding_period_never_delays_a_stop():
    market = market_with(cued([100, 100, 90, 90], [1]))
    result = backtest(market, ON_CUE, stop_loss=0.05, min_holding_days=9)
    assert story(result) == [(2, 3, "stop_loss")]


def test_an_order_waits_for_the_symbols_next_bar():
    market = market_with(cued([100, None, None, 110, 121], [1]), cued([50] * 5, [], "BBB"))
    result = backtest(market, ON_CUE)
    assert story(result) == [(4, 5, "end_of_data")]
    assert result.equity.tolist() == pytest.approx([1, 1, 1, 1, 1.05])


def test_the_fee_comes_out_of_the_spend_and_slippage_moves_both_fills():
    costs = Costs(source="test", fee_bps=10, slippage_bps=20)
    result = backtest(market_with(cued([100, 100, 110], [1, 2])), ON_CUE, costs)
    (trade,) = result.trades
    assert (trade.entry_price, trade.exit_price) == pytest.approx((100.2, 109.78))
    assert result.equity[-1] == pytest.approx(109.78 * 0.999 / (100.2 * 1.001))
    assert trade.net_return == pytest.approx(result.metrics.total_return)


def test_entries_go_in_symbol_order_and_spend_only_what_is_free():
    tables = [cued([100, 100, 100], [1], name) for name in ("CCC", "BBB", "AAA")]
    result = backtest(market_with(*tables), ON_CUE, max_position_size=0.6)
    weights = {holding.symbol: holding.weight for holding in result.holdings}
    assert weights == pytest.approx({"AAA": 0.6, "BBB": 0.4})


@pytest.mark.parametrize("cues", [[1, 2], [1]], ids=["signal", "gap"])
def test_an_exit_at_the_open_pays_for_an_entry_at_that_open(cues):
    market = market_with(cued([10, 10, (10, 20)], [0, 1]), cued([100, 100, 80], cues, "BBB"))
    result = backtest(market, ON_CUE, max_position_size=1, stop_loss=0.05)
    assert result.equity[-1] == pytest.approx(1.6)


def test_a_short_ties_up_its_entry_value():
    market = market_with(cued([100] * 3, [3]), cued([100] * 3, [0, 1], "BBB"))
    result = backtest(market, BOTH_WAYS, max_position_size=0.75)
    assert [holding.weight for holding in result.holdings] == pytest.approx([0.75, 0.25])


def test_a_delisted_holding_is_sold_at_its_last_close_with_costs():
    market = market_with(cued([100, 100, (100, 40)], [1]), cued([10] * 5, [], "BBB"))
    result = backtest(market, ON_CUE, Costs(source="test", fee_bps=100, slippage_bps=0))
    assert story(result) == [(2, 3, "delisted")]
    assert result.equity[2:].tolist() == pytest.approx([0.5 + 0.5 / 1.01 * 0.4 * 0.99] * 3)


def test_a_position_that_is_open_at_the_end_pays_no_exit_cost_and_wins_only_net():
    market = market_with(cued([100, (100, 100.5)], [1]))
    metrics = backtest(market, ON_CUE, Costs(source="test", fee_bps=100, slippage_bps=0)).metrics
    assert metrics.total_return == pytest.approx(1.005 / 1.01 - 1)
    assert (metrics.total_trades, metrics.win_rate) == (1, 0)


def test_a_split_with_an_adjusted_close_causes_no_loss():
    table = cued([100, 100, 50, 50], [1], adj_close=[50, 50, 50, 50])
    result = backtest(market_with(table), ON_CUE, stop_loss=0.1)
    assert (story(result), result.metrics.total_return) == ([(2, 4, "end_of_data")], 0)


@pytest.mark.parametrize(("close", "total_return"), [(200, -1), (250, -1.5)])
def test_ruin_ends_the_run(close, total_return):
    result = backtest(market_with(cued([100, 100, close, 10, 10], [3, 0, 1, 1])), BOTH_WAYS)
    assert story(result) == [(2, 3, "ruin")]
    assert (result.ruined, len(result.equity), len(result.benchmark)) == (True, 3, 3)
    assert result.metrics.total_return == pytest.approx(total_return)
    assert (result.holdings, result.orders) == ([], [])


def test_an_entry_waits_until_its_stop_is_defined():
    market = market_with(cued([100] * 5, [1] * 5))
    result = backtest(market, ON_CUE, stop_loss="sma(close, 3) / 1000")
    assert story(result) == [(4, 5, "end_of_data")]


@pytest.mark.parametrize("constraint", ["stop_loss", "take_profit", "max_position_size"])
def test_orders_that_never_become_a_trade_are_an_error(constraint):
    market = market_with(cued([100] * 5, [1] * 5))
    with pytest.raises(BacktestError, match="ordered 4 entries and none became a trade"):
        backtest(market, ON_CUE, **{constraint: "close - open"})


def test_what_is_held_and_ordered_after_the_last_bar():
    market = market_with(
        cued([100, 100, (100, 120, 100, 110)], [1]),
        cued([50, 50, 50], [1, 0, 3], "BBB"),
        cued([20, 20, 20], [0, 0, 1], "CCC"),
        cued([20, 20], [0, 1], "GONE"),
    )
    result = backtest(market, BOTH_WAYS, trailing_stop=0.1, take_profit=0.5)
    held = result.holdings[0]
    assert [holding.symbol for holding in result.holdings] == ["AAA", "BBB"]
    assert (held.weight, held.stop_price, held.target_price) == pytest.approx((11 / 41, 108, 150))
    assert [(o.symbol, o.action, o.side, o.weight) for o in result.orders] == [
        ("BBB", "exit", "long", 0),
        ("BBB", "enter", "short", 0.25),
        ("CCC", "enter", "long", 0.25),
    ]


BRACKET = {"short_entry": "cue == 1", "entry_stop": "102", "short_entry_stop": "98"}


@pytest.mark.parametrize(
    ("prices", "bar", "limits", "expected"),
    [
        ({"entry_stop": "102"}, (100, 103, 99, 101), {}, [("long", 102, 101)]),
        ({"entry_stop": "102"}, (104, 105, 99, 101), {}, [("long", 104, 101)]),
        ({"entry_stop": "102"}, (100, 101, 99, 101), {}, []),
        ({"entry_limit": "98"}, (100, 101, 98, 99), {}, [("long", 98, 99)]),
        ({"entry_limit": "98"}, (97, 101, 96, 99), {}, [("long", 97, 99)]),
        # The low may have come after the fill, and the high before it.
        ({"entry_stop": "110"}, (100, 112, 98, 111), {"stop_loss": 0.1}, [("long", 110, 99)]),
        ({"entry_limit": "90"}, (100, 100, 90, 95), {"take_profit": 0.1}, [("long", 90, 95)]),
        ({"entry_limit": "90"}, (100, 100, 90, 100), {"take_profit": 0.1}, [("long", 90, 99)]),
        (BRACKET, (100, 101, 97, 99), {}, [("short", 98, 99)]),
        (BRACKET, (100, 103, 97, 103), {}, [("short", 98, 103)]),
        (BRACKET, (103, 104, 97, 104), {}, [("long", 103, 104)]),
    ],
)
def test_stop_and_limit_entries(prices, bar, limits, expected):
    result = backtest(market_with(cued([100, bar], [1])), ON_CUE | prices, **limits)
    found = [(t.side, round(t.entry_price, 9), round(t.exit_price, 9)) for t in result.trades]
    assert found == expected


def test_a_priced_entry_is_good_for_one_bar_and_shows_in_the_next_orders():
    market = market_with(cued([100, 100, 105, 100], [1, 0, 0, 1]))
    result = backtest(market, ON_CUE | {"entry_stop": "close + 2"})
    assert result.trades == []
    assert [(o.action, o.entry_stop, o.entry_limit) for o in result.orders] == [
        ("enter", 102, None)
    ]


def test_the_opposite_stop_entry_reverses_at_its_price():
    market = market_with(cued([100, 103, (103, 103, 95, 96)], [1, 1]))
    long, short = backtest(market, ON_CUE | BRACKET).trades
    assert (long.exit_price, long.exit_reason, short.side, short.entry_price) == (
        98,
        "signal",
        "short",
        98,
    )
