import asyncio
import json
from datetime import timedelta

import pytest

from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.firestore.store import open_store
from alphasieve.schemas.errors import BudgetError
from alphasieve.schemas.settings import read_settings
from tests.agents.llm.asking import CALM, ask, spent
from tests.loopback import Hang, Raw, Reply

LONGEST = Reply(json.dumps(CALM), output=8_192)  # $0.08392 on Sonnet
MOST = 0.086  # just over what a call to Sonnet is held for


async def test_cached_and_thinking_tokens_are_priced(server, monkeypatch):
    prices = {server.vendor.id: {"input": 2, "output": 10, "cached": 0.5}}
    monkeypatch.setenv("ALPHASIEVE_MODELS", json.dumps(prices))
    await ask(server, Reply(json.dumps(CALM), fresh=100, cached=4_000, output=30, thinking=70))
    usage = spent()
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (4_100, 4_000, 100)
    assert usage.cost_usd == pytest.approx(0.0002 + 0.002 + 0.001)


async def test_claude_is_told_what_to_cache_and_charges_more_to_write_it(claude):
    await ask(claude, Reply(json.dumps(CALM), fresh=0, written=1_000, output=0))
    assert claude.requests[0].body["system"][-1]["cache_control"] == {"type": "ephemeral"}
    assert spent().cost_usd == pytest.approx(0.0025)


async def test_a_cached_token_costs_sonnet_a_twentieth(claude):
    await ask(claude, Reply(json.dumps(CALM), fresh=0, cached=10_000, output=0))
    assert spent().cost_usd == pytest.approx(0.001)


async def test_a_model_with_no_price_has_no_cost(openai):
    await ask(openai, CALM)
    assert (spent().input_tokens, spent().cost_usd) == (1_000, None)


async def test_a_reply_that_reports_no_usage_counts_as_the_most_it_could_cost(openai, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_MODELS", '{"openai:local-model": {"input": 0, "output": 1}}')
    choice = {"message": {"content": json.dumps(CALM)}, "finish_reason": "stop"}
    await ask(openai, Raw(json.dumps({"choices": [choice]})))
    assert spent().cost_usd == pytest.approx(0.008192)


async def test_a_budget_stops_before_a_repair_that_could_exceed_it(claude):
    with pytest.raises(BudgetError, match=r"\$0.0839 of the budget of \$0.15 is spent"):
        await ask(claude, Reply("nonsense", output=8_192), budget=0.15)
    assert len(claude.requests) == spent().calls == 1


async def test_the_daily_cap_spans_operations_and_a_budget_does_not(claude, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_DAILY_CAP", "0.2")
    monkeypatch.setenv("ALPHASIEVE_BUDGET", "0.1")
    await ask(claude, LONGEST, operation="first")
    with pytest.raises(BudgetError, match="`budget=`"):
        await ask(claude, operation="first")
    await ask(claude, operation="second")
    with pytest.raises(BudgetError, match="ALPHASIEVE_DAILY_CAP"):
        await ask(claude, operation="third")
    assert len(claude.requests) == 2


async def test_calls_at_once_cannot_exceed_a_budget_between_them(claude):
    claude.script("asker", LONGEST)
    asks = [ask(claude, budget=3 * MOST) for _ in range(6)]
    endings = await asyncio.gather(*asks, return_exceptions=True)
    assert sum(isinstance(ending, BudgetError) for ending in endings) == 3
    assert len(claude.requests) == 3
    assert spent().cost_usd <= 3 * MOST


async def test_a_call_waits_for_open_ones_that_may_leave_it_room(claude):
    claude.script("asker", CALM)
    answers = await asyncio.gather(*(ask(claude, budget=1.5 * MOST) for _ in range(3)))
    assert [answered.word for answered in answers] == ["calm"] * 3


async def test_a_cancelled_call_is_counted_and_holds_nothing_open(claude):
    task = asyncio.create_task(ask(claude, Hang()))
    while not claude.requests:
        await asyncio.sleep(0.005)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    with open_store(read_settings()) as store:
        (spend,) = store.spending.find()
    assert spend.state == "settled"
    assert 0.08 < spend.usage.cost_usd < MOST


def test_a_hold_that_a_killed_process_left_counts_as_spent_once_it_is_too_old():
    settings = read_settings()
    with open_store(settings) as store:
        account = SpendingAccount(store, settings, "operation", "purpose", 1)
        left = account.hold("model", 0.7)
        assert account.hold("model", 0.7) is None
        store.spending.put(left.but(at=left.at - timedelta(hours=1)))
        with pytest.raises(BudgetError, match=r"\$0.7000 of the budget"):
            account.hold("model", 0.7)
    assert (spent().calls, spent().cost_usd) == (1, 0.7)
