"""Computing bound terms on a market. Each distinct term is computed once, and remembered."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Lock
from types import MappingProxyType
from typing import cast

import numpy as np

from alphasieve.schemas.errors import DataError, FormulaError
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.arrays import Floats, Ints
from alphasieve.tools.cores import cores
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.formulas.alignment import as_of
from alphasieve.tools.formulas.binding import settings_of
from alphasieve.tools.formulas.definitions import expand, needed_once, warm_up
from alphasieve.tools.formulas.groups import group_codes, group_names
from alphasieve.tools.formulas.inspection import quoted_in
from alphasieve.tools.formulas.kernels.packing import Packing, absences, blank, has_holes
from alphasieve.tools.formulas.library.arithmetic import finite
from alphasieve.tools.formulas.market_value import MARKET_VALUE, market_values
from alphasieve.tools.formulas.membership import IN_UNIVERSE, members_of
from alphasieve.tools.formulas.parser import parse_all
from alphasieve.tools.formulas.registry import FUNCTIONS
from alphasieve.tools.formulas.terms import (
    Call,
    Constant,
    Field,
    Group,
    Scope,
    Supplied,
    Term,
    Text,
    walk,
)
from alphasieve.tools.text import closest, did_you_mean, listing

_MEMO_ARRAYS = 16
_LEAST_MEMO_BYTES, _MOST_MEMO_BYTES = 128 * 2**20, 640 * 2**20


@dataclass
class _Entry:
    computing: Lock = field(default_factory=Lock)
    values: Floats | None = None


class Memo:
    """Computed arrays, shared between threads. When it is full, the one used longest ago goes.

    A thread that wants an array which another is computing waits for it.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity  # bytes
        self._lock = Lock()
        self._entries: dict[Hashable, _Entry] = {}
        self._sizes: OrderedDict[Hashable, int] = OrderedDict()
        self._held = 0

    def get(self, key: Hashable, compute: Callable[[], Floats]) -> Floats:
        with self._lock:
            entry = self._entries.get(key) or self._entries.setdefault(key, _Entry())
            if key in self._sizes:
                self._sizes.move_to_end(key)
        with entry.computing:
            if entry.values is None:
                entry.values = compute()
                entry.values.flags.writeable = False
                self._admit(key, entry.values.nbytes)
            return entry.values

    def _admit(self, key: Hashable, size: int) -> None:
        with self._lock:
            self._sizes[key] = size
            self._held += size
            while self._held > self.capacity:
                oldest, freed = self._sizes.popitem(last=False)
                del self._entries[oldest]
                self._held -= freed


