"""Fitting a strategy's model, once or walking forward, and predicting with it.

Torch takes over a second to import, so `optimizer` is imported only when a network is run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile, pairwise

import numpy as np

from alphasieve.schemas.errors import TrainingDataError, UsageError
from alphasieve.schemas.model import Baselines, Curves, ModelReport, NetworkSpec
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import unparse
from alphasieve.tools.progress import TOTAL_TICKS, Progress, progress_span, unwatched
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.features import (
    CLASSES,
    Features,
    TrainingWindow,
    features_of,
    require_varying_inputs,
    training_window,
    validation_examples,
)
from alphasieve.tools.training.network import Stage, TrainedModel
from alphasieve.tools.training.scores import scores, signed

_LINEAR = NetworkSpec(kind="linear")
_FIRST_FIT = 250  # bars with inputs before a walk forward begins: a year of days
_GROWTH = 1.5  # without `refit_every`, the history grows by this factor between refits
_MOST_REFITS = 100


@dataclass(frozen=True, eq=False)
class Fit:
    model: TrainedModel
    report: ModelReport
    predictions: Floats
    """What `predict` gives. In the training window they are in sample, unless the model refits."""


def fit_model(
    strategy: CompiledStrategy,
    market: Market,
    validation_start: datetime,
    *,
    seed: int,
    progress: Progress = unwatched,
) -> Fit:
    """Train on the bars before `validation_start`, and score the rest beside two baselines."""
    features = features_of(strategy, market, progress_span(progress, 0, 0.1))
    window = training_window(features, features.panel.row_at(validation_start))
    require_varying_inputs(features, window.stop)
    scored = validation_examples(features, window.stop)
    stages, linear, curves = _train(features, window, seed, progress_span(progress, 0.1, 0.8))

    guesses = _probabilities(stages, features, features.ready, progress_span(progress, 0.8, 0.95))
    own, by_line, by_prior = scores(
        features,
        scored,
        guesses[np.searchsorted(features.ready, scored.rows)],
        _probabilities(linear, features, scored.rows, progress_span(progress, 0.95, 1)),
        uninformed=_uninformed(stages, features, scored.rows),
    )
    report = ModelReport(
        kind=features.spec.kind,
        test_accuracy=own.accuracy,
        test_loss=own.loss,
        hit_rate=own.hit_rate,
        rank_ic=own.rank_ic,
        initial_loss=curves.training[0],
        final_loss=curves.training[curves.best_epoch],
        baselines=Baselines(linear=by_line, uninformed=by_prior),
        curves=curves,
        training_rows=len(window.fitted.rows),
        tail_rows=len(window.tail.rows),
        validation_rows=len(scored.rows),
        fits=len(stages),
    )
    progress(TOTAL_TICKS, TOTAL_TICKS)
    model = TrainedModel(_inputs(strategy), str(strategy.timeframe), tuple(stages))
    return Fit(model, report, features.on_panel(features.ready, signed(guesses)))


def predict(
    model: TrainedModel, strategy: CompiledStrategy, market: Market, progress: Progress = unwatched
) -> Floats:
    """P(up) - P(down) for each bar that has every input. Nothing is learned from `market`."""
    features = features_of(strategy, market, progress_span(progress, 0, 0.3))
    learned = list(model.inputs), model.timeframe, model.stages[0].network.window
    given = list(_inputs(strategy)), str(strategy.timeframe), features.spec.window
    if learned != given:
        reading = "{} on {} bars, {} at a time"
        raise UsageError(
            f"The model was trained on {reading.format(*learned)}, but {strategy.config.name} "
            f"gives {reading.format(*given)}. Use the strategy that it was trained with, or "
            "train it again."
        )
    return _predictions(model.stages, features, progress_span(progress, 0.3, 1))


def walk_forward(
    strategy: CompiledStrategy, market: Market, *, seed: int, progress: Progress = unwatched
) -> Floats:
    """Predictions from networks that learned from earlier bars alone; NaN before the first."""
    features = features_of(strategy, market, progress_span(progress, 0, 0.1))
    stops = _refit_rows(features)
    require_varying_inputs(features, stops[-1])
    training, stages = progress_span(progress, 0.1, 0.9), []
    for number, stop in enumerate(stops):
        share = progress_span(training, number / len(stops), (number + 1) / len(stops))
        window = training_window(features, stop)
        stage, _ = _train_stage(
            features.spec, features, window, seed=seed, in_sample=False, progress=share
        )
        stages.append(stage)
    return _predictions(stages, features, progress_span(progress, 0.9, 1))


def _train(
    features: Features, boundary: TrainingWindow, seed: int, progress: Progress
) -> tuple[list[Stage], list[Stage], Curves]:
    """The model's stages, the linear baseline's, and the curves of the fit at the boundary."""
    spec, once = features.spec, not features.spec.refit_every
    stops = [boundary.stop] if once else _refit_rows(features, boundary.stop)
    stages, linear, curves = [], [], {}
    for number, stop in enumerate(stops):
        start, middle, end = ((number + done) / len(stops) for done in (0, 0.8, 1))
        window = boundary if stop == boundary.stop else training_window(features, stop)
        share = progress_span(progress, start, middle)
        stage, curves[stop] = _train_stage(
            spec, features, window, seed=seed, in_sample=once, progress=share
        )
        stages.append(stage)
        if stop >= boundary.stop:
            share = progress_span(progress, middle, end)
            line, _ = _train_stage(
                _LINEAR, features, window, seed=seed, in_sample=once, progress=share
            )
            linear.append(line)
    return stages, linear, curves[boundary.stop]


def _predictions(stages: Sequence[Stage], features: Features, progress: Progress) -> Floats:
    guesses = _probabilities(stages, features, features.ready, progress)
    return features.on_panel(features.ready, signed(guesses))


def _inputs(strategy: CompiledStrategy) -> tuple[str, ...]:
    return tuple(unparse(term) for term in strategy.model_inputs)


def _refit_rows(features: Features, boundary: int | None = None) -> list[int]:
    """The rows at which a walk forward refits, from the first with enough to learn from.

    No such row depends on the bars after it. If a boundary is given, one refit falls on it.
    """
    end, every = len(features.panel.times), features.spec.refit_every
    origin = features.time_of(features.ready[0]) if len(features.ready) else end
    first = origin + _FIRST_FIT
    if every:
        if boundary is not None:
            first = boundary - max(boundary - first, 0) // every * every
        rows = list(range(first, end, every))
    else:
        rows = []
        while (row := origin + int(_FIRST_FIT * _GROWTH ** len(rows))) < end:
            rows.append(row)
    if len(rows) > _MOST_REFITS:
        raise TrainingDataError(
            f"refit_every: {every} makes {len(rows):,} refits over {end:,} bars, and the limit is "
            f"{_MOST_REFITS}. Raise it to {end // _MOST_REFITS + 1:,} or more."
        )
    rows = list(dropwhile(lambda row: row != boundary and not _can_train(features, row), rows))
    if not rows:
        training_window(features, end)  # says what is lacking, if it is more than time
        raise TrainingDataError(
            f"The model's inputs cover only {end - origin:,} bars, which leaves none to predict: a "
            f"walk forward first learns from at least {_FIRST_FIT}. Use a longer history."
        )
    return rows


def _train_stage(
    spec: NetworkSpec,
    features: Features,
    window: TrainingWindow,
    *,
    seed: int,
    in_sample: bool,
    progress: Progress,
) -> tuple[Stage, Curves]:
    """Train a network that predicts from the window's end, or from bar one if `in_sample`."""
    from alphasieve.tools.training.optimizer import train_network

    network, curves = train_network(
        spec,
        features.inputs,
        window.fitted,
        window.tail,
        classes=len(CLASSES),
        seed=seed,
        previous=features.previous,
        progress=progress,
    )
    since = None if in_sample else int(features.panel.times[window.stop].astype(np.int64))
    return Stage(since, network), curves


