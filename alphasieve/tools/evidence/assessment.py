"""What one experiment showed. The verdict is code's, whoever writes the words."""

from dataclasses import dataclass

from alphasieve.schemas.experiment import (
    AnyExecutionResult,
    AnyTrainingResult,
    Comparison,
    ExecutionResult,
    Rejection,
    TrainingResult,
    Verdict,
)
from alphasieve.schemas.seal import Trials
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.text import comparison_text, counted, headline, percent, ratio

LUCK_LEVEL = 0.05
_PROMISING_T = 2.0
_FEW_TRADES = 20


@dataclass(frozen=True)
class AnyFindings:
    """Those of a result whose metrics are a `Comparison`."""

    training: AnyTrainingResult
    result: AnyExecutionResult | None
    """`None` after a rejection at the training gate."""
    rejection: Rejection | None
    trials: Trials
    """All on this data, this experiment's included."""

    @property
    def verdict(self) -> Verdict:
        if self.rejection or self.result is None:
            return "rejected"
        z = Comparison.of(self.result.metrics).z_score
        if z is None or z <= 0:
            return "poor"
        return "promising" if z >= _PROMISING_T else "inconclusive"

    def observations(self) -> list[str]:
        notes = self._on_rejection()
        if self.result:
            found = Comparison.of(self.result.metrics)
            notes += [
                f"In validation: {comparison_text(found)}.",
                f"Its gain over an uninformed guess has a z score of {ratio(found.z_score)}. After "
                f"{counted(self.trials.count, 'trial')} on this data, it takes "
                f"{t_needed(self.trials.independent, LUCK_LEVEL):.2f} to stand out from luck.",
            ]
        return notes

    def _on_rejection(self) -> list[str]:
        if self.rejection is None:
            return []
        gate = self.rejection.status.removeprefix("gate_rejected_")
        return [f"The {gate} gate rejected it: {self.rejection.reason}."]


@dataclass(frozen=True)
class Findings(AnyFindings):
    """Those of a trading strategy."""

    training: TrainingResult
    result: ExecutionResult | None

    @property
    def verdict(self) -> Verdict:
        if self.rejection or self.result is None:
            return "rejected"
        validation, research = self.result.validation_edge, self.result.research_edge
        if validation is None or research is None:
            return "inconclusive"
        if validation.alpha <= 0 or research.alpha <= 0:
            return "poor"
        profitable = self.result.metrics.total_return > 0 and self.result.score is not None
        return (
            "promising" if profitable and research.t_statistic >= _PROMISING_T else "inconclusive"
        )

    def observations(self) -> list[str]:
        notes = self._on_rejection()
        if self.result:
            notes += self._on_trading(self.result)
        else:
            notes.append(f"On the training window: {headline(self.training.metrics)}.")
        if model := self.training.model:
            beaten = model.test_loss < model.baselines.uninformed.loss
            notes.append(
                f"The model's validation loss is {model.test_loss:.4f}, against "
                f"{model.baselines.linear.loss:.4f} for a linear one and "
                f"{model.baselines.uninformed.loss:.4f} for an uninformed guess"
                + ("." if beaten else ": it has learned nothing that lasts.")
            )
        return notes

    def _on_trading(self, result: ExecutionResult) -> list[str]:
        metrics = result.metrics
        notes = [
            f"Its alpha Sharpe was {ratio(self.training.metrics.alpha_sharpe)} in training and "
            f"{ratio(metrics.alpha_sharpe)} in validation."
        ]
        if edge := result.research_edge:
            needed = t_needed(self.trials.independent, LUCK_LEVEL)
            notes.append(
                f"Its alpha has a t statistic of {edge.t_statistic:.2f}. After "
                f"{counted(self.trials.count, 'trial')} on this data, it takes {needed:.2f} to "
                f"stand out from luck{', which it does' if edge.t_statistic >= needed else ''}."
            )
        if metrics.total_return < 0 < metrics.total_return + metrics.costs_paid:
            notes.append(f"Costs of {percent(metrics.costs_paid)} turned a gain into a loss.")
        if metrics.total_return > 0 and metrics.alpha is not None and metrics.alpha <= 0:
            notes.append(
                f"Its gain is the market's: with a beta of {ratio(metrics.beta)}, no alpha is left."
            )
        if metrics.total_trades < _FEW_TRADES:
            notes.append(f"With {counted(metrics.total_trades, 'trade')}, validation says little.")
        return notes
