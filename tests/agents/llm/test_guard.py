import asyncio
import json
import traceback
from types import SimpleNamespace

import pytest

from alphasieve.agents.llm.failures import LlmOutageError, _words
from alphasieve.schemas.errors import LlmError
from tests.agents.llm.asking import CALM, ask, spent
from tests.loopback import KEY, Hang, Raw, Reply, Status, serving


async def test_the_model_gets_the_prompt_and_nothing_else_of_the_session(server):
    answered = await ask(server, f"<think>Hmm.</think>Sure:\n```json\n{json.dumps(CALM)}\n```")
    assert (answered.word, answered.notes) == ("calm", [])
    (request,) = server.requests
    assert request.instruction.startswith("Name {the} mood.")
    assert request.message == "VIX is {low}."
    assert request.schema["properties"].keys() == {"word", "sure"}


async def test_empty_truncated_and_refused_replies_are_sent_back(server):
    stale = json.dumps({"word": "stale"})
    answered = await ask(server, "", Reply(stale, "truncated"), Reply("", "refused"), CALM)
    assert answered.word == "calm"
    _, after_empty, after_truncated, after_refused = server.requests
    assert "The reply was empty." in after_empty.message
    assert "truncated at 8,192 tokens" in after_truncated.message
    assert "refused (SAFETY)" in after_refused.message
    assert (after_empty.max_tokens, after_truncated.max_tokens) == (8_192, 32_000)
    assert spent().calls == 4


async def test_a_refusal_is_not_used_even_if_it_holds_an_answer(claude):
    assert (await ask(claude, Reply('{"word": "stale"}', "refused"), CALM)).word == "calm"


async def test_a_repair_shows_the_reply_and_its_exact_errors(claude):
    answered = await ask(claude, {"word": 3}, CALM)
    repair = claude.requests[1].message
    assert repair.startswith("VIX is {low}.")
    assert '{"word": 3}' in repair
    assert "- word: Input should be a valid string." in repair
    assert answered.notes == ["Sent back: word: Input should be a valid string."]


async def test_repairs_are_bounded(claude):
    with pytest.raises(LlmError, match=r"(?s)no usable reply in 4 attempts.*holds no JSON") as end:
        await ask(claude, "I would rather not.")
    assert len(claude.requests) == 4
    assert not isinstance(end.value, LlmOutageError)


async def test_busy_and_dropped_calls_are_retried(server):
    answered = await ask(server, Status(429), Status(529), Status(503), Hang(drop=True), CALM)
    assert answered.word == "calm"
    assert ["HTTP 429" in answered.notes[0], "HTTP 529" in answered.notes[1]] == [True, True]
    assert len(server.requests) == 5
    assert spent().calls == 2  # the dropped call may have been billed


async def test_waits_double_and_follow_retry_after_until_the_retries_end(claude, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setenv("ALPHASIEVE_LLM_BACKOFF", "1")
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: (waits.append(seconds), sleep(0))[1])
    with pytest.raises(LlmOutageError, match=r"HTTP 529 \(Overloaded\)\. Gave up after 5 attempts"):
        await ask(claude, Status(429, headers={"retry-after": 7}), Status(529, "Overloaded"))
    told, *doubling = filter(None, waits)
    assert told == 7
    assert all(0.75 * most <= wait <= most for wait, most in zip(doubling, (2, 4, 8), strict=True))
    assert spent() is None


async def test_a_long_retry_after_is_reported_and_not_waited_for(claude):
    with pytest.raises(LlmOutageError, match="try again in 3600 seconds"):
        await ask(claude, Status(429, headers={"retry-after": 3600}))


