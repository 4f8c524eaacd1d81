"""The indexes, against what real runs ask of Firestore."""

import json
import re
from collections import Counter

import pytest

from alphasieve.firestore.documents import Query
from alphasieve.firestore.indexes import INDEXES, definitions
from alphasieve.firestore.store import open_store
from alphasieve.holdout.market_seal import find_seal
from alphasieve.schemas.settings import read_settings
from alphasieve.services.memory import recall, trace_of
from alphasieve.tools.datasets.sources import open_market
from tests.loopback import serving
from tests.loopback.replies import ASSESSMENT, design


@pytest.fixture
def shipped(pytestconfig):
    return json.loads((pytestconfig.rootpath / "deploy/firestore.indexes.json").read_text())


@pytest.fixture
def wire(firestore, monkeypatch):
    """The shape of each query as it is sent, and a count of the documents that come back."""
    from google.cloud.firestore_v1.services.firestore import FirestoreClient

    shapes, reads = set(), Counter()

    def spy(method, note):
        real = getattr(FirestoreClient, method)

        def call(client, request, **options):
            note(request)
            for reply in real(client, request=request, **options):
                reads["documents"] += bool(
                    getattr(reply, "document", None) or getattr(reply, "found", None)
                )
                yield reply

        monkeypatch.setattr(FirestoreClient, method, call)

    def shape(query, last):
        filters = query.where.composite_filter.filters or [query.where] * bool(query.where)
        equal = frozenset(f.field_filter.field.field_path for f in filters)
        shapes.add((query.from_[0].collection_id, equal, last))

    def ordered(request):
        query = request["structured_query"]
        shape(query, (query.order_by[0].field.field_path, query.order_by[0].direction.name))

    def summed(request):
        query = request["structured_aggregation_query"]
        shape(query.structured_query, (query.aggregations[0].sum.field.field_path, "ASCENDING"))

    spy("run_query", ordered)
    spy("run_aggregation_query", summed)
    spy("batch_get_documents", lambda _: None)
    return shapes, reads


def run(cli, *arguments):
    outcome = cli(*arguments, "--json")
    assert outcome.code == 0, outcome.err
    return outcome.json


def test_the_shipped_definitions_are_up_to_date(shipped):
    assert shipped == definitions(), "see alphasieve/firestore/indexes.py for how to write them"


def test_the_rules_allow_nothing(pytestconfig):
    rules = (pytestconfig.rootpath / "deploy/firestore.rules").read_text()
    assert re.findall(r"allow (.*);", rules) == ["read, write: if false"]
    assert "match /{document=**}" in rules


def test_real_runs_need_exactly_the_shipped_indexes(cli, wire, bucket, shipped, monkeypatch):
    """The emulator serves any query, so production's rule is applied here."""
    campaign = run(cli, "campaign", "--cycles", 2)
    assert run(cli, "experiments", "list") == campaign["experiments"][::-1]
    monkeypatch.setenv("ALPHASIEVE_DAILY_CAP", "10")
    with serving("claude", monkeypatch) as server:
        server.script("designer", design())
        server.script("assessor", ASSESSMENT)
        run(cli, "research", "--model", "sonnet", "--budget", 5)
    watchlist = run(cli, "watchlist", "--exchanges", "NASDAQ")
    assert run(cli, "watchlists", "list") == [watchlist]
    assert len(run(cli, "operations", "list")) == 3

    composite = set()
    for index in shipped["indexes"]:
        *equal, last = ((field["fieldPath"], field["order"]) for field in index["fields"])
        composite.add((index["collectionGroup"], frozenset(path for path, _ in equal), last))
    shapes, _ = wire
    assert not [s for s in shapes if s[2] == ("__name__", "DESCENDING")]
    assert {s for s in shapes if s[1] and s[2][0] != "__name__"} == composite


@pytest.mark.parametrize("index", INDEXES, ids=lambda i: "-".join([i.collection, *i.fields]))
def test_the_embedded_store_neither_scans_nor_sorts(index):
    with open_store(read_settings()) as store:
        documents, statements = store.seals._documents, []
        documents._connection.set_trace_callback(statements.append)
        equal = dict.fromkeys(index.equal, "x")
        if index.use == "sum":
            documents.total(index.collection, index.by, equal)
        else:
            descending = index.use == "descending"
            documents.find(Query(index.collection, equal, index.by, descending, 5))
        [plan] = documents._connection.execute("EXPLAIN QUERY PLAN " + statements[0]).fetchall()
    assert f"INDEX {index.collection} by {' '.join(index.fields)} (" in plan[-1]


def test_reads_do_not_grow_with_the_store(cli, wire, home, monkeypatch):
    for name, limit in {"_LATEST": 4, "_BEST": 2, "_HYPOTHESES": 1}.items():
        monkeypatch.setattr(f"alphasieve.services.memory.{name}", limit)
    monkeypatch.setattr("alphasieve.services.queries._PAGE", 3)
    run(cli, "campaign", "--cycles", 1)
    (_, reads), counts = wire, []
    with open_store(read_settings()) as store:
        [campaign], [model], [tried] = (
            c.find() for c in (store.campaigns, store.experiments, store.ledger)
        )
        for numbers in (range(6), range(6, 30)):
            for number in numbers:
                store.experiments.put(model.but(id=str(number), score=number))
                store.ledger.put(tried.but(id=str(number)))
            reads.clear()
            trials = find_seal(store, open_market("sample", home)).trials()
            trace_of(store, campaign.scenario, trials, recall(store, campaign.scenario))
            run(cli, "experiments", "list", "--limit", 3, "--after", model.id)
            counts.append(reads["documents"])
    assert trials.count == 31 * tried.trials.count
    assert counts == [1 + 4 + 2 + 1 + 2 + 3] * 2