class Evaluator:
    """Computes terms for some symbols at one timeframe. Threads may share it."""

    def __init__(
        self,
        market: Market,
        timeframe: Timeframe,
        symbols: Sequence[str],
        supplied: Mapping[str, Floats] = MappingProxyType({}),
        unshared: Collection[Term] = (),
    ) -> None:
        """`unshared` terms are not remembered, so their memory is reused while it is in cache."""
        self.panel = market.panel(timeframe, symbols)
        self._market = market
        self._supplied, self._unshared = supplied, unshared
        wanted = _MEMO_ARRAYS * 8 * self.panel.present.size
        self._memo = Memo(min(max(wanted, _LEAST_MEMO_BYTES), _MOST_MEMO_BYTES))
        self._others: dict[tuple[Timeframe, tuple[str, ...]], Evaluator] = {}

    def values(self, term: Term) -> Floats:
        """Return a term's values in the panel's shape, with NaN where it is undefined.

        A cell without a bar is undefined. The array is read-only if the term is remembered.
        A group gives an integer code for each symbol instead.
        """
        if term in self._unshared:
            return self._compute(term)
        return self._memo.get((self.panel, term), lambda: self._compute(term))

    def forget(self) -> None:
        self._memo, self._others = Memo(self._memo.capacity), {}

    def write(self, call: Call, out: Floats | None = None) -> Floats:
        """Compute a ufunc's call into `out`, or else over an input that has no other use."""
        compute = FUNCTIONS[call.function].compute
        assert compute is not None  # noqa: S101
        operands = [self._operand(argument) for argument in call.arguments]
        if out is None:
            out = next((values for values in operands if values.flags.writeable), None)
        with np.errstate(all="ignore"):
            values: Floats = compute(*operands, out=out)
        # Any operand but a constant is undefined where there is no bar, and so is the result.
        constant = all(isinstance(argument, Constant) for argument in call.arguments)
        return self._on_bars(values) if constant else values

    def _compute(self, term: Term) -> Floats:
        match term:
            case Constant(value):
                return self._on_bars(np.full(self.panel.shape, value))
            case Field() if term == IN_UNIVERSE:
                return self._on_bars(members_of(self.panel).astype(np.float64))
            case Field(name) if name == MARKET_VALUE and name not in self._market.fields:
                return finite(market_values(self._market, self.panel))
            case Group(name):
                codes = group_codes(self._market, name, self.panel.symbols)
                return cast(Floats, np.broadcast_to(codes, self.panel.shape))
            case Field(name):
                return self._field(name, 0)
            case Supplied(name) if name in self._supplied:
                return self._on_bars(finite(np.array(self._supplied[name], np.float64, order="C")))
            case Call("lag_reports", (Field(name), _)):
                return self._field(name, int(settings_of(term)[1]))
            case Call("timeframe", (Text(name), inner)):
                return self._as_of(self._other(Timeframe.parse(name), self.panel.symbols), inner)
            case Call("symbol", (Text(name), inner)):
                return self._of_symbol(name, inner)
            case Call("is_symbol", (Text(name),)):
                marks = [symbol == name for symbol in self.panel.symbols]
                return np.where(self.panel.present, marks, np.nan)
            case Call(name) if FUNCTIONS[name].ufunc:
                return self.write(term)
            case Call():
                return self._call(term)
        name = term.value if isinstance(term, Text) else term.name
        raise FormulaError(f"`{name}` has no value here. Bind or supply it before evaluating.")

    def _call(self, call: Call) -> Floats:
        function, settings = FUNCTIONS[call.function], settings_of(call)
        packing = self._packing if function.compute and function.over == "own_bars" else None
        series = partial(self._packed, packing) if packing else self.values
        # Computed even for a definition, which then finds them ready instead of recursing deeper.
        inputs = [settings[i] if i in settings else series(a) for i, a in enumerate(call.arguments)]
        if function.compute is None:
            return self.values(expand(call))
        if function.over == "calendar":
            column = function.compute(self.panel, *inputs).astype(np.float64)
            return self._on_bars(np.repeat(column[:, None], len(self.panel.symbols), axis=1))
        with np.errstate(all="ignore"):
            out: Floats = function.compute(
                *[series(Field(name)) for name in function.reads], *inputs
            )
        if packing is None:
            return self._on_bars(out)
        packing.unpack(out)
        return out

    def _operand(self, term: Term) -> Floats:
        if isinstance(term, Constant):
            return np.broadcast_to(term.value, self.panel.shape)
        return self.values(term)

    def _field(self, name: str, reports_ago: int) -> Floats:
        values = self.panel.field(name, reports_ago)
        return finite(values.copy()) if self.panel.has_infinity(name, reports_ago) else values

    def _packed(self, packing: Packing, term: Term) -> Floats:
        if term in self._unshared:
            return packing.pack(self.values(term))
        key = (self.panel, term, "packed")
        return self._memo.get(key, lambda: packing.pack(self.values(term)))

    def _of_symbol(self, symbol: str, term: Term) -> Floats:
        self._market.require([symbol])
        stored = [bars.timeframe for bars in self._market.stored if symbol in bars.symbols]
        timeframe = self.panel.timeframe
        if not any(found.builds(timeframe) for found in stored):
            timeframe = min(stored)
        calls = (FUNCTIONS[part.function] for part in walk(term) if isinstance(part, Call))
        peers = self.panel.symbols if any(f.over == "symbols" for f in calls) else ()
        return self._as_of(self._other(timeframe, tuple(sorted({symbol, *peers}))), term, symbol)

    def _other(self, timeframe: Timeframe, symbols: tuple[str, ...]) -> "Evaluator":
        """An evaluator of other bars that shares this one's memo."""
        if (timeframe, symbols) not in self._others:
            other = Evaluator(self._market, timeframe, symbols)
            other._memo = self._memo
            self._others.setdefault((timeframe, symbols), other)
        return self._others[timeframe, symbols]

    def _as_of(self, other: "Evaluator", term: Term, symbol: str | None = None) -> Floats:
        values = other.values(term)
        return self._on_bars(as_of(self._market, self.panel, other.panel, values, symbol))

    def _on_bars(self, values: Floats) -> Floats:
        """Make the cells without a bar undefined, in place."""
        blank(values, self._absent)
        return values

    @cached_property
    def _absent(self) -> Ints:
        return absences(self.panel.present)

    @cached_property
    def _packing(self) -> Packing | None:
        return Packing(self.panel.present) if has_holes(self.panel.present) else None


