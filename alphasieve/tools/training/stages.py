"""One fit of a model of any kind, and predictions from a series of such fits.

Torch takes over a second to import, so `optimizer` is imported only when a network is run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.model import Contribution, Curves, ModelSpec, PartKind, TreeSettings
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.progress import Progress, progress_span, unwatched
from alphasieve.tools.training.examples import Examples, Scaling, TrainingWindow
from alphasieve.tools.training.features import Features
from alphasieve.tools.training.labels import CLASSES
from alphasieve.tools.training.network import Network
from alphasieve.tools.training.ridge import Gram, Ridge, fit_ridge
from alphasieve.tools.training.trained import Part, Stage
from alphasieve.tools.training.trees import Trees, fit_trees

_SCALING_ROWS = 8_192
_PROBED_ROWS = 2_048


class StageFit(NamedTuple):
    stage: Stage
    curves: Curves | None
    """Of its network, if it has one."""


class Learner:
    """Fits the stages of one model. They share whatever need not be computed again."""

    def __init__(self, features: Features, seed: int) -> None:
        self._features, self._seed = features, seed
        self._gram = Gram(features.inputs)
        self._unscaled = Scaling.unchanged(features.inputs.shape[1])
        self._scaled: tuple[int, Scaling] | None = None

    def fit(
        self, spec: ModelSpec, window: TrainingWindow, progress: Progress, *, in_sample: bool
    ) -> StageFit:
        """The stage predicts from the window's end, or from the first bar if `in_sample`."""
        parts, curves, count = [], None, len(spec.part_kinds)
        for number, kind in enumerate(spec.part_kinds):
            share = progress_span(progress, number / count, (number + 1) / count)
            part, found = self._fit_part(kind, spec, window, share)
            parts.append(part)
            curves = curves or found
        prior = np.array([window.known.targets.mean()])
        if isinstance(parts[0], Network) and parts[0].classifies:
            prior = parts[0].prior
        times = self._features.panel.times
        since = None if in_sample else int(times[window.stop].astype(np.int64))
        return StageFit(Stage(since, tuple(parts), prior), curves)

    def _fit_part(
        self, kind: PartKind, spec: ModelSpec, window: TrainingWindow, progress: Progress
    ) -> tuple[Part, Curves | None]:
        inputs = self._features.inputs
        if kind == "ridge":
            penalty = spec.ridge.penalty if spec.ridge else None
            return fit_ridge(self._gram, self._scaling(window), window, penalty, progress), None
        if kind == "trees":
            settings, scaling = spec.trees or TreeSettings(), self._scaling(window)
            return fit_trees(settings, inputs, scaling, window, self._seed, progress), None
        from alphasieve.tools.training.optimizer import train_network

        return train_network(
            spec.network(kind),
            inputs,
            window.fitted,
            window.tail,
            classes=None if spec.regresses else len(CLASSES),
            seed=self._seed,
            previous=self._features.previous,
            progress=progress,
        )

    def _scaling(self, window: TrainingWindow) -> Scaling:
        if self._features.spec.normalize != "none":
            return self._unscaled
        if self._scaled is None or self._scaled[0] != window.stop:
            scaling = Scaling.of(self._features.inputs, window.known, _SCALING_ROWS)
            self._scaled = window.stop, scaling
        return self._scaled[1]


def outputs(
    stages: Sequence[Stage], features: Features, rows: Ints, progress: Progress = unwatched
) -> Floats:
    """For each row, the probability of each class, or the one value of a regression.

    A row is predicted by the stage in force at its time. Rows before the first get NaN.
    """
    result, count = np.full((len(rows), len(stages[0].prior)), np.nan), max(len(rows), 1)
    for stage, start, stop in _spans(stages, features, rows):
        share = progress_span(progress, start / count, stop / count)
        result[start:stop] = 0
        for part in stage.parts:
            result[start:stop] += _outputs(part, features, rows[start:stop], share)
        result[start:stop] /= len(stage.parts)
    return result


def uninformed_outputs(stages: Sequence[Stage], features: Features, rows: Ints) -> Floats:
    """For each row, the guess that the labels which its stage learned from would give alone."""
    result = np.full((len(rows), len(stages[0].prior)), np.nan)
    for stage, start, stop in _spans(stages, features, rows):
        result[start:stop] = stage.prior
    return result


def signed(guesses: Floats) -> Floats:
    """The feature `prediction`: P(up) - P(down), or the value of a regression."""
    return guesses[:, 0] if guesses.shape[1] == 1 else guesses[:, 2] - guesses[:, 0]


def contributions(stage: Stage, features: Features, learned: Examples) -> tuple[Contribution, ...]:
    """What each input gives to a stage's predictions, the largest share first."""
    rows = learned.sample(_PROBED_ROWS).rows
    sizes = [_reliance(part, features, rows) for part in stage.parts]
    shares = np.mean([size / (size.sum() or 1) for size in sizes], 0)
    ridge = next((part for part in stage.parts if isinstance(part, Ridge)), None)
    coverage = features.defined.sum(0) / features.members.sum()
    found = [
        Contribution(
            input=name,
            share=shares[column],
            coefficient=float(ridge.coefficients[column]) if ridge else None,
            coverage=coverage[column],
        )
        for column, name in enumerate(features.spec.inputs)
    ]
    return tuple(sorted(found, key=lambda contribution: -contribution.share))


def _reliance(part: Part, features: Features, rows: Ints) -> Floats:
    if isinstance(part, Ridge):
        return np.abs(part.coefficients).astype(np.float64)
    if isinstance(part, Trees):
        return part.gains
    whole, (centre, gain) = signed(_outputs(part, features, rows, unwatched)), part.scaling

    def change_without(column: int) -> float:
        """How far a network's predictions move when an input is held at its mean."""
        muted = replace(part, scaling=Scaling(centre, gain * (np.arange(len(gain)) != column)))
        return float(np.abs(signed(_outputs(muted, features, rows, unwatched)) - whole).mean())

    return np.array([change_without(column) for column in range(len(gain))])


def _outputs(part: Part, features: Features, rows: Ints, progress: Progress) -> Floats:
    if not isinstance(part, Network):
        return part.predict(features.inputs, rows, progress)[:, None]
    from alphasieve.tools.training.optimizer import predict_rows

    return predict_rows(part, features.inputs, rows, features.previous, progress)


def _spans(
    stages: Sequence[Stage], features: Features, rows: Ints
) -> Iterator[tuple[Stage, int, int]]:
    """Each stage that predicts some of the rows, with the span of those rows."""
    times = features.panel.times.view(np.int64)
    firsts = [0 if s.since is None else int(np.searchsorted(times, s.since)) for s in stages]
    starts = np.searchsorted(rows, features.first_rows(firsts)).tolist()
    for stage, (start, stop) in zip(stages, pairwise([*starts, len(rows)]), strict=True):
        if start < stop:
            yield stage, start, stop
