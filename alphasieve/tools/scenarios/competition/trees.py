"""Gradient-boosted trees, grown for as many rounds as help on a held-back tail."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from alphasieve.schemas.competition import TreeSpec
from alphasieve.schemas.model import Curves
from alphasieve.tools.arrays import Bools, Floats

_PATIENCE = 30
_LEAF_PENALTY = 1.0  # or a leaf of one rare class would be all but certain of it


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
    """For `new`, each class's probability, or with no `classes` the target's mean or `median`."""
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
    """One average row for each class that the rows lack, which would otherwise be impossible."""
    absent = np.setdiff1d(np.arange(classes), targets)
    average = np.tile(inputs.mean(axis=0), (len(absent), 1))
    return np.vstack([inputs, average]), np.concatenate([targets, absent])
