import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alphasieve.schemas.errors import DataError
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.datasets.catalogue import add_files
from alphasieve.tools.datasets.sources import open_market
from tests.markets import walk


@pytest.fixture
def save(tmp_path):
    def write(table, name="bars.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def test_the_sample_is_what_pandas_reads_from_arch(home):
    folder = Path(find_spec("arch").origin).parent / "data"
    panel = open_market("sample", home).panel(DAILY, ["COMP", "SPX"])
    for column, index in enumerate(["nasdaq", "sp500"]):
        frame = pd.read_csv(folder / index / f"{index}.csv.gz", index_col=0, parse_dates=True)
        np.testing.assert_array_equal(panel.times, frame.index)
        np.testing.assert_array_equal(frame["Adj Close"], frame["Close"])
        for name in ("open", "high", "low", "close", "volume"):
            np.testing.assert_allclose(panel.field(name)[:, column], frame[name.title()], 1e-15)


def test_the_sample_and_a_stored_dataset_open_without_pandas(save, home):
    add_files([save(walk())], "mine", home)
    script = f"""
import sys, pathlib
from alphasieve.tools.datasets.sources import open_market
open_market("sample", None)
assert "pyarrow" not in sys.modules
open_market("mine", pathlib.Path({str(home)!r}))
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_same_bars_have_one_fingerprint_however_they_come(cli, save, home):
    table = walk(["A", "B"], holes=0.1)
    cli("data", "add", save(table), "--name", "whole", "--exchange", "NYSE")
    cli("data", "add", save(table[200:], "late.csv"), "--name", "parts")
    cli("data", "add", save(table[:300], "early.csv"), "--name", "parts")
    shuffled = table.sample(frac=1, random_state=0)[table.columns[::-1]]
    sources = ["whole", "parts", save(shuffled), table, table.sort_values("time")]
    assert len({open_market(source, home).fingerprint for source in sources}) == 1
    table.loc[5, "volume"] += 1
    assert open_market(table, home).fingerprint != open_market("whole", home).fingerprint


def test_adding_again_changes_nothing(cli, save, home):
    path = save(walk(["A", "B"]))
    first = cli("data", "add", path, "--name", "mine", "--json").json
    files = {file: file.stat().st_mtime_ns for file in home.glob("datasets/mine/*")}
    again = cli("data", "add", path, "--name", "mine", "--json").json
    assert (first["changed"], first["rows_added"], first["version"]) == (True, 600, 1)
    assert again == first | {"changed": False, "rows_added": 0}
    assert files == {file: file.stat().st_mtime_ns for file in home.glob("datasets/mine/*")}


def test_overlapping_rows_that_disagree_are_reported_and_replaced(cli, save, home):
    table = walk(bars=30)
    cli("data", "add", save(table[:20]), "--name", "mine")
    table.loc[15, ["high", "close"]] = 123.0
    added = cli("data", "add", save(table[10:]), "--name", "mine", "--json").json
    assert (added["rows"], added["rows_added"], added["rows_replaced"]) == (30, 10, 1)
    assert "disagree" in added["warnings"][0]
    assert "add the whole history" in added["warnings"][1]
    assert "AAA at 2015-01-26 (close" in added["warnings"][0]
    assert open_market("mine", home).panel(DAILY, ["AAA"]).field("close")[15, 0] == 123


def test_a_changed_file_or_dataset_is_opened_afresh_and_an_unchanged_one_is_not(save, home):
    path = save(walk(bars=20))
    add_files([path], "mine", home)
    for source in (path, "mine"):
        assert open_market(source, home) is open_market(source, home)
    add_files([save(walk(bars=30))], "mine", home)
    assert [open_market(source, home).rows for source in (path, "mine")] == [30, 30]


def test_one_dataset_holds_exchanges_timeframes_references_profiles_and_news(cli, save, home):
    profiles = pd.DataFrame({"symbol": ["A", "B"], "exchange": ["Nasdaq", "NYSE"], "name": "Co"})
    news = pd.DataFrame({"symbol": "A", "time": ["2015-02-02", "2015-02-03"], "headline": "Up"})
    minutes = walk(["A"], 70, start="2015-02-02 14:30", freq="5min")
    files = [save(t, f"{n}.csv") for n, t in enumerate([profiles, news, walk(["A", "B"]), minutes])]
    for arguments in (
        files,
        [save(walk(["RY"]), "tsx.csv"), "--exchange", "tsx"],
        [save(walk(["VIX"]), "vix.csv"), "--reference"],
        [save(walk(["VIX"], 310), "later.csv")],
    ):
        assert cli("data", "add", *arguments, "--name", "all").code == 0
    market = open_market("all", home)
    assert (market.symbols, market.references) == (("A", "B", "RY"), {"VIX"})
    assert [str(timeframe) for timeframe in market.timeframes] == ["5m", "1d"]
    exchanges = {symbol: profile.exchange for symbol, profile in market.profiles.items()}
    assert exchanges == {"A": "NASDAQ", "B": "NYSE", "RY": "TSX"}
    assert (market.venue.market, market.markets["RY"]) == ("us", "canada")
    assert any("Several markets" in warning for warning in market.warnings)
    assert len(market.news) == 2
    assert len(market.until(pd.Timestamp("2015-02-03 23:00Z")).news) == 1


def test_data_with_nothing_to_trade_can_be_shown_and_not_traded(cli, save, home):
    cli("data", "add", save(walk(["VIX"])), "--name", "mine", "--reference")
    assert cli("data", "show", "mine", "--json").json["rows"] == 300
    with pytest.raises(DataError, match="no bars to trade"):
        open_market("mine", home)


def test_list_and_remove(cli, save, home):
    cli("data", "add", save(walk()), "--name", "台股.1")
    entries = cli("data", "list", "--json").json
    assert [entry["name"] for entry in entries] == ["sample", "simulated", "台股.1"]
    assert "simulated" in cli("data", "show", "simulated").out
    assert cli("data", "remove", "台股.1").code == 0
    assert not (home / "datasets" / "台股.1").exists()
    assert "no stored dataset" in cli("data", "remove", "台股.1").err
    assert "The datasets are sample, simulated." in cli("data", "show", "台股.1").err


@pytest.mark.parametrize("name", ["..", "../up", "a/b", "a\\b", "", ".locks", "Sample", "x" * 61])
def test_a_name_cannot_leave_the_home_or_hide_built_in_data(cli, save, home, name):
    assert cli("data", "add", save(walk(bars=5)), "--name", name).code == 2
    assert cli("data", "remove", name).code == 2
    assert not home.exists()


def test_a_failed_add_stores_none_of_its_files(cli, save):
    cli("data", "add", save(walk()), "--name", "mine")
    before = cli("data", "show", "mine", "--json").json
    good, bad = save(walk(["B"]), "good.csv"), save(walk(["C"]).assign(close=0), "bad.csv")
    outcome = cli("data", "add", good, bad, "--name", "mine")
    assert (outcome.code, "bad.csv" in outcome.err) == (1, True)
    assert cli("data", "show", "mine", "--json").json == before


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("survived_syncs", [0, 1])
def test_a_killed_add_leaves_the_dataset_as_it_was(cli, save, home, survived_syncs):
    """It dies holding the lock, while it stores its bars or just before its manifest goes in."""
    cli("data", "add", save(walk()), "--name", "mine")
    before = cli("data", "show", "mine", "--json").json
    path = save(walk(["B"]), "more.csv")
    script = f"""
import os, signal
from alphasieve.cli.app import main
syncs = iter([0] * {survived_syncs} + [signal.SIGKILL])
os.fsync = lambda _: os.kill(os.getpid(), next(syncs))
main(["data", "add", {str(path)!r}, "--name", "mine"])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert cli("data", "show", "mine", "--json").json == before
    assert cli("data", "add", path, "--name", "mine", "--json").json["symbols"] == ["AAA", "B"]
    assert not list((home / "datasets" / "mine").glob(".draft-*"))


def test_adders_at_once_lose_nothing_and_leave_two_versions_of_files(save, home):
    paths = [save(walk([symbol]), f"{symbol}.csv") for symbol in "ABCDEF"]
    with ThreadPoolExecutor(6) as pool:
        additions = list(pool.map(lambda path: add_files([path], "mine", home), paths))
    assert sorted(addition.version for addition in additions) == [1, 2, 3, 4, 5, 6]
    assert open_market("mine", home).symbols == tuple("ABCDEF")
    assert len(list(home.glob("datasets/mine/*.parquet"))) == 2


def test_a_newer_format_and_damage_are_named_and_can_be_removed(cli, save, home):
    cli("data", "add", save(walk()), "--name", "mine")
    (bars,) = home.glob("datasets/mine/*.parquet")
    content = bytearray(bars.read_bytes())
    content[len(content) // 2] ^= 1
    bars.write_bytes(content)
    assert "cannot be read" in cli("data", "show", "mine").err
    manifest = bars.with_name("dataset.json")
    manifest.write_text('{"format": 3}')
    assert "format 3" in cli("data", "show", "mine").err
    manifest.write_text("{")
    assert "damaged" in cli("data", "show", "mine").err
    assert cli("data", "remove", "mine").code == 0


def test_reading_options_are_not_ignored_for_a_dataset(cli):
    assert cli("data", "show", "sample", "--timezone", "UTC").code == 2


def test_every_export_shows_its_rows_and_its_prices_as_written(cli, shared):
    exports = json.loads((shared / "exports" / "expected.json").read_text())["files"]
    for name, expected in exports.items():
        shown = cli("data", "show", shared / "exports" / name, "--json").json
        assert (shown["rows"], shown["timeframes"]) == (expected["rows"], [expected["timeframe"]])
        ends = sorted([expected["first_row"], expected["last_row"]], key=lambda row: row["time"])
        for bar, row in zip([shown["first"], shown["last"]], ends, strict=True):
            for column in ("open", "high", "low", "close", "volume"):
                assert bar[column] == pytest.approx(row[column]), name
