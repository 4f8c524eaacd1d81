import pytest

from tests.markets import walk


@pytest.fixture
def said(cli, tmp_path):
    def show(table):
        table.to_csv(tmp_path / "bars.csv", index=False)
        return " ".join(cli("data", "show", tmp_path / "bars.csv", "--json").json["warnings"])

    return show


@pytest.mark.parametrize("row", [0, 10, 19])
@pytest.mark.parametrize(
    ("name", "by"), [("high", 100), ("low", 0.1), ("open", 10), ("close", 0.01)]
)
def test_a_spike_in_any_field_is_named(said, name, by, row):
    table = walk(["ACME_1"], 20)
    table.loc[row, name] *= by
    assert f"the {name} of ACME_1 at {table['time'][row].date()} is about" in said(table)
    assert "split" not in said(table)


def test_an_adjustment_that_adds_a_jump_is_named_and_one_that_removes_it_is_not(said):
    table = walk(["ACME_1"], 20).assign(adj_close=lambda t: t["close"])
    split = table.copy()
    split.loc[:9, ["open", "high", "low", "close"]] *= 2
    assert said(split) == ""
    unadjusted = said(split.assign(adj_close=split["close"]))
    assert "adj_close does not account" in unadjusted
    assert "add an adj_close" not in unadjusted
    table.loc[:9, "adj_close"] /= 2
    assert said(table).startswith("Broken adjustment: on 1 bar")
    assert "split" not in said(table)


def test_prices_that_no_market_has_are_left_out_or_refused(said, cli, tmp_path):
    table = walk(["ACME_1"], 20)
    table.loc[5, ["high", "close"]] = 1e300
    assert "between 1e-18 and 1e18" in said(table)
    table.assign(open=1e300).to_csv(tmp_path / "huge.csv", index=False)
    assert "between 1e-18 and 1e18" in cli("evaluate", "close", "--data", tmp_path / "huge.csv").err


def test_a_warning_is_given_in_full_once_and_then_in_a_line(cli, tmp_path):
    table = walk(["ACME_1"], 20)
    table.loc[5, "high"] *= 100
    table.to_csv(path := tmp_path / "bars.csv", index=False)
    (tmp_path / "s.yaml").write_text("name: hold\nlogic:\n  entry: true\n")
    first, second = (cli("backtest", tmp_path / "s.yaml", "--data", path, "--json") for _ in "12")
    assert "100 times" in first.err
    assert "100 times" not in second.err
    assert "1 earlier warning about this data (price spikes)" in second.err
    assert "100 times" in second.out
    table.loc[9, "low"] /= 10
    table.to_csv(path, index=False)
    assert "Price spikes: 2 bars" in cli("backtest", tmp_path / "s.yaml", "--data", path).err
