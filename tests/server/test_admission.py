import json

import pytest

from alphasieve.schemas.requests import CampaignRequest, ResearchRequest, WatchlistRequest
from alphasieve.server.admission import FIELDS
from tests.markets import walk
from tests.server.pushing import CHEAP, RULE, key_of, push


def refusal(client, store, request, message_id="1"):
    """It is acknowledged and recorded, and nothing else comes of it."""
    assert push(client, request, message_id) == 204
    operation = store.operations.require(key_of(request, message_id))
    assert (operation.state, operation.request) == ("failed", {})
    assert store.experiments_of(operation.id) == []
    return operation.error


def test_requests_that_can_never_succeed_are_recorded_and_acknowledged(serve, store):
    client = serve()
    for request, words in [
        (b"", "not a JSON object"),
        (b"find me a trend", "not a JSON object"),
        (b"[1]", "not a JSON object"),
        (b"\xff\xfe{}", "not a JSON object"),
        (b'{"brief": "\\ud800"}', "not a JSON object"),
        (b'{"brief": ' + b"[" * 50_000, "not a JSON object"),
        (b'{"budget": NaN}', "budget"),
        ({"task": "confirm", "strategy": RULE}, "cannot have the task 'confirm'"),
        ({"task": ["research"]}, "cannot have the task"),
        ({"task": "campaign", "cycles": 10**9}, "cycles"),
        ({"cycles": 3}, "cannot have 'cycles'"),
        ({"refresh": "yes"}, "refresh: Input should be a valid boolean"),
        ({"data": "absent"}, "no stored dataset 'absent'"),
        ({"data": {"close": [1]}}, "data"),
    ]:
        assert words in refusal(client, store, request), request


def test_no_field_reaches_a_file(serve, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk(bars=900).to_csv("prices.csv", index=False)
    (tmp_path / "gates.json").write_text('{"min_accuracy": 0}')
    (tmp_path / "rule.json").write_text(json.dumps(RULE))
    client = serve()
    for request, words in [
        ({"data": "prices.csv"}, "no stored dataset"),
        ({"data": "./prices.csv"}, "never a path or a URL"),
        ({"data": str(tmp_path / "prices.csv")}, "never a path or a URL"),
        ({"data": "."}, "never a path or a URL"),
        ({"exchanges": ["NYSE"], "data": "./prices.csv"}, "never a path or a URL"),
        ({"gates": "gates.json"}, "gates: Input should be"),
        ({"strategy": "rule.json"}, "strategy: Input should be"),
    ]:
        assert words in refusal(client, store, request), request


def test_a_url_is_not_repeated(serve, store):
    error = refusal(serve(), store, {"data": "http://me:hunter2@127.0.0.1/prices.csv"})
    assert "never a path or a URL" in error
    assert "hunter2" not in error


def test_every_field_that_is_not_listed_is_refused(serve, store):
    client, refused = serve(), set()
    for kind in (ResearchRequest, CampaignRequest, WatchlistRequest):
        task = kind.model_fields["task"].default
        assert FIELDS[task] <= set(kind.model_fields)
        for name in set(kind.model_fields) - FIELDS[task]:
            assert f"cannot have '{name}'" in refusal(client, store, {"task": task, name: "x"})
            refused.add(name)
    assert refused >= {"resume", "scheduler", "engine_env", "workers"}


def test_only_the_operators_models_are_paid_for(serve, store, llm):
    llm.go.set()
    client = serve()
    for field in ("model", "assessor_model"):
        assert "--allow-model" in refusal(client, store, {field: llm.model})
    assert llm.requests == []
    assert push(serve(models=[llm.model]), {"model": llm.model}, "2") == 204
    assert store.operations.require(key_of({"model": llm.model}, "2")).state == "completed"


@pytest.mark.parametrize("asked", [{}, {"budget": None}, {"budget": 0}])
def test_the_servers_budget_holds(serve, store, llm, monkeypatch, asked):
    monkeypatch.setenv("ALPHASIEVE_BUDGET", "0.000001")
    monkeypatch.setenv("ALPHASIEVE_MODEL", llm.model)
    client = serve()
    assert "above this server's $1e-06" in refusal(client, store, {"budget": 100})
    assert push(client, asked) == 204
    assert store.operations.require(key_of(asked)).error_type == "BudgetError"
    assert llm.requests == []


def test_a_stored_dataset_is_named(serve, store, cli, tmp_path):
    walk(bars=1500).to_csv(tmp_path / "prices.csv", index=False)
    assert cli("data", "add", tmp_path / "prices.csv", "--name", "mine").code == 0
    request = CHEAP | {"data": "mine", "gates": {"min_win_rate": 0}, "resume": None}
    assert push(serve(), request) == 204
    [experiment] = store.experiments_of(key_of(request))
    assert experiment.context.dataset == "mine"
