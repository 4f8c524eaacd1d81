"""Fitting a strategy's model, once or walking forward, and predicting with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import log

import numpy as np

from alphasieve.schemas.errors import TrainingDataError, UsageError
from alphasieve.schemas.model import Baselines, Curves, ModelReport, ModelSpec, PartScore
from alphasieve.tools.arrays import Floats
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import unparse
from alphasieve.tools.progress import TOTAL_TICKS, Progress, progress_span, unwatched
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.examples import Examples, TrainingWindow
from alphasieve.tools.training.features import Features, features_of
from alphasieve.tools.training.ridge import Ridge
from alphasieve.tools.training.scores import scaled_error, scores
from alphasieve.tools.training.stages import (
    Learner,
    contributions,
    outputs,
    signed,
    uninformed_outputs,
)
from alphasieve.tools.training.trained import Origin, Stage, TrainedModel
from alphasieve.tools.training.trees import Trees
from alphasieve.tools.training.windows import (
    refit_rows,
    require_varying_inputs,
    training_window,
    validation_examples,
)

_WATCHED_ROWS = 16_384


@dataclass(frozen=True, eq=False)
class Fit:
    model: TrainedModel
    report: ModelReport
    predictions: Floats
    """What `predict` gives. In the training window they are in sample, unless the model refits."""


@dataclass(frozen=True, eq=False)
class _Walk:
    """The fits of one training."""

    stages: list[Stage]
    linear: list[Stage]
    """Those of the linear baseline, from the boundary on."""
    boundary: TrainingWindow
    curves: Curves | None
    """Of the fit at the boundary."""
    latest: Examples
    """What the last stage learned from."""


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
    scored = validation_examples(features, window.stop)
    walk = _train(features, window, seed, progress_span(progress, 0.1, 0.8))
    guesses = outputs(walk.stages, features, features.ready, progress_span(progress, 0.8, 0.95))
    report = _report(features, walk, scored, guesses[np.searchsorted(features.ready, scored.rows)])
    progress(TOTAL_TICKS, TOTAL_TICKS)
    origin = None
    if features.spec.regresses:
        origin = Origin(seed, int(features.panel.times[0].astype(np.int64)))
    model = TrainedModel(_inputs(strategy), str(strategy.timeframe), tuple(walk.stages), origin)
    return Fit(model, report, features.on_panel(features.ready, signed(guesses)))


def predict(
    model: TrainedModel, strategy: CompiledStrategy, market: Market, progress: Progress = unwatched
) -> Floats:
    """The feature `prediction`, for each bar that has enough inputs.

    A regression with `refit_every` goes on refitting past its stored stages, each time on the bars
    that were then past. Any other model learns nothing from `market`.
    """
    features = features_of(strategy, market, progress_span(progress, 0, 0.3))
    learned = list(model.inputs), model.timeframe, model.window
    given = list(_inputs(strategy)), str(strategy.timeframe), features.spec.window
    if learned != given:
        reading = "{} on {} bars, {} at a time"
        raise UsageError(
            f"The model was trained on {reading.format(*learned)}, but {strategy.config.name} "
            f"gives {reading.format(*given)}. Use the strategy that it was trained with, or "
            "train it again."
        )
    later = _later_stages(model, features, progress_span(progress, 0.3, 0.7))
    return _predictions([*model.stages, *later], features, progress_span(progress, 0.7, 1))


def walk_forward(
    strategy: CompiledStrategy, market: Market, *, seed: int, progress: Progress = unwatched
) -> Floats:
    """Predictions from fits that learned from earlier bars alone; NaN before the first."""
    features = features_of(strategy, market, progress_span(progress, 0, 0.1))
    stops = refit_rows(features)
    require_varying_inputs(features, stops[-1])
    stages = _refit(features, stops, seed, progress_span(progress, 0.1, 0.9))
    return _predictions(stages, features, progress_span(progress, 0.9, 1))


def _train(features: Features, boundary: TrainingWindow, seed: int, progress: Progress) -> _Walk:
    spec, once = features.spec, not features.spec.refit_every
    stops = [boundary.stop] if once else refit_rows(features, boundary.stop)
    if spec.mined and (first := stops.index(boundary.stop)):
        # Nothing before the boundary is evidence, so one fit there is enough to show that window.
        stops = [stops[first // 2], *stops[first:]]
    require_varying_inputs(features, stops[-1] if spec.fills else boundary.stop)
    baseline = ModelSpec(
        kind="ridge" if spec.regresses else "linear", inputs=spec.inputs, label=spec.label
    )
    learner, stages, linear, curves = Learner(features, seed), [], [], {}
    for number, stop in enumerate(stops):
        start, middle, end = ((number + done) / len(stops) for done in (0, 0.8, 1))
        window = boundary if stop == boundary.stop else training_window(features, stop)
        share = progress_span(progress, start, middle)
        stage, curves[stop] = learner.fit(spec, window, share, in_sample=once)
        stages.append(stage)
        if stop >= boundary.stop:
            share = progress_span(progress, middle, end)
            linear.append(learner.fit(baseline, window, share, in_sample=once).stage)
    return _Walk(stages, linear, boundary, curves[boundary.stop], window.known)


def _refit(features: Features, stops: Sequence[int], seed: int, progress: Progress) -> list[Stage]:
    learner, stages = Learner(features, seed), []
    for number, stop in enumerate(stops):
        share = progress_span(progress, number / len(stops), (number + 1) / len(stops))
        window = training_window(features, stop)
        stages.append(learner.fit(features.spec, window, share, in_sample=False).stage)
    return stages


def _later_stages(model: TrainedModel, features: Features, progress: Progress) -> list[Stage]:
    """The refits that have fallen due since the last one that is stored."""
    every, since = features.spec.refit_every, model.stages[-1].since
    if model.origin is None or every is None or since is None:
        return []
    times = features.panel.times.view(np.int64)
    stops = range(int(np.searchsorted(times, since)) + every, len(times), every)
    if stops and times[0] > model.origin.first_bar:
        began, begins = (np.datetime64(int(at), "s") for at in (model.origin.first_bar, times[0]))
        raise TrainingDataError(
            f"The model is due to refit on its whole history, which began on "
            f"{began.item():%Y-%m-%d}, but this data begins on {begins.item():%Y-%m-%d}. Use data "
            "that goes back as far."
        )
    return _refit(features, stops, model.origin.seed, progress)


def _report(features: Features, walk: _Walk, scored: Examples, guesses: Floats) -> ModelReport:
    """`guesses` are the model's outputs for the scored rows."""
    spec, window, stages = features.spec, walk.boundary, walk.stages
    alone = {
        kind: [stage._replace(parts=stage.parts[at : at + 1]) for stage in stages]
        for at, kind in enumerate(spec.part_kinds if spec.kind == "ensemble" else ())
    }
    own, by_line, *by_part, by_prior = scores(
        features,
        scored,
        guesses,
        *(outputs(others, features, scored.rows) for others in (walk.linear, *alone.values())),
        uninformed=uninformed_outputs(stages, features, scored.rows),
    )
    curves = walk.curves if spec.is_network else None
    if curves:
        initial_loss, final_loss = curves.training[0], curves.training[curves.best_epoch]
    else:
        at_boundary = stages[-len(walk.linear)]._replace(since=None)
        rows, targets = window.fitted.sample(_WATCHED_ROWS)
        fitted = outputs([at_boundary], features, rows)
        initial_loss, final_loss = log(2), scaled_error(fitted, at_boundary.prior, targets)
    return ModelReport(
        kind=spec.kind,
        test_accuracy=own.accuracy,
        test_loss=own.loss,
        hit_rate=own.hit_rate,
        rank_ic=own.rank_ic,
        initial_loss=initial_loss,
        final_loss=final_loss,
        baselines=Baselines(linear=by_line, uninformed=by_prior),
        curves=curves,
        training_rows=len(window.fitted.rows),
        tail_rows=len(window.tail.rows),
        validation_rows=len(scored.rows),
        fits=len(stages),
        parts=tuple(PartScore(kind=k, **dict(s)) for k, s in zip(alone, by_part, strict=True)),
        penalty=next((part.penalty for part in stages[-1].parts if isinstance(part, Ridge)), None),
        rounds=next((part.rounds for part in stages[-1].parts if isinstance(part, Trees)), None),
        contributions=contributions(stages[-1], features, walk.latest),
    )


def _predictions(stages: Sequence[Stage], features: Features, progress: Progress) -> Floats:
    guesses = outputs(stages, features, features.ready, progress)
    return features.on_panel(features.ready, signed(guesses))


def _inputs(strategy: CompiledStrategy) -> tuple[str, ...]:
    return tuple(unparse(term) for term in strategy.model_inputs)
