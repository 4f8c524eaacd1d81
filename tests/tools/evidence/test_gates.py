from types import SimpleNamespace as Result

import pytest

from alphasieve import GateConfig
from alphasieve.tools.evidence.assessment import backtest_fault, training_fault
from alphasieve.tools.evidence.champion import shortfalls


def model(test_loss=0.69, final_loss=0.68):
    return Result(test_loss=test_loss, initial_loss=0.7, final_loss=final_loss)


@pytest.mark.parametrize(
    ("accuracy", "report", "reason"),
    [
        (0.10, None, None),
        (0.08, None, "accuracy_too_low (8.0% < 10.0%)"),
        (0.5, model(), None),
        (0.5, model(test_loss=0.9), "loss_too_high (0.900 > 0.800)"),
        (0.5, model(final_loss=1.4), "loss_not_decreasing (-100.0% < -50.0%)"),
    ],
)
def test_the_training_gate(accuracy, report, reason):
    assert training_fault(Result(test_accuracy=accuracy, model=report), GateConfig()) == reason


def test_no_accuracy_at_all_fails_any_threshold():
    assert "always" in training_fault(
        Result(test_accuracy=0, model=None), GateConfig(min_accuracy=0)
    )


def test_the_backtest_gate():
    assert backtest_fault(Result(win_rate=0.1), GateConfig()) is None
    assert backtest_fault(Result(win_rate=0.05), GateConfig()) == "win_rate_too_low (5.0% < 10.0%)"
    assert backtest_fault(Result(win_rate=None), GateConfig()).startswith("no_trades")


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
