"""An entry of the registry, which holds all that the rest of the code knows of a function."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

MAX_WINDOW = 100_000
"""The longest window, in bars."""
MAX_SORTED_WINDOW = 5_000
"""The longest window of a statistic whose cost for each bar grows with the window."""

ValueType = Literal["number", "condition"]


@dataclass(frozen=True)
class Series:
    """An argument that may change from bar to bar."""

    name: str
    type: ValueType | Literal["any", "field", "group", "number or group"] = "number"
    """`any` hands its type on to the result. `field` takes a field's name and nothing else.

    A group reaches `compute` as integers: one code for each symbol, repeated on every row.
    """


@dataclass(frozen=True)
class Fixed:
    """An argument that is one number for the whole run, such as a window."""

    name: str
    least: float = 1
    most: float = MAX_WINDOW
    whole: bool = True

    def objection(self, function: str, value: float) -> str | None:
        """Say what is wrong with a value, or return `None` if it is valid."""
        place = f"`{self.name}` of {function}"
        if math.isnan(value):
            return f"{place} is undefined. Look for a division by zero."
        if value < 0 and self.whole:
            return (
                f"{place} is {value:.12g}: a negative lag or window would read the future. "
                f"Use {self.least:g} or more."
            )
        if value < self.least:
            return f"{place} is {value:.12g}, and must be at least {self.least:g}."
        if value > self.most:
            return f"{place} is {value:,.12g}, past the limit of {self.most:,g}. Use a smaller one."
        if self.whole and not value.is_integer():
            return f"{place} is {value!r}, and must be a whole number. Wrap it in round()."
        return None


@dataclass(frozen=True)
class Quoted:
    """An argument that is text in quotes."""

    name: str
    example: str
    canonical: Callable[[str], str] = str
    """Gives the one spelling of a value, or raises `UsageError`."""
    default: str | None = None


Argument = Series | Fixed | Quoted


@dataclass(frozen=True)
class Function:
    """One function. It has a `compute` or a `definition`, unless it fetches other data."""

    name: str
    arguments: tuple[Argument, ...]
    summary: str
    compute: Callable[..., Any] | None = None
    """Takes the fields in `reads`, then the arguments, and returns a new array with no infinity."""
    _: KW_ONLY
    definition: str = ""
    """A formula in the arguments' names. Its parts are shared, and give the warm-up."""
    over: Literal["cells", "own_bars", "symbols", "calendar", "source"] = "own_bars"
    """What one value depends on.

    `cells`: the same bar of the same symbol. `own_bars`: the symbol's earlier bars, which `compute`
    gets without holes. `symbols`: the same bar of every symbol. `calendar`: the time alone;
    `compute` gets the panel first and returns a value per row. `source`: other bars, reports or
    names, which the evaluator fetches.
    """
    warm_up: Callable[..., int] = lambda *_: 0
    """From the fixed arguments, the bars that are undefined after the inputs begin."""
    ufunc: bool = False
    """`compute` broadcasts, takes `out`, and is undefined wherever an input is."""
    reads: tuple[str, ...] = ()
    result: ValueType = "number"
    bounds: tuple[float, float] = (-math.inf, math.inf)
    """The lowest and highest possible value. The validator finds impossible rules with it."""
    within: int | None = None
    """The position of the argument whose units and bounds the result keeps, as an average does."""
    unit: Literal["same", "change", "ratio", "compared"] | tuple[float, ...] | None = None
    """What becomes of the result when its series, or the prices that it reads, are rescaled.

    `same`: it is rescaled with them, as `within` implies too. `change`: likewise, and it ignores an
    added constant, as a deviation does. `ratio`: it is unchanged. `compared`: it is unchanged if
    all are rescaled alike. A tuple gives the power of each argument. With `None` it depends on
    their level in another way, and so must not be given an adjusted price.
    """
    waits_for_event: bool = False
    """The result is undefined until a condition first holds, which it may never do."""
    repeats: bool = False
    """The last argument may be given several times, and their order makes no difference."""
    category: str = ""
    operator: str | None = None

    def arguments_for(self, count: int) -> tuple[Argument, ...]:
        """The arguments of a call that gives this many."""
        extra = count - len(self.arguments) if self.repeats else 0
        return self.arguments + self.arguments[-1:] * extra

    @property
    def mirrors(self) -> tuple[str, ...]:
        """The arguments that make the result a condition when they all are."""
        return tuple(a.name for a in self.arguments if isinstance(a, Series) and a.type == "any")

    @property
    def signature(self) -> str:
        names = [
            f'"{argument.name}"' if isinstance(argument, Quoted) else argument.name
            for argument in self.arguments
        ]
        if self.operator is None:
            return f"{self.name}({', '.join(names)}{', ...' * self.repeats})"
        return " ".join([*names[:-1], self.operator, names[-1]])


X, Y = Series("x"), Series("y")
CONDITION = Series("condition", "condition")
N = Fixed("n")
N2 = Fixed("n", least=2)

FRACTION, SIGNED_FRACTION, PERCENT, NOT_NEGATIVE = (0, 1), (-1, 1), (0, 100), (0, math.inf)
"""The usual values of `Function.bounds`."""


def full_window(n: int, *_: float) -> int:
    """The warm-up of a statistic of the last `n` bars."""
    return n - 1


def full_changes(n: int) -> int:
    """The warm-up of a statistic of the last `n` changes."""
    return n
