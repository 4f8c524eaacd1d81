"""Files and datasets in a bucket, through Google's client."""

import random
import shutil
from contextlib import closing

import pandas as pd
import pytest

from alphasieve.firestore.bucket import Bucket
from alphasieve.firestore.documents import StoreUnavailableError
from alphasieve.firestore.store import open_store
from alphasieve.schemas.errors import DataError, NotFoundError, StoreError, UsageError
from alphasieve.schemas.settings import read_settings
from alphasieve.services.datasets import changed, data_home, open_data
from alphasieve.tools.datasets.catalogue import add_files
from alphasieve.tools.datasets.storage import Dataset, stored_datasets
from tests.firestore.storage import once

MANIFEST = "datasets/mine/dataset.json"


@pytest.fixture
def machines(bucket, tmp_path):
    return [read_settings().model_copy(update={"home": tmp_path / name}) for name in "ab"]


@pytest.fixture
def adding(tmp_path):
    """A change that adds the bars of one symbol."""

    def change(symbol, name="mine"):
        path = tmp_path / f"{symbol}.csv"
        prices = dict.fromkeys(["open", "high", "low", "close"], range(10, 15))
        days = pd.bdate_range("2021-03-01", periods=5)
        pd.DataFrame({"time": days, **prices, "volume": 1}).to_csv(path, index=False)
        return lambda home: add_files([path], name, home)

    return change


@pytest.mark.parametrize("place", ["folder", "bucket"])
def test_files_come_back_or_fail_loudly(place, request, home):
    storage = request.getfixturevalue("bucket") if place == "bucket" else None
    contents = [b"", b"\r\n--\r\n", random.Random(1).randbytes(9_000_000), b"a", b"a"]
    with open_store(read_settings()) as store:
        keys = [store.files.put(content) for content in contents]
        assert [store.files.get(key) for key in keys] == contents
        assert store.files.stored() == set(keys)
        assert (home / "files").exists() == (storage is None)
        name = f"files/{keys[-1]}"
        storage.save(name, b"b") if storage else (home / name).write_bytes(b"b")
        for key in (keys[-1], "0" * 32, "../store.sqlite"):
            with pytest.raises(StoreError, match="missing or damaged"):
                store.files.get(key)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (503, StoreUnavailableError),
        ("lost", StoreUnavailableError),
        ("corrupt", StoreUnavailableError),
        (403, StoreError),
    ],
)
def test_faults_that_pass_are_told_from_refusals(bucket, fault, kind, monkeypatch):
    monkeypatch.setattr("alphasieve.firestore.documents.PATIENCE_SECONDS", 0.4)
    bucket.save("one", b"abc")
    bucket.fault = lambda *_: fault
    with (
        closing(Bucket("gs://research/")) as opened,
        pytest.raises(kind, match="gs://research") as e,
    ):
        opened.read("one")
    assert e.type is kind


def test_a_large_upload_is_given_time_on_a_slow_line(bucket, monkeypatch):
    monkeypatch.setattr("alphasieve.firestore.documents.PATIENCE_SECONDS", 0.4)
    bucket.bytes_a_second, content = 2_500_000, bytes(2_000_000)
    with closing(Bucket("gs://research")) as opened:
        opened.write("large", content)
    assert (bucket.objects["large"], bucket.requests.count(("POST", "large"))) == (content, 1)


def test_a_wrong_bucket_is_named(machines):
    with pytest.raises(StoreError, match=r"gs://other cannot be used.*exists"):
        open_data("mine", machines[0].model_copy(update={"bucket": "other"}))
    with pytest.raises(UsageError, match="not a bucket"):
        Bucket("gs://research/../folder")


def test_a_change_on_one_machine_reaches_the_next(machines, adding, bucket):
    a, b = machines
    changed(a, "mine", adding("AAA"))
    first = open_data("mine", b)
    assert first.symbols == ("AAA",)
    bucket.requests.clear()
    assert open_data("mine", b) is first
    assert [request for request in bucket.requests if request[1]] == [("GET", MANIFEST)]
    changed(a, "mine", adding("BBB"))
    shutil.rmtree(a.home)
    assert open_data("mine", b).symbols == open_data("mine", a).symbols == ("AAA", "BBB")


def test_racing_changes_are_both_kept(machines, adding, bucket):
    a, b = machines
    changed(a, "mine", adding("AAA"))
    bucket.fault = once("POST", MANIFEST, lambda: changed(b, "mine", adding("BBB")))
    assert changed(a, "mine", adding("CCC")).version == 3
    assert open_data("mine", b).symbols == ("AAA", "BBB", "CCC")


def test_a_lost_reply_is_not_taken_for_a_lost_race(machines, adding, bucket):
    bucket.fault = once("POST", MANIFEST, "lost")
    addition = changed(machines[0], "mine", adding("AAA"))
    assert (addition.version, addition.changed, addition.rows_added) == (1, True, 5)


def test_a_change_that_is_not_published_is_seen_by_nobody(machines, adding, bucket):
    a, b = machines
    changed(a, "mine", adding("AAA"))
    bucket.fault = once("POST", MANIFEST, 403)
    with pytest.raises(StoreError):
        changed(a, "mine", adding("BBB"))
    assert open_data("mine", a).symbols == open_data("mine", b).symbols == ("AAA",)


def test_old_tables_go_and_a_slow_reader_starts_again(machines, adding, bucket):
    a, b = machines
    changed(a, "mine", adding("AAA"))
    [table] = set(bucket.objects) - {MANIFEST}
    bucket.fault = once("GET", table, lambda: [changed(a, "mine", adding(s)) for s in "BC"])
    assert open_data("mine", b).symbols == ("AAA", "B", "C")
    assert table not in bucket.objects
    assert len(bucket.objects) == 3


def test_a_missing_table_is_reported(machines, adding, bucket):
    changed(machines[0], "mine", adding("AAA"))
    del bucket.objects[min(bucket.objects)]
    with pytest.raises(
        StoreError, match=r"gs://research/datasets/mine/bars-\w+.parquet is missing"
    ):
        open_data("mine", machines[1])


def test_listing_and_removing(machines, adding, bucket):
    a, b = machines
    for name in ("mine", "mine2"):
        changed(a, name, adding("AAA", name))
    assert [dataset.name for dataset in stored_datasets(data_home(b))] == ["mine", "mine2"]
    assert not list(b.home.rglob("*.parquet"))
    open_data("mine", b)
    changed(a, "mine", lambda home: Dataset(home, "mine").remove())
    assert all(name.startswith("datasets/mine2/") for name in bucket.objects)
    with pytest.raises(DataError, match=r"simulated(,| and) mine2\."):
        open_data("mine", b)
    with pytest.raises(NotFoundError, match="Stored: mine2"):
        changed(b, "mine", lambda home: Dataset(home, "mine").remove())


def test_the_homes_own_datasets_and_files_are_left_alone(machines, adding, bucket, tmp_path):
    a = machines[0]
    adding("OWN")(a.home)
    changed(a, "mine", adding("AAA"))
    assert open_data("mine", a).symbols == ("AAA",)
    assert open_data("mine", a.model_copy(update={"bucket": None})).symbols == ("OWN",)
    bucket.fault = lambda *_: 403
    assert open_data(str(tmp_path / "OWN.csv"), a).symbols == ("OWN",)
    assert open_data("sample", a).name == "sample"
