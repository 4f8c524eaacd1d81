"""Making formulas at random, by mutation and by crossing, each with sense in its units."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property

from alphasieve.schemas.errors import FormulaError
from alphasieve.tools.factors.library import Vocabulary
from alphasieve.tools.factors.units import (
    PRICE,
    RATIO,
    Unit,
    UnitError,
    unit_of,
)
from alphasieve.tools.formulas import FUNCTIONS, Call, Constant, Field, Term, bind, unparse, walk
from alphasieve.tools.formulas.function import Fixed
from alphasieve.tools.formulas.membership import IN_UNIVERSE

MOST_CALLS = 9
"""A person should be able to read a factor."""

_WINDOWS = (1, 2, 3, 5, 10, 20, 40, 60, 120, 250)
_WINDOW_WEIGHTS = (1, 1, 1, 3, 3, 4, 2, 3, 2, 1)
_SORTED = ("ts_rank", "median", "argmax", "argmin")
_LONGEST_SORTED = 60  # their cost grows with the window
_SHORTEST_MOMENT = 5

_KEEP_THE_UNIT = (
    "sma", "sma", "sma", "wma", "std", "highest", "lowest", "median", "lag", "change", "slope",
    "residual",
)  # fmt: skip
_LOSE_THE_UNIT = ("zscore", "zscore", "ts_rank", "skew", "kurt", "argmax", "argmin", "rsquare")
_TAKE_ANY_WINDOW = ("lag", "change", "returns")
_KINDS = (_KEEP_THE_UNIT, _LOSE_THE_UNIT, ("corr", "beta"), ("add", "sub"), ("mul", "div"))
_RATIOS = (
    "returns(close, 1)",
    "returns(close, 5)",
    "returns(close, 20)",
    "abs(returns(close, 1))",
    "open / lag(close, 1) - 1",
    "close / open - 1",
    "high / low - 1",
    "high / max(open, close) - 1",
    "min(open, close) / low - 1",
    "(close - low) / (high - low) - 0.5",
    "close / vwap - 1",
    "vwap / open - 1",
    "volume / sma(volume, 20)",
    "returns(volume, 1)",
    "raw_close * volume / market_value",
)
_ACROSS_SYMBOLS = ("cs_mean(returns(close, 1))",)
_NEWCOMERS = 0.25
_CROSSED = 0.25
_ATTEMPTS = 40  # for each formula that is wanted

_Path = tuple[int, ...]


class Breeder:
    def __init__(self, vocabulary: Vocabulary, seed: str) -> None:
        self._vocabulary, self._units = vocabulary, vocabulary.units
        self._random = random.Random(seed)  # noqa: S311
        self._fields = [name for name in self._units if name not in ("raw_close", IN_UNIVERSE.name)]

    def offspring(self, parents: Sequence[str], count: int) -> list[str]:
        """New formulas, none like another or like a parent. `parents` has the fittest first."""
        terms = [self._vocabulary.read(parent) for parent in parents]
        found = dict.fromkeys(map(unparse, terms))
        for _ in range(_ATTEMPTS * count):
            if len(found) == len(terms) + count:
                break
            try:
                child = bind(self._child(terms), {})
                self._vocabulary.check(child)
            except (UnitError, FormulaError):
                continue
            if isinstance(child, Call) and child.size <= MOST_CALLS and not _is_idle(child):
                found[unparse(child)] = None
        return list(found)[len(set(terms)) :]

    def _child(self, parents: Sequence[Term]) -> Term:
        draw = self._random.random()
        if not parents or draw < _NEWCOMERS:
            return self._ratio(self._random.randint(1, 3))
        parent = self._chosen(parents)
        path, part = self._random.choice(list(_parts(parent)))
        unit = unit_of(part, self._units)
        if draw < _NEWCOMERS + _CROSSED:
            donors = [p for _, p in _parts(self._chosen(parents))]
            alike = [donor for donor in donors if unit_of(donor, self._units) == unit]
            return _replaced(parent, path, self._random.choice(alike or donors))
        return _replaced(parent, path, self._mutated(part, unit))

    def _chosen(self, parents: Sequence[Term]) -> Term:
        """The fitter of two."""
        return parents[min(self._random.randrange(len(parents)) for _ in range(2))]

    def _mutated(self, part: Term, unit: Unit) -> Term:
        way = self._random.choice(("window", "window", "function", "wrap", "wrap", "new", "hoist"))
        if way == "wrap":
            return self._windowed(self._random.choice(_KEEP_THE_UNIT), part)
        if isinstance(part, Call):
            inputs = [argument for argument in part.arguments if not isinstance(argument, Constant)]
            if way == "hoist" and inputs:
                return self._random.choice(inputs)
            if way == "window" and isinstance(FUNCTIONS[part.function].arguments[-1], Fixed):
                return self._windowed(part.function, *part.arguments[:-1])
            kind = next((kind for kind in _KINDS if part.function in kind), None)
            if way == "function" and kind:
                return Call(self._random.choice(kind), part.arguments)
        return self._series(unit, self._random.randint(0, 2))

    def _ratio(self, depth: int) -> Term:
        choose = self._random.choice
        if depth == 0:
            return choose(self._plain_ratios)
        unit = self._units[choose(self._fields)]
        way = choose(("smooth", "smooth", "shape", "pair", "pair", "quotient", "join", "given"))
        if way == "smooth":
            return self._windowed(choose(_KEEP_THE_UNIT), self._ratio(depth - 1))
        if way == "shape":
            return self._windowed(choose((*_LOSE_THE_UNIT, "returns")), self._any(depth - 1))
        if way == "pair":
            return self._windowed("corr", self._any(depth - 1), self._any(depth - 1))
        if way == "quotient":
            return Call("div", (self._series(unit, 1), self._series(unit, min(depth - 1, 1))))
        if way == "join":
            parts = self._ratio(depth - 1), self._ratio(depth - 1)
            return Call(choose(("sub", "mul", "mul", "div", "max", "min")), parts)
        signed = Call("mul", (self._ratio(0), Call("sign", (self._ratio(depth - 1),))))
        return self._windowed("sma", signed)

    def _any(self, depth: int) -> Term:
        unit = self._units[self._random.choice(self._fields)]
        return self._series(self._random.choice((unit, RATIO)), depth)

    def _series(self, unit: Unit, depth: int) -> Term:
        fields = [name for name in self._fields if self._units[name] == unit]
        if not fields:
            return self._ratio(depth)
        if depth == 0:
            return Field(self._random.choice(fields))
        if unit == PRICE and self._random.random() < 0.2:
            return Call("sub", (self._series(unit, depth - 1), self._series(unit, 0)))
        return self._windowed(self._random.choice(_KEEP_THE_UNIT), self._series(unit, depth - 1))

    def _windowed(self, function: str, *inputs: Term) -> Call:
        [window] = self._random.choices(_WINDOWS, _WINDOW_WEIGHTS)
        if function not in _TAKE_ANY_WINDOW:
            window = max(window, 2 if function == "sma" else _SHORTEST_MOMENT)
        if function in _SORTED:
            window = min(window, _LONGEST_SORTED)
        return Call(function, (*inputs, Constant(float(window))))

    @cached_property
    def _plain_ratios(self) -> list[Term]:
        vocabulary = self._vocabulary
        texts = [*_RATIOS, *(() if vocabulary.pooled else _ACROSS_SYMBOLS)]
        return [vocabulary.read(text) for text in texts if vocabulary.allows(text)]


def _parts(term: Term, path: _Path = ()) -> Iterator[tuple[_Path, Term]]:
    """The places that breeding may change. A slow statistic across symbols stays whole."""
    yield path, term
    if isinstance(term, Call) and FUNCTIONS[term.function].over in ("cells", "own_bars"):
        for position, argument in enumerate(term.arguments):
            if isinstance(argument, Call | Field):
                yield from _parts(argument, (*path, position))


def _replaced(term: Term, path: _Path, part: Term) -> Term:
    if not path or not isinstance(term, Call):
        return part
    arguments = list(term.arguments)
    arguments[path[0]] = _replaced(arguments[path[0]], path[1:], part)
    return Call(term.function, tuple(arguments))


def _is_idle(term: Term) -> bool:
    """Whether it has a part that says nothing, such as `close / close`."""
    return any(
        isinstance(part, Call)
        and part.function != "mul"
        and part.arguments[:1] == part.arguments[1:2]
        for part in walk(term)
    )
