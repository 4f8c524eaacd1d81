"""Where a condition holds, as a bit for each bar and grid point.

Only the top of a formula differs from point to point; what lies below is shared, and comes from
the evaluator. `not` is pushed down to the comparisons, which fail on NaN either way round, so one
bit is enough for three-valued logic: set for true, clear for false or undefined.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from alphasieve.tools.arrays import Ints
from alphasieve.tools.backtest.comparison_kernel import (
    COMPARE,
    OPERATIONS,
    TILE,
    compare,
    find_recent,
    find_turns,
)
from alphasieve.tools.backtest.parameter_grid import Chunk, Operand, ParameterGrid
from alphasieve.tools.formulas import TIE, Call, Constant, Term, is_fixed


class _Standing(NamedTuple):
    """How one number stands to another: both bits are set for a tie, and neither for NaN."""

    at_least: Ints
    at_most: Ints


_Reader = Callable[[Mapping[tuple[Term, Term], _Standing], Chunk], Ints]
"""From every comparison's bits, for some grid points, to a formula's bits."""

_TESTS: dict[str, Callable[[Ints, Ints], Ints]] = {
    "ge": lambda at_least, at_most: at_least,
    "le": lambda at_least, at_most: at_most,
    "gt": lambda at_least, at_most: at_least & ~at_most,
    "lt": lambda at_least, at_most: at_most & ~at_least,
    "eq": np.bitwise_and,
    "ne": np.bitwise_xor,
}
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


class Conditions:
    """Some formulas that are read together, and so share their comparisons."""

    def __init__(self, terms: Mapping[str, Term], grid: ParameterGrid) -> None:
        self._grid = grid
        self._comparisons: dict[tuple[Term, Term], _Comparison] = {}
        self._readers = {name: self._reader(term, True) for name, term in terms.items()}

    def __call__(self, chunk: Chunk) -> dict[str, Ints]:
        """For each formula, a row of bits for each point, or a single row if they all agree."""
        found = {}
        for (left, right), comparison in self._comparisons.items():
            at_least, at_most = found[left, right] = comparison(chunk)
            found[right, left] = _Standing(at_most, at_least)
        return {name: read(found, chunk) for name, read in self._readers.items()}

    def _reader(self, term: Term, truth: bool) -> _Reader:
        """Where a formula is true or, if that is asked, false. Where undefined, it is neither."""
        match term:
            case Call("not", (negated,)):
                return self._reader(negated, not truth)
            case Call("and" | "or" as function, (left, right)):
                first, second = self._reader(left, truth), self._reader(right, truth)
                join = np.bitwise_and if (function == "and") == truth else np.bitwise_or
                return lambda *given: join(first(*given), second(*given))
            case Call("crosses_above", (x, y)) | Call("crosses_below", (y, x)):
                self._require(x, y)
                return lambda found, chunk: _crossing(found[x, y], chunk.starts, truth)
            case Call(
                "lt" | "le" | "gt" | "ge" as order, (Call("bars_since", (event,)), limit)
            ) if is_fixed(limit) and self._are_numbers(limit):
                # A holding time. On bits it needs no series for each variant of the event.
                events, bars = self._reader(event, True), self._grid.operand(limit)
                asked = order if truth else _OPPOSITES[order]
                return lambda found, chunk: _since(events(found, chunk), bars, chunk, asked)
            case Call(function, (x, y)) if function in _TESTS:
                self._require(x, y)
                test = _TESTS[function if truth else _OPPOSITES[function]]
                return lambda found, _: test(*found[x, y])
            case _:
                return self._reader(Call("gt", (term, Constant(0.0))), truth)

    def _are_numbers(self, term: Term) -> bool:
        variants = self._grid.operand(term).variants
        return all(isinstance(v, Constant) and not np.isnan(v.value) for v in variants)

    def _require(self, left: Term, right: Term) -> None:
        if not {(left, right), (right, left)} & self._comparisons.keys():
            self._comparisons[left, right] = _Comparison(left, right, self._grid)


def _since(events: Ints, limit: Operand, chunk: Chunk, test: str) -> Ints:
    """Where `bars_since(event)` stands to a limit as the test says."""
    bars = np.clip(chunk.records(limit, chunk.points)["value"], -1, chunk.starts[-1]).round(9)
    spans = np.ceil(bars) if test in ("lt", "ge") else np.floor(bars) + 1
    recent, stale = np.zeros((2, len(spans), chunk.words), np.int64)
    find_recent(events, spans.astype(np.int64), chunk.starts, recent, stale)
    return recent if test in ("lt", "le") else stale


def _crossing(standing: _Standing, starts: Ints, truth: bool) -> Ints:
    crossed = np.empty_like(standing.at_most)
    find_turns(standing.at_most, standing.at_least, standing.at_most, starts, crossed)
    if truth:
        return crossed
    defined, uncrossed = standing.at_least | standing.at_most, np.empty_like(crossed)
    find_turns(defined, defined, crossed, starts, uncrossed)
    return uncrossed


class _Comparison:
    """Two numbers, with the arithmetic above their shared series as a program for the kernel."""

    def __init__(self, left: Term, right: Term, grid: ParameterGrid) -> None:
        sums: dict[Term, tuple[int, Term, Term]] = {}
        leaves: dict[Term, Operand] = {}

        def visit(term: Term) -> None:
            if term in sums or term in leaves:
                return
            if isinstance(term, Call) and _is_per_point(term, grid):
                for argument in term.arguments:
                    visit(argument)
                sums[term] = OPERATIONS.index(term.function), term.arguments[0], term.arguments[-1]
            else:
                leaves[term] = grid.operand(term)

        visit(left)
        visit(right)
        slots = {term: slot for slot, term in enumerate([*leaves, *sums])}
        lines = [*sums.values(), (COMPARE, left, right)]
        self._program = np.array([(code, slots[x], slots[y]) for code, x, y in lines], np.int64)
        self._operands = list(leaves.values())
        self._choice = grid.choice(grid.ranged_in(left) | grid.ranged_in(right))

    def __call__(self, chunk: Chunk) -> _Standing:
        _, firsts, spread = np.unique(
            self._choice[chunk.points], return_index=True, return_inverse=True
        )
        distinct = chunk.points[firsts] if len(firsts) < len(spread) else chunk.points
        columns = [chunk.records(operand, distinct) for operand in self._operands]
        slots = len(columns) + len(self._program) - 1
        bits = [np.empty((len(distinct), chunk.words), np.int64) for _ in _Standing._fields]
        scratch = np.zeros((slots, TILE)), np.empty(slots, np.int64)
        compare(self._program, np.stack(columns, axis=1), chunk.starts[-1], TIE, *scratch, *bits)
        return _Standing(*(b if len(distinct) in (1, len(spread)) else b[spread] for b in bits))


def _is_per_point(term: Term, grid: ParameterGrid) -> bool:
    """Whether this is arithmetic with more variants than any of the series beneath it."""
    if not (isinstance(term, Call) and term.function in OPERATIONS) or is_fixed(term):
        return False
    names = grid.ranged_in(term)
    series = [argument for argument in term.arguments if not is_fixed(argument)]
    if all(grid.ranged_in(argument) < names for argument in series):
        return True
    return bool(names) and any(_is_per_point(argument, grid) for argument in series)
