"""The contract of `Collection`, on both back ends."""

import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from alphasieve.firestore.collection import Collection, document_of
from alphasieve.firestore.documents import DamagedError, StoreUnavailableError
from alphasieve.firestore.indexes import COLLECTIONS
from alphasieve.firestore.store import open_store
from alphasieve.schemas.design import Design, Idea
from alphasieve.schemas.errors import NotFoundError, StoreError
from alphasieve.schemas.experiment import Checkpoint
from alphasieve.schemas.seal import Probe
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.strategy import StrategyConfig
from tests.firestore.records import entry, look, operation, seal


def test_a_strategy_comes_back_in_its_files_order(store):
    strategy = StrategyConfig(
        name="順序",
        parameters={"slow": {"default": 50, "range": [20, 60]}, "fast": 5, "level": 1.0},
        features={"zeta": "sma(close, slow)", "alpha": "sma(close, fast)"},
        logic={"entry": "alpha > zeta * level"},
        metadata={"": [[1, 2], [3.0]], "__x__": {"b": None, "a": 2**70}},
    )
    idea = Idea(family="trend", hypothesis="h", rationale="r")
    kept = Checkpoint(
        id="a/b", design=Design(source="user", strategy=strategy, meaning="m", idea=idea)
    )
    store.checkpoints.put(kept)
    assert store.checkpoints.require("a/b").model_dump_json() == kept.model_dump_json()


def test_pages_follow_one_another(store, monkeypatch):
    monkeypatch.setattr("alphasieve.firestore.collection._PAGE", 3)
    for number, key in enumerate("abcdefg"):
        store.operations.put(operation(key, started=number // 3))
    pages, after = [], None
    while page := store.operations.find(order_by="started", descending=True, limit=2, after=after):
        pages.append("".join(record.id for record in page))
        after = page[-1].id
    assert pages == ["gf", "ed", "cb", "a"]
    assert ["".join(r.id for r in page) for page in store.operations.pages()] == ["abc", "def", "g"]
    with pytest.raises(NotFoundError, match="'z'"):
        store.operations.find(order_by="started", descending=True, after="z")


def test_racing_updates_are_all_kept(store):
    store.seals.put(seal())

    def add(number):
        store.seals.update("seal", lambda old: old.but(looks=(*old.looks, look(number))))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(12)))
    assert sorted(store.seals.require("seal").looks, key=lambda k: k.at) == [*map(look, range(12))]


def test_total_counts_a_repeat_once(store):
    entries = [entry("a", 3, 1.5), entry("a", 9, 9), entry("b", 4, 2), entry("c", seal="other")]
    assert [store.ledger.create(one) for one in entries] == [True, False, True, True]
    assert store.ledger.total("trials.count", {"seal": "seal"}) == 7
    assert store.ledger.total("trials.independent", {"seal": "seal"}) == 3.5


@pytest.mark.parametrize("key", ["", "a\x00b", "\udcff", "x" * 2_000], ids=range(4))
def test_what_cannot_be_an_id_is_not_found_and_not_stored(store, key):
    with pytest.raises(NotFoundError):
        store.operations.require(key)
    with pytest.raises(StoreError, match="cannot be an id"):
        store.operations.put(operation("x").model_copy(update={"id": key}))


def test_newer_and_damaged_records_are_refused_by_name(store):
    document, documents = document_of(operation("one")), store.operations._documents
    documents.put("operations", "one", document | {"format_version": 2, "new": 1})
    with pytest.raises(StoreError, match=r"operations/one is in a newer format \(2\)"):
        store.operations.get("one")
    documents.put("operations", "one", document | {"state": "odd"})
    with pytest.raises(DamagedError, match="operations/one is damaged"):
        store.operations.find()


def test_a_query_without_an_index_is_refused(store):
    with pytest.raises(LookupError, match="INDEXES"):
        store.operations.find(order_by="started")
    with pytest.raises(LookupError, match="INDEXES"):
        store.ledger.total("trials.count", {"command": "sweep"})


def test_a_seal_on_5000_symbols_fits_and_too_much_is_refused(store):
    chance = random.Random(0)
    probes = [
        Probe(timeframe=timeframe, start=1_500_000_000, moves="".join(chance.choices("-=+", k=96)))
        for timeframe in ("1d", "5m")
        for _ in range(5_000)
    ]
    large = seal(symbols=[f"{chance.getrandbits(32):X}.TO" for _ in range(5_000)], probes=probes)
    store.seals.put(large)
    for symbol in (chance.randbytes(600_000).hex(), "x" * 16_000_000):
        with pytest.raises(StoreError, match=r"seals/seal was not stored: it is [\d.]+ MB"):
            store.seals.put(large.but(symbols=[symbol]))
    assert store.seals.require("seal") == large


def test_every_collection_is_copied_and_backed_up():
    with open_store(read_settings()) as store:
        held = {value._name for value in vars(store).values() if isinstance(value, Collection)}
    assert sorted(held) == sorted(COLLECTIONS)


WRITER = """
import sys
from alphasieve.firestore.store import open_store
from alphasieve.schemas.settings import read_settings
from tests.firestore.records import entry, look, seal

print(flush=True)
sys.stdin.read()
won = 0
with open_store(read_settings()) as store:
    store.seals.create(seal())
    for number in range(100):
        won += store.ledger.create(entry(str(number)))
        store.seals.update("seal", lambda old: old.but(looks=(*old.looks, look(number))))
print(won)
"""


def test_two_processes_share_a_new_embedded_store(pytestconfig):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": pytestconfig.rootpath}
    command = [sys.executable, "-c", WRITER]
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
        for writer in (one, two):
            writer.stdout.readline()
        for writer in (one, two):
            writer.stdin.close()
        assert sum(int(writer.stdout.read()) for writer in (one, two)) == 100
    with open_store(read_settings()) as store:
        assert len(store.seals.require("seal").looks) == 200
        assert store.ledger.total("trials.count", {"seal": "seal"}) == 100


def test_a_locked_embedded_store_is_a_passing_fault(home, monkeypatch):
    monkeypatch.setattr("alphasieve.firestore.sqlite._WAIT_SECONDS", 0.05)
    with open_store(read_settings()) as store:
        with closing(sqlite3.connect(home / "store.sqlite")) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreUnavailableError, match="locked"):
                store.seals.put(seal())
        assert store.seals.create(seal())


def test_a_foreign_or_newer_file_is_refused_and_left_alone(home, cli):
    home.mkdir()
    with closing(sqlite3.connect(home / "store.sqlite")) as other:
        other.execute("PRAGMA user_version = 2")
    assert "newer Alphasieve (layout 2)" in cli("operations", "list").err
    (home / "store.sqlite").write_text("my notes " * 100)
    assert "is damaged" in cli("operations", "list").err
    assert (home / "store.sqlite").read_text() == "my notes " * 100


def test_the_embedded_store_imports_no_google_client():
    script = (
        "import sys; from alphasieve.firestore import store; import alphasieve.services.datasets\n"
        "with store.open_store(store.Settings()): pass\n"
        "print([m for m in ('google.api_core', 'grpc', 'pyarrow', 'pandas') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
