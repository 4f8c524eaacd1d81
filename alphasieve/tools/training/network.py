"""Networks as plain arrays.

A network here is an ensemble of members that start from different random weights. It knows nothing
of bars, so it serves any table. This module does not import torch: `optimizer` runs the networks.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from alphasieve.schemas.model import NetworkSpec
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.training.examples import Examples, Scaling, Singles

_SCALING_ROWS = 32_768
TINY = 1e-12  # stands in for zero under a logarithm or a division


@dataclass(frozen=True, eq=False)
class Network:
    """Weights and scaling as NumPy arrays, so that they load on any device and without torch."""

    weights: Mapping[str, Singles]
    scaling: Scaling
    prior: Floats
    """The uninformed guess: the share of each class, or the one mean of a regression."""
    spread: float
    """The deviation of a regression's targets; 1 for classes."""
    window: int

    @property
    def classifies(self) -> bool:
        return len(self.prior) > 1

    @property
    def members(self) -> int:
        return len(self.weights["dense0.bias"])

    def encode(self, targets: Ints | Floats) -> Singles:
        """Turn targets into the outputs that are wanted: one-hot rows, or standardised values."""
        if self.classifies:
            return np.asarray(targets[:, None] == np.arange(len(self.prior)), np.float32)
        return np.asarray((targets[:, None] - self.prior) / self.spread, np.float32)

    def loss(self, outputs: Floats, targets: Ints | Floats) -> float:
        """The loss of raw outputs, scaled so that the uninformed guess scores ln 2."""
        if self.classifies:
            return scaled_loss(outputs, self.prior, targets.astype(np.int64))
        wanted = self.encode(targets)
        error, uninformed = np.mean((outputs - wanted) ** 2), np.mean(wanted**2)
        return math.log(2) * float(error) / max(float(uninformed), TINY)


def untrained_network(
    spec: NetworkSpec,
    inputs: Singles,
    fitted: Examples,
    classes: int | None,
    rng: np.random.Generator,
) -> Network:
    """A network with random weights. Its scaling and its prior come from `fitted` alone."""
    if classes is None:
        prior, spread = np.array([fitted.targets.mean()]), float(fitted.targets.std())
    else:
        # One more of each class: a class that was never seen is still not impossible.
        counts = np.bincount(fitted.targets.astype(np.int64), minlength=classes) + 1
        prior, spread = counts / counts.sum(), 1.0
    weights = _initial_weights(spec, inputs.shape[1], prior, rng)
    return Network(weights, Scaling.of(inputs, fitted, _SCALING_ROWS), prior, spread, spec.window)


def scaled_loss(probabilities: Floats, uninformed: Floats, classes: Ints) -> float:
    """Cross-entropy over that of the uninformed guess on the same rows, times ln 2."""

    def entropy(guess: Floats) -> float:
        given = np.broadcast_to(guess, probabilities.shape)[np.arange(len(classes)), classes]
        return float(-np.log(np.maximum(given, TINY)).mean())

    return math.log(2) * (entropy(probabilities) / entropy(uninformed))


def _initial_weights(
    spec: NetworkSpec, inputs: int, prior: Floats, rng: np.random.Generator
) -> dict[str, Singles]:
    """Torch's usual uniform weights, with the uninformed guess as the last layer's bias."""
    sizes = [inputs, *spec.widths, len(prior)]
    shapes = {}
    if spec.kind == "gru":
        state = spec.widths[0]
        shapes = {"input": (3 * state, sizes.pop(0)), "state": (3 * state, state)}
    shapes |= {f"dense{layer}": pair[::-1] for layer, pair in enumerate(pairwise(sizes))}
    weights = {}
    for layer, (outputs, reads) in shapes.items():
        for part, columns in (("weight", reads), ("bias", 1)):
            drawn = rng.uniform(-1, 1, (spec.members, outputs, columns)) / math.sqrt(reads)
            weights[f"{layer}.{part}"] = drawn.astype(np.float32)
    last = list(shapes)[-1]
    if spec.kind == "linear":  # no units to tell apart, so nothing to gain from noise
        weights[f"{last}.weight"][:] = 0
    weights[f"{last}.bias"][:] = np.log(prior)[:, None] if len(prior) > 1 else 0
    return weights
