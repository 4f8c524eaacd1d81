"""Networks as plain arrays, and the form in which a trained model is stored.

A network here is an ensemble of members that start from different random weights. It knows nothing
of bars, so it serves any table. This module does not import torch: `optimizer` runs the networks.
Models are stored with safetensors, which holds only numbers and cannot run code.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from alphasieve.schemas.errors import StoreError
from alphasieve.schemas.model import NetworkSpec
from alphasieve.tools.arrays import Floats, Ints

Singles = NDArray[np.float32]

_SCALING_ROWS = 32_768
_TRIMMED = 0.005  # of each tail, so that one bad print cannot flatten an input
_FORMAT_VERSION = 1
_TINY = 1e-12  # stands in for zero under a logarithm or a division


class Examples(NamedTuple):
    """Rows of the input matrix, and the class number or value that each should give."""

    rows: Ints
    targets: Ints | Floats


@dataclass(frozen=True, eq=False)
class Network:
    """Weights and scaling as NumPy arrays, so that they load on any device and without torch."""

    weights: Mapping[str, Singles]
    centre: Singles
    gain: Singles
    """One over each input's deviation; 0 for an input that never varied."""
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
        return math.log(2) * float(error) / max(float(uninformed), _TINY)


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
    centre, gain = _scaling(inputs, fitted)
    return Network(weights, centre, gain, prior, spread, spec.window)


def scaled_loss(probabilities: Floats, uninformed: Floats, classes: Ints) -> float:
    """Cross-entropy over that of the uninformed guess on the same rows, times ln 2."""

    def entropy(guess: Floats) -> float:
        given = np.broadcast_to(guess, probabilities.shape)[np.arange(len(classes)), classes]
        return float(-np.log(np.maximum(given, _TINY)).mean())

    return math.log(2) * (entropy(probabilities) / entropy(uninformed))


def sample_of(examples: Examples, most: int) -> Examples:
    """A fixed random sample, since an even stride could fall in step with the symbols or hours."""
    if len(examples.rows) <= most:
        return examples
    kept = np.sort(np.random.default_rng(0).choice(len(examples.rows), most, replace=False))
    return Examples(examples.rows[kept], examples.targets[kept])


def _scaling(inputs: Singles, fitted: Examples) -> tuple[Singles, Singles]:
    sample = inputs[sample_of(fitted, _SCALING_ROWS).rows].T.astype(np.float64, order="C")
    centre, gain = np.zeros((2, len(sample)), np.float32)
    for column, values in enumerate(sample):
        trimmed = values.clip(*np.quantile(values, [_TRIMMED, 1 - _TRIMMED]))
        # A rare event, such as a condition that seldom holds, lies wholly in the tails.
        basis = trimmed if np.ptp(trimmed) else inputs[fitted.rows, column].astype(np.float64)
        centre[column] = basis.mean()
        if np.ptp(basis) > 0:
            gain[column] = 1 / max(basis.std(), np.finfo(np.float32).tiny)
    return centre, gain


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


class Stage(NamedTuple):
    """A network, and the time of the first bar that it predicts (seconds since 1970).

    It predicts until the next stage begins. `None` covers all bars, those it learned from too.
    """

    since: int | None
    network: Network


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """It has one stage for each refit, so that no bar is predicted by a later network."""

    inputs: tuple[str, ...]
    """The formulas that it was fed, with features and parameters filled in."""
    timeframe: str
    stages: tuple[Stage, ...]

    def to_bytes(self) -> bytes:
        tensors: dict[str, Singles] = {}
        stages = []
        for number, (since, network) in enumerate(self.stages):
            scaling = {"centre": network.centre, "gain": network.gain}
            tensors |= {f"{number}/{n}": a for n, a in {**network.weights, **scaling}.items()}
            stages.append(
                {
                    "since": since,
                    "weights": list(network.weights),
                    "prior": network.prior.tolist(),
                    "spread": network.spread,
                    "window": network.window,
                }
            )
        header = {
            "version": _FORMAT_VERSION,
            "inputs": self.inputs,
            "timeframe": self.timeframe,
            "stages": stages,
        }
        # A tensor rather than metadata, which safetensors reads back from files only.
        return save({**tensors, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            tensors = load(data)
            header = json.loads(tensors["header"].tobytes())
            if header["version"] > _FORMAT_VERSION:
                raise StoreError(
                    f"The model is stored in format {header['version']}, and this version of "
                    f"Alphasieve reads up to {_FORMAT_VERSION}. Upgrade Alphasieve."
                )
            stages = []
            for number, stage in enumerate(header["stages"]):
                network = Network(
                    {name: tensors[f"{number}/{name}"] for name in stage["weights"]},
                    tensors[f"{number}/centre"],
                    tensors[f"{number}/gain"],
                    np.array(stage["prior"]),
                    stage["spread"],
                    stage["window"],
                )
                stages.append(Stage(stage["since"], network))
            return cls(tuple(header["inputs"]), header["timeframe"], tuple(stages))
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise StoreError(
                f"These {len(data):,} bytes are damaged, or are not an Alphasieve model ({error}). "
                "Restore the file, or run the strategy's research again."
            ) from error
