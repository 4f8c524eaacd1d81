"""The two gates. Each gives its reason for rejecting a result, or `None` to let it pass."""

from alphasieve.schemas.experiment import Comparison, Evaluation, TableTraining, TrainingResult
from alphasieve.schemas.scenario import GateConfig


def training_fault(result: TrainingResult | TableTraining, gates: GateConfig) -> str | None:
    accuracy, loss, decrease = result.test_accuracy, result.test_loss, result.loss_decrease
    if accuracy is None and isinstance(result, TrainingResult):
        return "no_signals (the rules were never in the market during validation)"
    if accuracy is not None and accuracy < gates.min_accuracy:
        return f"accuracy_too_low ({accuracy:.1%} < {gates.min_accuracy:.1%})"
    if accuracy == 0:
        return "accuracy_too_low (0.0% always fails)"
    if loss is not None and loss > gates.max_loss:
        return f"loss_too_high ({loss:.3f} > {gates.max_loss:.3f})"
    if decrease is not None and decrease < gates.min_loss_decrease:
        return f"loss_not_decreasing ({decrease:.1%} < {gates.min_loss_decrease:.1%})"
    return None


def backtest_fault(result: Evaluation, gates: GateConfig) -> str | None:
    metrics = result.metrics
    if isinstance(metrics, Comparison):
        return "no_score (validation gave nothing to rank it by)" if result.score is None else None
    if metrics.win_rate is None:
        return "no_trades (the rules never signalled during validation)"
    if metrics.win_rate < gates.min_win_rate:
        return f"win_rate_too_low ({metrics.win_rate:.1%} < {gates.min_win_rate:.1%})"
    return None
