"""The keys for weights, for the `portfolio` block and for entries that have a price."""

import pytest

from alphasieve import FieldValidator
from alphasieve.schemas.errors import StrategyError
from alphasieve.tools.strategy import compile_strategy, dump_strategy, load_strategy
from tests.markets import market_of, walk

RANKS = {"rank_by": "close", "top": 2, "rebalance": "weekly"}
WEIGHTS = {"weight": "returns(close, 5)", "rebalance": "bar"}
ENTRIES = {"entry": "close > open", "short_entry": "close > open"}
BLOCK = ("gross", "volatility_target", "max_weight", "max_leverage", "band", "trade_rate")


def strategy(logic, **sections):
    return {"name": "s", "logic": logic, **sections}


VALID = [
    strategy(RANKS),
    *(strategy(RANKS | {"top": share}) for share in ("10%", "12.5 %", "100%", 1)),
    *(strategy(RANKS | other) for other in ({"keep_within": 5}, {"keep_within": "50%"})),
    *(strategy(RANKS | other) for other in ({"weight": "volume"}, {"rebalance": "Quarterly"})),
    *(strategy(RANKS, portfolio={key: share}) for key in BLOCK for share in (0.5, "25%")),
    strategy(RANKS, constraints={"stop_loss": "10%"}),
    strategy(WEIGHTS),
    strategy(WEIGHTS | {"weight": -0.5}, portfolio={"gross": "200%"}),
    *(
        strategy(ENTRIES | {long: "high", short: "low"})
        for long in ("entry_stop", "entry_limit")
        for short in ("short_entry_stop", "short_entry_limit")
    ),
]


def test_each_is_valid_loads_back_equal_and_has_a_fingerprint_of_its_own():
    market, fingerprints = market_of(walk(bars=10)), set()
    for given in VALID:
        assert FieldValidator().validate(given).errors == ()
        config = load_strategy(given)
        assert load_strategy(dump_strategy(config)) == config
        fingerprints.add(compile_strategy(config, market).fingerprint)
    assert len(fingerprints) == len(VALID)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (strategy({"weight": "close"}), "`weight` needs `rebalance`"),
        (strategy(WEIGHTS | {"keep_within": 5}), "`keep_within` needs `rank_by`"),
        (strategy(WEIGHTS | {"entry_stop": "high"}), "with `weight` has no `entry_stop`"),
        (strategy(WEIGHTS | {"gross": 2}), "belongs under `portfolio`"),
        (strategy(WEIGHTS, portfolio={"max_levrage": 2}), "max_leverage"),
        (strategy(WEIGHTS, portfolio={"volatility_target": 10}), "write 0.1 or 10%"),
        (strategy(WEIGHTS, portfolio={"trade_rate": 0}), "above 0 and up to 1"),
        (strategy(WEIGHTS, portfolio={"gross": "close"}), "cannot follow the data"),
        (strategy(RANKS | {"top": "120%"}), "up to 100%"),
        (strategy(RANKS | {"top": 2.5}), "a whole number from 1, or a share"),
        (strategy(RANKS | {"keep_within": 1}), "narrower than `top`"),
        (strategy({"entry": "true", "weight": "1"}), "`weight` belongs to a portfolio"),
        (strategy({"entry": "true"}, portfolio={"gross": 2}), "`gross` belongs to a portfolio"),
        (strategy({"entry": "true", "short_entry_stop": "low"}), "needs `short_entry`"),
        (strategy({"entry": "true", "entry_stop": "high", "entry_limit": "low"}), "one price"),
        (
            strategy(
                WEIGHTS,
                parameters={"r": {"default": 1, "range": [0, 1]}},
                portfolio={"trade_rate": "r"},
            ),
            "With r = 0",
        ),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(StrategyError, match=message):
        compile_strategy(given, market_of(walk(bars=10)))
