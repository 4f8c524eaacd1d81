"""Running networks in torch: minibatch AdamW with early stopping, and prediction.

The backward pass and AdamW are written out by hand, because networks this small spend most of their
time on torch's bookkeeping. With autograd and fused `torch.optim.AdamW`, a step takes 4.5 times the
CPU time for the default linear model, 3.4 times for the MLP and 2.0 times for the GRU (300 steps,
12 inputs, batches of 256, one thread). The first use of `torch.optim` also costs 1.4 s of imports,
about a tenth of a default campaign. The tests check the gradients against autograd's.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from alphasieve.schemas.errors import TrainingDataError, TrainingError
from alphasieve.schemas.model import Curves, NetworkSpec
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.training.examples import CLIP, Examples, Singles
from alphasieve.tools.training.layers import Layers
from alphasieve.tools.training.network import Network, untrained_network

_LEAST_STEPS = 10  # in an epoch, so that a short history still gets somewhere
_AVERAGED_STEPS = 128
_LEAST_WATCHED = 8_192  # rows of a long tail: fewer would stop on noise
_CURVE_SHARE = 8  # the training curve reads this many times fewer rows than the tail's
_CHUNK_ROWS = 2_048
_CHUNK_VALUES = 4_000_000
_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.999, 1e-8  # Adam's, as published


@contextmanager
def _one_thread() -> Iterator[None]:
    """Run torch on one thread, since sums that are split over threads round differently.

    Torch keeps the count per thread, so a fit that ends does not change one that is running.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(before)


class _Ensemble:
    """A network and its inputs on the device. Windows are cut and scaled a batch at a time."""

    def __init__(self, network: Network, inputs: Singles, previous: Ints | None) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network = network
        self._inputs = self.tensor(inputs)
        self._previous = previous
        self._centre, self._gain = map(self.tensor, network.scaling)
        self.flat = torch.cat([self.tensor(part).ravel() for part in network.weights.values()])
        self.layers = Layers(self.named(self.flat))

    def tensor(self, array: Singles | Ints) -> Tensor:
        return torch.from_numpy(np.require(array, requirements=("C", "W"))).to(self.device)

    def named(self, flat: Tensor) -> Mapping[str, Tensor]:
        """Views of one buffer, so that the optimizer treats all weights in one operation."""
        shapes = {name: part.shape for name, part in self._network.weights.items()}
        parts = flat.split([math.prod(shape) for shape in shapes.values()])
        return {name: part.view(shapes[name]) for name, part in zip(shapes, parts, strict=True)}

    def windows(self, rows: Ints) -> Tensor:
        """From (members, rows) to (window, members, rows, inputs), oldest first."""
        chain = [rows]
        while self._previous is not None and len(chain) < self._network.window:
            chain.append(self._previous[chain[-1]])
        picked = self._inputs.index_select(0, self.tensor(np.concatenate(chain[::-1], None)))
        picked.sub_(self._centre).mul_(self._gain).clamp_(-CLIP, CLIP).nan_to_num_(0.0)
        return picked.view(len(chain), *rows.shape, -1)

    def outputs(self, flat: Tensor, rows: Ints, progress: Progress) -> Floats:
        """The members' mean for each row: probabilities, or one standardised value."""
        layers, network = Layers(self.named(flat)), self._network
        widest = max(part.shape[1] for part in network.weights.values())
        per_row = network.members * widest + network.window * len(self._centre)
        size = min(_CHUNK_ROWS, math.ceil(_CHUNK_VALUES / per_row))
        result = np.empty((len(rows), len(network.prior)))
        for start in range(0, len(rows), size):
            progress(start, len(rows))
            chunk = rows[start : start + size]
            # Padded to one shape, so that a row's rounding does not depend on the rows after it.
            windows = self.windows(np.resize(chunk, (1, size)))
            values = layers.forward(windows.expand(-1, network.members, -1, -1))
            mean = (values.softmax(1) if network.classifies else values).mean(0)
            result[start : start + size] = mean.T[: len(chunk)].cpu().numpy()
        return result


class _AdamW:
    """Adam with decoupled weight decay (Loshchilov and Hutter, 2019), on one flat tensor."""

    def __init__(self, weights: Tensor, spec: NetworkSpec) -> None:
        self.gradient = torch.zeros_like(weights)
        self._mean, self._square = torch.zeros_like(weights), torch.zeros_like(weights)
        self._weights, self._spec, self._count = weights, spec, 0

    def step(self) -> None:
        self._count += 1
        rate = self._spec.learning_rate
        self._mean.lerp_(self.gradient, 1 - _MOMENTUM)
        self._square.lerp_(self.gradient.square_(), 1 - _MEMORY)
        unbiased = math.sqrt(1 - _MEMORY**self._count) / (1 - _MOMENTUM**self._count)
        self._weights.mul_(1 - rate * self._spec.weight_decay)
        self._weights.addcdiv_(
            self._mean, self._square.sqrt().add_(_EPSILON), value=-rate * unbiased
        )


