"""The points of a sweep, and what a formula becomes at each of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.backtest.intrinsics import OPERAND, WORD
from alphasieve.tools.backtest.records import Records
from alphasieve.tools.formulas import bind, parameters_in
from alphasieve.tools.formulas.terms import Constant, Term


@dataclass(frozen=True, eq=False)
class Operand:
    """A formula, bound once for each combination of the ranged parameters that it uses."""

    variants: Sequence[Term]
    choice: Ints
    """For each grid point, the position of its variant."""
    parameters: frozenset[str]

    def at(self, point: int) -> Term:
        return self.variants[int(self.choice[point])]

    def series_at(self, points: Ints) -> list[Term]:
        """The variants that these points use and that change from bar to bar."""
        used = np.flatnonzero(np.bincount(self.choice[points])).tolist()
        return [self.variants[i] for i in used if not isinstance(self.variants[i], Constant)]


@dataclass(frozen=True)
class Chunk:
    """Some grid points, with the series that they read."""

    points: Ints
    series: Mapping[Term, Floats]
    """Contiguous, and all of one size."""
    starts: Ints
    """Where each symbol's bars start in a series, and where the last one's end."""

    @property
    def words(self) -> int:
        return -(-int(self.starts[-1]) // WORD)

    def records(self, operand: Operand, points: Ints) -> Records:
        """An `OPERAND` for each of these points."""
        choice = operand.choice[points]
        records = np.zeros(len(operand.variants), OPERAND)
        for position in set(choice.tolist()):
            term = operand.variants[position]
            if isinstance(term, Constant):
                records["value"][position] = term.value
            else:
                records["address"][position] = self.series[term].ctypes.data
        return records[choice]


class ParameterGrid:
    """The product of some axes, last axis fastest. Without axes it has one point."""

    def __init__(self, defaults: Mapping[str, float], axes: Mapping[str, Sequence[float]]) -> None:
        self._defaults = defaults
        self.axes = axes
        shape = [len(values) for values in axes.values()]
        self.size = math.prod(shape)
        self.positions: dict[str, Ints] = dict(
            zip(axes, np.indices(shape).reshape(len(shape), self.size), strict=True)
        )
        self._operands: dict[Term, Operand] = {}

    @property
    def operands(self) -> list[Operand]:
        """All that were asked for so far."""
        return list(self._operands.values())

    def ranged_in(self, term: Term) -> frozenset[str]:
        return parameters_in(term).intersection(self.axes)

    def choice(self, names: frozenset[str]) -> Ints:
        """For each point, a number that tells its combination of these parameters."""
        choice = np.zeros(self.size, np.int64)
        for name, values in self.axes.items():
            if name in names:
                choice = choice * len(values) + self.positions[name]
        return choice

    def operand(self, term: Term) -> Operand:
        if term not in self._operands:
            names = self.ranged_in(term)
            axes = {name: values for name, values in self.axes.items() if name in names}
            variants = [
                bind(term, {**self._defaults, **dict(zip(axes, values, strict=True))})
                for values in product(*axes.values())
            ]
            self._operands[term] = Operand(variants, self.choice(names), names)
        return self._operands[term]

    def constant(self, value: float) -> Operand:
        return Operand([Constant(value)], self.choice(frozenset()), frozenset())

    def values_at(self, point: int) -> dict[str, float]:
        return {name: values[self.positions[name][point]] for name, values in self.axes.items()}

    def series_at(self, points: Ints) -> list[Term]:
        """The distinct series that these points read."""
        return list(dict.fromkeys(t for o in self.operands for t in o.series_at(points)))

    def batches(self, points: Ints, most_series: int, axis: str | None = None) -> Iterator[Ints]:
        """The points in boxes that read few enough series, so that neighbours share theirs."""
        counts = {operand: len(operand.series_at(points)) for operand in self.operands}
        varying = {name for o, count in counts.items() if count > 1 for name in o.parameters}
        spans = {n: np.ptp(self.positions[n][points]) for n in self.axes if n in varying}
        if not spans or len(self.series_at(points)) <= most_series:
            yield points
            return
        if axis is None or not spans.get(axis):
            # If what does not change along one axis fits, slices across it load each series once.
            kept = {
                name: len(
                    {t for o in counts if name not in o.parameters for t in o.series_at(points)}
                )
                for name, span in spans.items()
                if span
            }
            axis = min(kept, key=kept.__getitem__)
            axis = axis if kept[axis] < most_series else None
        along = self.positions[axis or max(spans, key=spans.__getitem__)][points]
        lower = along <= (along.min() + along.max()) // 2
        yield from self.batches(points[lower], most_series, axis)
        yield from self.batches(points[~lower], most_series, axis)
