import shutil
import struct
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

import alphasieve
from alphasieve.schemas.errors import DataError
from alphasieve.tools.data.reading import ReadOptions, read_path
from alphasieve.tools.strategy import compile_strategy
from alphasieve.tools.training.features import features_of
from tests.markets import walk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DAYS = ["2020-01-02", "2020-01-03", "2020-01-06", "2020-01-07", "2020-01-08"]
NAN = float("nan")


def write(folder, symbol, start, closes, frequency="day", **others):
    own = folder / "features" / symbol
    own.mkdir(parents=True, exist_ok=True)
    for name, values in (dict.fromkeys(("open", "high", "low", "close"), closes) | others).items():
        content = struct.pack(f"<{len(values) + 1}f", start, *values)
        (own / f"{name}.{frequency}.bin").write_bytes(content)


def lines(folder, name, rows):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("".join(f"{row}\n" for row in rows))


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "cn_data"
    write(folder, "sh600000", 0, [1, 2, NAN, 4, 5], factor=[0.5] * 5, volume=[10, 20, NAN, 40, 50])
    write(folder, "sz000001", 2, [7, 8, 9], factor=[1] * 3)
    lines(folder, "calendars/day.txt", DAYS)
    lines(folder, "calendars/day_future.txt", [*DAYS, "2020-01-09"])
    everything = [f"SH600000\t{DAYS[0]}\t{DAYS[4]}", f"SZ000001\t{DAYS[2]}\t{DAYS[4]}"]
    lines(folder, "instruments/all.txt", everything)
    return folder


def values(formula, data):
    return alphasieve.evaluate(formula, data)[formula]


def test_a_folder_is_shown_and_added_like_any_data(cli, folder):
    shown = cli("data", "show", folder, "--json").json
    assert (shown["symbols"], shown["rows"]) == (["SH600000", "SZ000001"], 7)
    assert (shown["market"], shown["timeframes"]) == ("china", ["1d"])
    assert (shown["first"]["time"], shown["first"]["close"]) == (DAYS[0], 1)
    assert "in_universe" not in shown["fields"]
    assert any("close / factor" in warning for warning in shown["warnings"])
    added = cli("data", "add", folder, "--name", "cn", "--json").json
    assert added["fingerprint"] == shown["fingerprint"]


def test_series_start_at_their_place_and_skip_a_suspension(folder):
    np.testing.assert_array_equal(values("$close / $factor", folder).SZ000001, [NAN, NAN, 7, 8, 9])
    np.testing.assert_array_equal(values("$close / $factor", folder).SH600000, [2, 4, NAN, 8, 10])
    np.testing.assert_array_equal(values("Ref($close, 1)", folder).SH600000, [NAN, 1, NAN, 2, 4])
    assert values("$volume", folder).SZ000001.isna().all()


def test_a_list_saved_on_windows_reads_the_same(folder):
    before = alphasieve.load_data(folder).fingerprint
    for name in ("instruments/all.txt", "calendars/day.txt"):
        text = (folder / name).read_text().replace("\n", "\r\n").replace("-", "/")
        text = text.replace("SH600000", '"SH600000"')
        (folder / name).write_bytes(f"{text}\r\n".encode("utf-8-sig"))
    (folder / "features" / ".DS_Store").write_bytes(b"x")
    (folder / "features" / "sh600000" / "._close.day.bin").write_bytes(b"x")
    assert alphasieve.load_data(folder).fingerprint == before


def test_a_list_picks_a_universe_with_several_periods(folder):
    spans = [f"SH600000\t{DAYS[0]}\t{DAYS[0]}", f"SH600000\t{DAYS[4]}\t2099-12-31"]
    lines(folder, "instruments/csi.txt", [*spans, f"SH600999\t{DAYS[0]}\t{DAYS[4]}"])
    market = alphasieve.load_data(folder / "instruments" / "csi.txt")
    assert values("in_universe", market).to_dict("list") == {"SH600000": [1, 0, 0, 1]}
    assert any("1 instrument without prices: SH600999" in note for note in market.warnings)


def test_an_index_is_read_but_never_ranked(folder):
    write(folder, "sh000300", 0, [100, 200, 300, 400, 500])
    with (folder / "instruments" / "all.txt").open("a") as listed:
        listed.write(f"SH000300\t{DAYS[0]}\t{DAYS[4]}\n")
    assert values("rank($close)", folder).iloc[-1].fillna(-1).tolist() == [-1, 0.5, 1]
    assert values("Mask($close, 'SH000300')", folder).SZ000001.iloc[-1] == 500
    lines(folder, "instruments/index.txt", [f"SH000300\t{DAYS[0]}\t{DAYS[4]}"])
    assert values("rank($close)", folder / "instruments" / "index.txt").SH000300.eq(1).all()


def test_a_name_that_windows_reserves_is_found(folder):
    write(folder, "_qlib_prn", 0, [1, 2])
    lines(folder, "instruments/all.txt", [f"PRN\t{DAYS[0]}\t{DAYS[1]}"])
    assert alphasieve.load_data(folder).symbols == ("PRN",)


def test_minutes_need_their_zone(tmp_path):
    write(tmp_path, "sh600000", 0, [1, 2], "1min")
    lines(tmp_path, "calendars/1min.txt", ["2020-01-02 09:31:00", "2020-01-02 09:32:00"])
    lines(tmp_path, "instruments/all.txt", ["SH600000\t2020-01-02\t2020-01-02"])
    with pytest.raises(DataError, match="`timezone=`"):
        read_path(tmp_path)
    (table,) = read_path(tmp_path, ReadOptions(timezone="Asia/Shanghai", stamped="close"))
    assert (str(table.timeframe), table.rows["time"][0].as_py()) == (
        "1m",
        datetime(2020, 1, 2, 1, 30),
    )
    assert "in_universe" not in table.rows.column_names


