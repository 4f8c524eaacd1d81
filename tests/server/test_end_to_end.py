"""From Google's Pub/Sub emulator, through the server, to Google's Firestore emulator."""

from alphasieve.server.attempt import Attempt
from alphasieve.server.pubsub import Topic
from benchmarks.faults import fault_run
from tests.server.pushing import key_of, stored, subscription, topic_of, wait_for


def finished(store, key):
    wait_for(lambda: (claim := store.claims.get(key)) and claim.finished)
    operation = store.operations.require(key)
    assert operation.state == "completed", operation.error
    return operation


def test_published_requests_are_read_back_from_firestore(firestore, pubsub, serve, cli, home):
    research = {"task": "research", "brief": "momentum", "data": "sample", "model": "search"}
    watchlist = {"exchanges": ["NASDAQ", "TSX"]}
    with subscription(pubsub, serve().base_url.port) as publish, stored() as store:
        keys = [key_of(request, publish(request)) for request in (research, watchlist)]
        _, operation = (finished(store, key) for key in keys)
        document = store.watchlists.require(operation.result or operation.id)
    [experiment] = cli("experiments", "list", "--json").json
    assert (experiment["operation_id"], experiment["context"]["brief"]) == (keys[0], "momentum")
    assert set(document.exchanges_scanned) == {"NASDAQ", "TSX"}
    assert not (home / "store.sqlite").exists()


def test_a_campaign_outlasts_the_dead_letter_limit_and_equals_an_unbroken_one(
    firestore, pubsub, serve, cli, monkeypatch, tmp_path
):
    request, attempts, sequels = {"task": "campaign", "cycles": 16}, 5, []
    with monkeypatch.context() as local:
        local.setenv("ALPHASIEVE_STORE", "sqlite")
        local.setenv("ALPHASIEVE_HOME", str(tmp_path / "unbroken"))
        unbroken = cli("campaign", "--cycles", 16, "--json").json
    topic = Topic(topic_of(pubsub))

    def publish_sequel(message):
        sequels.append(message)
        topic.publish(message)

    def past_two_more(attempt):
        return len(attempt.store.experiments_of(attempt.lease.claim.id)) >= 2 * len(sequels) + 2

    # Slices end by the work done and not by the clock, so that their number is not down to luck.
    monkeypatch.setattr(Attempt, "_must_stop", past_two_more)
    port = serve(publish=publish_sequel).base_url.port
    with subscription(pubsub, port, attempts) as publish, stored() as store:
        key = key_of(request, publish(request))
        finished(store, key)
        sliced = store.experiments_of(key)
        assert store.campaigns.require(key).conclusion.verdict == unbroken["verdict"]
    assert len(sequels) > attempts
    for field in ("strategy", "training_result", "backtest_result"):
        expected = [experiment[field] for experiment in unbroken["experiments"]]
        assert [experiment.model_dump(mode="json")[field] for experiment in sliced] == expected


def test_every_request_has_one_result_through_a_kill_and_an_outage(firestore, pubsub):
    counts = fault_run(pubsub, messages=12, kills=1, outage_seconds=3, lease_seconds=3)
    assert counts["requests with exactly one result"] == 12
    assert counts["results that no request accounts for"] == 0
