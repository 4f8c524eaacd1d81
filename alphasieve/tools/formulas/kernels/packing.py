"""Closing up the holes in each symbol's bars, so that a window of rows is a window of own bars."""

import numpy as np

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only


def has_holes(present: Bools) -> bool:
    """Whether any symbol misses a bar between its first and its last."""
    runs = np.count_nonzero(present[0]) + np.count_nonzero(present[1:] > present[:-1])
    return bool(runs > present.shape[1])


def absences(present: Bools) -> Ints:
    """Where each run of cells without a bar starts and stops, in the flattened panel."""
    return np.flatnonzero(np.diff(present.ravel(), prepend=True, append=True))


def blank(values: Floats, runs: Ints) -> None:
    """Make some runs of cells undefined, in place."""
    if len(runs):
        _blank(values.reshape(-1, copy=False), runs)


@kernel
def _blank(cells: Floats, runs: Ints) -> None:
    for run in range(0, len(runs), 2):
        for cell in range(runs[run], runs[run + 1]):
            cells[np.uint64(cell)] = np.nan


class Packing:
    """A symbol's first bar keeps its row, so a later hole changes nothing before it."""

    def __init__(self, present: Bools) -> None:
        self._present = read_only(present)
        self._firsts = present.argmax(axis=0)
        self._ends = self._firsts + np.count_nonzero(present, axis=0)
        """The row after each symbol's last bar, once it is packed."""

    def pack(self, values: Floats) -> Floats:
        packed = np.full(values.shape, np.nan)
        _pack(read_only(values), self._present, self._firsts.copy(), packed)
        return packed

    def unpack(self, packed: Floats) -> None:
        """Move values back to their own rows, in place."""
        _unpack(packed, self._present, self._ends.copy())


@kernel
def _pack(values: Floats, present: Bools, cursors: Ints, packed: Floats) -> None:
    for row in range(len(values)):
        for symbol in range(len(cursors)):
            if present[row, symbol]:
                packed[np.uint64(cursors[symbol]), symbol] = values[row, symbol]
                cursors[symbol] += 1


@kernel
def _unpack(values: Floats, present: Bools, cursors: Ints) -> None:
    """From the last row back, since a packed value never lies after its own row."""
    for row in range(len(values) - 1, -1, -1):
        for symbol in range(len(cursors)):
            if present[row, symbol]:
                cursors[symbol] -= 1
                values[row, symbol] = values[np.uint64(cursors[symbol]), symbol]
            else:
                values[row, symbol] = np.nan
