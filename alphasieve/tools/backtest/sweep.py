"""A strategy's metrics at every point of its grid."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.backtest import Costs, Metrics
from alphasieve.schemas.errors import UsageError
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.metrics import SUMMARY, metric_columns, metrics_at, summaries_of
from alphasieve.tools.backtest.notes import cost_notes, fill_notes
from alphasieve.tools.backtest.parameter_grid import Chunk, ParameterGrid
from alphasieve.tools.backtest.records import TALLY, Records
from alphasieve.tools.backtest.runner import Map, Runner
from alphasieve.tools.backtest.window import Window
from alphasieve.tools.cores import cores
from alphasieve.tools.data.market import Market
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.strategy import CompiledStrategy
from alphasieve.tools.text import counted

_HELD_UP = ("blocked_orders", "partial_orders", "capped_entries", "capped_rebalances")
_SERIES_BYTES = 256 * 2**20
"""The series that are held at once, besides those that the evaluator remembers."""
_CHUNK_CELLS = 32_000_000
"""Points times bars in one thread's turn: some hundredths of a second, and 3 MB a condition."""
_LEAST_CELLS = 2_000
"""What a point costs however few its bars are."""
_THREADED_CELLS = 4_000_000
"""Below this, threads cost more than they save."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every array has one entry for each grid point, in grid order."""

    parameters: Mapping[str, NDArray[Any]]
    """The ranged ones."""
    metrics: Mapping[str, Floats]
    """Every field of `Metrics`; NaN where it is undefined."""
    first_row: int
    block_returns: Floats
    """By point and block. Blocks are equal runs of the scored bars; those after ruin have 0."""
    benchmark_block_returns: Floats
    cost_notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.block_returns)

    def row(self, point: int) -> tuple[dict[str, int | float], Metrics]:
        values = {name: column[point].item() for name, column in self.parameters.items()}
        return values, metrics_at(self.metrics, point)

    def rows(self) -> list[tuple[dict[str, int | float], Metrics]]:
        return [self.row(point) for point in range(len(self))]

    def notes(self) -> list[str]:
        """What must be read beside the figures."""
        held_up = np.sum([self.metrics[name] for name in _HELD_UP], axis=0)
        where = f"At the worst of the {counted(int(np.count_nonzero(held_up)), 'point')} affected"
        worst = fill_notes(self.row(int(held_up.argmax()))[1])
        return [*self.cost_notes, *(f"{where}: {note}" for note in worst)]


def run_sweep(
    strategy: CompiledStrategy,
    market: Market,
    costs: Costs,
    *,
    start: datetime | None = None,
    skip_warm_up: bool = False,
    supplied: Mapping[str, Floats] = MappingProxyType({}),
    blocks: int = 0,
    threads: int | None = None,
    progress: Progress = unwatched,
) -> Sweep:
    """Run every grid point as `run_backtest` would, but from one start: the latest of theirs.

    `threads` defaults to all cores, and has no effect on the results.
    """
    if threads is not None and threads < 1:
        raise UsageError(f"A sweep cannot run on {threads} threads. Use 1 or more.")
    grid = ParameterGrid(strategy.defaults, strategy.axes)
    runner = Runner(strategy, market, grid, supplied)
    cells = max(runner.panel.present.size, _LEAST_CELLS)
    threads = threads or (cores() if grid.size * cells >= _THREADED_CELLS else 1)
    summaries, tallies = np.empty(grid.size, SUMMARY), np.empty(grid.size, TALLY)
    block_returns, done = np.empty((grid.size, blocks)), 0
    progress(done, grid.size)
    with _spread_over(threads) as spread:
        window = runner.window(costs, start, runner.warm_row(spread) if skip_warm_up else 0)
        edges = np.arange(blocks + 1) * (window.rows - 1) // max(blocks, 1)
        most_series = _SERIES_BYTES // (8 * int(runner.trader.starts[-1]))
        for batch in grid.batches(np.arange(grid.size), most_series):
            turns = threads * -(-len(batch) * cells // (_CHUNK_CELLS * threads))
            parts = np.array_split(batch, min(turns, len(batch)))
            run = partial(_run, runner, window, edges, runner.load(batch, spread))
            for points, scored in zip(parts, spread(run, parts), strict=True):
                summaries[points], tallies[points], block_returns[points] = scored
                done += len(points)
                progress(done, grid.size)
    runner.check(summaries, tallies)
    return Sweep(
        {name: np.asarray(values)[grid.positions[name]] for name, values in grid.axes.items()},
        metric_columns(summaries, tallies, window),
        window.first_row,
        block_returns,
        _returns_between(window.benchmark[edges]),
        cost_notes(costs, market.venue, runner.panel.has("spread")),
    )


def _run(
    runner: Runner, window: Window, edges: Ints, batch: Chunk, points: Ints
) -> tuple[Records, Records, Floats]:
    summaries, tallies = np.empty(len(points), SUMMARY), np.empty(len(points), TALLY)
    marks, done = np.ones((len(points), len(edges))), 0
    for curves in runner.trader.curves(replace(batch, points=points), window):
        runs = slice(done, done := done + len(curves.tallies))
        summaries[runs], tallies[runs] = summaries_of(curves, window), curves.tallies
        if len(edges) > 1:
            reached = np.minimum(edges, curves.tallies["rows"][:, None] - 1)
            marks[runs] = np.take_along_axis(curves.equity, reached, axis=1)
    return summaries, tallies, _returns_between(marks)


def _returns_between(marks: Floats) -> Floats:
    before, change = marks[..., :-1], np.diff(marks)
    return np.divide(change, before, out=np.zeros_like(change), where=before > 0)


@contextmanager
def _spread_over(threads: int) -> Iterator[Map]:
    if threads == 1:
        yield map
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="sweep")
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
