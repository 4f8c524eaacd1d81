import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import alphasieve
from alphasieve.tools.orders.lots import Book, affordable_orders
from tests.markets import walk
from tests.studies import prices, saved

LEADERS = {
    "name": "leaders",
    "logic": {"rank_by": "returns(close, 20)", "top": 2, "rebalance": "daily"},
}
US = ("AAA", "BBB", "BRK-B", "DDD")


def recent(symbols, days_ago=0):
    """Bars that have closed on every market by now, at prices that are on any market's ticks."""
    last = pd.offsets.BDay().rollback(
        pd.Timestamp(pd.Timestamp.now("UTC").date()) - pd.Timedelta(days=1)
    )
    table = walk(symbols, 400, start=last - pd.offsets.BDay(399 + days_ago))
    return table.assign(
        **{name: (2 * table[name]).round() / 2 for name in ("open", "high", "low", "close")}
    )


def holding(symbol, weight):
    logic = {"weight": f'{weight} * is_symbol("{symbol}")', "rebalance": "daily"}
    return {
        "name": f"hold_{abs(int(100 * weight))}",
        "logic": logic,
        "portfolio": {"max_leverage": 3},
    }


def last_closes(table):
    return table.groupby("symbol")["close"].last()


def signed(orders):
    return {o["symbol"]: o["quantity"] * (1 if o["side"] == "buy" else -1) for o in orders}


@pytest.fixture
def study(cli, tmp_path, monkeypatch):
    """Stores a table as `desk` and researches strategies on it. Gives their ids."""
    monkeypatch.chdir(tmp_path)

    def run(table, *strategies, market="us"):
        added = cli("data", "add", prices(tmp_path, table), "--name", "desk", "--market", market)
        assert added.code == 0, added.err
        options = ("--data", "desk", "--bypass-gates", "--json")
        results = [cli("research", "--strategy", saved(tmp_path, s), *options) for s in strategies]
        return [result.json["experiment"]["id"] for result in results]

    return run


def test_orders_take_holdings_to_the_weights_at_traded_prices(cli, study, tmp_path):
    table = recent(US)
    [key] = study(table.assign(adj_close=table["close"] / 3), LEADERS)
    held = {"AAA": 300, "BBB": 10, "BRK-B": 250, "DDD": -40}
    (tmp_path / "held.csv").write_text(
        'Positions as of today\n\n"Symbol","Description","Qty","Price"\n'
        "AAA,A,100,1.5\nAAA,A,200,1.5\n"
        "bbb,B,10,2\nBRK.B,C,250,3\nDDD,D,(40),4\nVTI,Fund,7,5\nCash & Cash Investments,--,--,--\n"
    )
    outcome = cli("orders", key, "--capital", 100_000, "--holdings", "held.csv", "--json")
    wanted = {p["symbol"]: p["weight"] for p in cli("signals", key, "--json").json["positions"]}
    closes, orders = last_closes(table), signed(outcome.json)
    after = pd.Series({symbol: held[symbol] + orders.get(symbol, 0) for symbol in US})
    assert len(wanted) == 2
    assert all(abs(after[s] - wanted.get(s, 0) * 100_000 / closes[s]) < 1.5 for s in US)
    assert [o["price"] for o in outcome.json] == [closes[o["symbol"]] for o in outcome.json]
    assert [o["side"] for o in outcome.json] == sorted(
        (o["side"] for o in outcome.json), reverse=True
    )
    assert 99_500 < after @ closes < 100_000
    assert "no price for the holdings of VTI" in outcome.err
    assert "leaders is not confirmed" in outcome.err
    again = alphasieve.orders(key, 100_000, holdings=after)
    assert all(order.quantity <= 1 for order in again.orders)


@pytest.mark.parametrize("evidence", ["adj_close", "factor", "turnover", "dividend", "lots"])
def test_taiwan_trades_thousands_at_the_traded_price(study, evidence):
    table = recent(["0050", "2330"])
    adjusted = {name: table[name] * 2.2137 for name in ("open", "high", "low", "close")}
    turnover = table["volume"] * (table["high"] + table["low"]) / 2
    is_late = table["time"] >= table["time"].unique()[-3]
    since_dividend = {name: table[name].mask(is_late, 1.1 * table[name]) for name in adjusted}
    written = {
        "adj_close": table.assign(adj_close=adjusted["close"]),
        "factor": table.assign(**adjusted, factor=2.2137),
        "turnover": table.assign(**adjusted, turnover=turnover),
        "dividend": table.assign(**since_dividend, turnover=turnover),
        "lots": table.assign(turnover=turnover / 10),
    }
    [key] = study(written[evidence], holding("2330", 0.9), market="taiwan")
    found = alphasieve.orders(key, 2_000_000, holdings={"50": 1_300})
    closes = last_closes(table)
    lots = 1_800_000 / closes["2330"] // 1_000
    assert [(o.symbol, o.side, o.quantity, o.price) for o in found.orders] == [
        ("0050", "sell", 1_300, pytest.approx(closes["0050"], abs=0.02)),
        ("2330", "buy", 1_000 * lots, pytest.approx(closes["2330"], abs=0.02)),
    ]
    spent = 1_000 * lots * found.orders[1].price
    assert found.left_by_rounding == pytest.approx(1_800_000 - spent)
    assert found.cash_after == pytest.approx(2_000_000 - spent - found.costs)
    assert 0.001 * spent < found.costs < 0.005 * spent
    assert "An odd lot is traded to close the position in 0050." in found.notes
    assert alphasieve.orders(key, 20_000).orders == ()
    assert alphasieve.orders(key, 20_000, lot=1).orders[0].quantity == 18_000 // closes["2330"]


