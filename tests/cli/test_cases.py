"""Small files in the shapes that have misled other tools. Each folder says what is right."""

import json
import shlex
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
# What a message must say, for the cases that describe one in words.
SAID = {
    "adjusted_trade_prices": "adjusted",
    "french_factors": "returns of factors or portfolios, and not prices",
    "high_100x": "the high of ACME.L at 2021-09-08 is about 100 times its open and close",
    "negative_close": "Negative prices",
    "ticks": "single trades, which must be joined into bars first",
}


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_a_case_gives_its_expected_result(cli, monkeypatch, case):
    monkeypatch.chdir(CASES / case)
    expected = json.loads(Path("expected.json").read_text())
    for command in [*expected.get("setup", ()), expected["command"]]:
        outcome = cli(*shlex.split(command)[1:])
        assert outcome.code == (case == "ticks"), outcome.err
    assert SAID.get(case, "") in outcome.out + outcome.err
    assert "no header" not in outcome.out + outcome.err
    if case == "ticks":
        return
    found = outcome.json
    for name in expected.keys() & {"rows", "symbols"}:
        assert found[name] == expected[name]
    if case == "wide_closes":  # its first bar is that of AAA, and another symbol starts earlier
        closes = cli("evaluate", "close", "--data", "closes.csv", "--json").json
        own = next(row for row in closes if row["symbol"] == "AAA")
        found["first"] |= {"time": own["time"], "close": own["value"]}
    for name in expected.keys() & {"first", "last"}:
        assert {key: found[name][key] for key in expected[name]} == expected[name]
    if "values" in expected:
        values = {row["time"]: row["value"] for row in found}
        assert {time: values[time] for time in expected["values"]} == expected["values"]
    if "exit_reasons" in expected:
        assert {t["symbol"]: t["exit_reason"] for t in found["trades"]} == expected["exit_reasons"]
    for name in expected.keys() & {"exit_time", "exit_price", "exit_reason"}:
        assert found["trades"][0][name] == expected[name]
    if "total_return" in expected:
        assert found["metrics"]["total_return"] == pytest.approx(expected["total_return"])