def _probabilities(
    stages: Sequence[Stage], features: Features, rows: Ints, progress: Progress
) -> Floats:
    """Predict each row with the stage in force at its time. Rows before the first get NaN."""
    from alphasieve.tools.training.optimizer import predict_rows

    result = np.full((len(rows), len(CLASSES)), np.nan)
    for stage, (start, stop) in zip(stages, _spans(stages, features, rows), strict=True):
        share = progress_span(progress, start / max(len(rows), 1), stop / max(len(rows), 1))
        result[start:stop] = predict_rows(
            stage.network, features.inputs, rows[start:stop], features.previous, share
        )
    return result


def _uninformed(stages: Sequence[Stage], features: Features, rows: Ints) -> Floats:
    """For each row, the share of each class among the labels that its stage learned from."""
    result = np.full((len(rows), len(CLASSES)), np.nan)
    for stage, (start, stop) in zip(stages, _spans(stages, features, rows), strict=True):
        result[start:stop] = stage.network.prior
    return result


def _spans(stages: Sequence[Stage], features: Features, rows: Ints) -> list[tuple[int, int]]:
    times = features.panel.times.view(np.int64)[features.cells[rows] // len(features.panel.symbols)]
    starts = [0 if s.since is None else int(np.searchsorted(times, s.since)) for s in stages]
    return list(pairwise([*starts, len(rows)]))


def _can_train(features: Features, row: int) -> bool:
    try:
        training_window(features, row)
    except TrainingDataError:
        return False
    return True
