"""What every learner is given: rows of inputs with their targets, and a scale for each input."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.formulas.kernels import kernel

Singles = NDArray[np.float32]

CLIP = 5.0  # deviations
_TRIMMED = 0.005  # of each tail, so that one bad print cannot flatten an input


class Examples(NamedTuple):
    """Rows of the input matrix, and the class number or value that each should give."""

    rows: Ints
    targets: Ints | Floats

    def part(self, start: int, stop: int) -> "Examples":
        return Examples(self.rows[start:stop], self.targets[start:stop])

    def sample(self, most: int) -> "Examples":
        """A fixed random sample. An even stride could fall in step with the symbols or hours."""
        if len(self.rows) <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(len(self.rows), most, replace=False))
        return Examples(self.rows[kept], self.targets[kept])


class TrainingWindow(NamedTuple):
    """What was known before a row of the panel."""

    stop: int
    known: Examples
    """Every row whose label was known."""
    fitted: Examples
    """The earlier of those rows. No label of theirs reaches the tail."""
    tail: Examples
    """The last of the known rows, which choose how closely a learner fits."""


class Scaling(NamedTuple):
    centre: Singles
    gain: Singles
    """One over each input's deviation; 0 for an input that never varied."""

    @classmethod
    def of(cls, inputs: Singles, examples: Examples, sampled: int) -> Self:
        """The mean and deviation of each input on a sample of the rows, where it has a value."""
        sample = inputs[examples.sample(sampled).rows].T.astype(np.float64, order="C")
        centre, gain = np.zeros((2, len(sample)), np.float32)
        for column, drawn in enumerate(sample):
            basis = drawn[np.isfinite(drawn)]
            if len(basis):
                basis = basis.clip(*np.quantile(basis, [_TRIMMED, 1 - _TRIMMED]))
            # A rare event, such as a condition that seldom holds, lies wholly in the tails.
            if not len(basis) or not np.ptp(basis):
                whole = inputs[examples.rows, column].astype(np.float64)
                basis = whole[np.isfinite(whole)]
            if len(basis):
                centre[column] = basis.mean()
                if np.ptp(basis) > 0:
                    gain[column] = 1 / max(basis.std(), np.finfo(np.float32).tiny)
        return cls(centre, gain)

    @classmethod
    def unchanged(cls, columns: int) -> Self:
        """For inputs that are on one scale already."""
        return cls(np.zeros(columns, np.float32), np.ones(columns, np.float32))

    def apply(self, inputs: Singles, rows: Ints, spare_columns: int = 0) -> Singles:
        """Those rows, scaled and clipped. A missing value becomes 0, which is the mean."""
        out = np.empty((len(rows), len(self.centre) + spare_columns), np.float32)
        _scale(inputs, rows, self.centre, self.gain, out)
        return out


@kernel
def _scale(inputs: Singles, rows: Ints, centre: Singles, gain: Singles, out: Singles) -> None:
    most, zero = np.float32(CLIP), np.float32(0)
    for place in range(len(rows)):
        source, target = inputs[rows[place]], out[place]
        for column in range(len(centre)):
            value = (source[column] - centre[column]) * gain[column]
            value = value if value == value else zero
            value = most if value > most else value
            target[column] = -most if value < -most else value
