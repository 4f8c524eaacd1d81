"""Dividing a model's rows in time: those to fit, to stop on and to score, and when to refit."""

from itertools import dropwhile

import numpy as np

from alphasieve.schemas.errors import TrainingDataError
from alphasieve.tools.training.examples import Examples, TrainingWindow
from alphasieve.tools.training.features import Features
from alphasieve.tools.training.labels import CLASSES

_TAIL_SHARE = 0.2
_LEAST_FITTED = 100
_LEAST_SCORED = 20
_FIRST_FIT = 250  # bars with inputs before a walk forward begins: a year of days
_GROWTH = 1.5  # without `refit_every`, the history grows by this factor between refits
_MOST_REFITS = 100
_MOST_RIDGE_REFITS = 1_000
_GLANCED_ROWS = 1_000


def training_window(features: Features, stop: int) -> TrainingWindow:
    """Divide the rows before `stop`. No fitted label reaches the tail, and none reaches `stop`."""
    known = features.known_before(stop)
    rows = known.rows
    cut = features.time_of(rows[int(len(rows) * (1 - _TAIL_SHARE))]) if len(rows) else stop
    fitted, tail = features.known_before(cut), features.since(cut, known)
    if len(fitted.rows) < _LEAST_FITTED or len(tail.rows) < _LEAST_SCORED:
        raise TrainingDataError(
            f"The training window leaves {len(fitted.rows):,} rows to fit and {len(tail.rows):,} "
            f"to stop on, and a model needs {_LEAST_FITTED} and {_LEAST_SCORED}. "
            + _shortage(features, 0, stop, len(fitted.rows) + len(tail.rows))
        )
    if np.ptp(fitted.targets) == 0:
        label, only = features.spec.label, fitted.targets[0]
        value = CLASSES[int(only) + features.spec.regresses] if label.has_classes else f"{only:g}"
        fix = "Lower the label's threshold" if label.threshold else "Use prices that move both ways"
        raise TrainingDataError(
            f"The {label.kind} label is {value} on all {len(fitted.rows):,} training rows, so "
            f"there is nothing to learn. {fix}, or change the label's horizon."
        )
    return TrainingWindow(stop, known, fitted, tail)


def validation_examples(features: Features, start: int) -> Examples:
    stop = len(features.panel.times)
    examples = features.since(start, features.known_before(stop))
    if len(examples.rows) < _LEAST_SCORED:
        raise TrainingDataError(
            f"The validation window leaves {len(examples.rows):,} rows to score, and a model "
            f"needs {_LEAST_SCORED}. " + _shortage(features, start, stop, len(examples.rows))
        )
    return examples


def refit_rows(features: Features, boundary: int | None = None) -> list[int]:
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
    most = _MOST_RIDGE_REFITS if features.spec.kind == "ridge" else _MOST_REFITS
    if len(rows) > most:
        raise TrainingDataError(
            f"refit_every: {every} makes {len(rows):,} refits over {end:,} bars, and the limit is "
            f"{most:,}. Raise it to {end // most + 1:,} or more."
        )
    rows = list(dropwhile(lambda row: row != boundary and not _can_train(features, row), rows))
    if not rows:
        training_window(features, end)  # says what is lacking, if it is more than time
        raise TrainingDataError(
            f"The model's inputs cover only {end - origin:,} bars, which leaves none to predict: a "
            f"walk forward first learns from at least {_FIRST_FIT}. Use a longer history."
        )
    return rows


def require_varying_inputs(features: Features, stop: int) -> None:
    inputs = features.inputs[: features.between(0, stop)[-1] + 1]
    glance = inputs[:: len(inputs) // _GLANCED_ROWS + 1]
    for column in np.flatnonzero(~(np.fmin.reduce(glance) < np.fmax.reduce(glance))):
        lowest, highest = np.fmin.reduce(inputs[:, column]), np.fmax.reduce(inputs[:, column])
        if lowest < highest:
            continue
        value = f"{lowest:g}"
        if not features.defined[:stop, column].any():
            value = "undefined"
        elif features.spec.normalize != "none":
            value = "the same for every symbol"
        raise TrainingDataError(
            f"The model's input {features.spec.inputs[column]!r} is {value} on all "
            f"{len(inputs):,} training rows, so nothing can be learned from it. Remove it from "
            "the inputs, or use data in which it varies."
        )


def _can_train(features: Features, row: int) -> bool:
    try:
        training_window(features, row)
    except TrainingDataError:
        return False
    return True


def _shortage(features: Features, start: int, stop: int, kept: int) -> str:
    """Say whether the inputs or the label lose more rows, and what to do about it."""
    spec, bars = features.spec, int(features.members[start:stop].sum())
    ready = len(features.between(start, stop))
    defined = features.defined[start:stop].sum(0)
    sparsest = int(defined.argmin())
    enough = "half of the inputs" if spec.fills else "every input"
    if bars < (_LEAST_SCORED if start else _LEAST_FITTED + _LEAST_SCORED):
        return f"It has only {bars:,} bars. Use a longer history or a finer timeframe."
    if ready - kept > bars - ready:
        fix = "Lower its horizon or threshold" if spec.label.has_classes else "Lower its horizon"
        if spec.label.compares_symbols and len(features.panel.symbols) < 2:
            fix = "It compares symbols, so trade two or more symbols"
        return (
            f"Of its {bars:,} bars, {ready:,} have {enough}, but the {spec.label.kind} label "
            f"(horizon {spec.label.horizon}) is known in time for only {kept:,}. {fix}, or use a "
            "longer history."
        )
    lookback = f" and the GRU's lookback of {spec.window}" if spec.window > 1 else ""
    return (
        f"Of its {bars:,} bars, {ready:,} have {enough}{lookback}; the sparsest input, "
        f"{spec.inputs[sparsest]!r}, is defined on {defined[sparsest]:,}. Shorten or remove it, "
        "or use a longer history."
    )
