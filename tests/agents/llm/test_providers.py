import re
import subprocess
import sys

import pytest

from alphasieve.agents.models import choose_model
from alphasieve.schemas.errors import LlmError, UsageError
from alphasieve.schemas.settings import read_settings
from tests.loopback import VENDORS


def test_a_whole_cycle_passes_through_the_real_sdk(server, research):
    outcome = research("Buy dips.", model=server.model)
    assert outcome.code == 0, outcome.err
    experiment = outcome.json["experiment"]
    assert experiment["source"] == experiment["assessment"]["source"] == server.vendor.id
    assert experiment["backtest_result"]["total_trades"] > 0
    assert experiment["idea"]["hypothesis"] == "Oversold markets bounce."
    assert experiment["assessment"]["observations"] == ["The result rests on few episodes."]
    assert [request.agent for request in server.requests] == ["designer", "assessor"]
    assert all(request.schema for request in server.requests)
    assert (experiment["usage"]["calls"], experiment["usage"]["output_tokens"]) == (2, 400)
    assert "short_entry" not in outcome.err


def test_the_designer_and_the_assessor_can_differ(claude, openai, research):
    experiment = research("--assessor-model", openai.model, model="haiku").json["experiment"]
    assert [(r.agent, r.model) for r in claude.requests] == [("designer", "claude-haiku-5-5")]
    assert [(r.agent, r.model) for r in openai.requests] == [("assessor", "local-model")]
    assert experiment["assessment"]["source"] == openai.model


@pytest.mark.parametrize("vendor", VENDORS.values(), ids=VENDORS)
def test_a_missing_key_names_its_variable_before_any_work(vendor, research):
    outcome = research("--assessor-model", vendor.model, model="search")
    assert (outcome.code, outcome.json["status"]) == (1, "failed")
    assert vendor.key_variable in outcome.err
    assert "validation from" not in outcome.err


def test_a_key_is_trimmed_and_one_that_cannot_be_sent_is_not_quoted(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", " secret\n")
    model = choose_model("opus", read_settings())
    assert model.key == "secret"
    assert "secret" not in repr(model)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret\nrest")
    with pytest.raises(LlmError, match="ANTHROPIC_API_KEY holds a line break") as end:
        choose_model("opus", read_settings())
    assert "secret" not in str(end.value)


@pytest.mark.parametrize("name", ["gpt-5", "sonet", "openai:", "claude"])
def test_an_unknown_model_is_bad_usage(name, research):
    outcome = research(model=name)
    assert outcome.code == 2
    assert "opus, sonnet, haiku, gemini" in outcome.err


def test_a_missing_extra_is_named(openai, research, monkeypatch):
    monkeypatch.setattr("alphasieve.agents.models.find_spec", lambda _: None)
    assert "alphasieve[openai]" in research(model=openai.model).err


def test_a_model_with_no_price_runs_under_a_budget_only_once_it_is_priced(
    openai, research, monkeypatch
):
    outcome = research("--budget", 1, model=openai.model)
    assert (outcome.code, openai.requests) == (2, [])
    monkeypatch.setenv("ALPHASIEVE_MODELS", re.search(r"ALPHASIEVE_MODELS='(.*)'", outcome.err)[1])
    assert research("--budget", 0, model=openai.model).json["experiment"]["usage"]["cost_usd"] == 0


def test_a_name_can_be_pointed_at_another_id(claude, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_MODELS", '{"sonnet": "claude-opus-5-5"}')
    model = choose_model("Sonnet", read_settings())
    assert (model.id, model.price.output) == ("claude-opus-5-5", 20)


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ("sonnet=x", "Expecting value"),
        ("[]", "dictionary"),
        ('{"a": {"input": 1}}', "output: Field"),
    ],
)
def test_a_broken_table_of_models_is_named(table, fault, monkeypatch):
    monkeypatch.setenv("ALPHASIEVE_MODELS", table)
    with pytest.raises(UsageError, match=f"ALPHASIEVE_MODELS.*{fault}"):
        read_settings()


def test_a_process_imports_models_only_when_named_and_fails_without_a_traceback(openai, home):
    program = """
import os, sys
from alphasieve.cli.app import main
try:
    main(["research"])
except SystemExit:
    ours = ("anthropic", "openai", "alphasieve.agents.llm", "alphasieve.prompts")
    print("imported:", [name for name in ours if name in sys.modules])
os.environ["OPENAI_API_KEY"] = "a-wrong-key"
main(["research", "--model", "openai:local-model"])
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "imported: []" in ended.stdout
    assert ended.returncode == 1
    assert ended.stderr.splitlines()[-1].endswith("Check the key in OPENAI_API_KEY.")
    assert "Traceback" not in ended.stderr
    assert "a-wrong-key" not in ended.stderr
    assert not any(b"a-wrong-key" in path.read_bytes() for path in home.glob("store.sqlite*"))
