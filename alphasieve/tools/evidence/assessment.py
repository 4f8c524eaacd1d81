"""Judging one experiment: the two gates, and its rating. Code decides, whoever writes the words."""

from dataclasses import dataclass

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.experiment import (
    Comparison,
    Edge,
    Evaluation,
    Rating,
    Rejection,
    TableTraining,
    TrainingResult,
)
from alphasieve.schemas.model import ModelReport
from alphasieve.schemas.scenario import GateConfig
from alphasieve.schemas.seal import Trials
from alphasieve.tools.backtest.notes import fill_notes
from alphasieve.tools.evidence.days import WINNING_DAYS, too_little
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.text import counted, headline, percent, ratio

LUCK_LEVEL = 0.05
PROMISING_T = 2.0
FEW_TRADES, FEW_DAYS = 20, 60
"""With less than this, a run has no score."""
_NAMED_INPUTS = 3


def training_fault(result: TrainingResult | TableTraining, gates: GateConfig) -> str | None:
    """The training gate's reason for rejecting a result, or `None` to let it pass."""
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
    """The same for the backtest gate."""
    metrics = result.metrics
    if isinstance(metrics, Comparison):
        return "no_score (validation gave nothing to rank it by)" if result.score is None else None
    win_rate = result.figures.get(WINNING_DAYS, metrics.win_rate)
    if win_rate is None:
        return "no_trades (the rules never signalled during validation)"
    if win_rate < gates.min_win_rate:
        return f"win_rate_too_low ({win_rate:.1%} < {gates.min_win_rate:.1%})"
    return None


@dataclass(frozen=True)
class Findings:
    training: TrainingResult | TableTraining
    result: Evaluation | None
    """`None` after a rejection at the training gate."""
    rejection: Rejection | None
    trials: Trials
    """All on this data, this experiment's included."""
    is_mined: bool = False
    """Then its figures are from validation alone, which few of those trials have seen."""

    @property
    def rating(self) -> Rating:
        if self.rejection or self.result is None:
            return "rejected"
        metrics = self.result.metrics
        if isinstance(metrics, Comparison):
            if metrics.z_score is None or metrics.z_score <= 0:
                return "poor"
            return "promising" if metrics.z_score >= PROMISING_T else "inconclusive"
        if self.result.failed_check:
            return "poor"
        validation, research = self.result.validation_edge, self.result.research_edge
        if validation is None or research is None:
            return "inconclusive"
        if validation.alpha <= 0 or research.alpha <= 0:
            return "poor"
        profitable = metrics.total_return > 0 and self.result.score is not None
        return "promising" if profitable and research.t_statistic >= PROMISING_T else "inconclusive"

    @property
    def t_needed(self) -> float:
        """The t statistic that stands out from luck, after all these trials."""
        return t_needed(self.trials.independent, LUCK_LEVEL)

    def observations(self) -> list[str]:
        training, result, notes = self.training, self.result, []
        if self.rejection:
            gate = self.rejection.status.removeprefix("gate_rejected_")
            notes.append(f"The {gate} gate rejected it: {self.rejection.reason}.")
        if result and (check := result.failed_check):
            notes.append(f"It failed the check `{check.name}`. {check.message}")
        if result and isinstance(result.metrics, Comparison):
            notes += [
                f"In validation: {headline(result.metrics)}.",
                "Its gain over an uninformed guess has a z score of "
                f"{ratio(result.metrics.z_score)}. {self._against_luck()}.",
            ]
        if isinstance(training, TrainingResult):
            if result and isinstance(result.metrics, Metrics):
                notes += self._on_trading(training.metrics, result.metrics, result.research_edge)
            else:
                notes.append(f"On the training window: {headline(training.metrics)}.")
            notes += [_on_model(training.model)] if training.model else []
        return notes

    def _against_luck(self) -> str:
        return (
            f"After {counted(self.trials.count, 'trial')} on this data, it takes "
            f"{self.t_needed:.2f} to stand out from luck"
        )

    def _on_trading(self, training: Metrics, metrics: Metrics, edge: Edge | None) -> list[str]:
        notes = [
            f"Its alpha Sharpe was {ratio(training.alpha_sharpe)} in training and "
            f"{ratio(metrics.alpha_sharpe)} in validation."
        ]
        if edge and self.is_mined:
            notes.append(
                f"Its alpha has a t statistic of {edge.t_statistic:.2f} in validation, which "
                "neither the miner nor the fit had seen. Its training figures prove nothing."
            )
        elif edge:
            notes.append(
                f"Its alpha has a t statistic of {edge.t_statistic:.2f}. {self._against_luck()}"
                f"{', which it does' if edge.t_statistic >= self.t_needed else ''}."
            )
        if metrics.total_return < 0 < metrics.total_return + metrics.costs_paid:
            notes.append(f"Costs of {percent(metrics.costs_paid)} turned a gain into a loss.")
        if metrics.total_return > 0 and metrics.alpha is not None and metrics.alpha <= 0:
            notes.append(
                f"Its gain is the market's: with a beta of {ratio(metrics.beta)}, no alpha is left."
            )
        figures = self.result.figures if self.result else {}
        if little := too_little(metrics, figures, FEW_TRADES, FEW_DAYS):
            notes.append(f"With {little}, validation says little.")
        return notes + [f"In validation: {note}" for note in fill_notes(metrics)]


def _on_model(model: ModelReport) -> str:
    beaten = model.test_loss < model.baselines.uninformed.loss
    # A regression's loss also rises when it is right about the order and wrong about the size.
    ranks = model.curves is None and (model.rank_ic or 0) > 0
    verdict = "." if beaten or ranks else ": it has learned nothing that lasts."
    if model.curves is None:
        shares = [f"{c.input} ({percent(c.share)})" for c in model.contributions[:_NAMED_INPUTS]]
        verdict += "" if model.rank_ic is None else f" Its rank IC is {model.rank_ic:.3f}."
        verdict += f" It leans most on {', '.join(shares)}."
    return (
        f"The model's validation loss is {model.test_loss:.4f}, against "
        f"{model.baselines.linear.loss:.4f} for a linear one and "
        f"{model.baselines.uninformed.loss:.4f} for an uninformed guess{verdict}"
    )
