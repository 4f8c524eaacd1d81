"""Computing many formulas at once, on only the cells that will be scored.

The evaluator computes one term over a whole panel, so each step goes through main memory. Here the
symbols are taken a few dozen at a time, as strips that stay in the processor's cache and have no
holes. A batch of formulas becomes one list of steps, in which each distinct subterm stands once.
The steps are the registry's own kernels, so the values are the evaluator's but for rounding.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasieve.tools.arrays import Bools, Floats, Ints
from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Evaluator, Field, Term
from alphasieve.tools.formulas.binding import settings_of
from alphasieve.tools.formulas.definitions import expand
from alphasieve.tools.formulas.evaluator import Memo
from alphasieve.tools.formulas.kernels import kernel
from alphasieve.tools.formulas.kernels.cells import read_only

Singles = NDArray[np.float32]

_Places = NDArray[np.uint32]

_LANES = 64
_LEAF_BYTES = 512 * 2**20


class Cells:
    """Some cells of a panel, as a table with a row for each time that has any.

    A row holds its cells from the left, and is filled up with undefined values.
    """

    def __init__(self, chosen: Bools) -> None:
        self.rows = np.flatnonzero(chosen.any(axis=1))
        """The panel's row for each row of the table."""
        counts = chosen[self.rows].sum(axis=1)
        self.filled: Bools = np.arange(counts.max(initial=0)) < counts[:, None]
        self.sources = np.flatnonzero(chosen)
        """Each cell's place in the flattened panel."""
        self.places = np.flatnonzero(self.filled)
        """And its place in the flattened table."""
        self.chosen = chosen

    @property
    def shape(self) -> tuple[int, ...]:
        return self.filled.shape

    def take(self, values: Floats) -> Floats:
        """The table of an array in the panel's shape."""
        table = np.full(self.shape, np.nan)
        table.ravel()[self.places] = values.ravel()[self.sources]
        return table

    def before(self) -> Ints:
        """For each place in the table, that of the same symbol a row earlier; -1 if it has none."""
        place_of = np.full(self.chosen.shape, -1)
        place_of.ravel()[self.sources] = self.places
        earlier = np.full(self.chosen.shape, -1)
        earlier[self.rows[1:]] = place_of[self.rows[:-1]]
        table = np.full(self.shape, -1)
        table.ravel()[self.places] = earlier.ravel()[self.sources]
        return table


@dataclass(frozen=True, eq=False)
class _Strip:
    """A few symbols side by side, each with its own bars from its first to its last scored one."""

    span: slice
    """Where it lies in an array that holds all the strips."""
    lanes: int
    picks: _Places
    """The scored cells, in the flattened strip."""
    picked: slice
    """Where those lie among the scored cells of all the strips."""


@dataclass(frozen=True)
class _Step:
    compute: Callable[..., Floats]
    inputs: tuple[int, ...]
    """Registers."""
    output: int
    is_ufunc: bool = False


class BatchEvaluator:
    """Computes bound terms on some cells of an evaluator's panel. Threads may share it."""

    def __init__(self, evaluator: Evaluator, cells: Cells) -> None:
        self._evaluator, self.cells = evaluator, cells
        self._strips, self._sources, self._order = _strips_of(evaluator.panel.present, cells)
        self._leaves = Memo(max(_LEAF_BYTES, 8 * self._sources.nbytes))

    def values(self, terms: Sequence[Term]) -> Iterator[Singles]:
        """Yield a table of the cells for each term, with NaN where it is undefined."""
        plan = _Plan(terms)
        leaves = {register: self._leaf(term) for register, term in plan.leaves.items()}
        # Strip after strip, since writing straight into the tables would miss the cache each time.
        picked = np.empty((len(terms), len(self.cells.places) + 1), np.float32)
        picked[:, -1] = np.nan
        with np.errstate(all="ignore"):
            for strip in self._strips:
                plan.run(strip, leaves, picked[:, strip.picked])
        for values in picked:
            table = np.empty(self.cells.shape, np.float32)
            _gather(values, self._order, table.ravel())
            yield table

    def _leaf(self, term: Term) -> Floats:
        def laid_out() -> Floats:
            values = self._evaluator.values(term).ravel()[self._sources]
            values[self._sources < 0] = np.nan
            return values

        return self._leaves.get(term, laid_out)


