"""The linear models and the boosted trees of a competition, on plain arrays."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import threadpool_limits

from alphasieve.schemas.competition import TreeSpec
from alphasieve.schemas.model import Curves
from alphasieve.tools.arrays import Bools, Floats

_PATIENCE = 30
_LEAF_PENALTY = 1.0  # or a leaf of one rare class would be all but certain of it
_ROUNDED = 0.02  # deviations within which the absolute error is rounded off, to have a gradient
_ABSENT_WEIGHT = 0.1  # of one row, shared among the classes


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
