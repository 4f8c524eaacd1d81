from types import SimpleNamespace as Result

import pytest

from alphasieve import GateConfig
from alphasieve.tools.evidence.assessment import backtest_fault, training_fault
from alphasieve.tools.evidence.champion import shortfalls


def trained(accuracy, loss=None, decrease=None):
    return Result(test_accuracy=accuracy, test_loss=loss, loss_decrease=decrease)


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (trained(0.10), None),
        (trained(0.08), "accuracy_too_low (8.0% < 10.0%)"),
        (trained(0.5, 0.69, 0.03), None),
        (trained(0.5, 0.9, 0.03), "loss_too_high (0.900 > 0.800)"),
        (trained(0.5, 0.69, -1), "loss_not_decreasing (-100.0% < -50.0%)"),
    ],
)
def test_the_training_gate(result, reason):
    assert training_fault(result, GateConfig()) == reason


def test_no_accuracy_at_all_fails_any_threshold():
    assert "always" in training_fault(trained(0), GateConfig(min_accuracy=0))


def test_the_backtest_gate():
    def fault(win_rate):
        return backtest_fault(Result(metrics=Result(win_rate=win_rate), figures={}), GateConfig())

    assert fault(0.1) is None
    assert fault(0.05) == "win_rate_too_low (5.0% < 10.0%)"
    assert fault(None).startswith("no_trades")


@pytest.mark.parametrize(
    ("total_return", "trades", "p_value", "words"),
    [
        (0.1, 10, 0.025, []),
        (0.1, 10, 0.026, ["luck gives"]),
        (-0.01, 50, 0.001, ["after costs"]),
        (0.1, 9, 0.001, ["9 trades"]),
        (0, 0, None, ["too flat", "after costs", "0 trades"]),
    ],
)
def test_the_holdout_needs_alpha_profit_and_trades(total_return, trades, p_value, words):
    found = shortfalls(Result(total_return=total_return, total_trades=trades), p_value, 0.025)
    assert all(word in reason for word, reason in zip(words, found, strict=True))