def test_adjusted_prices_alone_are_refused(cli, study):
    table = recent(["2317", "2330"])
    adjusted = {name: table[name] * 2.2137 for name in ("open", "high", "low", "close")}
    [key] = study(table.assign(**adjusted), holding("2330", 0.9), market="taiwan")
    refused = cli("orders", key, "--capital", 1e6)
    assert (refused.code, "seem to be adjusted" in refused.err, "--data" in refused.err) == (
        1,
        True,
        True,
    )


def test_chinas_boards_have_their_own_lots(study):
    table = recent(["600000", "688001"])
    both = {"name": "both", "logic": {"weight": "0.4", "rebalance": "daily"}}
    [key] = study(table, both, market="china")
    main, star = last_closes(table)
    capital = 333.5 * star / 0.4
    found = alphasieve.orders(key, capital)
    assert [o.quantity for o in found.orders] == [0.4 * capital / main // 100 * 100, 333]
    later = alphasieve.orders(key, capital, holdings={"SH688001": 200})
    assert [o.symbol for o in later.orders] == ["600000"]


def test_strategies_in_one_account_are_netted_and_borrow_nothing(cli, study):
    table = recent(US)
    long, short, levered = study(table, holding("AAA", 1), holding("AAA", -0.6), holding("BBB", 2))
    closes = last_closes(table)

    def orders(*options):
        return signed(cli("orders", *options, "--capital", 1e5, "--json").json)

    assert orders(long, short) == {"AAA": 20_000 // closes["AAA"]}
    assert orders(long, short, "--allocation", "0.1,0.5") == {"AAA": -(20_000 // closes["AAA"])}
    assert 99_500 < orders(levered)["BBB"] * closes["BBB"] < 100_000
    assert "Nothing is borrowed" in cli("orders", levered, "--capital", 1e5).err
    for wrong in ((short, "--allocation", "0.9,0.9"), (long,), ("--lot", 0)):
        assert cli("orders", long, *wrong, "--capital", 1e5).code == 2
    assert cli("orders", long, "--capital", "nan").code == 2


def test_stale_data_is_refused(cli, study):
    [key] = study(recent(US, days_ago=20), LEADERS)
    refused = cli("orders", key, "--capital", 1e5, "--json")
    assert (refused.code, refused.out, "--allow-stale" in refused.err) == (1, "", True)
    shown = cli("orders", key, "--capital", 1e5, "--allow-stale")
    assert "trading days ago" in shown.err
    assert "Rounding to whole lots left" in shown.out


def test_a_record_below_its_range_is_a_warning(cli, study, tmp_path):
    table = recent(US)
    late = table["time"] > table["time"].unique()[-30]
    [key] = study(table[~late], holding("AAA", 1))
    assert cli("signals", key).code == 0
    fallen = {
        name: table[name].mask(late, table[name] * 0.7) for name in ("open", "high", "low", "close")
    }
    prices(tmp_path, table.assign(**fallen), "later.csv")
    assert "below its range" in cli("orders", key, "--capital", 1e5, "--data", "later.csv").err


def test_a_halted_holding_keeps_its_part_of_the_capital(study):
    table = recent(US)
    table = table[(table["symbol"] != "DDD") | (table["time"] < table["time"].max())]
    [key] = study(table, holding("AAA", 1))
    found = alphasieve.orders(key, 100_000, holdings={"DDD": 500})
    [order] = found.orders
    assert order.value == pytest.approx(100_000 - 500 * last_closes(table)["DDD"], rel=0.01)
    assert any("no order for DDD" in note for note in found.notes)


def test_entries_at_stops_are_orders_of_their_own_and_pay_for_nothing(study):
    table = recent(["AAA"])
    logic = {"short_entry": "close > 0", "short_entry_stop": "close * 0.5"}
    keys = study(table, {"name": "breakdown", "logic": logic}, holding("AAA", 3))
    stop, purchase = alphasieve.orders(keys, 100_000).orders
    assert (stop.type, stop.side, stop.price) == ("stop", "sell", last_closes(table)["AAA"] / 2)
    assert (purchase.type, 99_500 < purchase.value < 100_000) == ("market", True)


def test_cells_of_the_csv_stay_text(cli, study, tmp_path):
    table = recent(["=1+1"])
    [key] = study(table, {"name": "hold", "logic": {"entry": "close > 0"}})
    [order] = cli("orders", key, "--capital", 1e4, "--csv", "out.csv", "--json").json
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["symbol"], row["side"], row["quantity"]) == ("'=1+1", "buy", str(order["quantity"]))


@given(st.integers(0, 10_000))
def test_no_book_spends_more_than_there_is(seed):
    rng = np.random.default_rng(seed)
    prices, steps = np.exp(rng.uniform(1, 7, 8)), rng.choice([1.0, 100.0, 1_000.0], 8)
    weights = rng.dirichlet(np.ones(8)) * rng.choice([1, 1, 1, 0, -1], 8)
    capital, rates = 10 ** rng.uniform(4, 9), np.full(8, 0.002)
    held = np.floor(rng.dirichlet(np.ones(8)) * capital / prices)
    book = Book(
        held, weights * capital / prices, prices, steps, np.zeros(8), rates, rates, rates < 0
    )
    cash = capital - held @ prices
    orders = affordable_orders(book, cash)
    after = held + orders
    assert orders @ prices + abs(orders) @ prices * 0.002 <= cash
    assert ((orders % steps == 0) | (after == 0)).all()
    assert (after * weights >= 0).all()
    if weights.sum() < 0.99 and (weights >= 0).all():
        assert (abs(after - book.wanted) <= steps).all()
