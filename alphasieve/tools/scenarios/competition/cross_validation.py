"""Cross-validation: choosing a predictor's penalty and blend, and scoring it beside baselines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alphasieve.schemas.competition import LINEAR, Choice, Fold, Predictor, Rules, Scores
from alphasieve.schemas.errors import TrainingDataError
from alphasieve.schemas.model import Curves
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.competition.folds import Table, folds_of
from alphasieve.tools.scenarios.competition.metrics import METRICS
from alphasieve.tools.scenarios.competition.predictors import PENALTIES, PredictorFit, blend

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_RANK_VARIANCE = 1 / 12


@dataclass(frozen=True, eq=False)
class OutOfFold:
    choice: Choice
    prediction: Floats
    """For the scored rows, fold after fold, each by a model that was not fitted to it."""
    tried: int
    curves: Sequence[Curves] = ()


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The rows that research may see. Every predictor meets the same folds."""

    table: Table
    rules: Rules

    @cached_property
    def folds(self) -> list[tuple[Ints, Ints]]:
        return folds_of(self.table, self.rules)

    @cached_property
    def scored(self) -> Table:
        return self.table.take(np.concatenate([rows for _, rows in self.folds]))

    @cached_property
    def linear(self) -> OutOfFold:
        """The linear baseline, on the columns as they are and with the best penalty."""
        return self.validate(LINEAR, 0, unwatched)

    @cached_property
    def uninformed(self) -> Floats:
        return np.vstack([self._fit(LINEAR, fold).uninformed() for fold in self.folds])

    def validate(self, predictor: Predictor, seed: int, progress: Progress) -> OutOfFold:
        paths, nonlinears = [], []
        for done, fold in enumerate(self.folds):
            progress(done, len(self.folds))
            fit = self._fit(predictor, fold)
            paths.append(fit.linear(PENALTIES))
            if predictor.model.kind != "linear":
                nonlinears.append(fit.nonlinear(seed, progress))
        linears = {p: np.vstack(folds) for p, *folds in zip(PENALTIES, *paths, strict=True)}
        penalty = min(linears, key=lambda p: self._loss(linears[p]))
        if not nonlinears:
            return OutOfFold(Choice(penalty=penalty), linears[penalty], len(PENALTIES))
        outputs, curves = zip(*nonlinears, strict=True)
        blends = {s: blend(linears[penalty], np.vstack(outputs), s) for s in _SHARES}
        share = min(blends, key=lambda s: self._loss(blends[s]))
        choice = Choice(penalty=penalty, share=share)
        return OutOfFold(choice, blends[share], len(PENALTIES) + len(blends) - 1, curves)

    def by_fold(self, values: Floats) -> list[Floats]:
        return np.split(values, np.cumsum([len(rows) for _, rows in self.folds])[:-1])

    def scores(self, prediction: Floats) -> list[Fold]:
        columns = (self.scored.target, prediction, self.linear.prediction, self.uninformed)
        scores = [scores_of(self.rules, *f) for f in zip(*map(self.by_fold, columns), strict=True)]
        return [
            Fold(fold=at + 1, training_rows=len(fitted), rows=len(scored), **dict(scores[at]))
            for at, (fitted, scored) in enumerate(self.folds)
        ]

    def gains(self, prediction: Floats) -> Floats:
        """Each row's gain over the uninformed guess. Ranks compare only within a fold."""
        columns = map(self.by_fold, (self.scored.target, prediction, self.uninformed))
        return np.concatenate([gains_of(self.rules, *fold) for fold in zip(*columns, strict=True)])

    def scaled_loss(self, prediction: Floats) -> float:
        """The loss on the gate's scale, where the uninformed guess scores ln 2."""
        if not (uninformed := self._loss(self.uninformed)):
            raise TrainingDataError(
                f"{self.rules.target!r} is the same in all rows outside the sealed share. Give "
                "more rows in which it differs."
            )
        return math.log(2) * self._loss(prediction) / uninformed

    def _loss(self, prediction: Floats) -> float:
        """The loss by which settings are chosen. It is smoother than an accuracy or a rank."""
        if self.rules.metric == "spearman":
            return 1 - float(self.gains(prediction).mean()) / _RANK_VARIANCE
        losses = METRICS["logloss" if self.table.classes else self.rules.metric].losses
        return float(losses(self.scored.target, prediction).mean())

    def _fit(self, predictor: Predictor, fold: tuple[Ints, Ints]) -> PredictorFit:
        return PredictorFit(predictor, self.rules, *map(self.table.take, fold))


def scores_of(
    rules: Rules, target: Floats, prediction: Floats, linear: Floats, uninformed: Floats
) -> Scores:
    value = METRICS[rules.metric].value
    return Scores(
        value=value(target, prediction),
        linear=value(target, linear),
        uninformed=value(target, uninformed),
    )


def gains_of(rules: Rules, target: Floats, prediction: Floats, uninformed: Floats) -> Floats:
    losses = METRICS[rules.metric].losses
    return losses(target, uninformed) - losses(target, prediction)