CLOSE = "features/sh600000/close.day.bin"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("calendars", None, "without its calendars/"),
        ("features", None, "without its features/"),
        ("calendars/day.txt", None, "day.txt is missing"),
        ("calendars/day.txt", b"", "does not fit the calendar"),
        ("calendars/day.txt", b"2020-01-02\n2020-01-32\n", "line 2: '2020-01-32' is not a date"),
        ("calendars/day.txt", b"2020-01-03\n2020-01-02\n", "line 2: 2020-01-02 is not later"),
        ("instruments/all.txt", None, "all.txt is missing"),
        ("instruments/all.txt", b"\n", "lists no instruments"),
        ("instruments/all.txt", b"SH600000\n", "all.txt, line 1"),
        ("instruments/all.txt", b"SH600000\t2020-01-08\t2020-01-02", "ends before it starts"),
        ("instruments/all.txt", b"../features/sh600000\t2020-01-02\t2020-01-08", "has no files"),
        ("features/sh600000/open.day.bin", None, "sh600000 has no file for open"),
        (CLOSE, b"", "close.day.bin is cut short"),
        (CLOSE, bytes(10), "close.day.bin is cut short"),
        (CLOSE, struct.pack("<3f", 4, 1, 1), "2 values from entry 4"),
        (CLOSE, struct.pack("<2f", -1, 1), "does not fit"),
        (CLOSE, struct.pack("<2f", NAN, 1), "does not fit"),
    ],
)
def test_damage_is_refused_by_name(cli, folder, name, content, said):
    path = folder / name
    if content is not None:
        path.write_bytes(content)
    else:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    outcome = cli("data", "add", folder, "--name", "cn")
    assert outcome.code == 1
    assert said in " ".join(outcome.err.split())


def test_a_folder_of_suspensions_alone_has_no_bars(folder):
    for symbol in ("sh600000", "sz000001"):
        write(folder, symbol, 0, [NAN, NAN])
    with pytest.raises(DataError, match="has no bar"):
        alphasieve.load_data(folder)


def test_the_folder_above_points_to_the_right_one(folder):
    with pytest.raises(DataError, match=r"holds a Qlib folder, .*cn_data"):
        read_path(folder.parent)


JOINS, LEAVES = "2015-05-01", "2016-03-01"


@pytest.fixture(scope="module")
def index():
    """STAR soars all along, and is a member for only part of the time."""
    table = walk(("AAA", "BBB", "CCC", "STAR"), 500)
    star = table.symbol == "STAR"
    prices = ["open", "high", "low", "close"]
    table.loc[star, prices] = table.loc[star, prices].mul(1.02 ** np.arange(500), axis=0)
    return table.assign(in_universe=1.0 * (~star | table.time.between(JOINS, LEAVES)))


@pytest.mark.parametrize(
    "strategy",
    [
        {"logic": {"entry": "true"}},
        {"logic": {"entry": "true", "exit": "false"}},
        {"logic": {"entry": "true"}, "constraints": {"stop_loss": 0.9}},
        {"logic": {"entry": "rank(returns(close, 60)) == 1"}},
        {"logic": {"rank_by": "returns(close, 60)", "top": 1, "rebalance": "daily"}},
    ],
)
def test_a_symbol_is_held_only_while_it_is_a_member(index, strategy):
    # Small positions leave cash for a symbol that joins later.
    constraints = {"max_position_size": 0.05} | strategy.get("constraints", {})
    config = {"name": "x", "logic": strategy["logic"], "constraints": constraints}
    trades = alphasieve.backtest(config, index, 0, 0).trades
    held = [(trade.entry_time, trade.exit_time) for trade in trades if trade.symbol == "STAR"]
    # Each is decided at a close and filled at the next open; its windows are full on joining.
    assert held == [("2015-05-04", "2016-03-03")]


def test_a_short_needs_membership_too(index):
    strategy = {"name": "x", "logic": {"short_entry": "true"}}
    strategy["constraints"] = {"max_position_size": 0.001, "max_holding_bars": 900}
    (trade,) = [t for t in alphasieve.backtest(strategy, index).trades if t.symbol == "STAR"]
    assert (trade.entry_time, trade.exit_time) == ("2015-05-04", "2016-03-03")


@pytest.mark.parametrize("formula", ["rank(close)", "cs_zscore(close)", "cs_mean(close)"])
def test_ranks_are_as_if_outsiders_did_not_exist(index, formula):
    members = index[index.in_universe == 1].drop(columns="in_universe")
    expected = values(formula, members)
    pd.testing.assert_frame_equal(values(formula, index).where(expected.notna()), expected)


def test_the_benchmark_and_a_models_rows_leave_outsiders_out(index):
    early = alphasieve.load_data(index).until(datetime(2015, 4, 30, tzinfo=UTC))
    strategy = {"name": "x", "logic": {"entry": "true"}}
    alone = alphasieve.backtest(strategy | {"symbols": ["AAA", "BBB", "CCC"]}, early)
    np.testing.assert_allclose(alphasieve.backtest(strategy, early).benchmark, alone.benchmark)
    compiled = compile_strategy(strategy | {"model": {"inputs": ["KMID", "KLEN"]}}, early)
    assert set(features_of(compiled, early, lambda *_: None).cells % 4) == {0, 1, 2}