class _Plan:
    """The steps of a batch. Every value has a register, which is freed after its last use."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.steps: list[_Step] = []
        self.leaves: dict[int, Term] = {}
        """What the evaluator has to supply: fields, and whatever reads other symbols or bars."""
        self.constants: dict[int, float] = {}
        self.settings: dict[int, float | str] = {}
        self.results: dict[int, list[int]] = {}
        self._registers: dict[object, int] = {}
        for position, term in enumerate(terms):
            register = self._register(term)
            if register in self.leaves or register in self.constants:
                register = self._step(("result", position), np.asarray, [register])
            self.results.setdefault(register, []).append(position)
        last_use = {r: at for at, s in enumerate(self.steps) for r in (*s.inputs, s.output)}
        self.spent: list[list[int]] = [[] for _ in self.steps]
        for register, at in last_use.items():
            self.spent[at].append(register)

    def run(self, strip: _Strip, leaves: Mapping[int, Floats], picked: Singles) -> None:
        shape = ((strip.span.stop - strip.span.start) // strip.lanes, strip.lanes)
        held: dict[int, Any] = dict(self.settings)
        held |= {r: np.broadcast_to(value, shape) for r, value in self.constants.items()}
        held |= {r: values[strip.span].reshape(shape) for r, values in leaves.items()}
        for step, spent in zip(self.steps, self.spent, strict=True):
            inputs, options = [held[register] for register in step.inputs], {}
            if step.is_ufunc:
                # An input that has no other use is still in the cache, so the result goes there.
                free = (held[r] for r in step.inputs if r in spent and held[r].flags.writeable)
                options["out"] = next(free, None)
            held[step.output] = values = step.compute(*inputs, **options)
            for position in self.results.get(step.output, ()):
                _gather(read_only(values).ravel(), strip.picks, picked[position])
            for register in spent:
                del held[register]

    def _register(self, term: Term) -> int:
        if term in self._registers:
            return self._registers[term]
        if isinstance(term, Call) and FUNCTIONS[term.function].over in ("cells", "own_bars"):
            function, settings = FUNCTIONS[term.function], settings_of(term)
            if function.compute is None:
                return self._register(expand(term))
            inputs = [self._register(Field(name)) for name in function.reads] + [
                self._setting(settings[at]) if at in settings else self._register(argument)
                for at, argument in enumerate(term.arguments)
            ]
            return self._step(term, function.compute, inputs, function.ufunc)
        register = self._new(term)
        if isinstance(term, Constant):
            self.constants[register] = term.value
        else:
            self.leaves[register] = term
        return register

    def _setting(self, value: float | str) -> int:
        register = self._new((type(value), value))
        self.settings[register] = value
        return register

    def _step(
        self, key: object, compute: Callable[..., Floats], inputs: list[int], is_ufunc: bool = False
    ) -> int:
        self.steps.append(_Step(compute, tuple(inputs), self._new(key), is_ufunc))
        return self.steps[-1].output

    def _new(self, key: object) -> int:
        return self._registers.setdefault(key, len(self._registers))


def _strips_of(present: Bools, cells: Cells) -> tuple[list[_Strip], Ints, _Places]:
    """The strips, the panel's cell for each of theirs (-1: no bar), and the order of their picks.

    The last gives, for each cell of the table, its place among the picks. An empty cell has the
    place just after them.
    """
    place_of = np.full(present.shape, -1)
    place_of.ravel()[cells.sources] = cells.places
    needed = present & np.logical_or.accumulate(cells.chosen[::-1], axis=0)[::-1]
    lengths = needed.sum(axis=0)
    # Symbols of a like length go together, so that little of a strip is empty.
    columns = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    order = np.full(cells.filled.size, len(cells.places), np.uint32)
    strips, parts, start, taken = [], [np.empty(0, np.int64)], 0, 0
    for first in range(0, len(columns), _LANES):
        group = columns[first : first + _LANES]
        sources = np.full((lengths[group[0]], len(group)), -1)
        for lane, column in enumerate(group):
            rows = np.flatnonzero(needed[:, column])
            sources[: len(rows), lane] = rows * present.shape[1] + column
        places = np.where(sources < 0, -1, place_of.ravel()[sources]).ravel()
        picks = np.flatnonzero(places >= 0).astype(np.uint32)
        order[places[picks]] = np.arange(taken, taken + len(picks))
        span, picked = slice(start, start + sources.size), slice(taken, taken + len(picks))
        strips.append(_Strip(span, len(group), picks, picked))
        parts.append(sources.ravel())
        start, taken = span.stop, picked.stop
    return strips, np.concatenate(parts), order


@kernel
def _gather(values: Floats | Singles, places: _Places, out: Singles) -> None:
    for cell in range(len(places)):
        out[cell] = values[places[cell]]
