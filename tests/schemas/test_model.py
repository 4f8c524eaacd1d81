import pytest
from pydantic import ValidationError

from alphasieve.schemas.model import ModelSpec


@pytest.mark.parametrize(
    ("kind", "widths", "members", "window"),
    [("linear", (), 1, 1), ("mlp", (32, 16), 4, 1), ("gru", (12,), 2, 8)],
)
def test_sizes_follow_the_kind(kind, widths, members, window):
    spec = ModelSpec(kind=kind, inputs=["close"])
    assert (spec.widths, spec.members, spec.window) == (widths, members, window)
    assert ModelSpec.model_validate_json(spec.model_dump_json()) == spec


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"inputs": []}, "at least 1 item"),
        ({"label": {"horizon": 0}}, "greater than or equal to 1"),
        ({"label": {"threshold": 2}}, "less than 1"),
        ({"label": {"kind": "zigzag", "threshold": 0}}, "needs a threshold above 0"),
        ({"label": {"kind": "zigzag", "cross_sectional": True}}, "Use kind: forward_return"),
        ({"kind": "linear", "hidden": [8]}, "no hidden layers"),
        ({"lookback": 8}, "only a GRU"),
        ({"label": {"kind": "rank", "threshold": 0.1}}, "a rank label has no threshold"),
        ({"kinds": ["ridge", "mlp"]}, "only an ensemble has kinds"),
        ({"kind": "ensemble", "kinds": ["ridge", "ridge"]}, "names a kind twice"),
        ({"kind": "ensemble", "kinds": ["ridge", "linear"], "hidden": [8]}, "no hidden layers"),
        ({"kind": "ridge", "trees": {"leaves": 4}}, "the model has no trees"),
        ({"kind": "ridge", "epochs": 3}, "epochs is a setting of networks.*Remove it"),
        ({"kind": "trees", "learning_rate": 0.1}, "Move it under trees"),
        ({"epochs": 10**9}, "less than or equal to 200"),
        ({"kind": "gru", "lookback": 128, "hidden": [256]}, "sum of hidden is 16,777,216"),
        ({"kind": "gru", "lookback": 128, "inputs": ["close"] * 200}, "number of inputs"),
    ],
)
def test_a_block_past_its_bounds_is_refused(block, message):
    with pytest.raises(ValidationError, match=message):
        ModelSpec.model_validate({"inputs": ["close"]} | block)
