"""A strategy's model inputs as one matrix, and its division into rows to fit, stop on and score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alphasieve.schemas.errors import TrainingDataError, UsageError
from alphasieve.schemas.model import ModelSpec
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas import Evaluator
from alphasieve.tools.progress import Progress
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.labels import labels_known_before
from alphasieve.tools.training.network import Examples, Singles

_LARGEST = 1e30  # leaves room to centre a value in single precision
_TAIL_SHARE = 0.2
_LEAST_FITTED = 100
_LEAST_SCORED = 20
CLASSES = ("down", "flat", "up")


@dataclass(frozen=True, eq=False)
class Features:
    """One row for each bar at which every input is defined, by time and then by symbol."""

    spec: ModelSpec
    panel: Panel
    inputs: Singles
    cells: Ints
    """Each row's place in the flattened panel."""
    previous: Ints
    """The row before each in its own symbol."""
    ready: Ints
    """The rows with a full window behind them: those that get a prediction."""
    defined: Ints
    """(times, inputs): how many symbols have each input, for saying which one is lacking."""

    def between(self, start: int, stop: int) -> Ints:
        """The ready rows within these rows of the panel."""
        bounds = np.searchsorted(self.cells, np.array([start, stop]) * len(self.panel.symbols))
        first, last = np.searchsorted(self.ready, bounds)
        return self.ready[first:last]

    def time_of(self, row: int) -> int:
        """The row of the panel that a row comes from."""
        return int(self.cells[row]) // len(self.panel.symbols)

    def examples(self, labels: Floats, start: int = 0) -> Examples:
        """The ready rows from `start` that have a label, as classes: 0 down, 1 flat, 2 up."""
        rows = self.between(start, len(labels))
        values = labels.ravel()[self.cells[rows]]
        known = ~np.isnan(values)
        return Examples(rows[known], values[known].astype(np.int64) + 1)

    def on_panel(self, rows: Ints, values: Floats) -> Floats:
        spread = np.full(self.panel.shape, np.nan)
        spread.ravel()[self.cells[rows]] = values
        return spread


def features_of(strategy: CompiledStrategy, market: Market, progress: Progress) -> Features:
    spec = strategy.config.model
    if spec is None:
        raise UsageError(f"{strategy.config.name} has no model block, so there is no model to run.")
    evaluator = Evaluator(market, strategy.timeframe, strategy.symbols)
    panel, terms = evaluator.panel, strategy.model_inputs
    bars = np.flatnonzero(panel.present)
    inputs = np.empty((len(bars), len(terms)), np.float32)
    defined = np.empty((len(panel.times), len(terms)), np.int64)
    usable = panel.present.copy()
    for column, term in enumerate(terms):
        progress(column, len(terms))
        values = evaluator.values(term)
        finite = np.isfinite(values) & panel.present
        usable &= finite
        defined[:, column] = finite.sum(1)
        inputs[:, column] = values.ravel()[bars].clip(-_LARGEST, _LARGEST)
    cells = np.flatnonzero(usable)
    row_of = np.cumsum(usable).reshape(panel.shape) - 1
    by_symbol = row_of.T[usable.T]
    previous = np.empty_like(by_symbol)
    previous[by_symbol] = np.roll(by_symbol, 1)
    ready = np.flatnonzero(np.cumsum(usable, 0).ravel()[cells] >= spec.window)
    return Features(spec, panel, inputs[usable.ravel()[bars]], cells, previous, ready, defined)


class TrainingWindow(NamedTuple):
    """What was known before a row of the panel: rows to fit, and a later tail to stop on."""

    stop: int
    fitted: Examples
    tail: Examples


def training_window(features: Features, stop: int) -> TrainingWindow:
    """Divide the rows before `stop`. No fitted label reaches the tail, and none reaches `stop`."""
    labels = labels_known_before(stop, features.spec.label, features.panel)
    rows = features.examples(labels).rows
    cut = features.time_of(rows[int(len(rows) * (1 - _TAIL_SHARE))]) if len(rows) else stop
    fitted, tail = _known(features, 0, cut), features.examples(labels, cut)
    if len(fitted.rows) < _LEAST_FITTED or len(tail.rows) < _LEAST_SCORED:
        raise TrainingDataError(
            f"The training window leaves {len(fitted.rows):,} rows to fit and {len(tail.rows):,} "
            f"to stop on, and a model needs {_LEAST_FITTED} and {_LEAST_SCORED}. "
            + _shortage(features, 0, stop, len(fitted.rows) + len(tail.rows))
        )
    if np.ptp(fitted.targets) == 0:
        label = features.spec.label
        fix = "Lower the label's threshold" if label.threshold else "Use prices that move both ways"
        raise TrainingDataError(
            f"The {label.kind} label is {CLASSES[int(fitted.targets[0])]} on all "
            f"{len(fitted.rows):,} training rows, so there is nothing to learn. {fix}, or change "
            "the label's horizon."
        )
    return TrainingWindow(stop, fitted, tail)


def validation_examples(features: Features, start: int) -> Examples:
    stop = len(features.panel.times)
    examples = _known(features, start, stop)
    if len(examples.rows) < _LEAST_SCORED:
        raise TrainingDataError(
            f"The validation window leaves {len(examples.rows):,} rows to score, and a model "
            f"needs {_LEAST_SCORED}. " + _shortage(features, start, stop, len(examples.rows))
        )
    return examples


def require_varying_inputs(features: Features, stop: int) -> None:
    rows = features.between(0, stop)
    inputs = features.inputs[: rows[-1] + 1]
    constant = (inputs == inputs[0]).all(0)
    if constant.any():
        column = int(constant.argmax())
        raise TrainingDataError(
            f"The model's input {features.spec.inputs[column]!r} is {inputs[0, column]:g} on all "
            f"{len(inputs):,} training rows, so nothing can be learned from it. Remove it from "
            "the inputs, or use data in which it varies."
        )


def _known(features: Features, start: int, stop: int) -> Examples:
    return features.examples(labels_known_before(stop, features.spec.label, features.panel), start)


def _shortage(features: Features, start: int, stop: int, kept: int) -> str:
    """Say whether the inputs or the label lose more rows, and what to do about it."""
    spec, bars = features.spec, int(features.panel.present[start:stop].sum())
    ready = len(features.between(start, stop))
    defined = features.defined[start:stop].sum(0)
    sparsest = int(defined.argmin())
    if bars < (_LEAST_SCORED if start else _LEAST_FITTED + _LEAST_SCORED):
        return f"It has only {bars:,} bars. Use a longer history or a finer timeframe."
    if ready - kept > bars - ready:
        fix = "Lower its horizon or threshold"
        if spec.label.cross_sectional and len(features.panel.symbols) < 2:
            fix = "It is cross_sectional, so trade two or more symbols"
        return (
            f"Of its {bars:,} bars, {ready:,} have every input, but the {spec.label.kind} label "
            f"(horizon {spec.label.horizon}) is known in time for only {kept:,}. {fix}, or use a "
            "longer history."
        )
    lookback = f" and the GRU's lookback of {spec.window}" if spec.window > 1 else ""
    return (
        f"Of its {bars:,} bars, {ready:,} have every input{lookback}; the sparsest input, "
        f"{spec.inputs[sparsest]!r}, is defined on {defined[sparsest]:,}. Shorten or remove it, "
        "or use a longer history."
    )
