"""The metrics. A prediction has a row for each target: a probability per class, or one value.

The test of significance needs each row's loss, which scikit-learn's metrics do not give.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

from alphasieve.schemas.competition import MetricName
from alphasieve.tools.arrays import Floats

_LEAST_PROBABILITY = 1e-15  # Kaggle's


def squared_errors(target: Floats, prediction: Floats) -> Floats:
    return (prediction[:, 0] - target) ** 2


def absolute_errors(target: Floats, prediction: Floats) -> Floats:
    return np.abs(prediction[:, 0] - target)


def log_losses(target: Floats, prediction: Floats) -> Floats:
    given = prediction[np.arange(len(target)), target.astype(np.int64)]
    return -np.log(np.maximum(given, _LEAST_PROBABILITY))


def misclassified(target: Floats, prediction: Floats) -> Floats:
    return np.asarray(prediction.argmax(axis=1) != target, np.float64)


def auc(target: Floats, prediction: Floats) -> float | None:
    """With more than two classes, the mean of each against the rest. Ties count a half."""
    present = np.unique(target).astype(np.int64)
    areas = [roc_auc_score(target == k, prediction[:, k]) for k in present if len(present) > 1]
    return float(np.mean(areas)) if areas else None


def spearman(target: Floats, prediction: Floats) -> float | None:
    """A constant prediction orders nothing, and scores 0."""
    actual, predicted = _centred_ranks(target), _centred_ranks(prediction[:, 0])
    if not actual.any():
        return None
    spread = np.sqrt((actual @ actual) * (predicted @ predicted))
    return float(actual @ predicted / spread) if spread else 0.0


def _class_discords(target: Floats, prediction: Floats) -> Floats:
    columns = enumerate(prediction.T)
    return np.asarray(sum(_discords(1.0 * (target == k), p[:, None]) for k, p in columns))


def _discords(target: Floats, prediction: Floats) -> Floats:
    return -_centred_ranks(target) * _centred_ranks(prediction[:, 0])


def _centred_ranks(values: Floats) -> Floats:
    return np.asarray((rankdata(values) - (len(values) + 1) / 2) / len(values))


@dataclass(frozen=True)
class Metric:
    value: Callable[[Floats, Floats], float | None]
    """`None` where the targets leave it undefined, as one class does the AUC."""
    losses: Callable[[Floats, Floats], Floats]
    """Each row's part in a bad value, from which a difference gets its standard error."""
    sign: int
    """1 if higher is better, and -1 if lower is."""
    classifies: bool


METRICS: dict[MetricName, Metric] = {
    "rmse": Metric(lambda *a: float(np.sqrt(squared_errors(*a).mean())), squared_errors, -1, False),
    "mae": Metric(lambda *a: float(absolute_errors(*a).mean()), absolute_errors, -1, False),
    "spearman": Metric(spearman, _discords, 1, False),
    "auc": Metric(auc, _class_discords, 1, True),
    "logloss": Metric(lambda *a: float(log_losses(*a).mean()), log_losses, -1, True),
    "accuracy": Metric(lambda *a: float(1 - misclassified(*a).mean()), misclassified, 1, True),
}