def evaluator_for(
    terms: Iterable[Term],
    market: Market,
    timeframe: Timeframe | None = None,
    symbols: Sequence[str] | None = None,
    unshared: Collection[Term] = (),
) -> Evaluator:
    """For terms that no strategy has checked. The defaults are those of `evaluate_formulas`."""
    if not market.symbols:
        raise DataError(f"{market.name} has only reference series. Add bars of something to trade.")
    named = frozenset().union(*(quoted_in(term, "is_symbol") for term in terms))
    for symbol in sorted(named.difference(market.all_symbols)):
        advice = did_you_mean(closest(symbol, market.symbols))
        raise DataError(
            f"{market.name} has no symbol {symbol!r}. It has {listing(market.symbols)}.{advice}"
        )
    timeframe = timeframe or market.timeframes[0]
    # With no symbol at that timeframe, asking for them all brings the message that says why.
    symbols = symbols or market.symbols_at(timeframe) or market.symbols
    return Evaluator(market, timeframe, symbols, unshared=unshared)


def evaluate_formulas(
    formulas: Mapping[str, str],
    market: Market,
    names: Mapping[str, str],
    timeframe: Timeframe | None = None,
    symbols: Sequence[str] | None = None,
) -> tuple[Panel, dict[str, Floats]]:
    """Compute named formulas on all cores, and return arrays that the caller may change.

    `names` maps each accepted name to its field. The default is the market's finest timeframe,
    and every symbol that has such bars. A set of factors gives each factor under its own name.
    """
    terms = parse_all(formulas, Scope(names, groups=group_names(market)))
    unshared = needed_once(terms.values())
    evaluator = evaluator_for(terms.values(), market, timeframe, symbols, unshared)
    # One block gets huge pages from end to end, where separate arrays fault at each edge.
    direct = [
        term
        for term in terms.values()
        if isinstance(term, Call) and term in unshared and FUNCTIONS[term.function].ufunc
    ]
    places = dict(zip(direct, np.empty((len(direct), *evaluator.panel.shape)), strict=True))

    def owned(name: str) -> Floats:
        if isinstance(term := terms[name], Call) and term in places:
            return evaluator.write(term, places[term])
        values = evaluator.values(term)
        return values if values.flags.writeable else values.copy()

    # Formulas with the same window share the most, so they go together while the memo has it.
    order = sorted(terms, key=lambda name: warm_up(terms[name], evaluator.panel.timeframe))
    with ThreadPoolExecutor(cores()) as pool:
        computed = dict(zip(order, pool.map(owned, order), strict=True))
    return evaluator.panel, {name: computed[name] for name in terms}
