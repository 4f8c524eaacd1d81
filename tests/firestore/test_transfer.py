"""`store copy`, `backup` and `restore`."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from alphasieve.firestore.collection import document_of
from alphasieve.firestore.store import open_store
from alphasieve.schemas.settings import read_settings
from alphasieve.services.datasets import changed, open_data
from alphasieve.tools.datasets.catalogue import add_files
from tests.firestore.records import entry, opening, operation, seal
from tests.firestore.storage import once
from tests.markets import walk


def add(symbol, folder):
    path = folder / f"{symbol}.csv"
    walk([symbol], 20).to_csv(path, index=False)
    changed(read_settings(), "mine", lambda home: add_files([path], "mine", home))


def fill(folder):
    add("AAA", folder)
    with open_store(read_settings()) as store:
        store.files.put(b"curve")
        store.operations.put(operation("a/b", slow=1, fast=2))
        store.seals.put(seal(openings=[opening(1, "first")]))
        store.ledger.put(entry("tried", 5))


def everything():
    with open_store(read_settings()) as store:
        records = [r.model_dump_json() for c in store.collections.values() for r in c.find()]
        files = [store.files.get(key) for key in sorted(store.files.stored())]
    return records, files, open_data("mine", read_settings()).fingerprint


@pytest.fixture
def backup(cli, tmp_path):
    fill(tmp_path)
    assert cli("store", "backup", tmp_path / "backup.zip").code == 0
    return tmp_path / "backup.zip"


def test_to_the_cloud_and_back(cli, firestore, bucket, home, tmp_path, monkeypatch):
    with monkeypatch.context() as local:
        local.delenv("ALPHASIEVE_STORE")
        local.delenv("ALPHASIEVE_BUCKET")
        fill(tmp_path)
        original = everything()
    kinds = ["files", "datasets", "seals", "ledger", "operations"]
    for fate in ("added", "same"):
        copied = cli("store", "copy", "sqlite", "firestore", "--json").json
        assert copied["counts"] == {kind: {fate: 1} for kind in kinds}
    shutil.rmtree(home)
    assert everything() == original
    assert cli("store", "backup", tmp_path / "cloud.zip").code == 0
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", f"{firestore}-2")
    bucket.objects.clear()
    bucket.generations.clear()
    assert cli("store", "restore", tmp_path / "cloud.zip").code == 0
    assert everything() == original
    monkeypatch.delenv("ALPHASIEVE_STORE")
    monkeypatch.delenv("ALPHASIEVE_BUCKET")
    assert cli("store", "copy", "firestore+gs://research", "sqlite").code == 0
    assert everything() == original


def test_to_the_bucket_alone(cli, bucket, tmp_path, monkeypatch):
    monkeypatch.delenv("ALPHASIEVE_BUCKET")
    fill(tmp_path)
    copied = cli("store", "copy", "sqlite", "sqlite+gs://research", "--json").json
    assert copied["counts"] == {"files": {"added": 1}, "datasets": {"added": 1}}
    assert len(bucket.objects) == 3


def test_a_restore_does_not_undo_a_refresh_that_overtakes_it(cli, bucket, backup, tmp_path):
    [table] = (name for name in bucket.objects if name.endswith(".parquet"))
    bucket.fault = once("POST", table, lambda: add("BBB", tmp_path))
    assert "Others are changing mine" in cli("store", "restore", backup).err
    assert open_data("mine", read_settings()).symbols == ("AAA", "BBB")


def test_a_backup_restores_a_lost_home(cli, backup, home):
    original = everything()
    shutil.rmtree(home)
    assert "datasets" in cli("store", "restore", backup).out
    assert everything() == original
    assert not list(home.glob("restoring-*"))


def test_a_backup_mends_damaged_files_and_tables(cli, backup, home):
    original = everything()
    for path in [*home.glob("files/*"), *home.glob("datasets/mine/*.parquet")]:
        path.unlink()
        path.write_bytes(b"damage")
    assert cli("store", "restore", backup).code == 0
    assert everything() == original


def test_a_backup_mends_a_damaged_record(cli, backup, home):
    original = everything()
    with closing(sqlite3.connect(home / "store.sqlite", isolation_level=None)) as connection:
        connection.execute("""UPDATE documents SET body = '{"id": 1}' WHERE collection = 'seals'""")
    assert cli("store", "restore", backup).code == 0
    assert everything() == original


@pytest.mark.parametrize("overwrite", [False, True])
def test_an_old_backup_lowers_nothing_and_replaces_only_if_told(cli, backup, tmp_path, overwrite):
    add("BBB", tmp_path)
    with open_store(read_settings()) as store:
        store.operations.put(operation("a/b", fast=2, slow=1))
        store.seals.put(seal(openings=[opening(1, "first"), opening(2, "second")]))
        store.ledger.put(entry("tried", 8))
        store.ledger.put(entry("since", 2))
        outcome = cli("store", "restore", backup, "--json", *["--overwrite"] * overwrite)
        assert len(store.seals.require("seal").openings) == 2
        assert store.ledger.total("trials.count", {"seal": "seal"}) == 10
        first = next(iter(store.operations.require("a/b").request))
    assert outcome.json["replaced" if overwrite else "kept"] == ["datasets/mine", "operations/a/b"]
    assert "datasets/mine" in outcome.err
    symbols = open_data("mine", read_settings()).symbols
    assert (first, symbols) == (("slow", ("AAA",)) if overwrite else ("fast", ("AAA", "BBB")))


def test_openings_from_a_backup_count(cli, backup):
    with open_store(read_settings()) as store:
        store.seals.put(seal(openings=[opening(1, "other")]))
        assert cli("store", "restore", backup, "--json").json["counts"]["seals"] == {"merged": 1}
        assert [o.number for o in store.seals.require("seal").openings] == [1, 2]


MANIFEST = "datasets/mine/dataset.json"
NEWER = json.dumps(document_of(operation("x")) | {"format_version": 9})


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("../escaped", "x", "does not belong"),
        ("{outside}/escaped", "x", "does not belong"),
        ("files/../../escaped", "x", "does not belong"),
        ("datasets/../dataset.json", lambda old: old[MANIFEST], "does not belong"),
        ("datasets/mine/..\\..\\escaped", "x", "does not belong"),
        ("store.sqlite", "x", "does not belong"),
        ("files/" + "0" * 32, "x", "is damaged"),
        (MANIFEST, lambda old: old[MANIFEST].replace(b'"bars-', b'"../../../bars-'), "is damaged"),
        ("records/seals.jsonl", None, "should hold 1 seals, and holds 0"),
        ("records/seals.jsonl", "[1]", "line 1 of records/seals.jsonl is not a record"),
        ("records/seals.jsonl", '{"id": "x"}', "line 1 of records/seals.jsonl is damaged"),
        ("records/seals.jsonl", lambda _: bytes(60_000_000), "would expand"),
        ("records/operations.jsonl", NEWER, "newer format (9)"),
        ("backup.json", '{"format": 2}', "in format 2"),
        ("backup.json", None, "backup.json"),
    ],
    ids=range(15),
)
def test_a_bad_backup_changes_nothing(cli, backup, home, tmp_path, member, content, cause):
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member.format(outside=tmp_path)] = content(members) if callable(content) else content
    with ZipFile(backup, "w", ZIP_DEFLATED) as archive:
        for name, held in members.items():
            if held is not None:
                archive.writestr(name, held)
    shutil.rmtree(home)
    before = set(tmp_path.rglob("*"))
    outcome = cli("store", "restore", backup)
    assert outcome.code == 1
    assert cause in outcome.err
    assert set(tmp_path.rglob("*")) == before | {home}


def test_a_backup_with_broken_bytes_is_refused_or_restored_whole(cli, backup, home):
    original, intact, chance = everything(), backup.read_bytes(), random.Random(0)
    for trial in range(15):
        at = chance.randrange(len(intact))
        backup.write_bytes(intact[:at] + (chance.randbytes(3) + intact[at + 3 :]) * (trial > 2))
        shutil.rmtree(home)
        outcome = cli("store", "restore", backup)
        assert "nothing was changed" in outcome.err if outcome.code else everything() == original


def test_mistakes_are_explained(cli, backup, tmp_path):
    intact = backup.read_bytes()
    for arguments, cause in [
        (["copy", "sqlite", "sqlite"], "the same store"),
        (["copy", "sqlite", "out.zip"], "is not a store"),
        (["copy", "sqlite", "sqlite+gs://"], "is not a bucket"),
        (["backup", backup], "--overwrite"),
        (["backup", tmp_path], "Name a file"),
        (["backup", "gs://research/backup.zip"], "Name a file"),
        (["restore", tmp_path / "absent.zip"], "There is no file"),
    ]:
        outcome = cli("store", *arguments)
        assert (outcome.code, cause in outcome.err) == (2, True), outcome.err
    assert backup.read_bytes() == intact


def test_a_failed_backup_leaves_the_last_one(cli, backup, home):
    intact = backup.read_bytes()
    next(home.glob("files/*")).write_bytes(b"damage")
    assert "missing or damaged" in cli("store", "backup", backup, "--overwrite").err
    assert backup.read_bytes() == intact
