"""What released versions stored must open, whole, for ever. Add files here; never change one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from alphasieve.firestore.store import open_store
from alphasieve.schemas.settings import read_settings
from tests.studies import stored

HERE = Path(__file__).parent


def holds(read, written):
    """Whether everything that was written is there. A later version may add fields."""
    if isinstance(written, dict):
        return all(name in read and holds(read[name], value) for name, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def unpacked(name, home):
    """Lays out a home as a release left it, and gives its documents as they were written."""
    shutil.unpack_archive(HERE / name, home)
    with closing(sqlite3.connect(home / "store.sqlite")) as connection:
        return connection.execute("SELECT collection, id, body FROM documents").fetchall()


@pytest.fixture
def stopped(home):
    """A home with a campaign that broke off in a round, and what that release went on to find."""
    unpacked("1-stopped.zip", home)
    return json.loads((home / "inputs" / "expected.json").read_text())


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("*.zip")))
def test_every_record_opens_whole(name, home):
    released = unpacked(name, home)
    with open_store(read_settings()) as store:
        for collection, key, body in released:
            written = json.loads(body)
            del written["format_version"]
            read = store.collections[collection].require(key).model_dump(mode="json")
            assert holds(read, written), (collection, key)
    assert len({collection for collection, _, _ in released}) >= 8


def test_the_dataset_the_seal_the_weights_and_the_returns_still_serve(cli, home):
    released = unpacked("1.zip", home)
    [experiment] = cli("experiments", "list", "--source", "user", "--json").json
    shown = cli("data", "show", "kept", "--json").json
    assert shown["fingerprint"] == experiment["context"]["dataset_hash"]
    [logged] = [json.loads(body) for collection, _, body in released if collection == "signals"]
    signals = cli("signals", experiment["id"], "--json").json
    assert (signals["orders"], signals["verdict"]) == (logged["orders"], "not_confirmed")
    assert cli("confirm", experiment["id"], "--json").json["holdout"]["opening"] == 2


def test_a_stopped_campaign_resumes_to_what_its_release_found(stopped, cli):
    expected = stopped["resumed"]
    [done] = [c.cycles_done for c in stored("campaigns") if c.id == stopped["stopped"]]
    result = cli("campaign", "--resume", stopped["stopped"], "--json").json
    # That release made its benchmark equal every day. Correcting that moves each alpha a little.
    assert [[e["strategy_name"], e["meaning"], e["score"]] for e in result["experiments"]] == [
        [name, meaning, pytest.approx(score, abs=1e-9 if cycle < done else 0.05)]
        for cycle, (name, meaning, score) in enumerate(expected["experiments"])
    ]
    for name in ("verdict", "champion", "trials"):
        assert result[name] == expected[name]
    assert result["holdout"]["p_value"] == pytest.approx(expected["holdout_p_value"], rel=0.1)
    assert len(stored("seals")) == 1


def test_reports_are_whole(stopped, cli, tmp_path):
    own = [e["id"] for e in cli("experiments", "list", "--source", "user", "--json").json]
    assert len(own) == 3
    for key in (*own, stopped["stopped"], stopped["competition"], f"{stopped['competition']}-2"):
        report = cli("report", key, "--out", tmp_path / "report.html", "--json")
        assert (report.code, report.json["left_out"]) == (0, None)
        assert "<svg" in (tmp_path / "report.html").read_text()


def test_what_was_tried_before_adds_no_trial(stopped, cli, home, tmp_path):
    ledger, inputs = stored("ledger"), home / "inputs"
    costs = ["--fee-bps", 1, "--slippage-bps", 0.5]
    commands = [
        *(["research", "--strategy", file] for file in sorted(inputs.glob("*.yaml"))),
        ["backtest", inputs / "crossover.yaml"],
        ["sweep", inputs / "ranked.yaml", *costs],
    ]
    assert [cli(*command, "--data", "kept").code for command in commands] == [0] * 5
    rules = ["--target", "price", "--metric", "rmse", "--out", tmp_path / "submission.csv"]
    assert cli("compete", inputs / "houses", *rules, "--cycles", 1).code == 0
    assert stored("ledger") == ledger
    assert len(stored("row_seals")) == 1
