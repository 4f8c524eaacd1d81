"""Ridge regression, solved from sums of products that the refits of a walk forward share.

Hoerl and Kennard, Ridge Regression: Biased Estimation for Nonorthogonal Problems (1970).
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.progress import Progress
from alphasieve.tools.training.examples import Examples, Scaling, Singles, TrainingWindow

_PENALTIES = (0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_BLOCK_ROWS = 4_096  # few enough to stay in the cache, and to be summed in single precision
_RUN_ROWS = 8 * _BLOCK_ROWS
_LEAST_VARIANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Ridge:
    scaling: Scaling
    slopes: Singles
    """For each scaled input."""
    deviations: Singles
    """Of each scaled input, on the rows that were fitted."""
    intercept: float
    penalty: float

    @property
    def coefficients(self) -> Singles:
        """What one deviation of each input adds to the prediction."""
        return self.slopes * self.deviations

    def predict(self, inputs: Singles, rows: Ints, progress: Progress) -> Floats:
        result = np.empty(len(rows))
        for start in range(0, len(rows), _BLOCK_ROWS):
            progress(start, len(rows))
            block = self.scaling.apply(inputs, rows[start : start + _BLOCK_ROWS])
            # Not BLAS, whose rounding of a row depends on how many rows follow it.
            result[start : start + _BLOCK_ROWS] = np.einsum("ij,j->i", block, self.slopes)
        result += self.intercept
        return result


class Gram:
    """Sums of products of the scaled inputs, a column of ones and the target, in that order.

    A later refit learns from the same rows and some more. So the sum of each run of rows is kept,
    and a refit with the same scaling reads only the rows that are new.
    """

    def __init__(self, inputs: Singles) -> None:
        self._inputs = inputs
        self._scaling: Scaling | None = None
        self._runs: dict[bytes, Floats] = {}

    def of(self, examples: Examples, scaling: Scaling, progress: Progress) -> Floats:
        if scaling is not self._scaling:
            self._scaling, self._runs = scaling, {}
        count = len(examples.rows)
        total = self._sum(examples.part(count - count % _RUN_ROWS, count), scaling)
        for start in range(0, count - _RUN_ROWS + 1, _RUN_ROWS):
            progress(start, count)
            run = examples.part(start, start + _RUN_ROWS)
            key = hashlib.sha256(run.rows.tobytes() + run.targets.tobytes()).digest()
            if key not in self._runs:
                self._runs[key] = self._sum(run, scaling)
            total += self._runs[key]
        return total

    def _sum(self, examples: Examples, scaling: Scaling) -> Floats:
        size = self._inputs.shape[1] + 2
        total = np.zeros((size, size))
        for start in range(0, len(examples.rows), _BLOCK_ROWS):
            rows, targets = examples.part(start, start + _BLOCK_ROWS)
            block = scaling.apply(self._inputs, rows, spare_columns=2)
            block[:, -2], block[:, -1] = 1, targets
            total += block.T @ block
        return total


def fit_ridge(
    gram: Gram, scaling: Scaling, window: TrainingWindow, penalty: float | None, progress: Progress
) -> Ridge:
    """Fit every known row. Without a penalty, take the one that does best on the tail."""
    known = gram.of(window.known, scaling, progress)
    if penalty is None:
        earlier = window.known.part(0, -len(window.tail.rows))
        tail = known - gram.of(earlier, scaling, progress)
        solutions, _ = _solve(gram.of(window.fitted, scaling, progress), _PENALTIES)
        residuals = np.hstack([solutions, -np.ones((len(solutions), 1))])
        penalty = _PENALTIES[int(((residuals @ tail) * residuals).sum(1).argmin())]
    (solution,), deviations = _solve(known, (penalty,))
    slopes, intercept = solution[:-1].astype(np.float32), float(np.float32(solution[-1]))
    return Ridge(scaling, slopes, deviations.astype(np.float32), intercept, penalty)


def _solve(gram: Floats, penalties: tuple[float, ...]) -> tuple[Floats, Floats]:
    """For each penalty, the slopes and then the intercept. Also each input's deviation.

    The penalty is added to the inputs' correlations, so it means the same for any number of rows.
    """
    moments = gram / gram[-2, -2]
    means = moments[-2]
    covariances = moments - np.outer(means, means)
    variances = np.diag(covariances)[:-2]
    varies = variances > _LEAST_VARIANCE
    deviations = np.sqrt(np.where(varies, variances, 0))
    gains = np.divide(1, deviations, out=np.zeros(len(varies)), where=varies)
    strengths, directions = np.linalg.eigh(covariances[:-2, :-2] * np.outer(gains, gains))
    along = directions.T @ (covariances[:-2, -1] * gains)
    shrunk = along / (strengths.clip(0) + np.array(penalties)[:, None])
    slopes = shrunk @ directions.T * gains
    return np.column_stack([slopes, means[-1] - slopes @ means[:-2]]), deviations
