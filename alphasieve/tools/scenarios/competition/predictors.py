"""Fitting a predictor to some rows and predicting others: a fold, the holdout or the test file.

Every predictor has a linear model. It may be blended with a network or with boosted trees.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.stats import rankdata
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import threadpool_limits

from alphasieve.schemas.competition import Choice, Predictor, Rules, TreeSpec
from alphasieve.schemas.model import Curves, NetworkSpec
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.competition.encoding import Pair, encode
from alphasieve.tools.scenarios.competition.folds import Table, tail_of
from alphasieve.tools.training.examples import Examples

PENALTIES = (10_000, 1_000, 300, 100, 30, 10, 3, 1, 0.1, 0.001)
_PATIENCE = 30
_LEAF_PENALTY = 1.0  # or a leaf of one rare class would be all but certain of it
_ROUNDED = 0.02  # deviations within which the absolute error is rounded off, to have a gradient
_ABSENT_WEIGHT = 0.1  # of one row, shared among the classes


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


def ridge_outputs(
    inputs: Floats, targets: Floats, new: Floats, penalties: Sequence[float]
) -> Iterator[Floats]:
    """Predict the mean for `new`, with each ridge penalty in turn."""
    # Given one copy of the target for each penalty, Ridge multiplies the inputs only once.
    model = Ridge(np.array(penalties)).fit(inputs, np.tile(targets[:, None], len(penalties)))
    yield from model.predict(new).reshape(len(new), -1).T[:, :, None]


def median_outputs(
    inputs: Floats, targets: Floats, new: Floats, penalties: Sequence[float]
) -> Iterator[Floats]:
    """Predict the median for `new`, with each ridge penalty in turn.

    scikit-learn has no such model. Its `QuantileRegressor` has only a lasso penalty, and its
    `HuberRegressor` often fails to converge when it is set this near to the absolute error.
    """
    centre = inputs.mean(axis=0)
    # On uncorrelated axes, each scaled by its curvature, the solver needs few steps.
    _, roots, axes = np.linalg.svd(inputs - centre, full_matrices=False)
    inputs, new = (np.c_[np.ones(len(rows)), (rows - centre) @ axes.T] for rows in (inputs, new))

    def loss(scaled: Floats, scale: Floats, penalised: Floats) -> tuple[float, Floats]:
        weights = scaled / scale
        errors = inputs @ weights - targets
        distances = np.hypot(errors, _ROUNDED)
        gradient = inputs.T @ (errors / distances) + penalised * weights
        return float(distances.sum() + penalised @ weights**2 / 2), gradient / scale

    weights, options = np.zeros(inputs.shape[1]), {"maxiter": 300, "ftol": 1e-8, "gtol": 1e-3}
    for penalty in penalties:
        penalised = np.r_[0, np.full(len(roots), penalty)]
        scale = np.sqrt(np.r_[len(inputs), roots**2] / 4 + penalised)
        start, given = weights * scale, (scale, penalised)
        weights = minimize(loss, start, given, "L-BFGS-B", jac=True, options=options).x / scale
        yield (new @ weights)[:, None]


def logistic_outputs(
    inputs: Floats, targets: Floats, new: Floats, penalties: Sequence[float], classes: int
) -> Iterator[Floats]:
    """Predict each class's probability for `new`, with each ridge penalty in turn."""
    rows, labels = _with_every_class(inputs, targets, classes)
    weights = np.where(np.arange(len(rows)) < len(inputs), 1, _ABSENT_WEIGHT / classes)
    model = LogisticRegression(solver="newton-cg", tol=1e-5, max_iter=300, warm_start=True)
    # Two classes share one set of weights, which a penalty on both sets would shrink half as much.
    scale = 2 if classes == 2 else 1
    for penalty in penalties:
        yield model.set_params(C=scale / penalty).fit(rows, labels, weights).predict_proba(new)


def tree_outputs(
    spec: TreeSpec,
    inputs: Floats,
    targets: Floats,
    tail: Bools,
    new: Floats,
    *,
    classes: int,
    median: bool,
    seed: int,
) -> tuple[Floats, Curves]:
    """Predict each class's probability for `new`, or with no `classes` the mean or `median`.

    The trees are grown for as many rounds as help on the `tail` rows.
    """
    model = HistGradientBoostingClassifier() if classes else HistGradientBoostingRegressor()
    model.set_params(
        loss="absolute_error" if median else model.loss,
        max_iter=spec.rounds,
        max_leaf_nodes=spec.leaves,
        min_samples_leaf=spec.leaf_rows,
        learning_rate=spec.learning_rate,
        max_features=spec.input_share,
        l2_regularization=_LEAF_PENALTY,
        early_stopping=True,
        n_iter_no_change=_PATIENCE,
        random_state=seed % 2**32,
    )
    # Branches already fill the cores, and OpenMP's threads stall when they have to share them.
    with threadpool_limits(1, "openmp"):
        body = _with_every_class(inputs[~tail], targets[~tail], classes)
        model.fit(*body, X_val=inputs[tail], y_val=targets[tail])
        rounds = 1 + int(np.argmax(model.validation_score_[1:]))
        curves = Curves(
            training=tuple(-model.train_score_),
            tail=tuple(-model.validation_score_),
            best_epoch=rounds,
        )
        model.set_params(max_iter=rounds, early_stopping=False)
        model.fit(*_with_every_class(inputs, targets, classes))
        return model.predict_proba(new) if classes else model.predict(new)[:, None], curves


def _with_every_class(inputs: Floats, targets: Floats, classes: int) -> tuple[Floats, Floats]:
    """Add an average row for each class that the rows lack, so that it is not impossible."""
    absent = np.setdiff1d(np.arange(classes), targets)
    average = np.tile(inputs.mean(axis=0), (len(absent), 1))
    return np.vstack([inputs, average]), np.concatenate([targets, absent])
