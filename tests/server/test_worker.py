from datetime import timedelta

import pytest

from alphasieve.firestore.sqlite import SqliteDocuments
from alphasieve.schemas.errors import StoreError, TransientError
from alphasieve.schemas.operation import Claim
from alphasieve.schemas.record import now
from alphasieve.tools.datasets.sources import open_market
from tests.loopback import Status, replies
from tests.server.pushing import CHEAP, key_of, push, wait_for
from tests.tools.datasets.vendors.conftest import _no_waiting, loopback  # noqa: F401
from tests.tools.datasets.vendors.test_eodhd import api  # noqa: F401


def test_a_message_has_one_effect_however_often_it_comes(serve, store, llm, meanwhile):
    request = {"model": llm.model}
    clients = [serve(models=[llm.model]) for _ in range(2)]
    answers = [meanwhile(push, client, request) for client in clients * 4]
    wait_for(lambda: llm.asked("assessor"))
    assert not any(answer.done() for answer in answers)
    llm.go.set()
    assert [answer.result() for answer in answers] == [204] * 8
    assert push(clients[0], request) == 204
    assert [asked.agent for asked in llm.requests] == ["designer", "assessor"]
    assert len(store.experiments_of(key_of(request))) == 1


def test_messages_are_one_only_if_they_share_a_key(serve, cli):
    client = serve()
    for message_id in "12":
        assert push(client, CHEAP, message_id) == 204
    for message_id in "34":
        assert push(client, CHEAP, message_id, idempotency_key="monday") == 204
    assert len(cli("experiments", "list", "--json").json) == 3


def test_a_live_worker_keeps_its_lease_and_its_slot(serve, store, llm, meanwhile):
    request = {"model": llm.model}
    client = serve(models=[llm.model], concurrency=1, lease=3)
    first = meanwhile(push, client, request)
    wait_for(lambda: llm.asked("assessor"))
    duplicate, another = meanwhile(push, serve(lease=3), request), meanwhile(push, client, {}, "2")
    assert (duplicate.result(), another.result()) == (409, 429)
    llm.go.set()
    assert first.result() == 204
    assert len(llm.asked("assessor")) == 1


def test_a_dead_workers_lease_is_waited_out(serve, store):
    expires = now() + timedelta(seconds=0.6)
    store.claims.put(Claim(id=key_of(CHEAP), holder="dead", expires=expires))
    assert push(serve(), CHEAP) == 204
    assert store.operations.require(key_of(CHEAP)).started > expires


def test_work_that_completed_under_a_dead_worker_is_not_run_again(serve, store):
    client = serve()
    assert push(client, CHEAP) == 204
    completed = store.operations.require(key_of(CHEAP))
    store.claims.put(Claim(id=key_of(CHEAP), holder="dead", expires=now()))
    assert push(client, CHEAP) == 204
    assert store.operations.require(key_of(CHEAP)) == completed


def test_a_worker_whose_lease_is_taken_stops_and_leaves_the_claim(serve, store, llm, meanwhile):
    request = {"model": llm.model}
    answer = meanwhile(push, serve(models=[llm.model], lease=3), request)
    wait_for(lambda: llm.asked("assessor"))
    taken = store.claims.update(key_of(request), lambda claim: claim.but(holder="another"))
    assert answer.result() == 503
    assert store.claims.require(taken.id) == taken
    assert store.experiments_of(taken.id) == []


def test_a_worker_that_cannot_renew_stops_before_its_lease_ends(
    serve, store, llm, meanwhile, monkeypatch
):
    request, replace = {"model": llm.model}, SqliteDocuments.replace

    def cut_off(documents, collection, *rest):
        if collection == "claims":
            raise StoreError("cut off")
        return replace(documents, collection, *rest)

    client = serve(models=[llm.model], lease=3)
    answer = meanwhile(push, client, request)
    wait_for(lambda: llm.asked("assessor"))
    with monkeypatch.context() as outage:
        outage.setattr(SqliteDocuments, "replace", cut_off)
        assert answer.result() == 503
    stopped = store.operations.require(key_of(request))
    assert stopped.state == "interrupted"
    assert stopped.finished < store.claims.require(stopped.id).expires
    llm.go.set()
    assert push(client, request) == 204
    assert len(llm.asked("designer")) == 1


@pytest.mark.parametrize("task", [{"task": "research"}, {"task": "campaign", "cycles": 1}])
def test_a_models_outage_is_not_acknowledged(serve, store, llm, task):
    request = task | {"model": llm.model}
    client = serve(models=[llm.model])
    llm.go.set()
    llm.script("designer", Status(503))
    assert push(client, request) == 503
    assert store.operations.require(key_of(request)).state == "interrupted"
    llm.script("designer", replies.design())
    assert push(client, request) == 204
    assert store.operations.require(key_of(request)).state == "completed"


def test_a_lasting_fault_is_acknowledged_and_not_tried_again(serve, store):
    request = {"strategy": {"name": "typo", "logic": {"entry": "clsoe > 1"}}}
    client = serve()
    assert push(client, request) == 204
    failed = store.operations.require(key_of(request))
    assert (failed.state, failed.task) == ("failed", "research")
    assert "clsoe" in failed.error
    assert push(client, request) == 204
    assert store.operations.require(failed.id) == failed


def test_nothing_is_acknowledged_that_could_not_be_recorded(serve, home):
    client = serve()
    home.write_text("a file where the store's folder should be")
    assert [push(client, CHEAP), push(client, b"garbage")] == [503, 503]
    assert client.get("/health").status_code == 200
    home.unlink()
    assert [push(client, CHEAP), push(client, b"garbage")] == [204, 204]


def test_a_slice_is_acknowledged_only_once_its_sequel_is_published(serve, store):
    sent = []

    def publish(message):
        sent.append(message)
        if len(sent) == 1:
            raise TransientError("Pub/Sub is down.")

    assert push(serve(slice_=0), CHEAP) == 503
    client = serve(slice_=0, publish=publish)
    assert [push(client, CHEAP), push(client, CHEAP)] == [503, 204]
    assert push(serve(), sent[-1].data, "2", idempotency_key=sent[-1].origin) == 204
    assert store.operations.require(key_of(CHEAP)).state == "completed"


def test_slices_that_get_nowhere_come_to_an_end(serve, store):
    client = serve(slice_=0)
    assert [push(client, CHEAP) for _ in range(5)] == [503] * 4 + [204]
    assert "longer than a slice" in store.operations.require(key_of(CHEAP)).error


def test_refresh_comes_first_and_an_outage_of_the_vendor_passes(serve, store, cli, home, api):  # noqa: F811
    all_days, api.days = api.days, api.days[:-5]
    assert cli("data", "fetch", "mine", "--vendor", "eodhd", "--symbols", "AAA").code == 0
    request = {"exchanges": ["NYSE"], "data": "mine", "refresh": True}
    client, api.days, api.statuses = serve(), all_days, [500] * 4
    assert push(client, request) == 503
    assert store.operations.require(key_of(request)).state == "interrupted"
    assert push(client, request) == 204
    assert open_market("mine", home).rows == len(all_days)
    api.statuses = [401]
    assert push(client, request, "2") == 204
    assert "Nothing was fetched" in store.operations.require(key_of(request, "2")).error


def test_data_with_no_vendor_cannot_be_refreshed(serve, store):
    request = CHEAP | {"refresh": True}
    assert push(serve(), request) == 204
    assert "sample is built in" in store.operations.require(key_of(request)).error