@_one_thread()
def predict_rows(
    network: Network,
    inputs: Singles,
    rows: Ints,
    previous: Ints | None = None,
    progress: Progress = unwatched,
) -> Floats:
    """For each row, give the probability of each class, or the one value of a regression."""
    _check(inputs, previous, network.window)
    ensemble = _Ensemble(network, inputs, previous)
    outputs = ensemble.outputs(ensemble.flat, rows, progress)
    return outputs if network.classifies else network.prior + network.spread * outputs


def train_network(
    spec: NetworkSpec,
    inputs: Singles,
    fitted: Examples,
    tail: Examples,
    *,
    classes: int | None,
    seed: int,
    previous: Ints | None = None,
    progress: Progress = unwatched,
) -> tuple[Network, Curves]:
    """Scale and fit on `fitted` alone, and stop when the loss on `tail` no longer falls.

    `inputs` is (rows, columns), and NaN counts as the column's mean. Targets are class numbers
    below `classes`, or values to regress if it is None. A GRU needs `previous`: for each row, the
    one before it.
    """
    _check(inputs, previous, spec.window)
    if not len(tail.rows) or not len(fitted.rows) or np.ptp(fitted.targets) == 0:
        raise TrainingDataError(
            f"There are {len(fitted.rows):,} rows to fit, with {len(np.unique(fitted.targets))} "
            f"distinct targets, and {len(tail.rows):,} to stop on. Give both some rows, and a "
            "target that varies."
        )
    rng = np.random.default_rng(seed % 2**64)
    network = untrained_network(spec, inputs, fitted, classes, rng)
    return _run_epochs(network, spec, inputs, previous, fitted, tail, rng, progress)


def _check(inputs: Singles, previous: Ints | None, window: int) -> None:
    if window > 1 and previous is None:
        raise TrainingDataError(
            f"A GRU reads sequences, and these {len(inputs):,} rows have no order. Use kind: mlp."
        )


@_one_thread()
def _run_epochs(
    network: Network,
    spec: NetworkSpec,
    inputs: Singles,
    previous: Ints | None,
    fitted: Examples,
    tail: Examples,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Network, Curves]:
    """Train from the network's weights, and keep those of the epoch that did best on the tail."""
    ensemble = _Ensemble(network, inputs, previous)
    optimizer = _AdamW(ensemble.flat, spec)
    gradients = ensemble.named(optimizer.gradient)
    wanted = ensemble.tensor(network.encode(fitted.targets))
    most = spec.epoch_rows // spec.window
    steps = max(math.ceil(min(len(fitted.rows), most) / spec.batch_size), _LEAST_STEPS)
    batches = _batches(len(fitted.rows), spec, rng)
    sampled = max(most, _LEAST_WATCHED)
    watched = fitted.sample(sampled // _CURVE_SHARE), tail.sample(sampled)
    done, total = 0, spec.epochs * steps

    def losses(weights: Tensor) -> list[float]:
        outputs = (
            ensemble.outputs(weights, e.rows, lambda *_: progress(done, total)) for e in watched
        )
        return [network.loss(o, e.targets) for o, e in zip(outputs, watched, strict=True)]

    history = [losses(ensemble.flat)]
    best, best_epoch = ensemble.flat, 0
    for epoch in range(1, spec.epochs + 1):
        # The mean of the latest weights sheds most of the noise that single batches leave.
        mean = torch.zeros_like(ensemble.flat)
        for left in reversed(range(steps)):
            progress(done, total)
            batch = next(batches)
            values = ensemble.layers.forward(ensemble.windows(fitted.rows[batch]), training=True)
            targets = wanted.index_select(0, ensemble.tensor(batch.ravel())).view(*batch.shape, -1)
            # Adam ignores the gradient's scale, so the batch is summed rather than averaged.
            gradient = (values.softmax(1) if network.classifies else values).sub_(targets.mT)
            ensemble.layers.backward(gradient, gradients)
            optimizer.step()
            if left < _AVERAGED_STEPS:
                mean.add_(ensemble.flat, alpha=1 / min(steps, _AVERAGED_STEPS))
            done += 1
        history.append(losses(mean))
        if not np.isfinite(history[-1]).all():
            raise TrainingError(
                f"The {spec.kind} model's loss was not finite after epoch {epoch}. "
                f"Lower its learning_rate from {spec.learning_rate:g}."
            )
        if epoch == 1 or history[epoch][1] < history[best_epoch][1]:
            best, best_epoch = mean, epoch
        elif epoch - best_epoch >= spec.patience:
            break
    weights = {name: part.cpu().numpy() for name, part in ensemble.named(best).items()}
    on_fitted, on_tail = zip(*history, strict=True)
    curves = Curves(training=on_fitted, tail=on_tail, best_epoch=best_epoch)
    return replace(network, weights=weights), curves


def _batches(count: int, spec: NetworkSpec, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield (members, batch) positions. A member sees every example before it sees one again."""
    size = min(spec.batch_size, count)
    while True:
        orders = np.stack([rng.permutation(count) for _ in range(spec.members)])
        for start in range(0, count - size + 1, size):
            yield orders[:, start : start + size]
