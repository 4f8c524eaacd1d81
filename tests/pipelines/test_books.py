"""A book that only resizes its positions is scored, gated and confirmed on its days."""

import numpy as np
import pytest
import yaml

from tests.markets import walk

PAIR = {
    "name": "pair",
    "logic": {"weight": 'where(is_symbol("A"), 0.5, -0.5)', "rebalance": "weekly"},
}


@pytest.fixture
def pair(tmp_path):
    """A drifts away from B, so the pair gains steadily while both legs stay open."""
    bars = walk(["B"], 2_000)
    drifting, noise = bars.assign(symbol="A"), np.random.default_rng(1).normal(0, 0.002, len(bars))
    prices = ["open", "high", "low", "close"]
    drifting[prices] = drifting[prices].mul(np.exp(np.cumsum(0.0004 + noise)), axis=0)
    bars.to_csv(tmp_path / "B.csv", index=False)
    drifting.to_csv(tmp_path / "A.csv", index=False)
    (tmp_path / "pair.yaml").write_text(yaml.safe_dump(PAIR))
    return tmp_path


def test_a_pair_that_is_never_closed_is_confirmed(cli, pair):
    assert not cli("data", "add", pair / "A.csv", pair / "B.csv", "--name", "two").code
    result = cli("confirm", pair / "pair.yaml", "--data", "two", "--json").json
    holdout = result["holdout"]
    assert holdout["metrics"]["total_trades"] == 2
    assert (result["verdict"], holdout["shortfalls"]) == ("confirmed", [])
    assert cli("experiments", "show", result["champion"], "--json").json["score"] > 3


def test_the_win_rate_gate_reads_its_days(cli, pair):
    assert not cli("data", "add", pair / "A.csv", pair / "B.csv", "--name", "two").code
    (pair / "gates.yaml").write_text("min_win_rate: 0.99")
    options = ["--strategy", pair / "pair.yaml", "--data", "two", "--gates", pair / "gates.yaml"]
    experiment = cli("research", *options, "--json").json["experiment"]
    days = experiment["figures"]["Share of winning days"]
    assert 0.5 < days < 0.7
    assert f"({days:.1%} < 99.0%)" in experiment["gate_rejection_reason"]
