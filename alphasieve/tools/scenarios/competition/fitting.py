"""Fitting a predictor to some rows and predicting others: a fold, the holdout or the test file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from alphasieve.schemas.competition import Choice, Predictor, Rules, TreeSpec
from alphasieve.schemas.model import Curves, NetworkSpec
from alphasieve.tools.arrays import Floats
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.competition.features import Pair, encode
from alphasieve.tools.scenarios.competition.models import (
    logistic_outputs,
    median_outputs,
    ridge_outputs,
    tree_outputs,
)
from alphasieve.tools.scenarios.competition.table import Table, tail_of
from alphasieve.tools.training.examples import Examples

PENALTIES = (10_000, 1_000, 300, 100, 30, 10, 3, 1, 0.1, 0.001)


@dataclass(frozen=True, eq=False)
class PredictorFit:
    """A predictor that learns from `fitted` and predicts `others`, whose targets it never reads."""

    predictor: Predictor
    rules: Rules
    fitted: Table
    others: Table

    def predict(self, choice: Choice, seed: int, progress: Progress = unwatched) -> Floats:
        *_, linear = self.linear([p for p in PENALTIES if p >= choice.penalty])
        if not choice.share:
            return linear
        return blend(linear, self.nonlinear(seed, progress)[0], choice.share)

    def uninformed(self) -> Floats:
        """The best guess that reads no column."""
        target = self.fitted.target
        if self.fitted.classes:
            guess = (self._wanted.sum(axis=0) + 1) / (len(target) + len(self.fitted.classes))
        else:
            guess = np.median(target) if self.rules.metric == "mae" else target.mean()
        return np.tile(guess, (len(self.others), 1))

    def linear(self, penalties: Sequence[float]) -> list[Floats]:
        """Predict with the linear model, once for each penalty. Give the strongest first."""
        known, new = self._inputs
        if classes := len(self.fitted.classes):
            return list(logistic_outputs(known, self.fitted.target, new, penalties, classes))
        outputs = median_outputs if self.rules.metric == "mae" else ridge_outputs
        return list(map(self._restored, outputs(known, self._wanted[:, 0], new, penalties)))

    def nonlinear(self, seed: int, progress: Progress) -> tuple[Floats, Curves]:
        if isinstance(spec := self.predictor.model, TreeSpec):
            return self._trees(spec, seed)
        return self._network(spec, seed, progress)

    def _trees(self, spec: TreeSpec, seed: int) -> tuple[Floats, Curves]:
        # A tree bends wherever it likes, so knots would only slow it.
        known, new = encode(self.predictor.but(knots=0), self.fitted, self.others, self._wanted)
        classes, median = len(self.fitted.classes), self.rules.metric == "mae"
        targets = self.fitted.target if classes else self._wanted[:, 0]
        tail = tail_of(self.fitted, self.rules)
        outputs, curves = tree_outputs(
            spec, known, targets, tail, new, classes=classes, median=median, seed=seed
        )
        return outputs if classes else self._restored(outputs), curves

    def _network(self, spec: NetworkSpec, seed: int, progress: Progress) -> tuple[Floats, Curves]:
        from alphasieve.tools.training.optimizer import predict_rows, train_network

        known, new = (inputs.astype(np.float32) for inputs in self._inputs)
        classes = len(self.fitted.classes) or None
        targets = self.fitted.target.astype(np.int64) if classes else self._wanted[:, 0]
        held = tail_of(self.fitted, self.rules)
        body, tail = (Examples(np.flatnonzero(rows), targets[rows]) for rows in (~held, held))
        network, curves = train_network(
            spec, known, body, tail, classes=classes, seed=seed, progress=progress
        )
        outputs = predict_rows(network, new, np.arange(len(new)), progress=progress)
        if classes:
            return outputs / outputs.sum(axis=1, keepdims=True), curves
        if self.rules.metric == "mae":  # a network learns the mean, and this wants the median
            outputs += np.median(tail.targets - predict_rows(network, known, tail.rows)[:, 0])
        return self._restored(outputs), curves

    @cached_property
    def _inputs(self) -> Pair:
        return encode(self.predictor, self.fitted, self.others, self._wanted)

    @cached_property
    def _wanted(self) -> Floats:
        """A column for each class, or the standardised target: its rank, if only order counts."""
        target = self.fitted.target
        if self.fitted.classes:
            return np.asarray(target[:, None] == np.arange(len(self.fitted.classes)), np.float64)
        values = rankdata(target) if self.rules.metric == "spearman" else target
        return np.asarray((values - values.mean()) / (values.std() or 1.0))[:, None]

    def _restored(self, outputs: Floats) -> Floats:
        return np.asarray(self.fitted.target.mean() + self.fitted.target.std() * outputs)


def blend(linear: Floats, nonlinear: Floats, share: float) -> Floats:
    return linear + share * (nonlinear - linear)
