"""Linear models with a ridge penalty, fitted to convergence along a path of penalties."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from alphasieve.tools.arrays import Floats

Loss = Callable[[Floats, Floats], tuple[float, Floats]]
"""From outputs and what they should be, the summed loss and its slope in the outputs."""

_ROUNDED = 0.02  # deviations within which the absolute error is rounded off, to have a slope
_STEPS = 300


def cross_entropy(outputs: Floats, wanted: Floats) -> tuple[float, Floats]:
    logs = log_softmax(outputs, axis=1)
    return -float(np.vdot(logs, wanted)), np.exp(logs) - wanted


def absolute_error(outputs: Floats, wanted: Floats) -> tuple[float, Floats]:
    distances = np.hypot(outputs - wanted, _ROUNDED)
    return float(distances.sum()), (outputs - wanted) / distances


def linear_outputs(
    inputs: Floats, wanted: Floats, new: Floats, penalties: Sequence[float], loss: Loss | None
) -> Iterator[Floats]:
    """The outputs on `new` for each penalty, strongest first. No `loss` means least squares."""
    centre = inputs.mean(axis=0)
    inputs, new = inputs - centre, new - centre
    # On uncorrelated axes least squares is a division, and other losses take few steps.
    if inputs.shape[1] <= len(inputs):
        spreads, axes = np.linalg.eigh(inputs.T @ inputs)
    else:
        _, roots, rows = np.linalg.svd(inputs, full_matrices=False)
        spreads, axes = roots**2, rows.T
    inputs, new, spreads = inputs @ axes, new @ axes, spreads.clip(0)[:, None]
    if loss is None:
        products = inputs.T @ wanted
        yield from (wanted.mean(axis=0) + new @ (products / (spreads + p)) for p in penalties)
        return
    inputs = np.hstack([np.ones((len(inputs), 1)), inputs])
    weights = np.zeros((inputs.shape[1], wanted.shape[1]))
    for penalty in penalties:
        penalised = np.vstack([[0], np.full_like(spreads, penalty)])
        scale = np.sqrt(np.vstack([[len(inputs)], spreads]) / 4 + penalised)
        weights = _descend(inputs, wanted, loss, weights, penalised, scale)
        yield weights[0] + new @ weights[1:]


def _descend(
    inputs: Floats, wanted: Floats, loss: Loss, start: Floats, penalty: Floats, scale: Floats
) -> Floats:
    def objective(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(start.shape) / scale
        value, slope = loss(inputs @ weights, wanted)
        gradient = (inputs.T @ slope + penalty * weights) / scale
        return value + float(np.sum(penalty * weights**2)) / 2, gradient.ravel()

    options = {"maxiter": _STEPS, "ftol": 1e-8, "gtol": 1e-3}
    found = minimize(
        objective, (start * scale).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return np.asarray(found.x.reshape(start.shape) / scale)
