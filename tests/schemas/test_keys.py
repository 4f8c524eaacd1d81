"""The values here were written by the first release. Never change one."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

import alphasieve
from alphasieve.schemas import keys
from alphasieve.schemas.competition import Rules, TreeSpec
from alphasieve.schemas.model import ModelSpec, NetworkSpec
from alphasieve.schemas.seal import Split
from alphasieve.tools.strategy import compile_strategy

COSTS = alphasieve.Costs(source="yours", fee_bps=1, slippage_bps=0.00001, borrow_rate=0.005)
START, END = datetime(2010, 1, 4, 5, tzinfo=UTC), datetime(2015, 6, 1, 21, 30, 15, tzinfo=UTC)
SPLIT = Split(validation_start=START, holdout_start=END)
TOKYO = ZoneInfo("Asia/Tokyo")


@pytest.mark.parametrize(
    ("key", "released"),
    [
        (keys.trading_scenario_key("native", "abc", SPLIT, COSTS), "58eea3e66ebfa403"),
        (keys.table_scenario_key("competition", "abc"), "68fb783affea8e4e"),
        (keys.market_seal_key(["2330", "台積電"], START, END), "d3fd50ea8b50d3f4"),
        (keys.market_seal_key(["X"], START.astimezone(TOKYO), END), "1d7799414b9feb64"),
        (keys.row_seal_key(("a", "b"), ["1f", "2e"]), "a6874617bbeb2ee1"),
        (keys.research_trial_key("s", "k", "f", None), "7a22caca3fe0c04d"),
        (keys.research_trial_key("s", "k", "f", 3), "9e4bf52b7638c99a"),
        (keys.manual_trial_key("s", "sweep", "m", "f", COSTS, None), "cfc7f822af59fccc"),
        (keys.hypothesis_key("s", "Dips  revert."), "6532860b5a09685b"),
        (
            keys.digest(keys.rules_part(Rules(target="y", metric="auc", group="g"))),
            "017741a660d491b2",
        ),
        (keys.digest(keys.learner_part(TreeSpec(leaves=4))), "2ba065975288bb98"),
        (keys.digest(keys.learner_part(NetworkSpec(hidden=(8,)))), "8884214d003350cd"),
        (keys.digest("7", b'{"task": "research"}'), "c1bfbf8a956892eb"),
    ],
)
def test_keys_are_those_of_the_first_release(key, released):
    assert key == released


RULE = {
    "parameters": {"n": {"default": 0.5, "range": [0.1, 0.9], "step": 0.2}},
    "logic": {"entry": 'close > timeframe("1w", sma(close, 4)) * n'},
    "constraints": {"stop_loss": "2%"},
}
RANKED = {"logic": {"rank_by": "-volume", "top": 1, "rebalance": "monthly"}}
MODEL = {
    "symbols": ["SPX"],
    "model": {
        "inputs": ["rsi(close, 7 * 2)"],
        "learning_rate": 0.00001,
        "label": {"threshold": 0.01},
    },
    "logic": {"entry": "prediction > 0"},
}


@pytest.mark.parametrize(
    ("strategy", "released"),
    [(RULE, "255483146e4c45a7"), (RANKED, "3856356c729144de"), (MODEL, "900492ab5dfdd885")],
)
def test_fingerprints_are_those_of_the_first_release(strategy, released):
    sample = alphasieve.load_data("sample")
    assert sample.fingerprint == "3ff9e0519bc2ac81"
    assert compile_strategy({"name": "any", **strategy}, sample).fingerprint == released


def test_a_new_field_changes_a_key_only_when_it_is_used():
    class Later(alphasieve.Costs):
        custody_bps: float = 0

    def key(**later):
        return keys.trading_scenario_key("native", "abc", SPLIT, Later(**dict(COSTS), **later))

    assert key() == key(custody_bps=0) == "58eea3e66ebfa403"
    assert len({key(), key(custody_bps=1), key(custody_bps=2)}) == 3


@pytest.mark.parametrize("part", [COSTS, START, np.float64(1), np.str_("A"), {"A"}])
def test_a_value_whose_text_could_change_is_refused(part):
    with pytest.raises(TypeError, match="cannot be part of a key"):
        keys.digest(["fine", part])


def test_a_models_later_settings_enter_its_key_only_when_they_are_not_the_defaults():
    def part(**block):
        return keys.model_part(ModelSpec(kind="trees", inputs=["close"], **block))

    assert part().endswith('"refit_every":null}')
    assert part(trees={"leaves": 31}, normalize="none") == part()
    assert part(trees={"leaves": 7}).endswith('"refit_every":null,"trees":{"leaves":7}}')
