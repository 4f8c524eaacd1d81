import csv
from importlib.metadata import version
from pathlib import Path

import jsonschema
import pytest
import yaml

import alphasieve
from tests.studies import CROSSOVER, saved

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yaml"))


def test_experiments_are_filtered_compared_and_written_as_csv(cli, tmp_path):
    hostile = saved(tmp_path, CROSSOVER)
    own = cli("research", "=HYPERLINK(1)", "--strategy", hostile, "--json").json["experiment"]["id"]
    campaign = cli("campaign", "RSI", "--cycles", 2, "--json").json["id"]

    def listed(*filters):
        return [e["id"] for e in cli("experiments", "list", *filters, "--json").json]

    assert listed("--source", "user") == [own]
    assert listed("--campaign", campaign) == [f"{campaign}-2", f"{campaign}-1"]
    assert listed("--data", "other") == listed("--status", "gate_rejected_training") == []

    cli("experiments", "list", "--csv", tmp_path / "all.csv")
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[-1]["brief"]) == (3, "'=HYPERLINK(1)")

    compared = cli("experiments", "compare", own, f"{campaign}-1", "--json").json
    assert compared[0]["sharpe"] == pytest.approx(float(rows[-1]["sharpe"]))
    assert "crossover" in cli("experiments", "compare", own, f"{campaign}-1").out


def test_the_schema_takes_the_examples_and_refuses_a_misspelt_key(cli):
    schema = cli("schema").json
    assert EXAMPLES
    for example in EXAMPLES:
        jsonschema.validate(yaml.safe_load(example.read_bytes()), schema)
    with pytest.raises(jsonschema.ValidationError, match="stop_los"):
        jsonschema.validate(CROSSOVER | {"constraints": {"stop_los": 0.02}}, schema)


def test_the_shell_can_complete_commands(cli, monkeypatch):
    monkeypatch.setenv("_ALPHASIEVE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "alphasieve camp")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert cli().out.split() == ["campaign", "campaigns"]


async def test_results_show_in_a_notebook_with_text_as_text():
    shown = (await alphasieve.start_research("<script>rsi</script>"))._repr_html_()
    assert "&lt;script&gt;rsi" in shown
    assert "<script>" not in shown
    assert "<th>Sharpe</th>" in alphasieve.backtest(CROSSOVER, "simulated")._repr_html_()


def test_it_tells_its_version(cli):
    assert cli("--version").out == f"alphasieve {version('alphasieve')}\n"
