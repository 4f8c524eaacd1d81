"""The values that a ranged parameter takes, worked out in decimal so that nothing drifts."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from alphasieve.schemas.strategy import ParameterSpec, StrategyConfig

MAX_GRID = 1_000_000
"""The most points that one sweep may have."""

_MOST_STEPS = 20
_WHOLE_TYPES = ("int", "integer")
_FRACTIONAL_TYPES = ("float", "double", "decimal")

Number = int | float


@dataclass(frozen=True)
class Axis:
    """The values of one parameter: steps from the lowest, and always the highest too."""

    lowest: Fraction
    highest: Fraction
    step: Fraction
    whole: bool

    @property
    def size(self) -> int:
        return math.ceil((self.highest - self.lowest) / self.step) + 1

    def at(self, position: int) -> Number:
        value = min(self.lowest + position * self.step, self.highest)
        return int(value) if self.whole else float(value)

    def values(self) -> tuple[Number, ...]:
        return tuple(map(self.at, range(self.size)))


def defaults_of(parameters: Mapping[str, Number | ParameterSpec]) -> dict[str, Number]:
    return {
        name: entry.default if isinstance(entry, ParameterSpec) else entry
        for name, entry in parameters.items()
    }


def axes_of(parameters: Mapping[str, Number | ParameterSpec]) -> dict[str, Axis]:
    return {
        name: _axis(entry, *entry.range)
        for name, entry in parameters.items()
        if isinstance(entry, ParameterSpec) and entry.range
    }


def points_of(
    names: Collection[str], defaults: Mapping[str, Number], axes: Mapping[str, Axis]
) -> Iterator[dict[str, Number]]:
    """Yield the defaults, and then every combination of values of the named parameters."""
    yield dict(defaults)
    varied = {name: axis for name, axis in axes.items() if name in names}
    for point in range(math.prod(axis.size for axis in varied.values()) if varied else 0):
        values, rest = dict(defaults), point
        for name, axis in reversed(varied.items()):
            rest, position = divmod(rest, axis.size)
            values[name] = axis.at(position)
        yield values


def corners_of(
    names: Collection[str], defaults: Mapping[str, Number], axes: Mapping[str, Axis]
) -> Iterator[dict[str, Number]]:
    """The points where each of some parameters is at one end of its range."""
    ends = {name: (a.at(0), a.at(a.size - 1)) for name, a in axes.items() if name in names}
    for corner in itertools.product(*ends.values()):
        yield {**defaults, **dict(zip(ends, corner, strict=True))}


def grid_excess(config: StrategyConfig) -> str | None:
    """Say why the grid is too large to sweep, or return `None` if it is not."""
    sizes = {name: axis.size for name, axis in axes_of(config.parameters).items()}
    if math.prod(sizes.values()) <= MAX_GRID:
        return None
    product = " x ".join(f"{size:,} of {name}" for name, size in sizes.items())
    return (
        f"The grid ({product}) is past the limit of {MAX_GRID:,} points for a sweep. "
        "Use larger steps or narrower ranges."
    )


def declared_whole(spec: ParameterSpec) -> bool:
    return (spec.type or "").lower() in _WHOLE_TYPES


def _axis(spec: ParameterSpec, low: Number, high: Number) -> Axis:
    lowest, highest = Fraction(repr(low)), Fraction(repr(high))
    if spec.step is not None:
        step = Fraction(repr(spec.step))
        whole = all(value.denominator == 1 for value in (lowest, highest, step))
    else:
        written_whole = all(isinstance(value, int) for value in (low, high, spec.default))
        fractional = (spec.type or "").lower() in _FRACTIONAL_TYPES
        whole = declared_whole(spec) or (written_whole and not fractional)
        step = _round_step(highest - lowest, whole)
    return Axis(lowest, highest, step, whole)


def _round_step(width: Fraction, whole: bool) -> Fraction:
    """The least of 1, 2 or 5 times a power of ten that covers a width in few enough steps."""
    least = width / _MOST_STEPS
    if not least or (whole and least < 1):
        return Fraction(1)
    power = Fraction(10) ** math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    return next(power * digit for digit in (1, 2, 5, 10, 20) if power * digit >= least)