def over_quota(quota):
    """Gemini's refusal, which names a short wait even when the quota lasts a day."""
    failure = {"@type": "google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]}
    wait = {"@type": "google.rpc.RetryInfo", "retryDelay": "75s"}
    return Status(429, "You exceeded your current quota", details={"details": [failure, wait]})


async def test_gemini_names_its_wait_in_the_body(monkeypatch):
    with serving("gemini", monkeypatch) as server, pytest.raises(LlmOutageError, match="in 75 s"):
        await ask(server, over_quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"))


@pytest.mark.parametrize(
    ("vendor", "refusal"),
    [
        ("gemini", over_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier")),
        ("openai", Status(429, "You exceeded your quota", details={"code": "insufficient_quota"})),
    ],
)
async def test_a_spent_quota_is_final(vendor, refusal, monkeypatch):
    with serving(vendor, monkeypatch) as server, pytest.raises(LlmError, match="is spent") as e:
        await ask(server, refusal)
    assert (isinstance(e.value, LlmOutageError), len(server.requests)) == (False, 1)


async def test_a_longer_reply_is_given_longer_to_arrive(claude, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_LLM_TIMEOUT", "1")
    monkeypatch.setenv("ALPHASIEVE_LLM_MAX_TOKENS", "12288")
    monkeypatch.setenv("ALPHASIEVE_LLM_RETRIES", "0")
    with pytest.raises(LlmOutageError, match=r"no reply in 1\.5 seconds"):
        await ask(claude, Reply("{", "truncated"), Hang())


async def test_a_time_out_is_retried_and_then_named(server, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_LLM_TIMEOUT", "0.05")
    monkeypatch.setenv("ALPHASIEVE_LLM_RETRIES", "1")
    with pytest.raises(LlmOutageError, match=r"timed out.*ALPHASIEVE_LLM_TIMEOUT.*2 attempts"):
        await ask(server, Hang())
    assert spent().calls == 2


async def test_a_server_that_is_down_names_its_variable_and_costs_nothing(server, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_LLM_RETRIES", "0")
    server.shutdown()
    server.server_close()
    with pytest.raises(LlmOutageError, match=server.vendor.url_variable):
        await ask(server, CALM)
    assert spent() is None


async def test_a_wrong_key_names_its_variable_and_shows_nowhere(server, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    wrong = KEY.upper()
    monkeypatch.setenv(server.vendor.key_variable, wrong)
    with pytest.raises(LlmError, match=f"Check the key in {server.vendor.key_variable}") as end:
        await ask(server, CALM)
    assert not isinstance(end.value, LlmOutageError)
    assert wrong not in "".join(traceback.format_exception(end.value)) + caplog.text


async def test_a_web_page_in_place_of_a_reply_names_the_url(server):
    with pytest.raises(LlmError, match=f"API's format.*{server.vendor.url_variable}"):
        await ask(server, Raw("<html>Sign in</html>", "text/html"))


@pytest.mark.parametrize(("status", "words"), [(400, "credit is too low"), (404, "model's name")])
async def test_other_errors_are_not_retried(claude, status, words):
    with pytest.raises(LlmError, match=words):
        await ask(claude, Status(status, "credit is too low"))
    assert len(claude.requests) == 1


async def test_a_server_without_structured_output_is_asked_without_it(openai):
    answered = await ask(openai, Status(400, "This response_format is unavailable"), CALM)
    assert [bool(request.schema) for request in openai.requests] == [True, False]
    assert "without a schema" in answered.notes[0]


async def test_a_prompt_that_gemini_blocks_is_a_refusal(monkeypatch):
    with serving("gemini", monkeypatch) as gemini, pytest.raises(LlmError, match="refused"):
        await ask(gemini, Raw('{"promptFeedback": {"blockReason": "OTHER"}}'), most_calls=1)


@pytest.mark.parametrize("reply", ["nonsense", Status(429)])
async def test_a_cap_on_calls_counts_repairs_and_retries(claude, reply):
    with pytest.raises(LlmError):
        await ask(claude, reply, most_calls=2)
    assert len(claude.requests) == 2


def test_a_key_is_masked_whatever_touches_it():
    model = SimpleNamespace(key="sk-secret-123")
    assert _words("Bearer%20sk-secret-123", model) == "Bearer%20[key]"
