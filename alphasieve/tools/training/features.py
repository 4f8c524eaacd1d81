"""A strategy's model inputs as one matrix, with the label of each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.errors import TrainingDataError, UsageError
from alphasieve.schemas.model import ModelSpec
from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.capacity import require_memory
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas import Evaluator
from alphasieve.tools.formulas.definitions import needed_once
from alphasieve.tools.formulas.membership import members_of
from alphasieve.tools.progress import Progress
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.training.examples import Examples, Singles
from alphasieve.tools.training.labels import labels_known_before, values_to_regress
from alphasieve.tools.training.normalization import NORMALIZERS, row_blocks

_LARGEST = 1e30  # leaves room to centre a value in single precision
_GROUP_COLUMNS = 16  # one cache line of each row
_GROUP_BYTES = 256 * 2**20
_MOVED_ROWS = 4_096
_COPIES = 3  # of the bars, which research holds beside the model
_CELL_BYTES = 150  # for the prices, labels and predictions


@dataclass(frozen=True, eq=False)
class Features:
    """One row for each bar of a member that has enough inputs, by time and then by symbol."""

    spec: ModelSpec
    panel: Panel
    inputs: Singles
    """A missing input is NaN, or 0 if the inputs are normalised."""
    cells: Ints
    """Each row's place in the flattened panel."""
    previous: Ints | None
    """The row before each in its own symbol, if the model reads sequences."""
    ready: Ints
    """The rows with a full window behind them: those that get a prediction."""
    members: Ints
    """How many members have a bar at each time."""
    defined: Ints
    """(times, inputs): how many of them have each input."""

    def first_rows(self, times: Sequence[int]) -> Ints:
        """For each row of the panel, the first row that does not come before it."""
        return np.asarray(np.searchsorted(self.cells, np.array(times) * len(self.panel.symbols)))

    def between(self, start: int, stop: int) -> Ints:
        """The ready rows within these rows of the panel."""
        first, last = np.searchsorted(self.ready, self.first_rows([start, stop]))
        return self.ready[first:last]

    def time_of(self, row: int) -> int:
        """The row of the panel that a row comes from."""
        return int(self.cells[row]) // len(self.panel.symbols)

    def known_before(self, stop: int) -> Examples:
        """The ready rows whose labels were known before a row of the panel.

        A classifier's targets are 0 for down, 1 for flat and 2 for up.
        """
        label = self.spec.label
        if not label.has_classes:
            (end,) = self.first_rows([stop - label.horizon - 1])
            return self._values.part(0, int(np.searchsorted(self._values.rows, end)))
        rows, values = self._examples(labels_known_before(stop, label, self.panel))
        return Examples(rows, values if self.spec.regresses else values.astype(np.int64) + 1)

    def since(self, start: int, examples: Examples) -> Examples:
        """The examples from a row of the panel on."""
        (first,) = np.searchsorted(examples.rows, self.first_rows([start]))
        return examples.part(first, len(examples.rows))

    def on_panel(self, rows: Ints, values: Floats) -> Floats:
        spread = np.full(self.panel.shape, np.nan)
        spread.ravel()[self.cells[rows]] = values
        return spread

    @cached_property
    def _values(self) -> Examples:
        return self._examples(values_to_regress(self.spec.label, self.panel))

    def _examples(self, labels: Floats) -> Examples:
        rows = self.between(0, len(labels))
        values = labels.ravel()[self.cells[rows]]
        known = ~np.isnan(values)
        return Examples(rows[known], values[known])


def features_of(strategy: CompiledStrategy, market: Market, progress: Progress) -> Features:
    spec = strategy.config.model
    if spec is None:
        raise UsageError(f"{strategy.config.name} has no model block, so there is no model to run.")
    if spec.normalize != "none" and len(strategy.symbols) < 2:
        raise TrainingDataError(
            f"normalize: {spec.normalize} compares symbols with each other, and "
            f"{strategy.config.name} trades only one. Remove it, or trade more symbols."
        )
    panel = market.panel(strategy.timeframe, strategy.symbols)
    members = panel.present & members_of(panel)
    bars = int(members.sum())
    require_memory(
        _COPIES * market.nbytes + _CELL_BYTES * members.size + 4 * bars * len(spec.inputs),
        f"A model with {len(spec.inputs)} inputs on {bars:,} bars",
        "Use fewer inputs, fewer symbols or a slower timeframe",
    )
    inputs, defined, found = _compute(strategy, spec, market, members, progress)
    columns = inputs.shape[1]
    usable = members & (found >= ((columns + 1) // 2 if spec.fills else columns))
    cells = np.flatnonzero(usable)
    previous, ready = None, np.arange(len(cells))
    if spec.window > 1:
        row_of = np.cumsum(usable).reshape(panel.shape) - 1
        by_symbol = row_of.T[usable.T]
        previous = np.empty_like(by_symbol)
        previous[by_symbol] = np.roll(by_symbol, 1)
        ready = np.flatnonzero(np.cumsum(usable, 0).ravel()[cells] >= spec.window)
    inputs = _keep_rows(inputs, usable[members])
    return Features(spec, panel, inputs, cells, previous, ready, members.sum(1), defined)


def _compute(
    strategy: CompiledStrategy, spec: ModelSpec, market: Market, members: Bools, progress: Progress
) -> tuple[Singles, Ints, NDArray[np.int16]]:
    """The inputs of every member's bar, and how many have a value by time and input, and by bar."""
    terms, normalize = strategy.model_inputs, NORMALIZERS.get(spec.normalize)
    starts = np.concatenate([[0], members.sum(1).cumsum()]).tolist()
    evaluator = Evaluator(market, strategy.timeframe, strategy.symbols, unshared=needed_once(terms))
    inputs = np.empty((starts[-1], len(terms)), np.float32)
    defined = np.empty((len(members), len(terms)), np.int64)
    found = np.zeros(members.shape, np.int16)
    # Writing one column would touch every row of the matrix, so columns are written in groups.
    size = min(max(_GROUP_BYTES // (4 * starts[-1] + 1), 1), _GROUP_COLUMNS, len(terms))
    group = np.empty((size, starts[-1]), np.float32)
    for first in range(0, len(terms), size):
        columns = range(first, min(first + size, len(terms)))
        for column, out in zip(columns, group, strict=False):
            progress(column, len(terms))
            values = evaluator.values(terms[column])
            for rows in row_blocks(members.shape):
                block, inside = values[rows], members[rows]
                if normalize:
                    block = normalize(np.where(inside, block, np.nan))
                finite = np.isfinite(block) & inside
                found[rows] += finite
                defined[rows, column] = np.count_nonzero(finite, axis=1)
                own = np.where(finite, block, 0)[inside] if normalize else block[inside]
                own.clip(-_LARGEST, _LARGEST, out=out[starts[rows.start] : starts[rows.stop]])
        inputs[:, columns.start : columns.stop] = group[: len(columns)].T
    return inputs, defined, found


def _keep_rows(matrix: Singles, kept: Bools) -> Singles:
    """Move the kept rows to the top, in place, since a copy would double the memory."""
    rows = np.flatnonzero(kept)
    top = matrix[: len(rows)]
    for start in range(0, len(rows), _MOVED_ROWS):
        top[start : start + _MOVED_ROWS] = matrix[rows[start : start + _MOVED_ROWS]]
    return top
